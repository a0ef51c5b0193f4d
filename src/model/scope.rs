use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::record::{ActorKey, EVERYBODY_KEY};
use super::{Error, Result, names};

/// Where a memory is seen. It parses from `agent`, `shared`, `workspace:KEY` and `session:KEY`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Scope {
    /// By its writer, everywhere.
    #[default]
    Agent,
    /// By everybody.
    Shared,
    /// By its writer, when a request names this workspace.
    Workspace(String),
    /// By its writer, when a request names this session.
    Session(String),
}

/// A scope as one number, which is how the index and the access rule hold it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScopeTag(pub u64);

impl ScopeTag {
    pub const NOT_MEMORY: Self = Self(0);
    pub const AGENT: Self = Self(1);
    pub const SHARED: Self = Self(2);
}

impl Scope {
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Agent | Self::Shared => Ok(()),
            Self::Workspace(key) | Self::Session(key) => names::check_name("a scope's key", key),
        }
    }

    /// Under whom a memory of `owner`'s is listed.
    pub(crate) fn shelf(&self, owner: ActorKey) -> ActorKey {
        if *self == Self::Shared { EVERYBODY_KEY } else { owner }
    }

    pub(crate) fn tag(&self) -> ScopeTag {
        match self {
            Self::Agent => ScopeTag::AGENT,
            Self::Shared => ScopeTag::SHARED,
            keyed => {
                let hash = blake3::hash(keyed.to_string().as_bytes());
                ScopeTag(u64::from_le_bytes(std::array::from_fn(|n| hash.as_bytes()[n])) | 1 << 63)
            }
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent => f.write_str("agent"),
            Self::Shared => f.write_str("shared"),
            Self::Workspace(key) => write!(f, "workspace:{key}"),
            Self::Session(key) => write!(f, "session:{key}"),
        }
    }
}

impl FromStr for Scope {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (word, key) = text.split_once(':').map_or((text, None), |(word, key)| (word, Some(key.to_owned())));
        let scope = match (word.trim().to_ascii_lowercase().as_str(), key) {
            ("agent", None) => Self::Agent,
            ("shared", None) => Self::Shared,
            ("workspace", Some(key)) => Self::Workspace(key),
            ("session", Some(key)) => Self::Session(key),
            _ => {
                return Err(Error::invalid(format!(
                    "`{text}` is not a scope; use one of: agent, shared, workspace:KEY, session:KEY"
                )));
            }
        };
        scope.check().map(|()| scope)
    }
}

impl From<Scope> for String {
    fn from(scope: Scope) -> Self {
        scope.to_string()
    }
}

impl TryFrom<String> for Scope {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
