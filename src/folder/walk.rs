//! Lists a folder's documents, from their metadata alone.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ignore::{DirEntry, WalkBuilder, WalkState};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::config::{self, Config};
use super::patterns::{is_under, parent};
use super::report::FileWarning;
use crate::model::names;

/// Folders that hold tools' state or other people's packages, whether or not a `.gitignore` says so.
const NEVER: [&str; 9] = [".git", ".hg", ".svn", ".jj", ".truenorth", ".obsidian", ".trash", ".venv", "node_modules"];

/// Changes whenever a file does. Tools restore the time of modification, but not that of the inode's change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: u64,
    changed: u64,
    inode: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let modified = since.map_or(0, |since| since.as_nanos() as u64);
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec()) as u64, metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Self { size: metadata.len(), modified, changed, inode }
    }

    /// Whether its file system seems to count whole seconds.
    pub fn is_coarse(self) -> bool {
        self.changed.is_multiple_of(1_000_000_000)
    }

    /// For how much longer a second edit could leave the stamp as it is, because the file system's clock has not moved.
    pub fn racy_for(self, now: SystemTime) -> Duration {
        let tick = if self.is_coarse() { Duration::from_secs(2) } else { Duration::from_millis(20) };
        match now.duration_since(UNIX_EPOCH + Duration::from_nanos(self.changed)) {
            Ok(age) => tick.saturating_sub(age),
            Err(ahead) if self.is_coarse() && ahead.duration() > tick => Duration::ZERO,
            Err(_) => tick,
        }
    }

    pub fn bytes(self) -> [[u8; 8]; 4] {
        [self.size, self.modified, self.changed, self.inode].map(u64::to_le_bytes)
    }
}

#[derive(Debug, Default)]
pub struct Scan {
    /// By id.
    pub files: Vec<(String, Stamp)>,
    /// Symbolic links that stay inside the root, and where they lead. What they lead to is read under its own name.
    pub aliases: BTreeMap<String, String>,
    /// Folders and files that could not be looked at, so that what they held is not known to be gone.
    pub unlisted: Vec<String>,
    pub warnings: Vec<FileWarning>,
}

fn id_of(root: &Path, path: &Path) -> String {
    // Every path here starts with the root, and `strip_prefix` would parse both for each file.
    let below = path.as_os_str().as_encoded_bytes().get(root.as_os_str().len()..).unwrap_or_default();
    let id = String::from_utf8_lossy(below);
    let id = id.trim_start_matches(std::path::MAIN_SEPARATOR);
    if cfg!(windows) { id.replace('\\', "/") } else { id.to_owned() }
}

/// The walk of `root`, without what git or the settings leave out. `root` and `store` are canonical.
pub fn walker(root: &Path, store: &Path, config: &Arc<Config>, in_git: bool) -> WalkBuilder {
    let (base, store, config) = (root.to_owned(), store.to_owned(), config.clone());
    let enters = move |entry: &DirEntry| {
        entry.file_type().is_some_and(|kind| !kind.is_dir())
            || !(NEVER.iter().any(|name| entry.file_name() == *name)
                || entry.path() == store
                || config.exclude.matches(&id_of(&base, entry.path())))
    };
    // Outside a checkout, a .gitignore further up is some other folder's business.
    let mut builder = WalkBuilder::new(root);
    builder.hidden(false).require_git(in_git).parents(in_git).git_global(in_git).filter_entry(enters);
    builder
}

/// The stamp of a file that can be a document, or why it cannot.
fn stamp(entry: &DirEntry, id: &str, metadata: &Metadata) -> Result<Stamp, String> {
    if entry.path().to_str().is_none() && id.contains(char::REPLACEMENT_CHARACTER) {
        return Err("its name is not UTF-8; rename it".to_owned());
    }
    names::check_id(id).map_err(|error| format!("its path is no valid id ({error}); rename it"))?;
    metadata.is_file().then(|| Stamp::of(metadata)).ok_or_else(|| "it is not a regular file".to_owned())
}

impl Scan {
    pub fn of(root: &Path, store: &Path, config: &Arc<Config>, in_git: bool) -> Self {
        let (scan, other_roots) = (Mutex::new(Self::default()), Mutex::new(Vec::new()));
        let note = |entry: DirEntry| {
            let Some(kind) = entry.file_type().filter(|kind| !kind.is_dir()) else { return };
            let id = id_of(root, entry.path());
            if id.strip_suffix(config::FILE).is_some_and(|folder| folder.ends_with('/')) {
                other_roots.lock().push(parent(&id).to_owned());
            } else if kind.is_symlink() {
                scan.lock().note_link(root, config, entry.path(), id);
            } else if config.selects(&id) {
                match entry.metadata().map(|metadata| stamp(&entry, &id, &metadata)) {
                    Ok(Ok(stamp)) => scan.lock().files.push((id, stamp)),
                    Ok(Err(fault)) => scan.lock().warnings.push(FileWarning::new(id, format!("skipped: {fault}"))),
                    Err(error) => scan.lock().note_failure(root, &error),
                }
            }
        };
        walker(root, store, config, in_git).build_parallel().run(|| {
            Box::new(|entry| {
                entry.map_or_else(|error| scan.lock().note_failure(root, &error), note);
                WalkState::Continue
            })
        });
        let (mut scan, other_roots) = (scan.into_inner(), other_roots.into_inner());
        // A folder with a truenorth.toml of its own, such as a worktree kept inside the checkout, is another project.
        let is_ours = |id: &str| !other_roots.iter().any(|other| is_under(id, other));
        scan.files.retain(|(id, _)| is_ours(id));
        scan.files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (link, target) in scan.aliases.iter().filter(|(link, _)| config.selects(link)) {
            if scan.files.binary_search_by(|(id, _)| id.cmp(target)).is_err() && root.join(target).is_file() {
                let message = format!("skipped: it is a link to `{target}`, which is not indexed; include that file");
                scan.warnings.push(FileWarning::new(link, message));
            }
        }
        scan.warnings.retain(|warning| is_ours(&warning.path));
        scan.warnings.sort();
        scan
    }

    fn note_link(&mut self, root: &Path, config: &Config, path: &Path, id: String) {
        let message = match path.canonicalize() {
            Ok(target) if target.starts_with(root) => return drop(self.aliases.insert(id, id_of(root, &target))),
            Ok(target) if config.selects(&id) || (target.is_dir() && !config.exclude.matches(&id)) => {
                "skipped: it is a link that leaves the folder; copy what it leads to, or exclude it".to_owned()
            }
            Err(error) if config.selects(&id) => format!("skipped: it is a link that leads nowhere ({error})"),
            _ => return,
        };
        self.warnings.push(FileWarning::new(id, message));
    }

    fn note_failure(&mut self, root: &Path, error: &ignore::Error) {
        match error {
            ignore::Error::WithDepth { err, .. } => self.note_failure(root, err),
            ignore::Error::WithPath { path, err } => {
                // What went while the walk was under way is simply gone.
                let Some(cause) = err.io_error().map(std::io::Error::kind) else { return };
                if cause != std::io::ErrorKind::NotFound {
                    let id = id_of(root, path);
                    self.warnings.push(FileWarning::new(&id, format!("it could not be listed: {cause}")));
                    self.unlisted.push(id);
                }
            }
            _ => {}
        }
    }

    pub fn hash(&self, hasher: &mut blake3::Hasher) {
        let links = self.aliases.iter().flat_map(|(link, target)| [link, target]);
        for text in links.chain(self.warnings.iter().flat_map(|warning| [&warning.path, &warning.message])) {
            hasher.update(text.as_bytes()).update(b"\0");
        }
        // BLAKE3 is several times faster on one long input.
        let mut bytes = Vec::with_capacity(self.files.len() * 96);
        for (id, stamp) in &self.files {
            [id.as_bytes(), b"\0", stamp.bytes().as_flattened()].iter().for_each(|part| bytes.extend_from_slice(part));
        }
        hasher.update(&bytes);
    }

    /// `id`, or what it leads to if it or one of its folders is a link.
    pub fn followed(&self, id: &str) -> String {
        let alias = self.aliases.iter().find(|(link, _)| *link == id || is_under(id, link));
        let followed = alias.map(|(link, target)| format!("{target}{}", &id[link.len()..]));
        followed.as_deref().unwrap_or(id).trim_start_matches('/').to_owned()
    }
}
