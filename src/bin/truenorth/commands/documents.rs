//! `import`, `get`, `list`, `history` and `delete`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use truenorth::{Import, Progress, Result};

use crate::output::{Exit, progress_bar};
use crate::requests::{Delete, Get};
use crate::session::{Lens, Need, Session};
use crate::{input, render};

#[derive(Subcommand)]
pub enum Command {
    /// Load documents from JSON Lines, all or nothing
    #[command(
        after_help = "Example:\n  echo '{\"id\": \"adr-7\", \"text\": \"We retry five times.\"}' | truenorth --store kb import -"
    )]
    Import {
        /// JSON Lines or a JSON array, gzipped or not; - for standard input
        file: PathBuf,
        /// Also add them to the project's collection
        #[arg(long)]
        collect: bool,
    },
    /// Show one document
    #[command(after_help = "Example:\n  truenorth get adr-7 --version 2")]
    Get {
        #[command(flatten)]
        which: Get,
        #[command(flatten)]
        lens: Lens,
    },
    /// List the documents that you can read
    #[command(after_help = "Example:\n  truenorth --as ana list")]
    List {
        #[command(flatten)]
        lens: Lens,
    },
    /// List a document's versions
    #[command(after_help = "Example:\n  truenorth history adr-7")]
    History {
        /// Its id
        id: String,
        #[command(flatten)]
        lens: Lens,
    },
    /// Delete one of your documents; its id and history stay yours
    #[command(after_help = "Example:\n  truenorth delete adr-3\n  truenorth delete --purge leaked-notes")]
    Delete(Delete),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let output = session.output;
        match self {
            Self::Import { file, collect } => import(session, &file, collect),
            Self::Get { which, lens } => {
                output.reply(&which.fetch(&lens.apply(session.caller(Need::Read)?)?)?, render::documents::fetched)
            }
            Self::List { lens } => {
                let documents = lens.apply(session.caller(Need::Read)?)?.list()?;
                output.reply(&render::Named("documents", &documents), |_| render::documents::list(&documents))
            }
            Self::History { id, lens } => {
                let versions = lens.apply(session.caller(Need::Read)?)?.history(&id)?;
                output.reply(&render::Named("versions", &versions), |_| render::documents::history(&versions))
            }
            Self::Delete(request) => {
                let deleted = request.delete(&session.caller(Need::Read)?)?;
                output.reply(&deleted, |done| if done.purged { "Purged." } else { "Deleted." }.to_owned())
            }
        }
    }
}

fn import(session: &Session, file: &Path, collect: bool) -> Result<Exit> {
    let (reader, length) = input::open(file)?;
    let caller = session.caller(Need::Write)?;
    let reading = progress_bar(length, "{bytes}").with_message("reading");
    let mut indexing = None;
    let show = |progress: Progress| {
        if progress.to_index > 0 {
            reading.finish_and_clear();
            let bar = || progress_bar(Some(progress.to_index), "{human_pos} documents").with_message("indexing");
            indexing.get_or_insert_with(bar).set_position(progress.indexed);
        }
    };
    let report = caller.import(reading.wrap_read(reader), Import::new().collect(collect).progress(show));
    drop((reading, indexing));
    let report = report.map_err(|error| if length.is_some() { error.at(file.display()) } else { error })?;
    report.warnings.iter().for_each(|warning| session.output.warn(warning));
    session.embed_if_on();
    session
        .output
        .reply(&report, |done| format!("{} added, {} updated, {} unchanged.", done.added, done.updated, done.unchanged))
}
