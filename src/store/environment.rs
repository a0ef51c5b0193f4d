//! Opening the LMDB environment, and its transactions.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use heed::types::Bytes;
use heed::{CommitOrAbort, EnvOpenOptions, MdbError, WithoutTls};

use super::lock::FileLock;
use super::table::{RawTable, Table};
use super::tables::{Counter, Tables};
use crate::model::record::{ADMIN_KEY, Actor, EVERYBODY_KEY, LogEntry};
use crate::model::{CallerKind, Error, ErrorKind, Result, names};

/// The layout of the tables and their records.
const FORMAT: u64 = 1;
const DATA_FILE: &str = "data.mdb";
/// Address space, not memory or disk: the file grows as it is written.
const MAP_BYTES: usize = 1 << if usize::BITS >= 64 { 40 } else { 30 };
const MOST_TABLES: usize = 64;
const MOST_READERS: u32 = 2048;
const WRITE_PATIENCE: Duration = Duration::from_secs(30);

pub type Txn<'e> = heed::RoTxn<'e>;
pub type ReadTxn<'e> = heed::RoTxn<'e, WithoutTls>;

pub struct WriteTxn<'e> {
    pub(super) inner: heed::RwTxn<'e>,
    _lock: FileLock,
}

impl<'e> Deref for WriteTxn<'e> {
    type Target = Txn<'e>;

    fn deref(&self) -> &Txn<'e> {
        &self.inner
    }
}

impl WriteTxn<'_> {
    pub fn commit(self) -> Result<()> {
        Ok(self.inner.commit()?)
    }
}

pub struct Environment {
    env: heed::Env<WithoutTls>,
    directory: PathBuf,
    pub tables: Tables,
}

impl Environment {
    pub fn exists(directory: &Path) -> bool {
        directory.join(DATA_FILE).is_file()
    }

    /// Opens the store in `directory`, which exists, and makes the tables if there are none.
    pub fn open(directory: &Path) -> Result<Self> {
        let env = {
            // A kill during LMDB's own first open can lose the write of a process that opens beside it.
            let _opening = lock(directory, "open.lock")?;
            open_lmdb(directory)?
        };
        env.clear_stale_readers()?;
        let tables = match open_tables(&env)? {
            Some(tables) => tables,
            None => create_tables(&env, directory)?,
        };
        let environment = Self { env, directory: directory.to_owned(), tables };
        environment.initialise()?;
        Ok(environment)
    }

    fn initialise(&self) -> Result<()> {
        let tables = &self.tables;
        if tables.counter(&*self.read()?, Counter::Format)? == FORMAT {
            return Ok(());
        }
        let mut txn = self.write()?;
        if tables.counter(&txn, Counter::Format)? == FORMAT {
            return Ok(());
        }
        if tables.log.iter(&txn)?.next().is_some() {
            return Err(Error::corrupt("its format number is missing"));
        }
        for (name, key) in [(names::EVERYBODY, EVERYBODY_KEY), (names::ADMIN, ADMIN_KEY)] {
            tables.actors.put(&mut txn, &name.to_owned(), &Actor { key, kind: Some(CallerKind::Person) })?;
            tables.actor_names.put(&mut txn, &key, &name.to_owned())?;
        }
        tables.set_counter(&mut txn, Counter::Actors, u64::from(ADMIN_KEY) + 1)?;
        tables.set_counter(&mut txn, Counter::Format, FORMAT)?;
        tables.log.put(&mut txn, &0, &LogEntry { token: fastrand::u64(..), changed: Default::default() })?;
        txn.commit()
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn read(&self) -> Result<ReadTxn<'_>> {
        match self.env.read_txn() {
            Err(heed::Error::Mdb(MdbError::ReadersFull)) if self.env.clear_stale_readers()? > 0 => {
                Ok(self.env.read_txn()?)
            }
            txn => Ok(txn?),
        }
    }

    pub fn write(&self) -> Result<WriteTxn<'_>> {
        // LMDB would wait for its own writer's lock for ever.
        let _lock = lock(&self.directory, "write.lock")?;
        // A killed reader's slot would keep every page written since from being reused.
        self.env.clear_stale_readers()?;
        Ok(WriteTxn { inner: self.env.write_txn()?, _lock })
    }
}

fn lock(directory: &Path, name: &str) -> Result<FileLock> {
    FileLock::acquire(&directory.join(name), WRITE_PATIENCE)?.ok_or_else(|| {
        let seconds = WRITE_PATIENCE.as_secs();
        Error::new(ErrorKind::Busy, format!("another writer has held the store for {seconds} seconds; try again later"))
    })
}

#[allow(unsafe_code)]
fn open_lmdb(directory: &Path) -> Result<heed::Env<WithoutTls>> {
    let mut options = EnvOpenOptions::new().read_txn_without_tls();
    options.max_dbs(MOST_TABLES as u32).max_readers(MOST_READERS);
    let (mut map_bytes, mut tries) = (MAP_BYTES, 0);
    loop {
        // SAFETY: the map is sound as long as the files change only through LMDB, under its lock. Nothing in this
        // crate touches them otherwise, and no flag that turns the lock off is set.
        match unsafe { options.map_size(map_bytes).open(directory) } {
            Ok(env) => return Ok(env),
            // Address space can be capped, by `ulimit -v` or by many open stores.
            Err(heed::Error::Io(error)) if error.kind() == std::io::ErrorKind::OutOfMemory && map_bytes > 1 << 26 => {
                map_bytes /= 4;
            }
            // The last handle to it in this process is being dropped on another thread.
            Err(heed::Error::EnvAlreadyOpened) if tries < 1000 => {
                tries += 1;
                std::thread::sleep(Duration::from_millis(1));
            }
            Err(heed::Error::Io(error)) => {
                let advice = "a store needs a writable local disk: LMDB's locks do not work on network file systems, in \
                              some macOS sandboxes, or between containers whose processes have the same ids";
                return Err(Error::new(ErrorKind::Io, format!("{error}; {advice}")));
            }
            Err(error) => return Err(error.into()),
        }
    }
}

type Handles = [Option<RawTable>; MOST_TABLES];

/// `None` if some table is missing.
fn open_tables(env: &heed::Env<WithoutTls>) -> Result<Option<Tables>> {
    let opened = env.open_databases_and_commit(env.read_txn()?, |opener, txn| {
        let mut handles = [None; MOST_TABLES];
        for (handle, name) in handles.iter_mut().zip(Tables::NAMES) {
            *handle = opener.open_database::<Bytes, Bytes>(txn, Some(name))?;
        }
        Ok::<_, heed::Error>(CommitOrAbort::<_, ()>::Commit(handles))
    })?;
    let handles: Handles = opened.unwrap_commit();
    if let Some(counters) = handles[0] {
        let format = Table::<String, u64>::new("counters", counters).get(&*env.read_txn()?, &Counter::Format.key())?;
        if let Some(format) = format.filter(|format| *format > FORMAT) {
            let message = format!("it has format {format}, and this release reads up to {FORMAT}; upgrade truenorth");
            return Err(Error::new(ErrorKind::Corrupt, message));
        }
    }
    Ok(Tables::new(handles.into_iter().flatten().collect()))
}

fn create_tables(env: &heed::Env<WithoutTls>, directory: &Path) -> Result<Tables> {
    let _lock = lock(directory, "write.lock")?;
    if let Some(tables) = open_tables(env)? {
        return Ok(tables);
    }
    if env.unnamed_database_stat().entries > 0 {
        return Err(Error::new(ErrorKind::Corrupt, "it holds a database that is not a truenorth store; name another"));
    }
    let created = env.create_databases_and_commit(env.write_txn()?, |creator, txn| {
        let mut handles = [None; MOST_TABLES];
        for (handle, name) in handles.iter_mut().zip(Tables::NAMES) {
            *handle = Some(creator.create_database::<Bytes, Bytes>(txn, Some(name))?);
        }
        Ok::<_, heed::Error>(CommitOrAbort::<_, ()>::Commit(handles))
    })?;
    let handles: Handles = created.unwrap_commit();
    Tables::new(handles.into_iter().flatten().collect()).ok_or_else(|| Error::corrupt("its tables could not be made"))
}

#[doc(hidden)]
impl From<heed::Error> for Error {
    fn from(error: heed::Error) -> Self {
        match error {
            heed::Error::Io(error) => {
                Self::new(ErrorKind::Io, format!("{error}; check the store's disk and its space"))
            }
            heed::Error::Mdb(MdbError::MapFull | MdbError::MapResized) => Self::new(
                ErrorKind::Io,
                "the store has filled its address space, and nothing was written; raise `ulimit -v`",
            ),
            heed::Error::Mdb(MdbError::TxnFull) => {
                Self::new(ErrorKind::LimitExceeded, "the write is too large, and nothing was written; split it")
            }
            heed::Error::Mdb(MdbError::ReadersFull) => {
                Self::new(ErrorKind::Busy, format!("the store already has {MOST_READERS} readers; try again"))
            }
            other => Self::corrupt(other),
        }
    }
}
