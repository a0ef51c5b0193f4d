//! `serve` and `token`.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use clap::Subcommand;
use jiff::{Span, SpanRelativeTo};
use serde_json::json;
use truenorth::{Result, Timestamp};

use crate::input::invalid;
use crate::output::Exit;
use crate::session::{Need, Session};
use crate::{http, render};

#[derive(Subcommand)]
pub enum Command {
    /// Serve the HTTP API, MCP over HTTP and the Control Tower
    #[command(
        after_help = "Example:\n  truenorth serve\n  truenorth --store kb serve --public-url https://kb.example.com"
    )]
    Serve(http::Options),
    /// Manage the tokens by which `serve` knows its callers, as admin
    #[command(subcommand, after_help = "Example:\n  truenorth token create codex --kind agent")]
    Token(TokenCommand),
}

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Make a token, and show it this once
    #[command(after_help = "Example:\n  truenorth token create codex --kind agent --expires 90d")]
    Create {
        /// Who its bearer calls as
        name: String,
        /// What they are
        #[arg(long, default_value = "person", value_parser = ["person", "agent"])]
        kind: String,
        /// A span such as 12h or 90d, or a time [default: never]
        #[arg(long, value_name = "WHEN")]
        expires: Option<String>,
    },
    /// End a name's tokens, from the next request on
    #[command(after_help = "Example:\n  truenorth token revoke codex")]
    Revoke {
        /// Their holder
        name: String,
        /// Only the one with this id, as `token list` shows it
        #[arg(long)]
        id: Option<String>,
    },
    /// List the tokens, without their secrets
    #[command(after_help = "Example:\n  truenorth token list")]
    List,
}

fn expiry(text: &str) -> Result<Timestamp> {
    let from_now = |span: Span| {
        let length = Duration::try_from(span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?).ok()?;
        SystemTime::now().checked_add(length).map(Timestamp::from)
    };
    text.parse().ok().and_then(from_now).or_else(|| text.parse().ok()).ok_or_else(|| {
        invalid(format!("`{text:.60}` is no expiry; give hours, days or weeks, such as 12h or 90d, or a date"))
    })
}

impl Command {
    pub fn run(self, session: &Arc<Session>) -> Result<Exit> {
        let output = session.output;
        match self {
            Self::Serve(options) => http::serve(session, options),
            Self::Token(TokenCommand::Create { name, kind, expires }) => {
                let expires = expires.as_deref().map(expiry).transpose()?;
                let made = session.plain_caller(Need::Write)?.create_token(&name, kind.parse()?, expires)?;
                output.note("Keep this token now: the store holds only its hash.");
                output.reply(&made, |made| made.token.clone())
            }
            Self::Token(TokenCommand::Revoke { name, id }) => {
                let revoked = session.plain_caller(Need::Read)?.revoke_tokens(&name, id.as_deref())?;
                output.reply(&json!({ "revoked": revoked }), |_| format!("Revoked {revoked}."))
            }
            Self::Token(TokenCommand::List) => {
                let tokens = session.plain_caller(Need::Read)?.tokens()?;
                output.reply(&render::Named("tokens", &tokens), |_| render::tokens::list(&tokens))
            }
        }
    }
}
