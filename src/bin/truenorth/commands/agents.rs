//! `wakeup`, `mcp` and `setup`.

use std::sync::Arc;

use clap::{Args, Subcommand};
use serde_json::json;
use truenorth::{Result, Wakeup, WakeupReply};

use super::setup::{HookEvent, SetupArgs};
use crate::output::{Exit, Output};
use crate::session::{Lens, Need, Session};

/// Clients cap a hook's text at this many UTF-16 units.
const HOOK_UNITS: usize = 10_000;

#[derive(Subcommand)]
pub enum Command {
    /// Print what an agent should know as it starts
    #[command(
        visible_alias = "context",
        after_help = "Example:\n  truenorth --agent codex wakeup --task 'change the retry policy'"
    )]
    Wakeup(WakeupArgs),
    /// Serve one agent's tools over MCP, on standard input and output
    #[command(after_help = "Example:\n  truenorth --agent codex mcp")]
    Mcp,
    /// Register the MCP server and the startup hooks with an agent client
    #[command(after_help = "Example:\n  truenorth setup claude-code --dry-run")]
    Setup(SetupArgs),
}

#[derive(Args)]
pub struct WakeupArgs {
    /// What the agent is about to do; what matches it comes first
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    task: String,
    /// The most characters in the whole text
    #[arg(long, value_name = "N", default_value_t = 8000)]
    budget: usize,
    /// Keep a receipt, for `audit`
    #[arg(long)]
    record: bool,
    /// Answer as a client's startup hook, and never fail
    #[arg(long, value_name = "EVENT")]
    hook: Option<HookEvent>,
    #[command(flatten)]
    lens: Lens,
}

impl Command {
    pub fn run(self, session: &Arc<Session>) -> Result<Exit> {
        match self {
            Self::Wakeup(arguments) => arguments.run(session),
            Self::Mcp => crate::mcp::stdio::serve(session.clone()),
            Self::Setup(arguments) => arguments.run(session),
        }
    }
}

impl WakeupArgs {
    fn run(self, session: &Session) -> Result<Exit> {
        let wakeup = Wakeup::new().task(self.task).budget(self.budget).record(self.record);
        let wake = |wakeup| -> Result<WakeupReply> { self.lens.apply(session.caller(Need::Read)?)?.wakeup(wakeup) };
        let Some(event) = self.hook else {
            let reply = wake(wakeup)?;
            reply.receipt.iter().for_each(|receipt| session.output.note(&format!("receipt: {receipt}")));
            return session.output.reply(&reply, |reply| reply.text.clone());
        };
        // The agent starts either way, and learns why it has no ground truth.
        let text = match wake(wakeup.budget(self.budget.min(HOOK_UNITS)).measure(|text| text.encode_utf16().count())) {
            Ok(reply) => reply.text,
            Err(error) => format!(
                "The project's ground truth could not be loaded. truenorth said: {:.500}",
                json!(error.to_string()).to_string()
            ),
        };
        let reply =
            json!({ "hookSpecificOutput": { "hookEventName": format!("{event:?}"), "additionalContext": text } });
        Output::new(true).reply(&reply, |_| String::new())
    }
}
