//! Who is calling, and what their requests name.

use super::handle::Store;
use super::read::{Context, Request, View};
use crate::model::record::Visit;
use crate::model::{CallerKind, Result, Scope, Timestamp, limits, names};
use crate::store::Counter;

/// A person or an agent using a [`Store`]. Every read is limited to what this caller may see at that moment.
///
/// A caller is cheap to clone, and its `in_*`, `as_of` and `with_*` methods give one whose reads name more.
#[derive(Debug, Clone)]
pub struct Caller {
    pub(super) store: Store,
    pub(super) context: Context,
    pub(super) as_of: Option<Timestamp>,
    pub(super) reason: Option<String>,
}

impl Caller {
    pub(super) fn new(store: Store, name: &str, kind: CallerKind) -> Self {
        let context =
            Context { name: name.to_owned(), kind, project: None, workspace: None, session: None, memory_of: None };
        Self { store, context, as_of: None, reason: None }
    }

    /// The caller's name.
    pub fn name(&self) -> &str {
        &self.context.name
    }

    /// Whether the caller is a person or an agent.
    pub fn kind(&self) -> CallerKind {
        self.context.kind
    }

    /// Also sees memory in the scope `workspace:KEY`.
    #[must_use]
    pub fn in_workspace(mut self, key: impl Into<String>) -> Self {
        self.context.workspace = Some(Scope::Workspace(key.into()));
        self
    }

    /// Also sees memory in the scope `session:KEY`.
    #[must_use]
    pub fn in_session(mut self, key: impl Into<String>) -> Self {
        self.context.session = Some(Scope::Session(key.into()));
        self
    }

    /// Judges validity and succession as of `time`. Access is always today's.
    #[must_use]
    pub fn as_of(mut self, time: Timestamp) -> Self {
        self.as_of = Some(time);
        self
    }

    /// Asks for `owner`'s memory too. That takes a [`Grant`](crate::Grant) and a `reason`, which is logged for the
    /// owner with each read. Without both, replies hold the caller's own results and a `policy_limited` notice.
    #[must_use]
    pub fn with_memory_of(mut self, owner: impl Into<String>, reason: impl Into<String>) -> Self {
        self.context.memory_of = Some(owner.into()).filter(|owner| *owner != self.context.name);
        self.reason = Some(reason.into()).filter(|reason| !reason.trim().is_empty());
        self
    }

    /// Runs `read` against one snapshot of the records, as this caller.
    pub(super) fn read<T>(&self, read: impl FnOnce(&View<'_>) -> Result<T>) -> Result<T> {
        self.context.workspace.iter().chain(&self.context.session).try_for_each(Scope::check)?;
        let reason_logged = self.log_reason()?;
        let shared = &self.store.shared;
        let txn = shared.env.read()?;
        let request = Request { context: &self.context, reason_logged, at: self.as_of.unwrap_or_else(Timestamp::now) };
        let plan = shared.plans.get(&shared.env.tables, &txn, &request)?;
        read(&View::new(&shared.env.tables, &txn, plan, request.at))
    }

    /// Records the reason before any granted memory is read. Returns whether there was a grant to invoke.
    fn log_reason(&self) -> Result<bool> {
        let Some(owner) = &self.context.memory_of else { return Ok(false) };
        names::check_name("a memory's owner", owner)?;
        let Some(reason) = &self.reason else { return Ok(false) };
        limits::check("the reason", reason.len(), limits::TITLE_BYTES, "bytes")?;
        let (env, tables) = (&self.store.shared.env, &self.store.shared.env.tables);
        let txn = env.read()?;
        let (Some(reader), Some(owner)) = (self.context.actor(tables, &txn)?, tables.actors.get(&txn, owner)?) else {
            return Ok(false);
        };
        if tables.grants.get(&txn, &(reader, owner.key))?.is_none() {
            return Ok(false);
        }
        drop(txn);
        let mut txn = env.write()?;
        let number = tables.take(&mut txn, Counter::Events)?;
        tables.visits.put(
            &mut txn,
            &(owner.key, number),
            &Visit { reader, at: Timestamp::now(), reason: reason.clone() },
        )?;
        txn.commit().map(|()| true)
    }
}
