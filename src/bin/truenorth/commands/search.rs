//! `search`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use truenorth::{Mode, Result, Search, SearchReply};

use crate::equipment::{self, Choice};
use crate::output::Exit;
use crate::session::{Lens, Need, Session};
use crate::{input, render};

/// Queries that run side by side before their replies are printed.
const QUERIES_AT_ONCE: usize = 256;

#[derive(Args)]
pub struct SearchArgs {
    /// Any text. Words are alternatives, and a "quoted phrase" is required
    #[arg(required_unless_present = "queries")]
    query: Vec<String>,
    /// Run each query of a JSON Lines file of `_id` and `text`
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    queries: Option<PathBuf>,
    /// How many hits at most
    #[arg(short = 'n', long, value_name = "K", default_value_t = 10)]
    limit: usize,
    /// lexical matches words, and hybrid meaning too [default: hybrid after `config models on`]
    #[arg(long, value_name = "lexical|hybrid")]
    mode: Option<Mode>,
    /// Return each matching passage, and not only each document's best
    #[arg(long)]
    passages: bool,
    /// Return superseded documents too, below their successors
    #[arg(long)]
    history: bool,
    /// Show the factors of each score
    #[arg(long)]
    explain: bool,
    /// Score every match, with no pruning; the hits are the same
    #[arg(long)]
    exhaustive: bool,
    /// Keep a receipt, for `audit`
    #[arg(long)]
    record: bool,
    #[command(flatten)]
    lens: Lens,
}

#[derive(Serialize)]
struct Answer<'a> {
    query_id: &'a str,
    #[serde(flatten)]
    reply: SearchReply,
}

impl SearchArgs {
    pub fn run(mut self, session: &Session) -> Result<Exit> {
        if self.mode == Some(Mode::Hybrid) {
            session.choose(Choice { embedder: Some(true), ..Choice::default() });
            equipment::embed(&session.store(Need::Read)?)?;
        }
        let caller = std::mem::take(&mut self.lens).apply(session.caller(Need::Read)?)?;
        let search = |text: &str| {
            self.mode
                .into_iter()
                .fold(Search::new(text), Search::mode)
                .limit(self.limit)
                .passages(self.passages)
                .history(self.history)
                .explain(self.explain)
                .exhaustive(self.exhaustive)
                .record(self.record)
        };
        let Some(file) = &self.queries else {
            return session.output.reply(&caller.search(search(&self.query.join(" ")))?, render::search::reply);
        };
        for queries in input::text_records(file)?.chunks(QUERIES_AT_ONCE) {
            let replies = caller.search_many(queries.iter().map(|query| search(&query.text)));
            for (query, reply) in queries.iter().zip(replies) {
                let reply =
                    reply.map_err(|error| error.at(format_args!("{}: line {}", file.display(), query.number)))?;
                let text = |answer: &Answer<'_>| render::search::answer(&query.id, &query.text, &answer.reply);
                session.output.reply(&Answer { query_id: &query.id, reply }, text)?;
            }
        }
        Ok(Exit::Done)
    }
}
