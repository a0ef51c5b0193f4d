//! Personal memory, and grants to read it.

use super::batch::Batch;
use super::documents::Prepared;
use super::pending::Writing;
use crate::engine::caller::Caller;
use crate::model::record::{self, ADMIN_KEY, ActorKey, DocKey, Link, Version};
use crate::model::{Citation, Document, Error, Origin, Result, Scope, Status, Visibility};

/// Something for a caller to remember. No project role gives access to it.
///
/// ```
/// # use truenorth::{Memory, Scope, Store};
/// # let directory = tempfile::tempdir()?;
/// let codex = Store::open(&directory)?.agent("codex")?;
/// codex.remember(Memory::new("The checkout test is flaky.").scope(Scope::Workspace("shop".into())))?;
/// assert!(codex.search("flaky")?.hits.is_empty());
/// assert_eq!(codex.in_workspace("shop").search("flaky")?.hits.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Memory {
    document: Document,
    scope: Scope,
    supersedes: Option<String>,
}

impl Memory {
    /// A memory in the writer's own `agent` scope. It is curated from a person, and generated from an agent.
    pub fn new(text: impl Into<String>) -> Self {
        let document = Document::new("", text).origin(Origin::Curated).visibility(Visibility::Private);
        Self { document, scope: Scope::Agent, supersedes: None }
    }

    /// Sets where it is seen.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Sets its title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { document: self.document.title(title), ..self }
    }

    /// Sets its kind. See [`Document::kind`].
    pub fn kind(self, kind: impl AsRef<str>) -> Self {
        Self { document: self.document.kind(kind), ..self }
    }

    /// Adds evidence.
    pub fn cite(self, citation: impl Into<Citation>) -> Self {
        Self { document: self.document.cite(citation), ..self }
    }

    /// Replaces one of the writer's earlier memories.
    pub fn supersedes(self, id: impl Into<String>) -> Self {
        Self { supersedes: Some(id.into()), ..self }
    }
}

impl<T: Into<String>> From<T> for Memory {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}

/// Leave for one reader to read one owner's memory in one scope.
#[derive(Debug, Clone)]
#[must_use]
pub struct Grant {
    reader: String,
    owner: Option<String>,
    scope: Scope,
    standing: bool,
}

impl Grant {
    /// Leave for `reader` to read the caller's `agent` scope, when they [ask with a reason](Caller::with_memory_of).
    pub fn to(reader: impl Into<String>) -> Self {
        Self { reader: reader.into(), owner: None, scope: Scope::Agent, standing: false }
    }

    /// Sets the scope.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Sets whose memory it is. Only `admin` may name somebody else.
    pub fn owner(self, owner: impl Into<String>) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }

    /// Sets whether it holds without a request or a reason. That is how a person's preferences reach their agents.
    pub fn standing(self, standing: bool) -> Self {
        Self { standing, ..self }
    }
}

impl Caller {
    /// Keeps a memory, and returns its id. See [`Batch::remember`].
    pub fn remember(&self, memory: impl Into<Memory>) -> Result<String> {
        self.batch(|batch| batch.remember(memory))
    }

    /// Makes a grant. Returns whether anything changed.
    pub fn grant(&self, grant: Grant) -> Result<bool> {
        self.batch(|batch| batch.set_grant(&grant, true))
    }

    /// Ends the grant with this reader, owner and scope, from the next call in any process. Returns whether there was one.
    pub fn revoke_grant(&self, grant: Grant) -> Result<bool> {
        self.batch(|batch| batch.set_grant(&grant, false))
    }
}

impl Batch<'_> {
    /// Keeps a memory, and returns its id. One that looks like it holds a key or a token is refused.
    pub fn remember(&mut self, memory: impl Into<Memory>) -> Result<String> {
        let Memory { mut document, scope, supersedes } = memory.into();
        self.guard(|batch| {
            scope.check()?;
            if document.text.trim().is_empty() {
                return Err(Error::invalid("a memory needs some text"));
            }
            // Random, because a refused write shows that an id is taken.
            let id = format!("mem-{:012x}", fastrand::u64(..1 << 48));
            document.id.clone_from(&id);
            if scope == Scope::Shared {
                document.fields.visibility = Visibility::Public;
            }
            let (key, _) = batch
                .write(Prepared::new(document, batch.kind)?, &Writing { scope: Some(scope), ..Writing::default() })?;
            supersedes.map_or(Ok(()), |old| batch.supersede_memory(&old, &id, key)).map(|()| id)
        })
    }

    fn supersede_memory(&mut self, old: &str, id: &str, key: DocKey) -> Result<()> {
        let entry = self.own(old, "supersede")?;
        if entry.head.scope.is_none() {
            return Err(Error::invalid(format!(
                "`{old}` is not a memory; to replace a document, set its superseded_by"
            )));
        }
        let mut version = Version { number: entry.head.latest + 1, recorded: self.now, review: None, ..entry.version };
        version.fields.status = Status::Superseded;
        version.superseded_by.push(Link { id: id.to_owned(), target: Some(key) });
        self.add_version(entry.key, entry.head, version, &Writing { keeps_missing: true, ..Writing::default() })
    }

    fn set_grant(&mut self, grant: &Grant, wanted: bool) -> Result<bool> {
        grant.scope.check()?;
        let reader = self.named(&grant.reader)?;
        let owner: ActorKey = grant.owner.as_ref().map_or(Ok(self.actor), |owner| self.named(owner))?;
        if owner != self.actor && self.actor != ADMIN_KEY {
            return Err(Error::forbidden("only its owner or `admin` can grant or revoke the reading of a memory"));
        }
        if wanted && (reader == owner || grant.scope == Scope::Shared) {
            return Err(Error::invalid("that needs no grant: everybody reads their own memory, and shared memory"));
        }
        let old = self.tables.grants.get_or_default(&self.txn, &(reader, owner))?;
        let mut new: Vec<_> = old.iter().filter(|held| held.scope != grant.scope).cloned().collect();
        new.extend(wanted.then(|| record::Grant { scope: grant.scope.clone(), standing: grant.standing }));
        new.sort_by_key(|held| held.scope.to_string());
        if new.is_empty() {
            self.tables.grants.delete(&mut self.txn, &(reader, owner))?;
        } else {
            self.tables.grants.put(&mut self.txn, &(reader, owner), &new)?;
        }
        self.access_changed();
        Ok(new != old)
    }
}
