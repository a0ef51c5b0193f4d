//! Putting versions up for review, and a reviewer's decisions on them.

use super::batch::Batch;
use super::documents::Prepared;
use super::pending::{FreshLinks, Writing};
use crate::engine::caller::Caller;
use crate::engine::plan::find_project;
use crate::engine::standing::{Passages, standing_of};
use crate::model::record::{ADMIN_KEY, CLAIM_KIND, DocKey, Entry, Findings, ProjectKey, Review, ReviewEvent, Version};
use crate::model::{CallerKind, Error, ErrorKind, Origin, Result, ReviewAction, ReviewState, Scope, Trust, limits};
use crate::policy::access::Readable;
use crate::policy::review::transition;
use crate::policy::roles::Role;
use crate::store::{Counter, KeySet};

/// A reviewer's action on a document. A [`ReviewAction`] converts into one.
#[derive(Debug, Clone)]
#[must_use]
pub struct Decision {
    action: ReviewAction,
    version: Option<u32>,
    why: String,
}

impl Decision {
    /// `action`, on whichever version is up.
    pub fn new(action: ReviewAction) -> Self {
        Self { action, version: None, why: String::new() }
    }

    /// Names the version that the reviewer saw. If there is a newer one, the decision is a conflict.
    pub fn version(self, version: u32) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Gives the reason, which is logged.
    pub fn why(self, why: impl Into<String>) -> Self {
        Self { why: why.into(), ..self }
    }
}

impl From<ReviewAction> for Decision {
    fn from(action: ReviewAction) -> Self {
        Self::new(action)
    }
}

impl Caller {
    /// Decides on a document. See [`Batch::review`].
    pub fn review(&self, id: &str, decision: impl Into<Decision>) -> Result<ReviewState> {
        self.batch(|batch| batch.review(id, decision))
    }

    /// Puts a generated document up for review, before the named project's owner or else `admin`. A memory goes before
    /// its owner or `admin`. It stays in use meanwhile, labelled as before.
    pub fn request_review(&self, id: &str) -> Result<ReviewState> {
        self.batch(|batch| batch.request_review(id, self.context.project.as_deref())).map(|()| ReviewState::Pending)
    }
}

fn pending(project: Option<ProjectKey>, submitted: bool) -> Review {
    Review { state: ReviewState::Pending, project, submitted, promoted_by: None }
}

impl Batch<'_> {
    /// Decides on a document, as a person who reviews it, and returns its new state. The decision is logged for good.
    pub fn review(&mut self, id: &str, decision: impl Into<Decision>) -> Result<ReviewState> {
        let decision = decision.into();
        self.guard(|batch| {
            limits::check("the reason", decision.why.len(), limits::TITLE_BYTES, "bytes")?;
            batch.settle()?;
            let (entry, latest) = batch.reviewable(id)?;
            let mut version = version_meant(&entry, latest, &decision)?;
            let review = batch.as_reviewer(&entry, &version)?;
            let (from, action) = (review.state, decision.action);
            let to = transition(from, action).ok_or_else(|| {
                Error::conflict(format!(
                    "version {} of `{id}` is {from}, and `{action}` does not apply to that",
                    version.number
                ))
            })?;
            if to == ReviewState::Promoted {
                batch.require_support(&entry, &version)?;
                review.project.map_or(Ok(()), |project| batch.collect_promoted(project, &entry, review.submitted))?;
            }
            version.review = Some(Review {
                state: to,
                promoted_by: review.promoted_by.filter(|_| to != ReviewState::Promoted).or(Some(batch.actor)),
                ..review
            });
            batch.log_review(entry.key, version.number, Some(from), to, decision.why)?;
            batch.store_reviewed(entry, version).map(|()| to)
        })
    }

    /// The document, if the caller can read it or its waiting edit, and its latest version.
    fn reviewable(&mut self, id: &str) -> Result<(Entry, Version)> {
        crate::model::names::check_id(id)?;
        let entry = self
            .tables
            .entry_by_id(&self.txn, id)?
            .filter(|entry| !entry.head.deleted)
            .ok_or_else(|| Error::no_document(id))?;
        let latest = self.tables.versions.require(&self.txn, &(entry.key, entry.head.latest))?;
        let sees_edit = Readable::admit_version(&*self.viewer()?, &entry, latest.clone()).is_some();
        if !sees_edit {
            self.require(id)?;
        }
        let latest = if sees_edit { latest } else { entry.version.clone() };
        Ok((entry, latest))
    }

    fn as_reviewer(&mut self, entry: &Entry, version: &Version) -> Result<Review> {
        let id = &entry.head.id;
        if self.kind != CallerKind::Person {
            return Err(Error::forbidden("only a person can review; ask the project's owner"));
        }
        let review = version.review.ok_or_else(|| {
            Error::conflict(format!("`{id}` is not up for review; `review request` puts a generated document up"))
        })?;
        if self.viewer()?.reviews(&review) || (entry.head.scope.is_some() && entry.head.owner == self.actor) {
            return Ok(review);
        }
        let reviewer = match review.project {
            Some(_) => "the owner of the project that it was submitted to",
            None if entry.head.scope.is_some() => "its owner or `admin`",
            None => "`admin`",
        };
        Err(Error::forbidden(format!("only {reviewer} can review `{id}`")))
    }

    fn require_support(&mut self, entry: &Entry, version: &Version) -> Result<()> {
        if version.fields.kind.as_deref() != Some(CLAIM_KIND)
            || !version.review.is_some_and(|review| review.submitted)
            || entry.head.scope.is_some()
        {
            return Ok(());
        }
        let standing = standing_of(self.tables, &self.txn, entry.head.owner, version, &mut Passages::default())?;
        let project = version
            .review
            .and_then(|review| review.project)
            .map(|key| self.tables.projects.require(&self.txn, &key))
            .transpose()?;
        let excluded = self.excluded_under(project.map(|project| project.id))?;
        let lack = match standing.evidence {
            None => "cites nothing",
            Some(Trust::SourceMissing) => "cites something that does not exist",
            _ if standing.evidence_stale_from.is_some_and(|from| from <= self.now) => {
                "cites a passage that has changed or gone stale"
            }
            _ if version.cites.iter().any(|pin| pin.link.target.is_some_and(|key| excluded.contains(key))) => {
                "cites a list of false claims"
            }
            _ => return Ok(()),
        };
        Err(Error::new(
            ErrorKind::SupportRequired,
            format!("the claim `{}` {lack}; its author must add it again with current evidence", entry.head.id),
        ))
    }

    /// Stores a version whose review has changed, and lets the right one answer.
    fn store_reviewed(&mut self, Entry { key, mut head, version: was_serving }: Entry, version: Version) -> Result<()> {
        self.tables.versions.put(&mut self.txn, &(key, version.number), &version)?;
        let latest = self.tables.versions.require(&self.txn, &(key, head.latest))?;
        let serving = match version {
            decided if decided.is_promoted() || (decided.number == head.serving && decided.is_searchable()) => decided,
            // With nothing promoted left to answer, a waiting edit no longer has anything to wait behind.
            decided if decided.number == head.serving && latest.review_state() != Some(ReviewState::Pending) => decided,
            decided if decided.number == head.serving => latest.clone(),
            _ => was_serving.clone(),
        };
        if serving.fields.visibility < was_serving.fields.visibility || serving.is_withheld() {
            self.pending.narrowed.insert(key);
        }
        if serving.number != head.serving {
            self.pending.links.extend(FreshLinks::already_bound(key, &serving));
        }
        head.serving = serving.number;
        self.mark(
            KeySet::Queue,
            key,
            [&serving, &latest].iter().any(|held| held.review_state() == Some(ReviewState::Pending)),
        )?;
        self.save(&head, key, &serving)
    }

    pub(super) fn log_review(
        &mut self,
        key: DocKey,
        version: u32,
        from: Option<ReviewState>,
        to: ReviewState,
        why: String,
    ) -> Result<()> {
        let number = self.tables.take(&mut self.txn, Counter::Events)?;
        self.tables.review_log.put(
            &mut self.txn,
            &(key, number),
            &ReviewEvent { by: self.actor, at: self.now, version, from, to, why },
        )
    }

    fn request_review(&mut self, id: &str, project: Option<&str>) -> Result<()> {
        let entry = Entry::clone(&*self.require(id)?);
        let project = project
            .filter(|_| entry.head.scope.is_none())
            .map(|name| find_project(self.tables, &self.txn, name, Some(self.actor)))
            .transpose()?;
        let is_own = entry.head.owner == self.actor;
        // Rejecting takes a document out of everybody's search, so a stranger must not be able to put it up.
        let oversees = self.actor == ADMIN_KEY
            || project
                .as_ref()
                .is_some_and(|(project, role)| *role == Role::Owner && project.members.contains(&entry.head.owner));
        if !is_own && !oversees {
            return Err(Error::forbidden(format!(
                "only the owner of `{id}`, the owner of a project that they are in, or `admin` can put it up for review"
            )));
        }
        let mut version = entry.version.clone();
        match version.review_state() {
            Some(ReviewState::Pending) => return Ok(()),
            Some(state) => {
                return Err(Error::conflict(format!(
                    "this version of `{id}` is already {state}; an edit of it would wait for review anew"
                )));
            }
            None if version.fields.origin != Origin::Generated => {
                return Err(Error::conflict(format!("`{id}` is not generated, so it needs no review")));
            }
            None => {}
        }
        if let Some((project, _)) = project.as_ref().filter(|_| !is_own) {
            self.check_collectable(project.key, &entry)?;
        }
        version.review = Some(pending(project.map(|(project, _)| project.key), false));
        self.log_review(entry.key, version.number, None, ReviewState::Pending, String::new())?;
        self.store_reviewed(entry, version)
    }

    /// Queues a checked draft. Returns whether it now waits.
    pub(in crate::engine) fn submit(&mut self, project: &str, prepared: Prepared, findings: &Findings) -> Result<bool> {
        let project = self.acting(project, Role::Member, "submit")?;
        if let Some(held) = self.find(&prepared.document.id)?.filter(|held| held.head.owner == self.actor) {
            self.check_resubmission(&held, project.key)?;
        }
        let (key, _) =
            self.write(prepared, &Writing { review: Some(pending(Some(project.key), true)), ..Writing::default() })?;
        let latest = self.tables.heads.require(&self.txn, &key)?.latest;
        let waits =
            self.tables.versions.require(&self.txn, &(key, latest))?.review_state() == Some(ReviewState::Pending);
        if waits {
            self.tables.findings.put(&mut self.txn, &(key, latest), findings)?;
        }
        Ok(waits)
    }

    fn check_resubmission(&self, held: &Entry, project: ProjectKey) -> Result<()> {
        let id = &held.head.id;
        if held.head.scope.is_some() {
            return Err(Error::conflict(format!("`{id}` is a memory; choose another id")));
        }
        // Otherwise one project's owner could approve an edit to what another's promoted, and perhaps declared.
        let promoted_in = held.version.review.filter(|_| held.version.is_promoted()).and_then(|review| review.project);
        match promoted_in {
            Some(other) if other != project && self.tables.projects.get(&self.txn, &other)?.is_some() => {
                Err(Error::conflict(format!(
                    "`{id}` was promoted in another project, whose owner reviews its edits; submit it there, or choose another id"
                )))
            }
            _ => Ok(()),
        }
    }

    /// Queues a reflection candidate, unless it was already proposed from these sources, whatever became of it.
    pub(in crate::engine) fn propose(&mut self, prepared: Prepared, scope: Scope) -> Result<()> {
        if let Some(entry) = self.tables.entry_by_id(&self.txn, &prepared.document.id)?
            && self.tables.versions.require(&self.txn, &(entry.key, entry.head.latest))?.metadata
                == prepared.document.metadata_json()
        {
            return Ok(());
        }
        self.write(prepared, &Writing { scope: Some(scope), review: Some(pending(None, true)), ..Writing::default() })
            .map(drop)
    }

    pub(in crate::engine) fn set_reflection(&mut self, on: bool) -> Result<()> {
        if on {
            self.tables.reflecting.put(&mut self.txn, &self.actor, &())
        } else {
            self.tables.reflecting.delete(&mut self.txn, &self.actor).map(drop)
        }
    }
}

/// A waiting edit is what is promoted or rejected. The other actions are for the version that answers.
fn version_meant(entry: &Entry, latest: Version, decision: &Decision) -> Result<Version> {
    let (id, serving) = (&entry.head.id, &entry.version);
    let is_waiting = latest.review_state() == Some(ReviewState::Pending);
    match decision.version {
        Some(named) if named == latest.number => Ok(latest),
        Some(named) if named == serving.number && !is_waiting => Ok(serving.clone()),
        Some(named) if named == 0 || named > latest.number => {
            Err(Error::conflict(format!("`{id}` has no version {named}; its newest is {}", latest.number)))
        }
        Some(named) => Err(Error::conflict(format!(
            "`{id}` has changed since version {named}; look at version {} first",
            latest.number
        ))),
        // Even if it is rejected already: a repeated command must not fall through to the promoted version.
        None if decision.action == ReviewAction::Reject || (decision.action == ReviewAction::Promote && is_waiting) => {
            Ok(latest)
        }
        None => Ok(serving.clone()),
    }
}
