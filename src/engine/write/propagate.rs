//! Carrying a change along links, in the write that causes it.

use std::collections::VecDeque;

use roaring::RoaringBitmap;

use super::batch::Batch;
use crate::engine::standing::{Passages, standing_of};
use crate::model::Result;
use crate::model::record::{Digest, DocKey, Entry};
use crate::policy::trust;
use crate::store::KeySet;

impl Batch<'_> {
    /// Works out the standing of `changed`, and of whatever links to them, as far as anything moves.
    pub(super) fn propagate(&mut self, mut changed: RoaringBitmap) -> Result<()> {
        let (mut queue, mut queued): (VecDeque<DocKey>, _) = (changed.iter().collect(), changed.clone());
        let mut passages = Passages::default();
        while let Some(key) = queue.pop_front() {
            queued.remove(key);
            let Some(Entry { mut head, version, .. }) = self.tables.entry(&self.txn, key)? else { continue };
            let (id, was_written) = (Digest::of(&head.id), changed.remove(key));
            let standing = standing_of(self.tables, &self.txn, head.owner, &version, &mut passages)?;
            let mut dependents = Vec::new();
            if was_written {
                dependents = self.tables.predecessors.keys_under(&self.txn, &id)?;
                for link in &version.superseded_by {
                    if let Some(successor) = self.tables.key_of(&self.txn, &link.id)? {
                        self.mark(KeySet::Successors, successor, true)?;
                    }
                }
                self.mark(KeySet::Successors, key, !dependents.is_empty())?;
            }
            if was_written || standing != head.standing {
                dependents.extend(self.tables.citers.keys_under(&self.txn, &id)?);
            }
            if standing != head.standing {
                head.standing = standing;
                self.tables.heads.put(&mut self.txn, &key, &head)?;
                self.mark(KeySet::Troubled, key, head.deleted || trust::stale_from(&version, &standing).is_some())?;
            }
            queue.extend(dependents.into_iter().filter(|dependent| queued.insert(*dependent)));
        }
        Ok(())
    }
}
