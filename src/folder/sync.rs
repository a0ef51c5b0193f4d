//! One sync: notice whether anything changed, and if so make the store match the files.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Folder;
use super::checkpoint::{Checkpoint, Detail, Ledger, Summary};
use super::config::{self, Config};
use super::files::{self, Content, Draft, Hash, Known, Unread};
use super::git::{self, Checkout};
use super::links::{Graph, Links};
use super::patterns::is_under;
use super::projects::Projects;
use super::report::{FileWarning, Problem, SyncReport};
use super::resolve::{Node, Resolver};
use super::walk::{Scan, Stamp};
use crate::engine::Connector;
use crate::{Batch, Caller, Error, Outcome, Result, Timestamp, Warning};

/// The folder at one moment, as far as can be told without reading a document.
struct Look {
    config: Arc<Config>,
    git: Option<Hash>,
    scan: Scan,
    fingerprint: Hash,
    at: SystemTime,
}

impl Look {
    fn take(folder: &Folder, store: &Path) -> Result<Self> {
        let (at, config) = (SystemTime::now(), folder.config()?);
        let git = Checkout::holding(&folder.root).map(|checkout| checkout.state());
        let scan = Scan::of(&folder.root, store, &config, git.is_some());
        let mut hasher = blake3::Hasher::new();
        scan.hash(hasher.update(config.text.as_bytes()).update(&git.unwrap_or_default()));
        Ok(Self { fingerprint: hasher.finalize().into(), config, git, scan, at })
    }

    fn is_described_by(&self, summary: &Summary, connector: &Connector) -> Result<bool> {
        let mut is_same = summary.fingerprint == Some(self.fingerprint)
            && summary.holds_until.is_none_or(|until| Timestamp::now() < until);
        for id in &summary.blocked {
            is_same &= !connector.can_write(id)?;
        }
        Ok(is_same)
    }
}

pub fn run(folder: &Folder) -> Result<Summary> {
    let _span = tracing::info_span!("sync").entered();
    let store = folder.store()?;
    let admin = store.admin();
    let connector = admin.connector(config::FILE)?;
    let before = Summary::load(&connector)?;
    let mut look = Look::take(folder, store.path())?;
    if let Some(summary) = &before
        && look.is_described_by(summary, &connector)?
    {
        return Ok(summary.clone());
    }
    connector.batch(|batch| {
        let latest = Summary::load(&connector)?;
        if latest != before {
            // Another process synced meanwhile, and may have seen later files than this one did.
            look = Look::take(folder, store.path())?;
            if let Some(summary) = latest
                && look.is_described_by(&summary, &connector)?
            {
                return Ok(summary);
            }
        }
        let mut ledger = Ledger::load(&connector)?.unwrap_or_default();
        claim_store(folder, &look.config, store.path(), &mut ledger)?;
        let detail = Detail::load(&connector)?.map_or_else(|| recovered(&connector), Ok)?;
        let (texts, summary) = (FxHashMap::default(), Summary::default());
        let (root, now) = (&folder.root, Timestamp::now());
        Pass { root, admin: &admin, connector: &connector, look: &look, now, texts, summary }.run(batch, detail, ledger)
    })
}

/// Two repositories in one store would each remove the other's files. Two worktrees of one may share it.
fn claim_store(folder: &Folder, config: &Config, store: &Path, ledger: &mut Ledger) -> Result<()> {
    let last = std::mem::replace(&mut ledger.root, folder.root.to_string_lossy().into_owned());
    let other = Folder::open(&last).ok().filter(|other| other.root != folder.root);
    let is_rival = |other: Folder| {
        other.config().is_ok_and(|theirs| {
            theirs.projects[0].id != config.projects[0].id
                && other.store_path(&theirs).canonicalize().is_ok_and(|path| path == store)
        })
    };
    if other.is_some_and(is_rival) {
        let message = format!("the store `{}` already serves {last}; give this folder its own", config.store);
        return Err(Error::conflict(message).at(config::FILE));
    }
    Ok(())
}

/// Without a checkpoint, the store itself says which documents came from files.
fn recovered(connector: &Connector) -> Result<Detail> {
    let known = Known { written: Some(Hash::default()), ..Known::default() };
    let files = connector.documents()?.into_iter().map(|id| (id, known.clone())).collect();
    Ok(Detail { files, ..Detail::default() })
}

/// A sync that has something to do. It holds the write lock.
struct Pass<'a> {
    root: &'a Path,
    admin: &'a Caller,
    connector: &'a Connector,
    look: &'a Look,
    now: Timestamp,
    /// Of the files that this pass read.
    texts: FxHashMap<String, String>,
    summary: Summary,
}

impl Pass<'_> {
    fn run(mut self, batch: &mut Batch<'_>, mut detail: Detail, mut ledger: Ledger) -> Result<Summary> {
        let (config, scan) = (&*self.look.config, &self.look.scan);
        self.summary.fingerprint = Some(self.look.fingerprint);
        self.summary.report.warnings.clone_from(&scan.warnings);
        let gone = self.read_changes(&mut detail)?;
        let marks = self.ask_git(&mut detail);

        let nodes = detail.files.iter().filter_map(|(id, known)| {
            let record = &known.content.as_ref()?.record;
            Some(Node { id, record, is_generated: record.is_generated || config.generated.matches(id) })
        });
        let nodes: Vec<_> = nodes.collect();
        let mut projects = Projects::new(self.root, config, scan, &nodes, self.admin, self.connector)?;
        let links = self.link(&nodes, &projects.refuted, &detail.refuted)?;

        // First, or a file that is no longer a list of falsehoods could not be cited or declared.
        projects.clear_refuted(batch)?;
        gone.iter().try_for_each(|id| batch.delete(id))?;
        self.summary.report.removed = gone.len() as u64;
        let mut written = Vec::new();
        for (node, links) in nodes.iter().zip(&links) {
            let known = &detail.files[node.id];
            written.extend(self.write(batch, node, known, links)?.map(|hash| (node.id.to_owned(), hash)));
        }
        marks.iter().try_for_each(|(id, uncommitted)| batch.set_uncommitted(id, *uncommitted))?;

        let layout = projects.layout(detail.remote.as_deref());
        if detail.layout != Some(layout) {
            projects.arrange(batch, detail.remote.as_deref(), &mut ledger.released)?;
        }
        projects.declare(batch)?;
        let Projects { refuted, warnings, broken, stale, .. } = projects;
        // A warning about the layout is found only by arranging it, so that is tried again until there is none.
        (detail.layout, detail.refuted) = (warnings.is_empty().then_some(layout), refuted);
        for (id, hash) in written {
            detail.files.entry(id).and_modify(|known| known.written = Some(hash));
        }
        detail.save(batch)?;
        ledger.save(batch)?;

        let mut summary = self.summary;
        let reported = summary.problems.iter().chain(&stale);
        summary.report.warnings.extend(reported.map(|problem| FileWarning::new(&problem.id, &problem.message)));
        summary.report.warnings.extend(warnings);
        summary.report.warnings.sort();
        summary.report.warnings.dedup();
        summary.problems.extend(broken.iter().cloned().chain(stale));
        summary.problems.sort();
        summary.problems.dedup();
        summary.report.broken = broken;
        let SyncReport { added, updated, unchanged, .. } = summary.report;
        let unchanged = added + updated + unchanged;
        let report = SyncReport { added: 0, updated: 0, removed: 0, unchanged, ..summary.report.clone() };
        Summary { report, ..summary.clone() }.save(batch).map(|()| summary)
    }

    fn warn(&mut self, id: &str, message: impl Into<String>) {
        self.summary.report.warnings.push(FileWarning::new(id, message));
    }

    /// Reads the files whose stamps moved. Returns the documents whose files are gone.
    fn read_changes(&mut self, detail: &mut Detail) -> Result<Vec<String>> {
        let (scan, mut before) = (&self.look.scan, std::mem::take(&mut detail.files));
        let mut changed: Vec<(&String, Stamp, Known)> = Vec::new();
        for (id, stamp) in &scan.files {
            match before.remove(id) {
                Some(known) if known.stamp == Some(*stamp) => drop(detail.files.insert(id.clone(), known)),
                Some(known) if known.written.is_some() => changed.push((id, *stamp, known)),
                _ if self.connector.can_write(id)? => changed.push((id, *stamp, Known::default())),
                _ => {
                    self.warn(id, "skipped: a document made by command has this id; delete it, or rename the file");
                    self.summary.blocked.push(id.clone());
                }
            }
        }
        // An edit in the same tick of the file system's clock can leave a stamp as it was. A short tick is waited out,
        // so that any edit after the reading shows. A long one has the file read again next time.
        let waits = changed.iter().filter(|(_, stamp, _)| !stamp.is_coarse());
        let now = SystemTime::now();
        std::thread::sleep(waits.map(|(_, stamp, _)| stamp.racy_for(now)).max().unwrap_or_default());

        let (root, now) = (self.root, self.now);
        let read = changed
            .par_iter()
            .map(|(id, stamp, _)| files::read(&root.join(id), *stamp).map(|text| (Content::of(id, &text, now), text)));
        let read: Vec<_> = read.collect();
        for ((id, stamp, mut known), read) in changed.into_iter().zip(read) {
            let is_racy = stamp.is_coarse() && !stamp.racy_for(self.look.at).is_zero();
            known.stamp = (!is_racy && !matches!(read, Err(Unread::Passing(_) | Unread::Gone))).then_some(stamp);
            self.summary.fingerprint.take_if(|_| known.stamp.is_none());
            match read {
                Ok((content, text)) => {
                    (known.content, known.fault) = (Some(content), None);
                    self.texts.insert(id.clone(), text);
                }
                Err(Unread::Lasting(fault) | Unread::Passing(fault)) => known.fault = Some(fault),
                Err(Unread::Gone) => {
                    before.insert(id.clone(), known);
                    continue;
                }
            }
            detail.files.insert(id.clone(), known);
        }

        let mut gone = Vec::new();
        for (id, known) in before.into_iter().filter(|(_, known)| known.written.is_some()) {
            if scan.unlisted.iter().any(|path| *path == id || is_under(&id, path)) {
                let fault = Some("its folder could not be listed".to_owned());
                detail.files.insert(id, Known { stamp: None, fault, ..known });
            } else {
                gone.push(id);
            }
        }
        for (id, known) in &mut detail.files {
            let Some(fault) = &known.fault else { continue };
            if known.written.is_some() && known.content.is_none() {
                known.content = Some(Content::of(id, &self.admin.get(id)?.text, now));
            }
            let outcome = if known.content.is_some() { "its last text is kept, as source_failed" } else { "skipped" };
            self.warn(id, format!("{outcome}: {fault}"));
        }
        Ok(gone)
    }

    /// Judges the files that were read, or all of them if HEAD moved. Returns the marks to set.
    fn ask_git(&mut self, detail: &mut Detail) -> Vec<(String, bool)> {
        let has_moved = std::mem::replace(&mut detail.git, self.look.git) != self.look.git;
        if has_moved {
            detail.remote = self.look.git.and_then(|_| git::remote(self.root));
        }
        let asked = detail.files.iter().filter(|(id, known)| {
            known.content.is_some() && known.fault.is_none() && (has_moved || self.texts.contains_key(*id))
        });
        let ids: Vec<_> = asked.map(|(id, _)| id.as_str()).collect();
        let answer = if self.look.git.is_some() { git::uncommitted(self.root, &ids) } else { Ok(FxHashSet::default()) };
        let uncommitted = answer.unwrap_or_else(|why| {
            self.warn(".git", format!("files cannot be compared with HEAD, so none is marked uncommitted: {why}"));
            // Matches no state, so the next change has every file judged again.
            detail.git = Some(Hash::default());
            FxHashSet::default()
        });
        // A file that returns, or whose checkpoint was lost, may carry a mark from before.
        let marks = ids.iter().map(|id| ((*id).to_owned(), uncommitted.contains(*id)));
        let marks: Vec<_> =
            marks.filter(|(id, mark)| detail.files[id].uncommitted != *mark || self.texts.contains_key(id)).collect();
        for (id, mark) in &marks {
            detail.files.entry(id.clone()).and_modify(|known| known.uncommitted = *mark);
        }
        marks
    }

    /// The links of each node. Also notes what is wrong with any, and when one next changes with time alone.
    fn link(&mut self, nodes: &[Node<'_>], refuted: &BTreeSet<String>, were: &BTreeSet<String>) -> Result<Vec<Links>> {
        let resolver = Resolver::new(nodes, &self.look.scan);
        let mut graph = Graph::new(nodes, &resolver);
        let is_listed_by_command = |id: &str| {
            let listed = |found: crate::Fetched| found.labels.warnings.contains(&Warning::ListsFalsehoods);
            !were.contains(id) && self.admin.get(id).is_ok_and(listed)
        };
        graph.cite(|id| refuted.contains(id) || is_listed_by_command(id));
        self.summary.problems = graph.problems;
        for (node, links) in nodes.iter().zip(&mut graph.links) {
            for ids in [&mut links.superseded_by, &mut links.amended_by, &mut links.cites] {
                // A link that names no file must not bind to some other document that has that id.
                for id in ids.clone().iter().filter(|id| nodes.binary_search_by(|node| node.id.cmp(id)).is_err()) {
                    if !self.connector.can_write(id)? {
                        ids.remove(id);
                    }
                }
            }
            for (code, message) in &node.record.faults {
                match code {
                    Some(code) => self.summary.problems.push(Problem::new(*code, node.id, message)),
                    None => self.warn(node.id, message),
                }
            }
        }
        let instants = nodes.iter().flat_map(|node| node.record.valid_from.into_iter().chain(node.record.valid_to));
        self.summary.holds_until = instants.filter(|instant| *instant > self.now).min();
        Ok(graph.links)
    }

    /// Writes one file's document, unless the store already holds just that. Returns the hash of what it wrote.
    fn write(&mut self, batch: &mut Batch<'_>, node: &Node<'_>, known: &Known, links: &Links) -> Result<Option<Hash>> {
        let Some(content) = &known.content else { return Ok(None) };
        let draft = Draft { content, links, is_generated: node.is_generated, has_failed: known.fault.is_some() };
        let hash = Some(draft.hash()).filter(|hash| known.written != Some(*hash));
        let outcome = if hash.is_some() {
            // Another file's edit can change this one's links.
            let stored = || self.admin.get(node.id).map(|found| found.text);
            let text = self.texts.remove(node.id).map_or_else(stored, Ok)?;
            batch.put_citing_missing(draft.document(node.id, text))?
        } else {
            Outcome::Unchanged
        };
        let report = &mut self.summary.report;
        *match outcome {
            Outcome::Added => &mut report.added,
            Outcome::Updated => &mut report.updated,
            Outcome::Unchanged => &mut report.unchanged,
        } += 1;
        Ok(hash)
    }
}
