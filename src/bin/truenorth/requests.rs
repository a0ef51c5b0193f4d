//! Requests that take more than one step of the library. Flags and a server's arguments fill the same types.

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use truenorth::{
    Batch, Caller, Decision, ErrorKind, Fetched, Grant, Memory, ProjectInfo, ProjectSettings, Result, ReviewAction,
    ReviewState,
};

use crate::input::invalid;

#[derive(Args)]
#[group(skip)]
pub struct Get {
    /// Its id
    pub id: String,
    /// Show this version
    #[arg(long, value_name = "N")]
    pub version: Option<u32>,
    /// Show the version that the store held at this time
    #[arg(long, value_name = "TIME", conflicts_with = "version")]
    pub known_at: Option<String>,
}

impl Get {
    pub fn fetch(self, caller: &Caller) -> Result<Fetched> {
        match (self.version, self.known_at) {
            (Some(_), Some(_)) => Err(invalid("give `version` or `known_at`, and not both")),
            (Some(version), None) => caller.get_version(&self.id, version),
            (None, Some(time)) => caller.get_known_at(&self.id, time.parse()?),
            (None, None) => caller.get(&self.id),
        }
    }
}

#[derive(Args)]
pub struct Delete {
    /// Its id
    pub id: String,
    /// Erase it for good, with its history, and free its id
    #[arg(long)]
    pub purge: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Deleted {
    /// Its id.
    pub deleted: String,
    /// Whether its history is erased too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub purged: bool,
}

impl Delete {
    pub fn delete(self, caller: &Caller) -> Result<Deleted> {
        if self.purge { caller.purge(&self.id) } else { caller.delete(&self.id) }?;
        Ok(Deleted { deleted: self.id, purged: self.purge })
    }
}

#[derive(Args, Default)]
pub struct Remember {
    /// What to remember
    pub text: String,
    /// agent, shared, workspace:KEY or session:KEY [default: agent]
    #[arg(long)]
    pub scope: Option<String>,
    /// A free word; preference, rule, decision and the like are authoritative from a person
    #[arg(long)]
    pub kind: Option<String>,
    /// Its title
    #[arg(long)]
    pub title: Option<String>,
    /// A document that it rests on
    #[arg(long = "cite", value_name = "ID")]
    pub cites: Vec<String>,
    /// An earlier memory of yours that it replaces
    #[arg(long, value_name = "ID")]
    pub supersedes: Option<String>,
}

impl Remember {
    pub fn memory(self) -> Result<Memory> {
        let scope = self.scope.map(|scope| scope.parse()).transpose()?.unwrap_or_default();
        let mut memory = Memory::new(self.text).scope(scope).title(self.title.unwrap_or_default());
        memory = self.kind.into_iter().fold(memory, Memory::kind);
        memory = self.cites.into_iter().fold(memory, Memory::cite);
        Ok(self.supersedes.into_iter().fold(memory, Memory::supersedes))
    }
}

#[derive(Args)]
pub struct GrantArgs {
    /// Who may read
    pub reader: String,
    /// agent, workspace:KEY or session:KEY
    #[arg(long, default_value = "agent")]
    pub scope: String,
    /// Whose memory; only admin may name somebody else
    #[arg(long, value_name = "NAME")]
    pub owner: Option<String>,
    /// Hold without a request or a reason
    #[arg(long)]
    pub standing: bool,
}

impl GrantArgs {
    pub fn grant(self) -> Result<Grant> {
        let grant = Grant::to(self.reader).scope(self.scope.parse()?).standing(self.standing);
        Ok(self.owner.into_iter().fold(grant, Grant::owner))
    }
}

#[derive(Args)]
pub struct Settings {
    /// Add a repository URL by which requests can name it
    #[arg(long, value_name = "URL")]
    pub repo: Vec<String>,
    /// Name a parent, whose owner or delegate then attaches it
    #[arg(long, value_name = "ID")]
    pub parent: Option<String>,
    /// prioritize: the brief ranks up; restrict: only the brief answers
    #[arg(long)]
    pub policy: Option<String>,
    /// Its name for people
    #[arg(long)]
    pub label: Option<String>,
    /// Whether it takes its ancestors' briefs
    #[arg(long, value_name = "true|false")]
    pub inherit: Option<bool>,
    /// What a declared hit's score is multiplied by, from 1 to 100
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub strength: Option<f32>,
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

    pub fn create(self, caller: &Caller, id: &str) -> Result<ProjectInfo> {
        let settings = self.read()?;
        caller.batch(|batch| batch.create_project(id).and_then(|()| batch.configure(id, settings)))?;
        caller.project(id)?.info()
    }
}

#[derive(Args)]
pub struct Reconfigure {
    #[command(flatten)]
    pub settings: Settings,
    /// Hand it to another member
    #[arg(long, value_name = "NAME")]
    pub owner: Option<String>,
    /// Remove a repository URL
    #[arg(long, value_name = "URL")]
    pub remove_repo: Vec<String>,
    /// Leave its parent
    #[arg(long, conflicts_with = "parent")]
    pub no_parent: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Changed {
    /// Whether there was anything to do.
    pub changed: bool,
}

/// The project as it now is, unless `admin` changed it from outside and may not see it.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Reconfigured {
    Shown(Box<ProjectInfo>),
    Unseen(Changed),
}

impl Reconfigure {
    pub fn apply(self, caller: &Caller, project: &str) -> Result<Reconfigured> {
        if self.no_parent && self.settings.parent.is_some() {
            return Err(invalid("give `parent` or `no_parent`, and not both"));
        }
        let mut settings = self.remove_repo.into_iter().fold(self.settings.read()?, ProjectSettings::remove_repo);
        settings = self.owner.into_iter().fold(settings, ProjectSettings::owner);
        settings = if self.no_parent { settings.no_parent() } else { settings };
        // Resolved first, since the change may remove the URL that names it.
        let member_of = caller.project(project);
        let changed = caller.batch(|batch| batch.configure(project, settings))?;
        match member_of {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Reconfigured::Unseen(Changed { changed })),
            project => Ok(Reconfigured::Shown(project?.info()?.into())),
        }
    }
}

#[derive(Args)]
pub struct RemoveMember {
    /// A person's or an agent's name
    pub name: String,
    /// If you own the project, the member that it passes to [default: admin]
    #[arg(long, value_name = "NAME", alias = "owner")]
    pub to: Option<String>,
}

impl RemoveMember {
    pub fn apply(self, batch: &mut Batch<'_>, project: &str) -> Result<bool> {
        let handed = self.to.map_or(Ok(false), |heir| batch.configure(project, ProjectSettings::new().owner(heir)))?;
        Ok(batch.remove_member(project, &self.name)? || handed)
    }
}

#[derive(Args)]
pub struct Target {
    /// The document's id
    pub id: String,
    /// The version that you saw; refused if there is a newer one
    #[arg(long, value_name = "N")]
    pub version: Option<u32>,
    /// Your reason, for the log
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub why: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Reviewed {
    /// The document.
    pub id: String,
    /// Where it now stands.
    pub review: ReviewState,
}

impl Target {
    pub fn decide(self, caller: &Caller, action: ReviewAction) -> Result<Reviewed> {
        let decision = self.version.into_iter().fold(Decision::new(action).why(self.why), Decision::version);
        Ok(Reviewed { review: caller.review(&self.id, decision)?, id: self.id })
    }
}
