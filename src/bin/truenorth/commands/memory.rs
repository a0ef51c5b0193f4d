//! `remember` and `grant`.

use clap::Subcommand;
use serde_json::json;
use truenorth::Result;

use super::changed;
use crate::output::Exit;
use crate::render;
use crate::requests::{GrantArgs, Remember};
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
                changed(session, session.caller(Need::Read)?.revoke_grant(grant.grant()?)?, "Revoked.")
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
