//! The tools: seven of the operations, each answering with its JSON and with the command line's text.

use serde::Serialize;
use serde_json::{Value, json};
use truenorth::Result;

use crate::input::invalid;
use crate::operations::arguments::Parameter;
use crate::operations::documents::{self, Part};
use crate::operations::review::{self, Grounds};
use crate::operations::{Call, NO_PROJECT, Operation, Signature, memory, retrieval};
use crate::render;

/// The structured result, and the text.
pub type Answer = (Value, String);

pub trait Tool: Sync {
    fn name(&self) -> &'static str;

    fn signature(&self) -> &Signature;

    fn answer(&self, call: &Call<'_>) -> Result<Answer>;

    /// A model is not offered a way out from under its project's brief and refuted list.
    fn parameters(&self) -> Vec<Parameter> {
        self.signature().parameters.iter().filter(|parameter| **parameter != NO_PROJECT).copied().collect()
    }
}

/// A tool's name, its operation, and how its reply reads.
struct Offered<Reply: 'static>(&'static str, &'static Operation<Reply>, fn(Reply) -> String);

impl<Reply: Serialize> Tool for Offered<Reply> {
    fn name(&self) -> &'static str {
        self.0
    }

    fn signature(&self) -> &Signature {
        &self.1.signature
    }

    fn answer(&self, call: &Call<'_>) -> Result<Answer> {
        let reply = (self.1.run)(call)?;
        let structured = serde_json::to_value(&reply).map_err(std::io::Error::other)?;
        Ok((structured, anstream::adapter::strip_str(&self.2(reply)).to_string()))
    }
}

pub static TOOLS: [&dyn Tool; 7] = [
    &Offered("get_wakeup_context", &retrieval::WAKEUP, |reply| {
        reply.text + &reply.receipt.map(|id| format!("receipt: {id}\n")).unwrap_or_default()
    }),
    &Offered("search", &retrieval::SEARCH, |reply| render::search::reply(&reply)),
    &Offered("get", &documents::GET, part),
    &Offered("remember", &memory::REMEMBER, |memory| {
        format!("Remembered as {}. It is generated_unpromoted until a person promotes it.", memory.id)
    }),
    &Offered("check_draft", &review::CHECK, |reply| render::review::check("draft", &reply)),
    &Offered("submit_draft", &review::SUBMIT, |done| render::review::submission("draft", &done)),
    &Offered("get_support", &review::SUPPORT, grounds),
];

pub fn find(name: &str) -> Result<&'static dyn Tool> {
    TOOLS.into_iter().find(|tool| tool.name() == name).ok_or_else(|| {
        invalid(format!("there is no tool `{name:.80}`. The tools are: {}.", TOOLS.map(Tool::name).join(", ")))
    })
}

fn part(Part { mut document, range }: Part) -> String {
    // Behind a bar, so that a line of the document cannot pass for a label.
    document.text = document.text.lines().map(|line| format!("| {line}\n")).collect();
    let mut shown = render::documents::fetched(&document);
    if range.lines != [1, range.total_lines] || range.next.is_some() {
        let next = range.next.map(|next| format!(" The next part is get with {}.", json!(next))).unwrap_or_default();
        shown += &format!("Lines {} to {} of {}.{next}\n", range.lines[0], range.lines[1], range.total_lines);
    }
    shown
}

fn grounds(grounds: Grounds) -> String {
    match grounds {
        Grounds::Document { support, next } => {
            let rest = next.map(|next| format!("Its text goes on. The next part is get with {}.\n", json!(next)));
            render::review::support(&support) + &rest.unwrap_or_default()
        }
        Grounds::Receipt(audit) => render::health::audit(&audit),
    }
}
