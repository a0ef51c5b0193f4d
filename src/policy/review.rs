//! The one state machine for claims, drafts and reflection candidates.

use crate::model::{ReviewAction, ReviewState};

/// The state that `action` leads to from `from`, if it is allowed there.
pub fn transition(from: ReviewState, action: ReviewAction) -> Option<ReviewState> {
    use ReviewState::{Pending, Promoted, Rejected, Stale};
    match (action, from) {
        (ReviewAction::Promote, Pending | Stale) => Some(Promoted),
        (ReviewAction::Reject, Pending | Promoted | Stale) => Some(Rejected),
        (ReviewAction::MarkStale, Promoted) => Some(Stale),
        (ReviewAction::Demote, Promoted | Stale) => Some(Pending),
        _ => None,
    }
}
