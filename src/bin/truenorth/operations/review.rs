//! Checks, the review queue, support, receipts and health.

use schemars::JsonSchema;
use serde::Serialize;
use truenorth::{Audit, CheckReply, Draft, ErrorKind, Health, QueueItem, Result, ReviewAction, Submission, Support};

use super::arguments::Parameter;
use super::arguments::Type::{Citations, Count, RequiredText, Text, Texts};
use super::call::{Call, ID, NO_PROJECT, PROJECT};
use super::excerpt::{Next, excerpt};
use super::operation::Effect::{Adds, Reads, Sets};
use super::operation::{Operation, Route};
use crate::requests::{Reviewed, Target};

pub static ALL: &[&dyn Route] =
    &[&CHECK, &SUBMIT, &CLAIM, &SUPPORT, &QUEUE, &REQUEST, &PROMOTE, &REJECT, &MARK_STALE, &DEMOTE, &AUDIT, &HEALTH];

const DRAFT: Parameter = ("text", RequiredText, "The draft, in Markdown.");

pub static CHECK: Operation<CheckReply> = Operation::new(
    "check",
    Reads,
    "Compares each statement of a draft with the project's ground truth, and changes nothing. The verdict is reject, \
     flag or pass. pass only means that no conflict was found: an unverified statement is not thereby true.",
    &[DRAFT, PROJECT, NO_PROJECT],
    |call| call.caller()?.check(call.arguments.required("text")),
);

pub static SUBMIT: Operation<Submission> = Operation::new(
    "submit",
    Sets,
    "Checks a draft and, unless it is rejected, queues it for the project's owner to review. It stays out of search \
     until a person promotes it.",
    &[
        ("id", RequiredText, "The draft's id. The same id again replaces it."),
        DRAFT,
        ("cites", Texts, "The ids of the documents that it rests on."),
        ("kind", Text, "A free word. decision makes it a claim, which needs citations to be promoted."),
        ("title", Text, "Its title. The default is the heading that it opens with."),
        PROJECT,
    ],
    |call @ Call { arguments, .. }| {
        let draft = Draft::new(arguments.required("id"), arguments.required("text")).title(arguments.required("title"));
        submit(call, arguments.text("kind").into_iter().fold(draft, Draft::kind))
    },
);

static CLAIM: Operation<Submission> = Operation::new(
    "claim/add",
    Adds,
    "Submits a short decision with its evidence. It can be promoted only while all its citations are current.",
    &[
        ("text", RequiredText, "The claim."),
        ("cites", Citations, "What it rests on: a whole document, or the passage that holds a quote."),
        ("id", Text, "Its id. The same id again replaces its text and citations."),
        PROJECT,
    ],
    |call @ Call { arguments, .. }| {
        submit(call, arguments.text("id").into_iter().fold(Draft::claim(arguments.required("text")), Draft::id))
    },
);

fn submit(call: &Call<'_>, draft: Draft) -> Result<Submission> {
    call.project()?.submit(call.arguments.citations("cites").into_iter().fold(draft, Draft::cite))
}

/// Why a document is believed, or what a receipt served.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Grounds {
    Document {
        #[serde(flatten)]
        support: Box<Support>,
        /// The arguments of `get` for the rest of its text, if that was cut short.
        #[serde(skip_serializing_if = "Option::is_none")]
        next: Option<Next>,
    },
    Receipt(Audit),
}

pub static SUPPORT: Operation<Grounds> = Operation::new(
    "support",
    Reads,
    "Why something is believed. For a claim or a document: its citations, their passages and states, and its review \
     log. For a receipt: what was served then, beside how it stands now.",
    &[("id", RequiredText, "The id of a claim, a document or a receipt."), PROJECT, NO_PROJECT],
    |call| {
        let (caller, id) = (call.caller()?, call.arguments.required("id"));
        // A receipt first: somebody else could give a public document its id.
        match caller.audit(&id) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let mut support = Box::new(caller.support(&id)?);
                let (text, range) = excerpt(&support.text, None, 0, call.text_bytes)?;
                support.text = text;
                Ok(Grounds::Document { support, next: range.next })
            }
            audit => audit.map(Grounds::Receipt),
        }
    },
);

#[derive(Serialize, JsonSchema)]
struct Queue {
    /// Oldest first.
    queue: Vec<QueueItem>,
}

static QUEUE: Operation<Queue> = Operation::new(
    "review/list",
    Reads,
    "Lists what waits for your review, and what of yours waits for another's, with the findings beside the passages.",
    &[PROJECT, NO_PROJECT],
    |call| Ok(Queue { queue: call.caller()?.queue()? }),
);

static REQUEST: Operation<Reviewed> = Operation::new(
    "review/request",
    Sets,
    "Puts a generated document or memory up for review.",
    &[ID, PROJECT, NO_PROJECT],
    |call| {
        let id = call.arguments.required("id");
        Ok(Reviewed { review: call.caller()?.request_review(&id)?, id })
    },
);

const DECISION: &[Parameter] = &[
    ID,
    ("version", Count, "The version that you saw. If there is a newer one, the call is a conflict."),
    ("why", Text, "Your reason, for the log."),
    PROJECT,
    NO_PROJECT,
];

fn decide(call @ Call { arguments, .. }: &Call<'_>, action: ReviewAction) -> Result<Reviewed> {
    Target { id: arguments.required("id"), version: arguments.version("version"), why: arguments.required("why") }
        .decide(&call.caller()?, action)
}

static PROMOTE: Operation<Reviewed> =
    Operation::new("review/promote", Sets, "Approves a version, which answers from now on.", DECISION, |call| {
        decide(call, ReviewAction::Promote)
    });

static REJECT: Operation<Reviewed> =
    Operation::new("review/reject", Sets, "Turns a version down, and keeps its evidence.", DECISION, |call| {
        decide(call, ReviewAction::Reject)
    });

static MARK_STALE: Operation<Reviewed> =
    Operation::new("review/mark-stale", Sets, "Marks a promoted document as out of date.", DECISION, |call| {
        decide(call, ReviewAction::MarkStale)
    });

static DEMOTE: Operation<Reviewed> =
    Operation::new("review/demote", Sets, "Sends a promoted document back to the queue.", DECISION, |call| {
        decide(call, ReviewAction::Demote)
    });

static AUDIT: Operation<Audit> = Operation::new(
    "audit",
    Reads,
    "Shows what a recorded search or wakeup served, beside how it stands now.",
    &[("receipt", RequiredText, "The receipt's id."), PROJECT, NO_PROJECT],
    |call| call.caller()?.audit(&call.arguments.required("receipt")),
);

static HEALTH: Operation<Health> = Operation::new(
    "health",
    Reads,
    "Counts the trust states and warnings of all that you can read, and lists the worst problems.",
    &[PROJECT, NO_PROJECT],
    |call| call.caller()?.health(),
);
