//! Who is calling, wakeup and search.

use schemars::JsonSchema;
use serde::Serialize;
use truenorth::{CallerKind, Search, SearchReply, Wakeup, WakeupReply};

use super::arguments::Parameter;
use super::arguments::Type::{Count, RequiredText, Switch, Text};
use super::call::{AS_OF, Call, NO_PROJECT, OWNER, PROJECT, REASON, SESSION, WORKSPACE};
use super::operation::Effect::Reads;
use super::operation::{Operation, Route};

pub static ALL: &[&dyn Route] = &[&SEARCH, &WAKEUP, &WHOAMI];

const RECORD: Parameter = ("record", Switch, "Keep a receipt of what is served, which can be read back by its id.");

pub static SEARCH: Operation<SearchReply> = Operation::new(
    "search",
    Reads,
    "Searches the project's documents and your memory. Each hit has a trust state: source_backed and curated_memory \
     can be relied on; generated_unpromoted, stale_source, source_missing and unknown cannot. A hit `in_brief` is the \
     project's declared ground truth. A replaced document leads to its successor. `refuted` lists claims that are known \
     to be false.",
    &[
        ("query", RequiredText, "Words or a question. A \"quoted phrase\" is required to match."),
        ("limit", Count, "The most hits: 10 by default."),
        AS_OF,
        ("history", Switch, "Also return superseded documents."),
        ("passages", Switch, "Return each matching passage, and not only each document's best."),
        (
            "mode",
            Text,
            "lexical, or hybrid to match by meaning too. The default is hybrid if the server has models on.",
        ),
        ("explain", Switch, "Give the factors of each score."),
        WORKSPACE,
        SESSION,
        OWNER,
        REASON,
        RECORD,
        PROJECT,
        NO_PROJECT,
    ],
    |call @ Call { arguments, .. }| {
        let search = Search::new(arguments.required("query"))
            .history(arguments.switch("history"))
            .passages(arguments.switch("passages"))
            .explain(arguments.switch("explain"))
            .record(arguments.switch("record"));
        let mode = arguments.text("mode").map(|mode| mode.parse()).transpose()?;
        let search = mode.into_iter().fold(search, Search::mode);
        call.caller()?.search(arguments.count("limit").into_iter().fold(search, Search::limit))
    },
);

pub static WAKEUP: Operation<WakeupReply> = Operation::new(
    "wakeup",
    Reads,
    "What is established in this project, what to distrust, what is known to be false, and what to ask next, in one \
     bounded text. Best called once, at the start of a task.",
    &[
        ("task", Text, "What you are about to do. What matches it comes first."),
        ("budget", Count, "The most characters in the text: 8000 by default, and at least 1000."),
        AS_OF,
        WORKSPACE,
        SESSION,
        OWNER,
        REASON,
        RECORD,
        PROJECT,
        NO_PROJECT,
    ],
    |call @ Call { arguments, .. }| {
        let wakeup = Wakeup::new().task(arguments.required("task")).record(arguments.switch("record"));
        call.caller()?.wakeup(arguments.count("budget").into_iter().fold(wakeup, Wakeup::budget))
    },
);

#[derive(Serialize, JsonSchema)]
struct Identity {
    /// The token's holder.
    name: String,
    kind: CallerKind,
    /// The project of a call that names none.
    project: Option<String>,
    /// The projects of which they are a member.
    projects: Vec<String>,
}

static WHOAMI: Operation<Identity> =
    Operation::new("whoami", Reads, "Says who the token stands for, and in which projects.", &[], |call| {
        Ok(Identity {
            name: call.who.name().to_owned(),
            kind: call.who.kind(),
            project: (call.default_project)(&call.who)?.map(|project| project.id().to_owned()),
            projects: call.who.projects()?.into_iter().map(|project| project.id).collect(),
        })
    });
