//! Memory, grants and reflection.

use schemars::JsonSchema;
use serde::Serialize;
use truenorth::{Grant, GrantInfo, MemoryVisit, Reflection, Result};

use super::arguments::Parameter;
use super::arguments::Type::{RequiredText, Switch, Text, Texts};
use super::call::{Call, NO_PROJECT, PROJECT};
use super::operation::Effect::{Adds, Reads, Sets};
use super::operation::{Operation, Route};
use crate::requests::{Changed, GrantArgs, Remember};

pub static ALL: &[&dyn Route] = &[&REMEMBER, &GRANT, &REVOKE, &GRANTS, &VISITS, &REFLECT];

#[derive(Serialize, JsonSchema)]
pub struct Remembered {
    /// The memory's id.
    pub id: String,
}

pub static REMEMBER: Operation<Remembered> = Operation::new(
    "remember",
    Adds,
    "Keeps a note in your own memory, for later searches and wakeups. An agent's is labelled generated_unpromoted until \
     a person promotes it. Keys and tokens are refused.",
    &[
        ("text", RequiredText, "What to remember."),
        ("scope", Text, "agent (the default: only you), shared (everybody), workspace:KEY or session:KEY."),
        ("kind", Text, "A free word, such as hint or preference."),
        ("title", Text, "A short title."),
        ("supersedes", Text, "The id of an earlier memory of yours that this one replaces."),
        ("cites", Texts, "The ids of the documents that it rests on."),
        PROJECT,
        NO_PROJECT,
    ],
    |call @ Call { arguments, .. }| {
        let [scope, kind, title, supersedes] =
            ["scope", "kind", "title", "supersedes"].map(|name| arguments.text(name));
        let (text, cites) = (arguments.required("text"), arguments.texts("cites"));
        let memory = Remember { text, scope, kind, title, cites, supersedes }.memory()?;
        Ok(Remembered { id: call.caller()?.remember(memory)? })
    },
);

const READER: Parameter = ("reader", RequiredText, "Who may read.");
const SCOPE: Parameter = ("scope", Text, "agent (the default), workspace:KEY or session:KEY.");
const WHOSE: Parameter = ("owner", Text, "Whose memory. Only admin may name somebody else.");

fn grant(Call { arguments, .. }: &Call<'_>) -> Result<Grant> {
    GrantArgs {
        reader: arguments.required("reader"),
        scope: arguments.text("scope").unwrap_or_else(|| "agent".to_owned()),
        owner: arguments.text("owner"),
        standing: arguments.switch("standing"),
    }
    .grant()
}

static GRANT: Operation<Changed> = Operation::new(
    "grant/add",
    Sets,
    "Lets somebody read your memory.",
    &[READER, SCOPE, WHOSE, ("standing", Switch, "Hold without a request or a reason.")],
    |call| Ok(Changed { changed: call.who.grant(grant(call)?)? }),
);

static REVOKE: Operation<Changed> =
    Operation::new("grant/remove", Sets, "Ends a grant.", &[READER, SCOPE, WHOSE], |call| {
        Ok(Changed { changed: call.who.revoke_grant(grant(call)?)? })
    });

#[derive(Serialize, JsonSchema)]
struct Grants {
    grants: Vec<GrantInfo>,
}

static GRANTS: Operation<Grants> =
    Operation::new("grant/list", Reads, "Lists the grants to you and of your memory.", &[], |call| {
        Ok(Grants { grants: call.who.grants()? })
    });

#[derive(Serialize, JsonSchema)]
struct Visits {
    /// Oldest first.
    visits: Vec<MemoryVisit>,
}

static VISITS: Operation<Visits> =
    Operation::new("grant/log", Reads, "Shows who has asked for your memory, and why.", &[], |call| {
        Ok(Visits { visits: call.who.memory_visits()? })
    });

static REFLECT: Operation<Reflection> = Operation::new(
    "reflect",
    Sets,
    "Proposes lasting memories from those of yours that recur or conflict.",
    &[("enable", Switch, "First turn reflection on, or off. It is off at the start.")],
    |Call { who, arguments, .. }| {
        arguments.choice("enable").map(|on| who.set_reflection(on)).transpose()?;
        who.reflect()
    },
);
