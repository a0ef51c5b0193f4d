//! The public API. The only place where the store and the index meet.

mod audit;
mod caller;
mod checking;
mod embedding;
mod handle;
mod health;
pub(crate) mod import;
mod indexer;
mod maintenance;
mod notice;
mod plan;
mod project;
mod read;
mod reflection;
mod replay;
mod search;
mod settings;
mod standing;
mod statement;
mod tokens;
mod topic_cache;
mod wakeup;
mod write;

pub use audit::{Audit, AuditItem, AuditState};
pub use caller::Caller;
pub use checking::{Check, CheckReply, Draft, Submission};
pub use embedding::Embedder;
pub use handle::Store;
pub use health::{Health, Problem};
pub use import::{Import, ImportReport, Progress, json_records};
pub use maintenance::Verification;
pub use notice::Notice;
pub use plan::RefutedEntry;
pub use project::Project;
pub use read::{
    Cited, Fetched, GrantInfo, Labels, MemoryVisit, ProjectInfo, QueueItem, ReviewStep, Support, VersionInfo,
};
pub use reflection::{Candidate, Proposal, Proposer, Recollection, Reflection};
pub use search::{Explanation, Hit, Search, SearchReply};
pub use statement::{Evidence, Statement};
pub use tokens::{NewToken, TokenInfo};
pub use wakeup::{Probe, Wakeup, WakeupItem, WakeupReply, WakeupStatus};
#[cfg(feature = "folder")]
pub(crate) use write::Connector;
pub use write::{Batch, Decision, Grant, Memory, Outcome, ProjectSettings};
