//! One call: who makes it, and the arguments that say under which project and scopes.

use truenorth::{Caller, Project, Result};

use super::arguments::Type::{RequiredText, Switch, Text};
use super::arguments::{Arguments, Parameter};
use crate::input::invalid;
use crate::session::Lens;

pub const PROJECT: Parameter =
    ("project", Text, "A project's id or repository URL. The default is the one that the server was started in.");
pub const NO_PROJECT: Parameter = ("no_project", Switch, "Name no project, even if the server has a default.");
pub const AS_OF: Parameter = ("as_of", Text, "Judge what was true at this time, such as 2024-06-01.");
pub const WORKSPACE: Parameter = ("workspace_key", Text, "Also include your memory in the scope workspace:KEY.");
pub const SESSION: Parameter = ("session_key", Text, "Also include your memory in the scope session:KEY.");
pub const OWNER: Parameter =
    ("agent_scope_key", Text, "Another's name asks for their memory too, which takes their grant and a reason.");
pub const REASON: Parameter = ("reason", Text, "Why you need another's memory. It is logged for them.");
pub const ID: Parameter = ("id", RequiredText, "The document's id, as a search gave it.");

pub struct Call<'a> {
    /// Under no project. The server vouches for them, and no argument has a say.
    pub who: Caller,
    pub arguments: Arguments,
    /// The project of a call that names none.
    pub default_project: &'a dyn Fn(&Caller) -> Result<Option<Project>>,
    /// The most of a document's text in one reply.
    pub text_bytes: usize,
}

fn unnamed() -> truenorth::Error {
    invalid("this call works on a project; give `project`.")
}

impl Call<'_> {
    fn project_if_any(&self) -> Result<Option<Project>> {
        match (self.arguments.text(PROJECT.0), self.arguments.switch(NO_PROJECT.0)) {
            (Some(_), true) => Err(invalid("give `project` or `no_project`, and not both.")),
            (Some(named), false) => self.who.project(&named).map(Some),
            (None, true) => Ok(None),
            (None, false) => (self.default_project)(&self.who),
        }
    }

    pub fn project(&self) -> Result<Project> {
        self.project_if_any()?.ok_or_else(unnamed)
    }

    /// For a change that need not take membership, such as withdrawing one's own document.
    pub fn project_name(&self) -> Result<String> {
        self.arguments.text(PROJECT.0).map_or_else(|| Ok(self.project()?.id().to_owned()), Ok)
    }

    /// The caller, under the project if there is one, and with the time and the scopes that were named.
    pub fn caller(&self) -> Result<Caller> {
        let [as_of, workspace, session, from, reason] =
            [AS_OF, WORKSPACE, SESSION, OWNER, REASON].map(|(name, ..)| self.arguments.text(name));
        let caller = self.project_if_any()?.map_or_else(|| self.who.clone(), Caller::from);
        Lens { as_of, workspace, session, from, reason }.apply(caller)
    }
}
