//! `project`, `member`, `delegate`, `collection`, `brief` and `refuted`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use truenorth::{Batch, Result};

use super::changed;
use crate::output::Exit;
use crate::requests::{Deleted, Reconfigure, Reconfigured, RemoveMember, Settings};
use crate::session::{Need, Session};
use crate::{input, render};

#[derive(Subcommand)]
pub enum Command {
    /// Make, change and show projects
    #[command(
        subcommand,
        after_help = "Example:\n  truenorth project create shop --repo git@example.com:acme/shop.git"
    )]
    Project(ProjectCommand),
    /// Declare the documents that the project answers from
    #[command(subcommand, after_help = "Example:\n  truenorth --project shop brief set adr-7 adr-9")]
    Brief(Declaration),
    /// Declare the documents that list false claims
    #[command(subcommand, after_help = "Example:\n  truenorth --project shop refuted set myths")]
    Refuted(Declaration),
    /// Change which documents the project's members can read
    #[command(subcommand, after_help = "Example:\n  truenorth --project shop collection add runbook")]
    Collection(CollectionCommand),
    /// Change who is in the project
    #[command(subcommand, after_help = "Example:\n  truenorth --project shop member add codex")]
    Member(MemberCommand),
    /// Change who can manage the project's members, sub-projects and label
    #[command(subcommand, after_help = "Example:\n  truenorth --project shop delegate add bo")]
    Delegate(DelegateCommand),
}

#[derive(Subcommand)]
pub enum ProjectCommand {
    /// Make a project that you own
    #[command(after_help = "Example:\n  truenorth project create payments --parent shop --policy restrict")]
    Create {
        /// Its id
        id: String,
        #[command(flatten)]
        settings: Settings,
    },
    /// Change the project's settings
    #[command(after_help = "Example:\n  truenorth --project shop project set --policy restrict")]
    Set(Reconfigure),
    /// Show the project
    #[command(after_help = "Example:\n  truenorth --project shop project show")]
    Show,
    /// List the projects that you are in
    #[command(after_help = "Example:\n  truenorth --as ana project list")]
    List,
    /// Accept a project that has named this one as its parent
    #[command(after_help = "Example:\n  truenorth --project shop project attach payments")]
    Attach {
        /// The sub-project's id
        child: String,
    },
    /// Remove the project; its documents stay
    #[command(after_help = "Example:\n  truenorth --project trial project delete")]
    Delete,
}

#[derive(Subcommand)]
pub enum Declaration {
    /// Replace the whole set; with no id, clear it
    #[command(
        after_help = "Example:\n  truenorth --project shop brief set --from-file brief.txt\n  truenorth --project shop refuted set myths"
    )]
    Set {
        /// The documents' ids
        ids: Vec<String>,
        /// Also read ids from a file, one on each line
        #[arg(long, value_name = "FILE")]
        from_file: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Ids {
    /// The documents' ids
    #[arg(required = true)]
    ids: Vec<String>,
}

#[derive(Subcommand)]
pub enum CollectionCommand {
    /// Add documents that are yours, or open to everybody
    #[command(after_help = "Example:\n  truenorth --project shop collection add runbook faq")]
    Add(Ids),
    /// Remove documents, as the project's owner or as theirs
    #[command(after_help = "Example:\n  truenorth --project shop collection remove faq")]
    Remove(Ids),
}

#[derive(Args)]
pub struct Name {
    /// A person's or an agent's name
    name: String,
}

#[derive(Subcommand)]
pub enum MemberCommand {
    /// Add a member; admin may add *, which is everybody
    #[command(after_help = "Example:\n  truenorth --project shop member add codex")]
    Add(Name),
    /// Remove a member, or yourself
    #[command(after_help = "Example:\n  truenorth --as ana --project shop member remove ana --to bo")]
    Remove(RemoveMember),
}

#[derive(Subcommand)]
pub enum DelegateCommand {
    /// Appoint a delegate
    #[command(after_help = "Example:\n  truenorth --project shop delegate add bo")]
    Add(Name),
    /// Make a delegate a plain member again
    #[command(after_help = "Example:\n  truenorth --project shop delegate remove bo")]
    Remove(Name),
}

/// Runs one change on the named project.
fn change(session: &Session, done: &str, write: impl FnOnce(&mut Batch<'_>, &str) -> Result<bool>) -> Result<Exit> {
    let project = session.project_name()?;
    changed(session, session.plain_caller(Need::Read)?.batch(|batch| write(batch, &project))?, done)
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Project(command) => command.run(session),
            Self::Brief(set) => {
                let ids = set.ids()?;
                let done = if ids.is_empty() { "The brief is now empty." } else { "The brief is declared." };
                change(session, done, |batch, project| batch.declare(project, ids))
            }
            Self::Refuted(set) => {
                let ids = set.ids()?;
                let done =
                    if ids.is_empty() { "The refuted list is now empty." } else { "The refuted list is declared." };
                change(session, done, |batch, project| batch.refute(project, ids))
            }
            Self::Collection(CollectionCommand::Add(Ids { ids })) => {
                change(session, "Added.", |batch, project| batch.collect(project, ids))
            }
            Self::Collection(CollectionCommand::Remove(Ids { ids })) => {
                change(session, "Removed.", |batch, project| batch.withdraw(project, ids))
            }
            Self::Member(MemberCommand::Add(Name { name })) => {
                change(session, "Added.", |batch, project| batch.add_member(project, &name))
            }
            Self::Member(MemberCommand::Remove(removal)) => {
                change(session, "Removed.", |batch, project| removal.apply(batch, project))
            }
            Self::Delegate(DelegateCommand::Add(Name { name })) => {
                change(session, "Appointed.", |batch, project| batch.add_delegate(project, &name))
            }
            Self::Delegate(DelegateCommand::Remove(Name { name })) => {
                change(session, "Removed.", |batch, project| batch.remove_delegate(project, &name))
            }
        }
    }
}

impl Declaration {
    fn ids(self) -> Result<Vec<String>> {
        let Self::Set { mut ids, from_file } = self;
        if let Some(file) = from_file {
            let text = input::text(&file, input::LIST_BYTES)?;
            ids.extend(text.lines().map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned));
        }
        Ok(ids)
    }
}

impl ProjectCommand {
    fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Create { id, settings } => {
                let created = settings.create(&session.plain_caller(Need::Write)?, &id)?;
                session.output.reply(&created, render::projects::info)
            }
            Self::Set(change) => match change.apply(&session.plain_caller(Need::Read)?, &session.project_name()?)? {
                Reconfigured::Shown(info) => session.output.reply(&*info, render::projects::info),
                Reconfigured::Unseen(reply) => changed(session, reply.changed, "Changed."),
            },
            Self::Show => session.output.reply(&session.project()?.info()?, render::projects::info),
            Self::List => {
                let projects = session.plain_caller(Need::Read)?.projects()?;
                session.output.reply(&render::Named("projects", &projects), |_| render::projects::list(&projects))
            }
            Self::Attach { child } => change(session, "Attached.", |batch, project| batch.attach(project, &child)),
            Self::Delete => {
                let project = session.project()?;
                project.batch(|batch| batch.delete_project(project.id()))?;
                session
                    .output
                    .reply(&Deleted { deleted: project.id().to_owned(), purged: false }, |_| "Deleted.".to_owned())
            }
        }
    }
}
