//! Keeping receipts.

use super::batch::Batch;
use crate::engine::read::Labels;
use crate::model::record::{Receipt, Served};
use crate::model::{Result, limits};

impl Batch<'_> {
    /// Stores the caller's next receipt, drops the oldest beyond the limit, and returns the new one's number.
    pub(in crate::engine) fn keep_receipt<'l>(
        &mut self,
        labels: impl Iterator<Item = &'l Labels>,
        token: u32,
    ) -> Result<u64> {
        let (tables, actor) = (self.tables, self.actor);
        let mut served = Vec::new();
        for labels in labels {
            served.extend(tables.key_of(&self.txn, &labels.id)?.map(|document| Served {
                document,
                version: labels.version,
                trust: labels.trust,
            }));
        }
        let last = tables.receipts.floor(&self.txn, &(actor, u64::MAX))?.filter(|((owner, _), _)| *owner == actor);
        let number = last.map_or(1, |((_, number), _)| number + 1);
        tables.receipts.put(&mut self.txn, &(actor, number), &Receipt { token, at: self.now, served })?;
        tables
            .receipts
            .delete_range(&mut self.txn, (actor, 0)..(actor, (number + 1).saturating_sub(limits::RECEIPTS as u64)))?;
        Ok(number)
    }
}
