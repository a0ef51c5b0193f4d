//! Receipts: what was served, beside how it stands now.

use serde::Serialize;

use super::caller::Caller;
use super::read::{Labels, View};
use crate::model::record::Served;
use crate::model::{Error, ErrorKind, Result, Timestamp, Trust};

/// A receipt, read back.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Audit {
    /// When it was recorded.
    pub recorded_at: Timestamp,
    /// What was served, in order.
    pub items: Vec<AuditItem>,
}

/// One document that was served. If the caller can no longer read it, this is a stub: no id, and `policy_limited`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AuditItem {
    /// Its id.
    pub id: Option<String>,
    /// As it was served.
    pub then: AuditState,
    /// As it stands.
    pub now: AuditState,
}

/// A document's version and trust at one time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AuditState {
    /// `None` in a stub.
    pub version: Option<u32>,
    /// Its trust state.
    pub trust: Trust,
}

const PREFIX: &str = "receipt-";

impl Caller {
    /// What a recorded search or wakeup served. Only the caller who recorded it can read it, and only their newest
    /// [`limits::RECEIPTS`](crate::limits::RECEIPTS) are kept.
    pub fn audit(&self, receipt: &str) -> Result<Audit> {
        let _span = tracing::info_span!("audit").entered();
        let named = receipt.strip_prefix(PREFIX).and_then(|rest| rest.split_once('-'));
        let named =
            named.and_then(|(number, token)| Some((number.parse().ok()?, u32::from_str_radix(token, 16).ok()?)));
        self.read(|view| {
            let found =
                named.map(|(number, token)| Ok::<_, Error>(view.receipt(number)?.filter(|found| found.token == token)));
            let found = found.transpose()?.flatten().ok_or_else(|| {
                Error::new(
                    ErrorKind::NotFound,
                    "you have no such receipt; only its recorder can read one, and old ones are dropped",
                )
            })?;
            Ok(Audit {
                recorded_at: found.at,
                items: found.served.iter().map(|served| item(view, served)).collect::<Result<_>>()?,
            })
        })
    }

    /// Keeps a receipt for `served`, and returns its id.
    pub(super) fn record<'a>(&self, served: impl Iterator<Item = &'a Labels>) -> Result<String> {
        let token = fastrand::u32(..);
        let number = self.batch(|batch| batch.keep_receipt(served, token))?;
        Ok(format!("{PREFIX}{number}-{token:08x}"))
    }
}

fn item(view: &View<'_>, served: &Served) -> Result<AuditItem> {
    let (Some(then), Some(latest)) =
        (view.open_version(served.document, served.version)?, view.open_serving(served.document)?)
    else {
        let withheld = AuditState { version: None, trust: Trust::PolicyLimited };
        return Ok(AuditItem { id: None, then: withheld, now: withheld });
    };
    let trust = if latest.head.deleted { Trust::StaleSource } else { view.rate(&latest, latest.version.tier).trust };
    Ok(AuditItem {
        id: Some(then.head.id.clone()),
        then: AuditState { version: Some(served.version), trust: served.trust },
        now: AuditState { version: Some(latest.version.number), trust },
    })
}
