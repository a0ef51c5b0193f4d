//! `remember` and `grant`.

use clap::{Args, Subcommand};
use serde_json::json;
use truenorth::{Grant, Memory, Result};

use super::changed;
use crate::output::Exit;
use crate::render;
use crate::session::{Need, Session};

#[derive(Subcommand)]
pub enum Command {
    /// Keep a personal memory
    #[command(after_help = "Example:\n  truenorth remember 'Answer in British English.' --kind preference")]
    Remember(Remember),
    /// Let somebody read your memory
    #[command(subcommand, after_help = "Example:\n  truenorth grant add codex --standing")]
    Grant(GrantCommand),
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

#[derive(Subcommand)]
pub enum GrantCommand {
    /// Make a grant
    #[command(after_help = "Example:\n  truenorth --agent codex grant add reviewer --scope workspace:shop")]
    Add(GrantArgs),
    /// End a grant
    #[command(after_help = "Example:\n  truenorth grant remove reviewer --owner codex")]
    Remove(GrantArgs),
    /// List the grants to you and of your memory
    #[command(after_help = "Example:\n  truenorth --agent codex grant list")]
    List,
    /// Show who has asked for your memory, and why
    #[command(after_help = "Example:\n  truenorth --agent codex grant log")]
    Log,
}

#[derive(Args)]
pub struct GrantArgs {
    /// Who may read
    reader: String,
    /// agent, workspace:KEY or session:KEY
    #[arg(long, default_value = "agent")]
    scope: String,
    /// Whose memory; only admin may name somebody else
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Hold without a request or a reason
    #[arg(long)]
    standing: bool,
}

impl GrantArgs {
    fn grant(self) -> Result<Grant> {
        let grant = Grant::to(self.reader).scope(self.scope.parse()?).standing(self.standing);
        Ok(self.owner.into_iter().fold(grant, Grant::owner))
    }
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let output = session.output;
        match self {
            Self::Remember(arguments) => {
                let memory = arguments.memory()?;
                let id = session.caller(Need::Write)?.remember(memory)?;
                output.reply(&json!({ "id": id }), |_| format!("Remembered as {id}."))
            }
            Self::Grant(GrantCommand::Add(grant)) => {
                changed(session, session.caller(Need::Write)?.grant(grant.grant()?)?, "Granted.")
            }
            Self::Grant(GrantCommand::Remove(grant)) => {
                changed(session, session.caller(Need::Read)?.revoke(grant.grant()?)?, "Revoked.")
            }
            Self::Grant(GrantCommand::List) => {
                let grants = session.caller(Need::Read)?.grants()?;
                output.reply(&render::Named("grants", &grants), |_| render::projects::grants(&grants))
            }
            Self::Grant(GrantCommand::Log) => {
                let visits = session.caller(Need::Read)?.memory_visits()?;
                output.reply(&render::Named("visits", &visits), |_| render::projects::visits(&visits))
            }
        }
    }
}
