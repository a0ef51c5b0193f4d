//! `project`, `member`, `delegate`, `collection`, `brief` and `refuted`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;
use truenorth::{Batch, Caller, ErrorKind, ProjectSettings, Result};

use super::changed;
use crate::output::Exit;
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
    Set {
        #[command(flatten)]
        settings: Settings,
        /// Hand it to another member
        #[arg(long, value_name = "NAME")]
        owner: Option<String>,
        /// Remove a repository URL
        #[arg(long, value_name = "URL")]
        remove_repo: Vec<String>,
        /// Leave its parent
        #[arg(long, conflicts_with = "parent")]
        no_parent: bool,
    },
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

#[derive(Args)]
pub struct Settings {
    /// Add a repository URL by which requests can name it
    #[arg(long, value_name = "URL")]
    repo: Vec<String>,
    /// Name a parent, whose owner or delegate then attaches it
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// prioritize: the brief ranks up; restrict: only the brief answers
    #[arg(long)]
    policy: Option<String>,
    /// Its name for people
    #[arg(long)]
    label: Option<String>,
    /// Whether it takes its ancestors' briefs
    #[arg(long, value_name = "true|false")]
    inherit: Option<bool>,
    /// What a declared hit's score is multiplied by, from 1 to 100
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    strength: Option<f32>,
}

#[derive(Subcommand)]
pub enum Declaration {
    /// Replace the whole set; with no id, clear it
    #[command(after_help = "Example:\n  truenorth --project shop brief set --from-file brief.txt")]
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
    Remove {
        #[command(flatten)]
        name: Name,
        /// If you own the project, the member that it passes to [default: admin]
        #[arg(long, value_name = "NAME", alias = "owner")]
        to: Option<String>,
    },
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
            Self::Member(MemberCommand::Remove { name: Name { name }, to }) => {
                change(session, "Removed.", |batch, project| {
                    let handed =
                        to.map_or(Ok(false), |heir| batch.configure(project, ProjectSettings::new().owner(heir)))?;
                    Ok(batch.remove_member(project, &name)? || handed)
                })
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

impl Settings {
    fn read(self) -> Result<ProjectSettings> {
        let mut settings = self.repo.into_iter().fold(ProjectSettings::new(), ProjectSettings::repo);
        settings = self.parent.into_iter().fold(settings, ProjectSettings::parent);
        settings = self.label.into_iter().fold(settings, ProjectSettings::label);
        settings = self.inherit.into_iter().fold(settings, ProjectSettings::inherit);
        settings = self.strength.into_iter().fold(settings, ProjectSettings::strength);
        Ok(self.policy.map(|policy| policy.parse()).transpose()?.into_iter().fold(settings, ProjectSettings::policy))
    }
}

impl ProjectCommand {
    fn run(self, session: &Session) -> Result<Exit> {
        let show = |caller: &Caller, project: &str| {
            session.output.reply(&caller.project(project)?.info()?, render::projects::info)
        };
        match self {
            Self::Create { id, settings } => {
                let (settings, caller) = (settings.read()?, session.plain_caller(Need::Write)?);
                caller.batch(|batch| batch.create_project(&id).and_then(|()| batch.configure(&id, settings)))?;
                show(&caller, &id)
            }
            Self::Set { settings, owner, remove_repo, no_parent } => {
                let mut settings = remove_repo.into_iter().fold(settings.read()?, ProjectSettings::remove_repo);
                settings = owner.into_iter().fold(settings, ProjectSettings::owner);
                settings = if no_parent { settings.no_parent() } else { settings };
                let (caller, name) = (session.plain_caller(Need::Read)?, session.project_name()?);
                // Resolved first, since the change may remove the URL that names it.
                let member_of = caller.project(&name);
                let did_change = caller.batch(|batch| batch.configure(&name, settings))?;
                match member_of {
                    Err(error) if error.kind() == ErrorKind::NotFound => changed(session, did_change, "Changed."),
                    project => show(&caller, project?.id()),
                }
            }
            Self::Show => session.output.reply(&session.project()?.info()?, render::projects::info),
            Self::List => {
                let projects = session.plain_caller(Need::Read)?.projects()?;
                session.output.reply(&render::Named("projects", &projects), |_| render::projects::list(&projects))
            }
            Self::Attach { child } => change(session, "Attached.", |batch, project| batch.attach(project, &child)),
            Self::Delete => {
                let project = session.project()?;
                project.batch(|batch| batch.delete_project(project.id()))?;
                session.output.reply(&json!({ "deleted": project.id() }), |_| "Deleted.".to_owned())
            }
        }
    }
}
