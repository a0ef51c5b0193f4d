//! The server, as its clients meet it. `tests/browser` has what needs a browser or the MCP SDK.

mod api;
mod description;
mod guards;
pub mod server;
mod tokens;

use truenorth::{CallerKind, Document};

use crate::common::Scratch;
use server::{Server, token};

const RETRIES: &str = "A failed payment is retried five times.";

/// A project that `ana` owns and the agent `codex` is in, with their tokens.
struct Shop {
    server: Server,
    scratch: Scratch,
    ana: String,
    codex: String,
}

fn shop(flags: &[&str]) -> Shop {
    let scratch = Scratch::with_background();
    let ana = scratch.store.person("ana").unwrap();
    ana.batch(|batch| {
        batch.put(Document::new("retries", RETRIES).title("Retries"))?;
        batch.put(Document::new("myths", "- Refunds are paid in gold coins."))?;
        batch.create_project("shop")?;
        batch.declare("shop", ["retries"])?;
        batch.refute("shop", ["myths"])?;
        batch.add_member("shop", "codex")
    })
    .unwrap();
    Shop {
        server: Server::start(&scratch.cli().with(&["--as", "ana", "--project", "shop"]), flags),
        ana: token(&scratch.store, "ana", CallerKind::Person),
        codex: token(&scratch.store, "codex", CallerKind::Agent),
        scratch,
    }
}
