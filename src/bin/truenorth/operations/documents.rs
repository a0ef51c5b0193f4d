//! Reading, listing, comparing, writing and deleting documents.

use std::collections::BTreeSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use truenorth::{Fetched, Import, ImportReport, Labels, Result, Trust, VersionInfo, limits};

use super::arguments::Type::{Count, Lines, Records, Switch, Text};
use super::call::{AS_OF, Call, ID, NO_PROJECT, OWNER, PROJECT, REASON, SESSION, WORKSPACE};
use super::excerpt::{Range, excerpt};
use super::operation::Effect::{Reads, Sets};
use super::operation::{Operation, Route};
use crate::input::invalid;
use crate::requests::{Delete, Deleted, Get};

pub static ALL: &[&dyn Route] = &[&GET, &LIST, &HISTORY, &DIFF, &IMPORT, &DELETE];

const DEFAULT_PAGE: usize = 1000;
/// After this long a comparison settles for a correct one that is not the shortest.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

/// A document, with the part of its text that was asked for.
#[derive(Serialize, JsonSchema)]
pub struct Part {
    #[serde(flatten)]
    pub document: Fetched,
    #[serde(flatten)]
    pub range: Range,
}

pub static GET: Operation<Part> = Operation::new(
    "get",
    Reads,
    "One document, with its trust labels. If it comes in parts, `next` holds the arguments for the following part.",
    &[
        ID,
        ("lines", Lines, "The first and last line wanted, from 1, as in a hit's `lines`."),
        ("skip", Count, "Characters to skip in the first line, as given in `next`."),
        ("version", Count, "This version, and not the one that answers today."),
        ("known_at", Text, "The version that the store held at this time."),
        OWNER,
        REASON,
        PROJECT,
        NO_PROJECT,
    ],
    |call @ Call { arguments, .. }| {
        let (id, version) = (arguments.required("id"), arguments.version("version"));
        let mut document = Get { id, version, known_at: arguments.text("known_at") }.fetch(&call.caller()?)?;
        let skip = arguments.count("skip").unwrap_or(0);
        let (text, range) = excerpt(&document.text, arguments.lines("lines"), skip, call.text_bytes)?;
        document.text = text;
        Ok(Part { document, range })
    },
);

#[derive(Serialize, JsonSchema)]
struct Listing {
    /// One page, by id.
    documents: Vec<Labels>,
    /// How many fit the filters, on all pages.
    total: usize,
    /// The `after` of the next page, if there is one.
    next: Option<String>,
}

static LIST: Operation<Listing> = Operation::new(
    "list",
    Reads,
    "Lists the labels of the documents that you can read, a page at a time.",
    &[
        ("limit", Count, "The most on a page: 1000 by default, and from 1 to 10000."),
        ("after", Text, "Start after this id, as given in `next`."),
        ("trust", Text, "Only those in this trust state."),
        ("in_brief", Switch, "Only those that are, or are not, in the project's brief."),
        ("linked", Switch, "Only those that are, or are not, at either end of a supersession or an amendment."),
        AS_OF,
        WORKSPACE,
        SESSION,
        OWNER,
        REASON,
        PROJECT,
        NO_PROJECT,
    ],
    list,
);

fn list(call @ Call { arguments, .. }: &Call<'_>) -> Result<Listing> {
    let limit = arguments.count("limit").unwrap_or(DEFAULT_PAGE);
    if !(1..=limits::HITS).contains(&limit) {
        return Err(invalid(format!("`limit` must be from 1 to {}; follow `next` for the rest.", limits::HITS)));
    }
    let trust: Option<Trust> = arguments.text("trust").map(|trust| trust.parse()).transpose()?;
    let (in_brief, linked) = (arguments.choice("in_brief"), arguments.choice("linked"));
    let mut documents = call.caller()?.list()?;
    let ends = documents.iter().flat_map(|labels| {
        labels.superseded_by.iter().chain(&labels.amended_by).flat_map(|later| [labels.id.clone(), later.clone()])
    });
    let ends: BTreeSet<_> = ends.collect();
    documents.retain(|labels| {
        trust.is_none_or(|trust| trust == labels.trust)
            && in_brief.is_none_or(|in_brief| in_brief == labels.in_brief)
            && linked.is_none_or(|linked| linked == ends.contains(&labels.id))
    });
    let (total, after) = (documents.len(), arguments.required("after"));
    documents.retain(|labels| labels.id > after);
    let next = (documents.len() > limit).then(|| documents[limit - 1].id.clone());
    documents.truncate(limit);
    Ok(Listing { documents, total, next })
}

#[derive(Serialize, JsonSchema)]
struct History {
    /// Oldest first.
    versions: Vec<VersionInfo>,
}

static HISTORY: Operation<History> = Operation::new(
    "history",
    Reads,
    "Lists the versions of a document that you can read.",
    &[ID, OWNER, REASON, PROJECT, NO_PROJECT],
    |call| Ok(History { versions: call.caller()?.history(&call.arguments.required("id"))? }),
);

#[derive(Serialize, JsonSchema)]
struct Diff {
    from: u32,
    to: u32,
    /// Without those `added` they spell the text of `from`, and without those `removed` that of `to`.
    runs: Vec<Run>,
}

#[derive(Serialize, JsonSchema)]
struct Run {
    change: Change,
    text: String,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Change {
    Same,
    Removed,
    Added,
}

static DIFF: Operation<Diff> = Operation::new(
    "diff",
    Reads,
    "Compares the texts of two versions of a document, word by word.",
    &[
        ID,
        ("from", Count, "The earlier version. The default is the one that answers today."),
        ("to", Count, "The later version. The default is the newest that you can read."),
        OWNER,
        REASON,
        PROJECT,
        NO_PROJECT,
    ],
    diff,
);

fn diff(call @ Call { arguments, .. }: &Call<'_>) -> Result<Diff> {
    let (caller, id) = (call.caller()?, arguments.required("id"));
    let fetch = |version| Get { id: id.clone(), version, known_at: None }.fetch(&caller);
    let newest = caller.history(&id)?.last().map(|line| line.version);
    let (from, to) = (fetch(arguments.version("from"))?, fetch(arguments.version("to").or(newest))?);
    let mut runs: Vec<Run> = Vec::new();
    for word in TextDiff::configure().timeout(DIFF_PATIENCE).diff_words(&from.text, &to.text).iter_all_changes() {
        let change = match word.tag() {
            ChangeTag::Equal => Change::Same,
            ChangeTag::Delete => Change::Removed,
            ChangeTag::Insert => Change::Added,
        };
        match runs.last_mut().filter(|run| run.change == change) {
            Some(run) => run.text += word.value(),
            None => runs.push(Run { change, text: word.value().to_owned() }),
        }
    }
    Ok(Diff { from: from.labels.version, to: to.labels.version, runs })
}

static IMPORT: Operation<ImportReport> = Operation::new(
    "import",
    Sets,
    "Writes documents as yours, all or nothing. Errors and warnings call the first of them line 1.",
    &[
        ("documents", Records, "The documents. Writing an id again revises it."),
        ("collect", Switch, "Also add them to the project's collection."),
        PROJECT,
        NO_PROJECT,
    ],
    |call @ Call { arguments, .. }| {
        let lines: String = arguments.list("documents").iter().map(|record| format!("{record}\n")).collect();
        call.caller()?.import(lines.as_bytes(), Import::new().collect(arguments.switch("collect")))
    },
);

static DELETE: Operation<Deleted> = Operation::new(
    "delete",
    Sets,
    "Deletes one of your documents or memories. Its id and history stay yours.",
    &[ID, ("purge", Switch, "Erase it for good, with its history, and free its id.")],
    |Call { who, arguments, .. }| Delete { id: arguments.required("id"), purge: arguments.switch("purge") }.delete(who),
);
