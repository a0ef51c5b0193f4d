//! Keeps the index in step with the log. Everyday indexing, recovery and rebuilding are one loop.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};
use rayon::prelude::*;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use crate::index::{self, ChunkFacts, ChunkRow, Merge, Scrutiny, Snapshot, Stamp, Writer};
use crate::model::record::{DocKey, Entry, ProjectKey};
use crate::model::{Error, ErrorKind, Result, Scope, ScopeTag, Timestamp};
use crate::policy::{authority, trust};
use crate::store::{Counter, Environment, FileLock, Tables, Txn};
use crate::text::chunker::{Chunk, chunks};

/// Documents in one log entry, and in one step of a catch-up.
pub const STEP_DOCUMENTS: u32 = 50_000;
/// Text between two commits, which bounds both memory and the work that a kill can undo.
const COMMIT_BYTES: usize = 256 << 20;
/// Text that is chunked in parallel at a time.
const GROUP_BYTES: usize = 2 << 20;
/// From this many documents on, indexing uses every core and a larger arena.
const BULK_DOCUMENTS: u64 = 200;
const SEARCH_PATIENCE: Duration = Duration::from_secs(3);
const WRITER_PATIENCE: Duration = Duration::from_secs(30);
/// The open files are looked at before a search, but no more often than this.
const LOOK_EVERY: Duration = Duration::from_millis(5);
/// A disk that cannot take this much is full.
const ROOM_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Indexer {
    current: RwLock<Arc<Snapshot>>,
    looked: Mutex<Option<Instant>>,
    /// Set once an index that passed its checksums has been rebuilt, so that a fault elsewhere cannot keep causing that.
    doubted: AtomicBool,
}

pub struct Fresh {
    pub snapshot: Arc<Snapshot>,
    /// Whether it lacks acknowledged writes, because another process is still indexing them.
    pub behind: bool,
}

fn directory(env: &Environment) -> PathBuf {
    env.directory().join("index")
}

fn lock(env: &Environment, patience: Duration) -> Result<Option<FileLock>> {
    FileLock::acquire(&env.directory().join("index.lock"), patience)
}

fn wait_for_lock(env: &Environment) -> Result<FileLock> {
    lock(env, WRITER_PATIENCE)?
        .ok_or_else(|| Error::new(ErrorKind::Busy, "another process is indexing; try again later"))
}

/// The newest log entry's sequence and token.
fn log_head(tables: &Tables, txn: &Txn<'_>) -> Result<(u64, u64)> {
    let (sequence, entry) = tables.log.floor(txn, &u64::MAX)?.ok_or_else(|| Error::corrupt("its log is empty"))?;
    Ok((sequence, entry.token))
}

fn is_in_log(tables: &Tables, txn: &Txn<'_>, stamp: Stamp) -> Result<bool> {
    Ok(tables.log.get(txn, &stamp.sequence)?.is_some_and(|entry| entry.token == stamp.token))
}

/// A write that failed for want of space is no reason to throw a sound index away.
fn require_room(env: &Environment) -> Result<()> {
    tempfile::tempfile_in(env.directory()).and_then(|mut probe| probe.write_all(&vec![1; ROOM_BYTES])).map_err(
        |error| {
            Error::new(
                ErrorKind::Io,
                format!("the index cannot be written ({error}); nothing is lost, so free some space"),
            )
        },
    )
}

impl Indexer {
    /// Runs `read` on a fresh snapshot. If the index fails it, repairs the index and runs it once more.
    pub fn read<T>(&self, env: &Environment, mut read: impl FnMut(&Fresh) -> Result<T>) -> Result<T> {
        let fresh = self.fresh(env)?;
        let error = match index::guarded(|| read(&fresh)) {
            // A garbled index can also point at text that is not there, which looks like damage to the records.
            Err(error) if index::is_failure(&error) || error.kind() == ErrorKind::Corrupt => error,
            answer => return answer,
        };
        tracing::warn!(%error, "checking the index");
        let lock = wait_for_lock(env)?;
        let is_sound = self.reload(env, Scrutiny::All)?.is_some_and(|found| {
            let is_the_same = found.identity() == fresh.snapshot.identity();
            !(is_the_same && index::is_failure(&error)) || self.doubted.swap(true, Ordering::Relaxed)
        });
        let snapshot = self.catch_up_holding(&lock, env, !is_sound, &mut |_, _| {})?;
        drop(lock);
        index::guarded(|| read(&Fresh { snapshot, behind: false }))
    }

    /// A snapshot that holds every write acknowledged so far, or says that it does not.
    pub fn fresh(&self, env: &Environment) -> Result<Fresh> {
        let wanted = env.tables.log.last_key(&*env.read()?)?.unwrap_or_default();
        let holds =
            |snapshot: &Snapshot| snapshot.stamp.is_some_and(|at| at.sequence >= wanted && at.rebuild_from.is_none());
        let mut snapshot = self.current.read().clone();
        if self.is_time_to_look() && snapshot.is_disturbed() {
            snapshot = Arc::default();
            *self.current.write() = snapshot.clone();
        }
        if holds(&snapshot) {
            return Ok(Fresh { snapshot, behind: false });
        }
        let began = Instant::now();
        loop {
            // A load can fail only because a merge has just removed a file, so a failure waits like any other lag.
            snapshot = self.reload(env, Scrutiny::Suspects)?.unwrap_or(snapshot);
            if holds(&snapshot) || began.elapsed() > SEARCH_PATIENCE {
                return Ok(Fresh { behind: !holds(&snapshot), snapshot });
            }
            if let Some(lock) = lock(env, Duration::from_millis(20))? {
                return Ok(Fresh {
                    snapshot: self.catch_up_holding(&lock, env, false, &mut |_, _| {})?,
                    behind: false,
                });
            }
        }
    }

    /// Indexes what is pending. `progress` is told how many documents are done, and of how many.
    pub fn catch_up(&self, env: &Environment, progress: &mut dyn FnMut(u64, u64)) -> Result<()> {
        self.catch_up_holding(&wait_for_lock(env)?, env, false, progress).map(drop)
    }

    pub fn rebuild(&self, env: &Environment, progress: &mut dyn FnMut(u64, u64)) -> Result<()> {
        self.catch_up_holding(&wait_for_lock(env)?, env, true, progress).map(drop)
    }

    /// An up-to-date snapshot whose every file passes its checksum, and whether that took a rebuild.
    pub fn scrutinised(&self, env: &Environment) -> Result<(Arc<Snapshot>, bool)> {
        let lock = wait_for_lock(env)?;
        let rebuild = self.reload(env, Scrutiny::All)?.is_none();
        let was_there = directory(env).exists();
        Ok((self.catch_up_holding(&lock, env, rebuild, &mut |_, _| {})?, rebuild && was_there))
    }

    pub fn compact(&self, env: &Environment) -> Result<()> {
        self.merge(env, Merge::Everything)
    }

    /// Takes every deleted chunk out of the index's files.
    pub fn expunge(&self, env: &Environment) -> Result<()> {
        self.merge(env, Merge::Deleted)
    }

    fn merge(&self, env: &Environment, merge: Merge) -> Result<()> {
        let lock = wait_for_lock(env)?;
        self.catch_up_holding(&lock, env, false, &mut |_, _| {})?;
        let merged = || index::guarded(|| Writer::open(&directory(env), false)?.finish(merge));
        if merged().is_err() {
            require_room(env)?;
            self.catch_up_holding(&lock, env, true, &mut |_, _| {})?;
            merged()?;
        }
        self.reload(env, Scrutiny::Suspects).map(drop)
    }

    fn is_time_to_look(&self) -> bool {
        let mut looked = self.looked.lock();
        looked.take_if(|at| at.elapsed() >= LOOK_EVERY);
        let is_time = looked.is_none();
        looked.get_or_insert_with(Instant::now);
        is_time
    }

    /// Takes the last commit as current. `None` if it is missing, damaged, or not of this store's history.
    fn reload(&self, env: &Environment, scrutiny: Scrutiny) -> Result<Option<Arc<Snapshot>>> {
        let previous = Some(self.current.read().clone());
        let previous =
            previous.filter(|held| scrutiny == Scrutiny::Suspects && !held.is_disturbed()).unwrap_or_default();
        let loaded = index::guarded(|| Snapshot::load(&directory(env), &previous, scrutiny))
            .inspect_err(|error| tracing::debug!(%error, "no index"));
        let Ok(snapshot @ Snapshot { stamp: Some(stamp), .. }) = loaded else { return Ok(None) };
        if !is_in_log(&env.tables, &*env.read()?, stamp)? {
            return Ok(None);
        }
        let snapshot = Arc::new(snapshot);
        *self.current.write() = snapshot.clone();
        Ok(Some(snapshot))
    }

    fn catch_up_holding(
        &self,
        _lock: &FileLock,
        env: &Environment,
        rebuild: bool,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Arc<Snapshot>> {
        let _span = tracing::debug_span!("catch_up", rebuild).entered();
        let found = if rebuild { None } else { self.reload(env, Scrutiny::Suspects)? };
        let txn = env.read()?;
        let (sequence, token) = log_head(&env.tables, &txn)?;
        let from = match found.as_ref().and_then(|snapshot| snapshot.stamp) {
            // Asked again in this transaction: the log may have been trimmed while this process was paused.
            Some(stamp) if is_in_log(&env.tables, &txn, stamp)? => Some(stamp),
            _ => None,
        };
        if let Some(snapshot) =
            found.filter(|_| from.is_some_and(|at| at.sequence == sequence && at.rebuild_from.is_none()))
        {
            return Ok(snapshot);
        }
        let stamp = from.unwrap_or(Stamp { sequence, token, rebuild_from: Some(0), key_limit: 0 });
        let steps = steps(&env.tables, &txn, stamp)?;
        let total: u64 = steps.iter().map(|(keys, _)| keys.len()).sum();
        let open = if from.is_some() { Writer::open } else { Writer::create };
        let replayed = index::guarded(|| {
            let (tables, writer) = (&env.tables, open(&directory(env), total >= BULK_DOCUMENTS)?);
            let replay =
                Replay { tables, txn: &txn, writer, stamp, merge: Merge::PiledUp, uncommitted_bytes: 0, done: 0 };
            replay.run(steps, &mut |done| progress(done, total))
        });
        drop(txn);
        match replayed {
            Err(error) if from.is_some() && index::is_failure(&error) => {
                require_room(env)?;
                tracing::warn!(%error, "rebuilding the index");
                self.catch_up_holding(_lock, env, true, progress)
            }
            Err(error) => Err(error),
            Ok(()) => self
                .reload(env, Scrutiny::Suspects)?
                .ok_or_else(|| Error::new(ErrorKind::Io, "the index just written cannot be read; check the disk")),
        }
    }
}

/// The documents still to index, in bounded steps, each with the stamp that it earns.
fn steps(tables: &Tables, txn: &Txn<'_>, mut stamp: Stamp) -> Result<Vec<(RoaringBitmap, Stamp)>> {
    let mut steps: Vec<(RoaringBitmap, Stamp)> = Vec::new();
    let limit = tables.counter(txn, Counter::Documents)? as DocKey;
    while let Some(start) = stamp.rebuild_from {
        let end = start.saturating_add(STEP_DOCUMENTS).min(limit);
        stamp.rebuild_from = (end < limit).then_some(end);
        steps.push(((start..end).collect(), stamp));
    }
    for row in tables.log.from(txn, &(stamp.sequence + 1))? {
        let (sequence, entry) = row?;
        (stamp.sequence, stamp.token) = (sequence, entry.token);
        match steps.last_mut() {
            Some((keys, earned)) if keys.len() < u64::from(STEP_DOCUMENTS) => {
                (*keys, *earned) = (&*keys | entry.changed, stamp)
            }
            _ => steps.push((entry.changed, stamp)),
        }
    }
    Ok(steps)
}

struct Replay<'a> {
    tables: &'a Tables,
    txn: &'a Txn<'a>,
    writer: Writer,
    stamp: Stamp,
    merge: Merge,
    uncommitted_bytes: usize,
    done: u64,
}

impl Replay<'_> {
    fn run(mut self, steps: Vec<(RoaringBitmap, Stamp)>, progress: &mut dyn FnMut(u64)) -> Result<()> {
        for (keys, earned) in steps {
            self.step(&keys, progress)?;
            self.stamp = Stamp { key_limit: self.stamp.key_limit, ..earned };
        }
        self.writer.commit(self.stamp)?;
        self.writer.finish(self.merge)
    }

    fn step(&mut self, keys: &RoaringBitmap, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let mut projects = FxHashMap::<DocKey, Vec<ProjectKey>>::default();
        for row in self.tables.collections.iter(self.txn)? {
            let (project, collection) = row?;
            (collection.held & keys).iter().for_each(|key| projects.entry(key).or_default().push(project));
        }
        let mut keys = keys.iter().peekable();
        while keys.peek().is_some() {
            let (mut group, mut bytes) = (Vec::new(), 0);
            while let Some(key) = keys.next_if(|_| bytes < GROUP_BYTES) {
                if key < self.stamp.key_limit {
                    self.writer.remove(key);
                }
                self.stamp.key_limit = self.stamp.key_limit.max(key + 1);
                self.done += 1;
                let entry = self.tables.entry(self.txn, key)?;
                if entry.is_none() {
                    // It was purged, perhaps by a process that was then killed.
                    self.merge = Merge::Deleted;
                }
                if let Some(entry) = entry.filter(|e| !e.head.deleted && e.version.is_searchable()) {
                    let text = self.tables.text(self.txn, &entry)?;
                    bytes += text.len() + entry.version.title.len() + 64;
                    group.push((entry, text));
                }
            }
            let rows_of =
                |(entry, text): &(Entry, &str)| rows(entry, text, projects.get(&entry.key).map_or(&[], Vec::as_slice));
            let documents: Vec<_> = if group.len() < 16 {
                group.iter().map(rows_of).collect()
            } else {
                group.par_iter().map(rows_of).collect()
            };
            // Rows wait in tantivy's queue, and many small chunks weigh far more than their text.
            let weight: usize = documents.iter().flatten().map(ChunkRow::bytes).sum();
            documents.into_iter().try_for_each(|rows| self.writer.add(rows))?;
            progress(self.done);
            self.uncommitted_bytes += weight;
            if self.uncommitted_bytes >= COMMIT_BYTES {
                // Under the last stamp earned: replaying part of a step again does no harm.
                self.writer.commit(self.stamp)?;
                self.uncommitted_bytes = 0;
            }
        }
        Ok(())
    }
}

fn rows(entry: &Entry, text: &str, projects: &[ProjectKey]) -> Vec<ChunkRow> {
    let Entry { key, head, version } = entry;
    let mut facts = ChunkFacts {
        document: *key,
        owner: head.owner,
        visibility: version.fields.visibility,
        scope: head.scope.as_ref().map_or(ScopeTag::NOT_MEMORY, Scope::tag),
        authority: version.tier,
        trust: trust::state(version, &head.standing, Timestamp::now()),
        contingent: version.is_contingent(),
    };
    let row = |chunk: &Chunk| {
        facts.authority = authority::claimed(&version.fields, chunk.nearest_heading(&version.title));
        ChunkRow::new(&facts, version.number, projects, &version.title, text, chunk)
    };
    chunks(&head.id, &version.title, text).iter().map(row).collect()
}
