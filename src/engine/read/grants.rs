//! Who may read a caller's memory, and who has.

use serde::Serialize;

use crate::engine::caller::Caller;
use crate::model::record::ADMIN_KEY;
use crate::model::{Result, Scope, Timestamp};

/// A grant in force.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GrantInfo {
    /// Who may read.
    pub reader: String,
    /// Whose memory.
    pub owner: String,
    /// In which scope.
    pub scope: Scope,
    /// Whether it holds without a request and a reason.
    pub standing: bool,
}

/// One request for the caller's memory, under a grant.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MemoryVisit {
    /// Who asked.
    pub reader: String,
    /// When.
    pub at: Timestamp,
    /// The reason that they gave.
    pub reason: String,
}

impl Caller {
    /// The grants to the caller and of the caller's memory. `admin`, who can make any grant, sees them all.
    pub fn grants(&self) -> Result<Vec<GrantInfo>> {
        let _span = tracing::info_span!("grants").entered();
        self.read(|view| {
            let mut found = Vec::new();
            for row in view.tables.grants.iter(view.txn)? {
                let ((reader, owner), grants) = row?;
                if view.plan.viewer.actor.is_some_and(|actor| [reader, owner, ADMIN_KEY].contains(&actor)) {
                    for grant in grants {
                        let (reader, owner) = (view.name(reader)?, view.name(owner)?);
                        found.push(GrantInfo { reader, owner, scope: grant.scope, standing: grant.standing });
                    }
                }
            }
            Ok(found)
        })
    }

    /// Who has asked for the caller's memory, and why, oldest first.
    pub fn memory_visits(&self) -> Result<Vec<MemoryVisit>> {
        let _span = tracing::info_span!("memory_visits").entered();
        self.read(|view| {
            let Some(owner) = view.plan.viewer.actor else { return Ok(Vec::new()) };
            let visits = view.tables.visits.under(view.txn, &owner)?.into_iter();
            visits
                .map(|(_, visit)| {
                    Ok(MemoryVisit { reader: view.name(visit.reader)?, at: visit.at, reason: visit.reason })
                })
                .collect()
        })
    }
}
