//! A project's collection, brief and refuted list.

use roaring::RoaringBitmap;

use super::batch::Batch;
use crate::model::record::{Collection, Declared, DocKey, EVERYBODY_KEY, Entry, Project, ProjectKey, Refuted};
use crate::model::{Error, ErrorKind, Result, Visibility, limits};
use crate::policy::roles::{self, Role};
use crate::store::KeySet;

/// A collection being added to.
struct Collecting {
    collection: Collection,
    /// What projects open to everybody hold in their own right.
    open: RoaringBitmap,
}

impl Batch<'_> {
    /// Adds documents to the collection of `project`, as its owner, so that its members can read them. Each must be
    /// the caller's own, public, or held by a project open to everybody. Returns whether anything changed.
    pub fn collect(&mut self, project: &str, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<bool> {
        self.guard(|batch| {
            let project = batch.acting(project, Role::Owner, "collect documents")?;
            let mut collecting = batch.collecting(project.key)?;
            for id in ids {
                let document = batch.require(id.as_ref())?;
                batch.add_to(&mut collecting, &document)?;
            }
            batch.store_collection(project.key, &collecting.collection)
        })
    }

    /// Takes documents out of the collection of `project`. Its owner can take out any that is not declared. A
    /// document's own owner can always take it out, member or not, and a declaration is then lost aloud.
    pub fn withdraw(&mut self, project: &str, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<bool> {
        self.guard(|batch| {
            batch.settle()?;
            let (found, shown) = batch.tables.project_named(&batch.txn, project)?;
            let found = found.ok_or_else(|| roles::no_project(&shown))?;
            let held = batch.tables.collections.get_or_default(&batch.txn, &found.key)?.held;
            let declared = batch.tables.briefs.get_or_default(&batch.txn, &found.key)?.documents
                | batch.tables.refuted.get_or_default(&batch.txn, &found.key)?.documents;
            let mut leaving = RoaringBitmap::new();
            for id in ids {
                let id = id.as_ref();
                let own = batch
                    .tables
                    .entry_by_id(&batch.txn, id)?
                    .filter(|entry| entry.head.owner == batch.actor && held.contains(entry.key));
                let entry = match own {
                    Some(entry) => entry,
                    None => {
                        batch.acting(project, Role::Owner, "remove another's document from its collection")?;
                        let entry = Entry::clone(&*batch.require(id)?);
                        if declared.contains(entry.key) {
                            return Err(Error::conflict(format!(
                                "`{id}` is declared; take it out of the brief or the refuted list first"
                            )));
                        }
                        entry
                    }
                };
                if found.governor.is_some() && entry.head.governor == found.governor {
                    batch.check_governor(found.governor.as_ref(), format_args!("`{id}`"))?;
                }
                leaving.insert(entry.key);
            }
            if leaving.is_empty() {
                batch.acting(project, Role::Member, "")?;
            }
            if roles::is_open(&found) {
                batch.pending.narrowed |= &leaving;
            }
            batch.take_out(found.key, &leaving, true)
        })
    }

    /// Replaces the brief of `project`, as its owner, and collects what it names. The empty set clears it. Returns
    /// whether anything changed.
    ///
    /// Fails, naming the document, with [`ErrorKind::NotReadable`] if members could not read one, and with
    /// [`ErrorKind::Conflict`] if one is generated and unpromoted, or is on the project's refuted list.
    pub fn declare(&mut self, project: &str, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<bool> {
        self.guard(|batch| {
            let project = batch.managed(project, Role::Owner, "declare its brief")?;
            let refuted = batch.tables.refuted.get_or_default(&batch.txn, &project.key)?.documents;
            let (documents, _) = batch.declarable(&project, ids, &refuted, "on the project's refuted list")?;
            let brief = Declared { documents, broken: false };
            let changed = batch.tables.briefs.get_or_default(&batch.txn, &project.key)? != brief;
            if changed {
                batch.tables.briefs.put(&mut batch.txn, &project.key, &brief)?;
                batch.moved_policy = true;
            }
            Ok(changed)
        })
    }

    /// Replaces the refuted list of `project`, by the same rules as [`declare`](Self::declare). Its documents list
    /// false claims: they are never hits, and their entries come back as warnings.
    pub fn refute(&mut self, project: &str, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<bool> {
        self.guard(|batch| {
            let project = batch.managed(project, Role::Owner, "declare its refuted list")?;
            let brief = batch.tables.briefs.get_or_default(&batch.txn, &project.key)?.documents;
            let (documents, own) = batch.declarable(&project, ids, &brief, "in the project's brief")?;
            let old = batch.tables.refuted.get_or_default(&batch.txn, &project.key)?;
            let refuted = Refuted { by_owner: (&old.by_owner & &documents) | own, documents, broken: false };
            if refuted != old {
                batch.store_refuted(project.key, Some(&refuted))?;
            }
            Ok(refuted != old)
        })
    }

    /// Checks and collects `ids`. Returns them, and those of them that are the caller's own.
    fn declarable(
        &mut self,
        project: &Project,
        ids: impl IntoIterator<Item = impl AsRef<str>>,
        opposite: &RoaringBitmap,
        opposite_place: &str,
    ) -> Result<(RoaringBitmap, RoaringBitmap)> {
        let mut collecting = self.collecting(project.key)?;
        let (mut documents, mut own) = (RoaringBitmap::new(), RoaringBitmap::new());
        let ids: Vec<_> = ids.into_iter().take(limits::BRIEF_DOCUMENTS + 1).collect();
        limits::check("the list", ids.len(), limits::BRIEF_DOCUMENTS, "documents")?;
        for id in &ids {
            let (id, document) = (id.as_ref(), self.require(id.as_ref())?);
            if document.head.scope.is_some() || document.version.fields.visibility == Visibility::Private {
                let remedy = if document.head.scope.is_some() {
                    "is a memory; import it as a document"
                } else {
                    "is private; give it project visibility"
                };
                return Err(Error::new(
                    ErrorKind::NotReadable,
                    format!("the project's members could not read `{id}`, which {remedy}"),
                ));
            }
            if document.version.is_unpromoted() {
                return Err(Error::conflict(format!(
                    "`{id}` is generated or waiting for review; a person must promote it first"
                )));
            }
            if opposite.contains(document.key) {
                return Err(Error::conflict(format!("`{id}` is {opposite_place}; take it off there first")));
            }
            self.add_to(&mut collecting, &document)?;
            documents.insert(document.key);
            own.extend((document.head.owner == self.actor).then_some(document.key));
        }
        self.store_collection(project.key, &collecting.collection).map(|_| (documents, own))
    }

    fn collecting(&mut self, project: ProjectKey) -> Result<Collecting> {
        self.settle()?;
        Ok(Collecting {
            collection: self.tables.collections.get_or_default(&self.txn, &project)?,
            open: self.openly_held()?,
        })
    }

    fn openly_held(&self) -> Result<RoaringBitmap> {
        let mut open = RoaringBitmap::new();
        for project in self.tables.memberships.keys_under(&self.txn, &EVERYBODY_KEY)? {
            let collection = self.tables.collections.get_or_default(&self.txn, &project)?;
            open |= collection.held - collection.borrowed;
        }
        Ok(open)
    }

    /// Nobody widens another's audience.
    fn add_to(&self, collecting: &mut Collecting, document: &Entry) -> Result<()> {
        let (id, key, collection) = (&document.head.id, document.key, &mut collecting.collection);
        if document.head.scope.is_some() {
            return Err(Error::forbidden(format!(
                "`{id}` is a memory, which no project can hold; import it as a document"
            )));
        }
        if document.head.owner == self.actor {
            collection.borrowed.remove(key);
        } else if !collection.held.contains(key) {
            if !is_open(document, &collecting.open) {
                return Err(Error::forbidden(format!(
                    "`{id}` is not yours, and collecting it would widen its audience; its owner can make it public"
                )));
            }
            collection.borrowed.insert(key);
        }
        collection.held.insert(key);
        Ok(())
    }

    /// The key of a project whose collection the caller may add to.
    pub(in crate::engine) fn collector(&self, project: &str) -> Result<ProjectKey> {
        Ok(self.acting(project, Role::Owner, "collect documents")?.key)
    }

    /// Collects documents that the caller has just written. A memory among them stays personal.
    pub(in crate::engine) fn collect_own(&mut self, project: ProjectKey, keys: &RoaringBitmap) -> Result<()> {
        let mut keys = keys.clone();
        for shelf in [self.actor, EVERYBODY_KEY] {
            keys -= self.tables.memories.keys_under(&self.txn, &shelf)?.into_iter().collect::<RoaringBitmap>();
        }
        self.collect_keys(project, &keys)
    }

    /// Fails if collecting `document`, which is another's, would widen its audience.
    pub(super) fn check_collectable(&mut self, project: ProjectKey, document: &Entry) -> Result<()> {
        let mut collecting = self.collecting(project)?;
        self.add_to(&mut collecting, document)
    }

    /// Collects a document as it is promoted. Its owner consented if they `submitted` it or put it up themselves;
    /// otherwise it was held or open already, and must still be.
    pub(super) fn collect_promoted(&mut self, project: ProjectKey, document: &Entry, submitted: bool) -> Result<()> {
        let log = self.tables.review_log.under(&self.txn, &document.key)?;
        if submitted
            || log
                .iter()
                .rfind(|(_, event)| event.from.is_none())
                .is_some_and(|(_, event)| event.by == document.head.owner)
        {
            return self.collect_keys(project, &RoaringBitmap::from([document.key]));
        }
        let mut collecting = self.collecting(project)?;
        self.add_to(&mut collecting, document)?;
        self.store_collection(project, &collecting.collection).map(drop)
    }

    /// Collects documents whose owners have consented.
    fn collect_keys(&mut self, project: ProjectKey, keys: &RoaringBitmap) -> Result<()> {
        let mut collection = self.tables.collections.get_or_default(&self.txn, &project)?;
        collection.held |= keys;
        collection.borrowed -= keys;
        self.store_collection(project, &collection).map(drop)
    }

    fn store_collection(&mut self, project: ProjectKey, collection: &Collection) -> Result<bool> {
        let changed = self.tables.collections.get_or_default(&self.txn, &project)? != *collection;
        if changed {
            self.tables.collections.put(&mut self.txn, &project, collection)?;
            self.access_changed();
        }
        Ok(changed)
    }

    fn store_refuted(&mut self, project: ProjectKey, refuted: Option<&Refuted>) -> Result<()> {
        match refuted {
            Some(refuted) => self.tables.refuted.put(&mut self.txn, &project, refuted)?,
            None => drop(self.tables.refuted.delete(&mut self.txn, &project)?),
        }
        let mut excluded = RoaringBitmap::new();
        for row in self.tables.refuted.iter(&self.txn)? {
            excluded |= row?.1.by_owner;
        }
        // Whatever cites a document stands differently once that is, or is no longer, a list of falsehoods.
        self.pending.unsettled |= self.tables.set(&self.txn, KeySet::Excluded)? ^ &excluded;
        self.access_changed();
        self.tables.put_set(&mut self.txn, KeySet::Excluded, &excluded)
    }

    pub(super) fn drop_holdings(&mut self, project: ProjectKey) -> Result<()> {
        self.tables.collections.delete(&mut self.txn, &project)?;
        self.tables.briefs.delete(&mut self.txn, &project)?;
        self.store_refuted(project, None)
    }

    /// Undeclares `leaving`, aloud, and with `uncollect` takes them out of the collection too.
    pub(super) fn take_out(&mut self, project: ProjectKey, leaving: &RoaringBitmap, uncollect: bool) -> Result<bool> {
        let brief = self.tables.briefs.get_or_default(&self.txn, &project)?.documents;
        if !brief.is_disjoint(leaving) {
            self.tables.briefs.put(&mut self.txn, &project, &Declared { documents: brief - leaving, broken: true })?;
            self.moved_policy = true;
        }
        let Refuted { documents, by_owner, .. } = self.tables.refuted.get_or_default(&self.txn, &project)?;
        if !documents.is_disjoint(leaving) {
            self.store_refuted(
                project,
                Some(&Refuted { documents: documents - leaving, by_owner: by_owner - leaving, broken: true }),
            )?;
        }
        let Collection { held, borrowed } = self.tables.collections.get_or_default(&self.txn, &project)?;
        Ok(uncollect
            && self.store_collection(project, &Collection { held: held - leaving, borrowed: borrowed - leaving })?)
    }

    /// Takes documents that fewer may now read back from the projects that relied on their openness.
    pub(super) fn recall(&mut self, narrowed: &RoaringBitmap) -> Result<()> {
        if narrowed.is_empty() {
            return Ok(());
        }
        let open = self.openly_held()?;
        let (mut closed, mut private) = (RoaringBitmap::new(), RoaringBitmap::new());
        for entry in narrowed.iter().filter_map(|key: DocKey| self.tables.entry(&self.txn, key).transpose()) {
            let entry = entry?;
            closed.extend((!is_open(&entry, &open)).then_some(entry.key));
            private.extend((entry.version.fields.visibility == Visibility::Private).then_some(entry.key));
        }
        let collections = self.tables.collections.iter(&self.txn)?.collect::<Result<Vec<_>>>()?;
        for (project, collection) in
            collections.into_iter().filter(|(_, collection)| !collection.held.is_disjoint(&closed))
        {
            self.take_out(project, &(collection.borrowed & &closed), true)?;
            self.take_out(project, &private, false)?;
        }
        Ok(())
    }
}

fn is_open(document: &Entry, openly_held: &RoaringBitmap) -> bool {
    match document.version.fields.visibility {
        _ if document.version.is_withheld() => false,
        Visibility::Public => true,
        Visibility::Project => openly_held.contains(document.key),
        Visibility::Private => false,
    }
}
