//! What git knows of a folder. Whether anything moved is read from its files; only then is git itself asked.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::patterns::is_under;
use super::walk::Stamp;
use crate::model::names;

/// Paths on one command line, which Windows keeps short.
const PATHS_AT_ONCE: usize = 128;

/// The checkout that holds a folder.
pub struct Checkout {
    /// This worktree's own state.
    own: PathBuf,
    /// What all worktrees share.
    common: PathBuf,
}

fn line_of(path: &Path) -> Option<String> {
    fs::read_to_string(path).ok().map(|text| text.trim().to_owned())
}

impl Checkout {
    pub fn holding(root: &Path) -> Option<Self> {
        let own = root.ancestors().find_map(|folder| {
            let marker = folder.join(".git");
            let pointed = || Some(folder.join(line_of(&marker)?.strip_prefix("gitdir:")?.trim()));
            Some(if marker.is_dir() { marker.clone() } else { pointed()? }).filter(|own| own.join("HEAD").exists())
        })?;
        let common = line_of(&own.join("commondir")).map_or_else(|| own.clone(), |common| own.join(common));
        Some(Self { own, common })
    }

    /// Differs whenever HEAD's commit or the remote could.
    pub fn state(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        let mut head = line_of(&self.own.join("HEAD"));
        // A branch can itself be a symbolic reference; git follows five.
        for _ in 0..5 {
            let Some(line) = head else { break };
            hasher.update(line.as_bytes());
            head = line.strip_prefix("ref:").and_then(|name| line_of(&self.common.join(name.trim())));
        }
        let tables = "reftable/tables.list";
        let shared = ["packed-refs", "config", tables].map(|name| self.common.join(name));
        for metadata in shared.into_iter().chain([self.own.join(tables)]).filter_map(|path| fs::metadata(path).ok()) {
            hasher.update(Stamp::of(&metadata).bytes().as_flattened());
        }
        hasher.finalize().into()
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Output, String> {
    let mut command = Command::new("git");
    // Inside a git hook these point at the hook's repository, by paths relative to somewhere else.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"] {
        command.env_remove(name);
    }
    let output = command.current_dir(folder).args(arguments).stdin(Stdio::null()).output();
    output.map_err(|error| format!("git could not be run: {error}"))
}

fn printed(output: Output) -> Result<String, String> {
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(format!("git said: {}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("nothing")))
}

/// The repository of `origin`, or else of the first remote, without credentials.
pub fn remote(root: &Path) -> Option<String> {
    let listed = git(root, &["config", "--get-regexp", r"^remote\..*\.url$"]).and_then(printed).ok()?;
    let mut remotes: Vec<_> = listed.lines().filter_map(|line| line.split_once(' ')).collect();
    remotes.sort_by_key(|(name, _)| *name != "remote.origin.url");
    remotes.into_iter().find_map(|(_, url)| names::repository(url))
}

/// Those of `ids` that differ from HEAD. The index plays no part, so staging changes nothing, and nothing is written.
pub fn uncommitted(root: &Path, ids: &[&str]) -> Result<FxHashSet<String>, String> {
    if ids.is_empty() {
        return Ok(FxHashSet::default());
    }
    let head = git(root, &["rev-parse", "--quiet", "--verify", "HEAD"])?;
    if head.status.code() == Some(1) {
        // A branch with no commit yet.
        return Ok(ids.iter().map(|id| (*id).to_owned()).collect());
    }
    differing(root, printed(head)?.trim(), ids)
}

fn differing(folder: &Path, commit: &str, ids: &[&str]) -> Result<FxHashSet<String>, String> {
    let tree = printed(git(folder, &["ls-tree", "-r", "-z", commit])?)?;
    let (mut blobs, mut found) = (FxHashMap::default(), FxHashSet::default());
    let mut ids = ids.to_vec();
    for (facts, path) in tree.split('\0').filter_map(|entry| entry.split_once('\t')) {
        let object = facts.rsplit(' ').next().unwrap_or_default();
        if !facts.contains(" commit ") {
            blobs.insert(path, object);
            continue;
        }
        let inside: Vec<_> = ids.extract_if(.., |id| is_under(id, path)).map(|id| &id[path.len() + 1..]).collect();
        if !inside.is_empty() {
            found.extend(differing(&folder.join(path), object, &inside)?.iter().map(|id| format!("{path}/{id}")));
        }
    }
    let (mut suspects, untracked): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| blobs.contains_key(id));
    // A file may have been committed through git's line-ending filters or before them; either match will do.
    for command in [&["hash-object", "--no-filters", "--"][..], &["hash-object", "--"]] {
        let unmatched = suspects.par_chunks(PATHS_AT_ONCE).map(|paths| {
            let hashes = printed(git(folder, &[command, paths].concat())?)?;
            let pairs = paths.iter().zip(hashes.lines());
            Ok(pairs.filter(|(path, hash)| blobs[**path] != *hash).map(|(path, _)| *path).collect::<Vec<_>>())
        });
        suspects = unmatched.collect::<Result<Vec<_>, String>>()?.concat();
    }
    found.extend(suspects.into_iter().chain(untracked).map(str::to_owned));
    Ok(found)
}
