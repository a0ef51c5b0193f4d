//! Keeps the index in step with the log. Everyday indexing, recovery and rebuilding are one loop.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::RwLock;
use rayon::prelude::*;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use crate::index::{ChunkFacts, ChunkRow, Snapshot, Stamp, Writer};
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

#[derive(Default)]
pub struct Indexer {
    current: RwLock<Arc<Snapshot>>,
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

impl Indexer {
    /// A snapshot that holds every write acknowledged so far, or says that it does not.
    pub fn fresh(&self, env: &Environment) -> Result<Fresh> {
        let (wanted, _) = log_head(&env.tables, &*env.read()?)?;
        let holds =
            |snapshot: &Snapshot| snapshot.stamp.is_some_and(|at| at.sequence >= wanted && at.rebuild_from.is_none());
        let mut snapshot = self.current.read().clone();
        if holds(&snapshot) {
            return Ok(Fresh { snapshot, behind: false });
        }
        let began = Instant::now();
        loop {
            // A load can fail only because a merge has just removed a file, so a failure waits like any other lag.
            snapshot = self.reload(env)?.unwrap_or(snapshot);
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

    pub fn compact(&self, env: &Environment) -> Result<()> {
        let lock = wait_for_lock(env)?;
        self.catch_up_holding(&lock, env, false, &mut |_, _| {})?;
        Writer::open(&directory(env), false)?.finish(true)?;
        self.reload(env).map(drop)
    }

    /// Takes the last commit as current. `None` if it is missing, damaged, or not of this store's history.
    fn reload(&self, env: &Environment) -> Result<Option<Arc<Snapshot>>> {
        let previous = self.current.read().clone();
        let loaded =
            Snapshot::load(&directory(env), &previous).inspect_err(|error| tracing::debug!(%error, "no index"));
        let Ok(snapshot @ Snapshot { stamp: Some(stamp), .. }) = loaded else { return Ok(None) };
        if env.tables.log.get(&*env.read()?, &stamp.sequence)?.is_none_or(|entry| entry.token != stamp.token) {
            return Ok(None);
        }
        let snapshot = Arc::new(snapshot);
        *self.current.write() = snapshot.clone();
        Ok(Some(snapshot))
    }

    fn catch_up_holding(
        &self,
        lock: &FileLock,
        env: &Environment,
        rebuild: bool,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Arc<Snapshot>> {
        let _span = tracing::debug_span!("catch_up", rebuild).entered();
        let found = if rebuild { None } else { self.reload(env)? };
        let txn = env.read()?;
        let (sequence, token) = log_head(&env.tables, &txn)?;
        let from = found.as_ref().and_then(|snapshot| snapshot.stamp);
        if let Some(snapshot) =
            found.filter(|_| from.is_some_and(|at| at.sequence == sequence && at.rebuild_from.is_none()))
        {
            return Ok(snapshot);
        }
        let stamp = from.unwrap_or(Stamp { sequence, token, rebuild_from: Some(0), key_limit: 0 });
        let steps = steps(&env.tables, &txn, stamp)?;
        let total: u64 = steps.iter().map(|(keys, _)| keys.len()).sum();
        let open = if from.is_some() { Writer::open } else { Writer::create };
        let replayed = open(&directory(env), total >= BULK_DOCUMENTS).and_then(|writer| {
            let replay = Replay { tables: &env.tables, txn: &txn, writer, stamp, uncommitted_bytes: 0, done: 0 };
            replay.run(steps, &mut |done| progress(done, total))
        });
        drop(txn);
        match replayed {
            Err(error) if from.is_some() && error.kind() == ErrorKind::Io => {
                tracing::warn!(%error, "rebuilding the index");
                self.catch_up_holding(lock, env, true, progress)
            }
            Err(error) => Err(error),
            Ok(()) => self
                .reload(env)?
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
        self.writer.finish(false)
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
                if let Some(entry) =
                    self.tables.entry(self.txn, key)?.filter(|e| !e.head.deleted && e.version.is_searchable())
                {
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
            documents.into_iter().try_for_each(|rows| self.writer.add(rows))?;
            progress(self.done);
            self.uncommitted_bytes += bytes;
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
