//! The tools. Each answers with the command line's JSON, and with its text.

use serde::Serialize;
use serde_json::{Map, Value, json};
use truenorth::{Caller, Draft, ErrorKind, Project, Result, Search, Wakeup};

use super::arguments::Type::{Count, Lines, RequiredText, Switch, Text, Texts};
use super::arguments::{Arguments, Parameter};
use super::excerpt::excerpt;
use crate::commands::Remember;
use crate::input::invalid;
use crate::render;
use crate::session::{Lens, Need, Session};

/// The structured result, and the text.
type Answer = (Value, String);

pub struct Definition {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub read_only: bool,
    pub idempotent: bool,
    run: fn(&Call) -> Result<Answer>,
}

struct Call {
    /// Under the project, if there is one.
    caller: Caller,
    project: Option<Project>,
    arguments: Arguments,
}

const PROJECT: Parameter =
    ("project", Text, "A project's id or repository URL. The default is the one that the server was started in.");
const WORKSPACE: Parameter = ("workspace_key", Text, "Also include your memory in the scope workspace:KEY.");
const SESSION: Parameter = ("session_key", Text, "Also include your memory in the scope session:KEY.");
const OWNER: Parameter =
    ("agent_scope_key", Text, "Another's name asks for their memory too, which takes their grant and a reason.");
const REASON: Parameter = ("reason", Text, "Why you need another's memory. It is logged for them.");
const RECORD: Parameter = ("record", Switch, "Keep a receipt, which get_support can read back.");
const CITES: Parameter = ("cites", Texts, "The ids of the documents that it rests on.");
const DRAFT: Parameter = ("text", RequiredText, "The draft, in Markdown.");

pub static TOOLS: [Definition; 7] = [
    Definition {
        name: "get_wakeup_context",
        description: "What is established in this project, what to distrust, what is known to be false, and what to ask next, in one bounded text. Best called once, at the start of a task.",
        parameters: &[
            ("task", Text, "What you are about to do. What matches it comes first."),
            ("budget", Count, "The most characters in the text: 8000 by default, and at least 1000."),
            WORKSPACE,
            SESSION,
            OWNER,
            REASON,
            RECORD,
            PROJECT,
        ],
        read_only: true,
        idempotent: true,
        run: wakeup,
    },
    Definition {
        name: "search",
        description: "Searches the project's documents and your memory. Each hit has a trust state: source_backed and curated_memory can be relied on; generated_unpromoted, stale_source, source_missing and unknown cannot. A hit `in_brief` is the project's declared ground truth. A replaced document leads to its successor. `refuted` lists claims that are known to be false.",
        parameters: &[
            ("query", RequiredText, "Words or a question. A \"quoted phrase\" is required to match."),
            ("limit", Count, "The most hits: 10 by default."),
            ("as_of", Text, "Judge what was true at this time, such as 2024-06-01."),
            ("history", Switch, "Also return superseded documents."),
            WORKSPACE,
            SESSION,
            OWNER,
            REASON,
            RECORD,
            PROJECT,
        ],
        read_only: true,
        idempotent: true,
        run: search,
    },
    Definition {
        name: "get",
        description: "One document, with its trust labels. A long one comes in parts: `next` then holds the arguments for the following part.",
        parameters: &[
            ("id", RequiredText, "The document's id, as a search gave it."),
            ("lines", Lines, "The first and last line wanted, from 1, as in a hit's `lines`."),
            ("skip", Count, "Characters to skip in the first line, as given in `next`."),
            OWNER,
            REASON,
            PROJECT,
        ],
        read_only: true,
        idempotent: true,
        run: get,
    },
    Definition {
        name: "remember",
        description: "Keeps a note in your own memory, for later searches and wakeups. It is labelled generated_unpromoted until a person promotes it. Keys and tokens are refused.",
        parameters: &[
            ("text", RequiredText, "What to remember."),
            ("scope", Text, "agent (the default: only you), shared (everybody), workspace:KEY or session:KEY."),
            ("kind", Text, "A free word, such as hint or preference."),
            ("title", Text, "A short title."),
            ("supersedes", Text, "The id of an earlier memory of yours that this one replaces."),
            CITES,
            PROJECT,
        ],
        read_only: false,
        idempotent: false,
        run: remember,
    },
    Definition {
        name: "check_draft",
        description: "Compares each statement of a draft with the project's ground truth, and changes nothing. The verdict is reject, flag or pass. pass only means that no conflict was found: an unverified statement is not thereby true.",
        parameters: &[DRAFT, PROJECT],
        read_only: true,
        idempotent: true,
        run: check,
    },
    Definition {
        name: "submit_draft",
        description: "Checks a draft and, unless it is rejected, queues it for the project's owner to review. It stays out of search until a person promotes it.",
        parameters: &[
            ("id", RequiredText, "The draft's id. The same id again replaces it."),
            DRAFT,
            CITES,
            ("kind", Text, "A free word. decision makes it a claim, which needs citations to be promoted."),
            PROJECT,
        ],
        read_only: false,
        idempotent: true,
        run: submit,
    },
    Definition {
        name: "get_support",
        description: "Why something is believed. For a claim or a document: its citations, their passages and states, and its review log. For a receipt: what was served then, beside how it stands now.",
        parameters: &[("id", RequiredText, "The id of a claim, a document or a receipt."), PROJECT],
        read_only: true,
        idempotent: true,
        run: support,
    },
];

pub fn call(session: &Session, agent: &str, tool: &str, given: Map<String, Value>) -> Result<Answer> {
    let tool = TOOLS.iter().find(|known| known.name == tool).ok_or_else(|| {
        invalid(format!(
            "there is no tool `{tool:.80}`. The tools are: {}.",
            TOOLS.each_ref().map(|known| known.name).join(", ")
        ))
    })?;
    let arguments = Arguments::check(tool.parameters, given)?;
    let agent = session.store(if tool.name == "remember" { Need::Write } else { Need::Read })?.agent(agent)?;
    let project = match arguments.text("project") {
        Some(named) => Some(agent.project(&named)?),
        None => session.implied_project()?.map(|implied| session.under(&agent, &implied)).transpose()?,
    };
    let lens = Lens {
        as_of: arguments.text("as_of"),
        workspace: arguments.text("workspace_key"),
        session: arguments.text("session_key"),
        from: arguments.text("agent_scope_key"),
        reason: arguments.text("reason"),
    };
    let caller = lens.apply(project.clone().map_or(agent, Caller::from))?;
    (tool.run)(&Call { caller, project, arguments })
}

fn answer<T: Serialize>(reply: &T, text: impl FnOnce(&T) -> String) -> Result<Answer> {
    let structured = serde_json::to_value(reply).map_err(std::io::Error::other)?;
    Ok((structured, anstream::adapter::strip_str(&text(reply)).to_string()))
}

fn wakeup(Call { caller, arguments, .. }: &Call) -> Result<Answer> {
    let wakeup = Wakeup::new().task(arguments.required("task")).record(arguments.switch("record"));
    let reply = caller.wakeup(arguments.count("budget").into_iter().fold(wakeup, Wakeup::budget))?;
    answer(&reply, |reply| {
        reply.text.clone() + &reply.receipt.as_ref().map(|id| format!("receipt: {id}\n")).unwrap_or_default()
    })
}

fn search(Call { caller, arguments, .. }: &Call) -> Result<Answer> {
    let search = Search::new(arguments.required("query"))
        .history(arguments.switch("history"))
        .record(arguments.switch("record"));
    answer(&caller.search(arguments.count("limit").into_iter().fold(search, Search::limit))?, render::search::reply)
}

fn get(Call { caller, arguments, .. }: &Call) -> Result<Answer> {
    let mut fetched = caller.get(&arguments.required("id"))?;
    let (text, range) = excerpt(&fetched.text, arguments.lines("lines"), arguments.count("skip").unwrap_or(0))?;
    // Behind a bar, so that a line of the document cannot pass for a label.
    fetched.text = text.lines().map(|line| format!("| {line}\n")).collect();
    let (mut structured, mut shown) = answer(&fetched, render::documents::fetched)?;
    if range.lines != [1, range.total_lines] || range.next.is_some() {
        let next =
            range.next.as_ref().map(|next| format!(" The next part is get with {}.", json!(next))).unwrap_or_default();
        shown += &format!("Lines {} to {} of {}.{next}\n", range.lines[0], range.lines[1], range.total_lines);
    }
    structured["text"] = json!(text);
    if let (Value::Object(fields), Value::Object(range)) = (&mut structured, json!(range)) {
        fields.extend(range);
    }
    Ok((structured, shown))
}

fn remember(Call { caller, arguments, .. }: &Call) -> Result<Answer> {
    let [scope, kind, title, supersedes] = ["scope", "kind", "title", "supersedes"].map(|name| arguments.text(name));
    let id = caller.remember(
        Remember { text: arguments.required("text"), scope, kind, title, cites: arguments.texts("cites"), supersedes }
            .memory()?,
    )?;
    answer(&json!({ "id": id }), |_| {
        format!("Remembered as {id}. It is generated_unpromoted until a person promotes it.")
    })
}

fn check(Call { caller, arguments, .. }: &Call) -> Result<Answer> {
    answer(&caller.check(arguments.required("text"))?, |reply| render::review::check("draft", reply))
}

fn submit(Call { project, arguments, .. }: &Call) -> Result<Answer> {
    let project = project.as_ref().ok_or_else(|| invalid("a draft is submitted to a project; give `project`."))?;
    let draft = arguments
        .texts("cites")
        .into_iter()
        .fold(Draft::new(arguments.required("id"), arguments.required("text")), Draft::cite);
    answer(&project.submit(arguments.text("kind").into_iter().fold(draft, Draft::kind))?, |done| {
        render::review::submission("draft", done)
    })
}

fn support(Call { caller, arguments, .. }: &Call) -> Result<Answer> {
    let id = arguments.required("id");
    // A receipt first: somebody else could give a public document its id.
    match caller.audit(&id) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let mut support = caller.support(&id)?;
            let (text, range) = excerpt(&support.text, None, 0)?;
            support.text = text;
            let (mut structured, mut shown) = answer(&support, render::review::support)?;
            if let Some(next) = range.next {
                shown += &format!("Its text goes on. The next part is get with {}.\n", json!(next));
                structured["next"] = json!(next);
            }
            Ok((structured, shown))
        }
        audit => answer(&audit?, render::health::audit),
    }
}
