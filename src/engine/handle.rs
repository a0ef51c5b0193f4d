//! Opening a store.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::caller::Caller;
use super::indexer::Indexer;
use super::read::PlanCache;
use super::search::Topics;
use crate::model::{CallerKind, Error, ErrorKind, Result, names};
use crate::store::Environment;

/// One directory of documents, projects and their index.
///
/// It is cheap to clone and can be shared between threads. Any number of processes may have the same store open.
#[derive(Clone)]
pub struct Store {
    pub(super) shared: Arc<Shared>,
}

pub(super) struct Shared {
    pub env: Environment,
    pub indexer: Indexer,
    pub plans: PlanCache,
    pub topics: Topics,
}

/// LMDB allows one open of a path in a process, so every `open` of it shares that one.
static OPEN: Mutex<BTreeMap<PathBuf, Weak<Shared>>> = Mutex::new(BTreeMap::new());

impl Store {
    /// Opens the store in `directory`, and makes it if there is none.
    pub fn open(directory: impl AsRef<Path>) -> Result<Self> {
        let directory = directory.as_ref();
        Self::open_at(directory).map_err(|error| error.at(format_args!("store {}", directory.display())))
    }

    /// Opens the store in `directory`, or fails with [`ErrorKind::NotFound`].
    pub fn open_existing(directory: impl AsRef<Path>) -> Result<Self> {
        let directory = directory.as_ref();
        if !Environment::exists(directory) {
            let message =
                format!("no store in {}; check the path, or import something to make one", directory.display());
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        Self::open(directory)
    }

    fn open_at(directory: &Path) -> Result<Self> {
        let _span = tracing::debug_span!("open").entered();
        if directory.is_file() {
            return Err(Error::invalid("that is a file, and a store is a directory"));
        }
        std::fs::create_dir_all(directory)?;
        let directory = directory.canonicalize()?;
        let mut open = OPEN.lock();
        open.retain(|_, shared| shared.strong_count() > 0);
        if let Some(shared) = open.get(&directory).and_then(Weak::upgrade) {
            if !Environment::exists(&directory) {
                return Err(Error::conflict("it was removed while this process had it open; drop every handle first"));
            }
            return Ok(Self { shared });
        }
        let env = Environment::open(&directory)?;
        let shared = Arc::new(Shared {
            env,
            indexer: Indexer::default(),
            plans: PlanCache::default(),
            topics: Topics::default(),
        });
        open.insert(directory, Arc::downgrade(&shared));
        Ok(Self { shared })
    }

    /// The store's directory.
    pub fn path(&self) -> &Path {
        self.shared.env.directory()
    }

    /// Acts as the person `name`. The host vouches for who is calling.
    pub fn person(&self, name: &str) -> Result<Caller> {
        self.caller(name, CallerKind::Person)
    }

    /// Acts as the agent `name`.
    pub fn agent(&self, name: &str) -> Result<Caller> {
        self.caller(name, CallerKind::Agent)
    }

    /// Acts as `name`. A name's first write fixes its kind, and its calls as the other kind are then forbidden.
    pub fn caller(&self, name: &str, kind: CallerKind) -> Result<Caller> {
        names::check_name("a caller's name", name)?;
        Ok(Caller::new(self.clone(), name, kind))
    }

    /// Acts as the person `admin`, who manages the store and otherwise reads by the same rules as everybody.
    pub fn admin(&self) -> Caller {
        Caller::new(self.clone(), names::ADMIN, CallerKind::Person)
    }

    /// Merges the index into one segment, which is the fastest to search. Never needed for correct results.
    pub fn compact(&self) -> Result<()> {
        self.shared.indexer.compact(&self.shared.env)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Store").field(&self.path()).finish()
    }
}
