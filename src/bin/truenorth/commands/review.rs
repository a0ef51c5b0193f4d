//! `check`, `submit`, `claim`, `review`, `reflect`, `audit` and `health`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use truenorth::{Check, Citation, Draft, Result, ReviewAction, Verdict, limits};

use crate::equipment::Choice;
use crate::input::{self, invalid};
use crate::output::Exit;
use crate::render::{self, review as show};
use crate::requests::{Reviewed, Target};
use crate::session::{Lens, Need, Session};

#[derive(Subcommand)]
pub enum Command {
    /// Check a draft against the ground truth; exit 3 if it is rejected
    #[command(after_help = "Example:\n  truenorth check proposal.md")]
    Check {
        /// Markdown; - for standard input
        file: PathBuf,
        /// The file is JSON Lines of `text`, each checked whole
        #[arg(long)]
        statements: bool,
        /// What judges the statements [default: model after `config models on`]
        #[arg(long)]
        verifier: Option<Judge>,
        #[command(flatten)]
        lens: Lens,
    },
    /// Check a draft and queue it for the project's owner; exit 3 if it is rejected
    #[command(after_help = "Example:\n  truenorth --agent codex submit guide.md --id retry-guide --cite adr-7")]
    Submit {
        /// Markdown; - for standard input
        file: PathBuf,
        /// Its id; the same id again replaces it
        #[arg(long)]
        id: String,
        /// A document that it rests on
        #[arg(long = "cite", value_name = "ID")]
        cites: Vec<String>,
        /// A free word; `decision` makes it a claim
        #[arg(long)]
        kind: Option<String>,
        /// Its title [default: the heading that it opens with]
        #[arg(long)]
        title: Option<String>,
    },
    /// Make a claim with evidence, or show what supports a document
    #[command(
        subcommand,
        after_help = "Example:\n  truenorth claim add 'We retry five times.' --cite adr-7 --quote 'five times'"
    )]
    Claim(ClaimCommand),
    /// See and decide what waits for review
    #[command(
        subcommand,
        after_help = "Example:\n  truenorth review list\n  truenorth review promote retry-guide --version 2"
    )]
    Review(ReviewCommand),
    /// Propose lasting memories from those that recur or conflict
    #[command(after_help = "Example:\n  truenorth --agent codex reflect --enable")]
    Reflect {
        /// Turn it on for your memory
        #[arg(long)]
        enable: bool,
        /// Turn it off
        #[arg(long, conflicts_with = "enable")]
        disable: bool,
    },
    /// Show what a recorded search or wakeup served, beside how it stands now
    #[command(after_help = "Example:\n  truenorth audit receipt-1-9f3c2a10")]
    Audit {
        /// From `search --record` or `wakeup --record`
        receipt: String,
        #[command(flatten)]
        lens: Lens,
    },
    /// Count trust states and warnings, and list the worst problems
    #[command(after_help = "Example:\n  truenorth health")]
    Health,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Judge {
    /// The built-in rules
    Rules,
    /// The rules, and then a model, whose findings only flag
    Model,
}

#[derive(Subcommand)]
pub enum ClaimCommand {
    /// Submit a short decision with its evidence; exit 3 if it is rejected
    #[command(after_help = "Example:\n  truenorth claim add 'We retry five times.' --cite adr-7 --quote 'five times'")]
    Add {
        /// The claim
        text: String,
        #[command(flatten)]
        citations: Citations,
        /// Its id; the same id again replaces its text and citations
        #[arg(long)]
        id: Option<String>,
    },
    /// Show a document's citations, their passages and states, and its review log
    #[command(after_help = "Example:\n  truenorth claim show retry-guide")]
    Show {
        /// Its id
        id: String,
        #[command(flatten)]
        lens: Lens,
    },
}

/// `--cite` and `--quote`, where a quote belongs to the citation before it.
pub struct Citations(Vec<Citation>);

impl Args for Citations {
    fn augment_args(command: clap::Command) -> clap::Command {
        let repeated = |name: &'static str| clap::Arg::new(name).long(name).action(clap::ArgAction::Append);
        command.arg(repeated("cite").value_name("ID").help("A document that it rests on")).arg(
            repeated("quote")
                .value_name("TEXT")
                .allow_hyphen_values(true)
                .requires("cite")
                .help("Cite only the passage, of the --cite before it, that holds these words"),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Citations {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let given = |name| {
            matches
                .indices_of(name)
                .into_iter()
                .flatten()
                .zip(matches.get_many::<String>(name).into_iter().flatten())
                .collect::<Vec<_>>()
        };
        let (cited, quotes) = (given("cite"), given("quote"));
        let owner = |quote_at: usize| cited.iter().rposition(|(at, _)| *at < quote_at).unwrap_or(0);
        let mut citations = Vec::new();
        for (index, (_, id)) in cited.iter().enumerate() {
            let passages: Vec<_> = quotes
                .iter()
                .filter(|(at, _)| owner(*at) == index)
                .map(|(_, quote)| Citation::passage(*id, *quote))
                .collect();
            citations.extend(if passages.is_empty() { vec![Citation::from(*id)] } else { passages });
        }
        Ok(Self(citations))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

#[derive(Subcommand)]
pub enum ReviewCommand {
    /// List what waits, with the findings beside the passages
    #[command(after_help = "Example:\n  truenorth review list")]
    List,
    /// Put a generated document or memory up for review
    #[command(after_help = "Example:\n  truenorth --agent codex review request mem-4f09c1d2e7aa")]
    Request {
        /// Its id
        id: String,
    },
    /// Approve it: it answers from now on
    #[command(after_help = "Example:\n  truenorth review promote retry-guide --version 2")]
    Promote(Target),
    /// Turn it down: it is out of search, and its evidence is kept
    #[command(after_help = "Example:\n  truenorth review reject retry-guide --why 'misreads ADR 7'")]
    Reject(Target),
    /// Mark a promoted document as out of date
    #[command(after_help = "Example:\n  truenorth review mark-stale retry-guide")]
    MarkStale(Target),
    /// Send a promoted document back to the queue
    #[command(after_help = "Example:\n  truenorth review demote retry-guide")]
    Demote(Target),
}

fn exit_for(verdict: Verdict) -> Exit {
    if verdict == Verdict::Reject { Exit::Refused } else { Exit::Done }
}

fn name_of(file: &Path) -> String {
    if file == Path::new("-") { "draft".to_owned() } else { file.display().to_string() }
}

fn submit(session: &Session, draft: Draft, name: &str) -> Result<Exit> {
    let submission = session.project()?.submit(draft)?;
    session.output.reply(&submission, |done| show::submission(name, done)).map(|_| exit_for(submission.check.verdict))
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let output = session.output;
        match self {
            Self::Check { file, statements, verifier, lens } => {
                session.choose(Choice { verifier: verifier.map(|judge| judge == Judge::Model), ..Choice::default() });
                let lines = statements.then(|| input::text_records(&file)).transpose()?;
                let check = match &lines {
                    Some(lines) => Check::statements(lines.iter().map(|line| &line.text)),
                    None => Check::new(input::text(&file, limits::DRAFT_BYTES)?),
                };
                let mut reply = lens.apply(session.caller(Need::Read)?)?.check(check)?;
                reply
                    .statements
                    .iter_mut()
                    .zip(lines.iter().flatten())
                    .for_each(|(statement, line)| statement.line = line.number as u32);
                output.reply(&reply, |reply| show::check(&name_of(&file), reply)).map(|_| exit_for(reply.verdict))
            }
            Self::Submit { file, id, cites, kind, title } => {
                let draft = Draft::new(id, input::text(&file, limits::DRAFT_BYTES)?).title(title.unwrap_or_default());
                submit(
                    session,
                    kind.into_iter().fold(cites.into_iter().fold(draft, Draft::cite), Draft::kind),
                    &name_of(&file),
                )
            }
            Self::Claim(ClaimCommand::Add { text, citations, id }) => {
                if text == "-" {
                    return Err(invalid(
                        "a claim is given as text; to read standard input, use `submit - --kind decision`",
                    ));
                }
                submit(
                    session,
                    citations.0.into_iter().fold(id.into_iter().fold(Draft::claim(text), Draft::id), Draft::cite),
                    "claim",
                )
            }
            Self::Claim(ClaimCommand::Show { id, lens }) => {
                output.reply(&lens.apply(session.caller(Need::Read)?)?.support(&id)?, show::support)
            }
            Self::Review(command) => command.run(session),
            Self::Reflect { enable, disable } => {
                let caller = session.caller(if enable { Need::Write } else { Need::Read })?;
                if enable || disable {
                    caller.set_reflection(enable)?;
                }
                output.reply(&caller.reflect()?, show::reflection)
            }
            Self::Audit { receipt, lens } => {
                output.reply(&lens.apply(session.caller(Need::Read)?)?.audit(&receipt)?, render::health::audit)
            }
            Self::Health => output.reply(&session.caller(Need::Read)?.health()?, render::health::health),
        }
    }
}

impl ReviewCommand {
    fn run(self, session: &Session) -> Result<Exit> {
        let caller = session.caller(Need::Read)?;
        let reviewed = match self {
            Self::List => {
                let queue = caller.queue()?;
                return session.output.reply(&render::Named("queue", &queue), |_| show::queue(&queue));
            }
            Self::Request { id } => caller.request_review(&id).map(|review| Reviewed { id, review }),
            Self::Promote(target) => target.decide(&caller, ReviewAction::Promote),
            Self::Reject(target) => target.decide(&caller, ReviewAction::Reject),
            Self::MarkStale(target) => target.decide(&caller, ReviewAction::MarkStale),
            Self::Demote(target) => target.decide(&caller, ReviewAction::Demote),
        }?;
        session.output.reply(&reviewed, |reviewed| format!("It is now {}.", reviewed.review))
    }
}
