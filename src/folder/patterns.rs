//! The paths and globs of `truenorth.toml`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// A path as it may be typed on any system, as an id: `.\docs\a.md` is `docs/a.md`. `None` if it leaves the root.
pub fn normal(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.trim().split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Whether `id` is inside `folder`, which is empty for the root.
pub fn is_under(id: &str, folder: &str) -> bool {
    folder.is_empty() || id.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

pub fn parent(id: &str) -> &str {
    id.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// A list of paths and globs. Each also matches whatever is inside a folder that it matches.
#[derive(Debug, Default)]
pub struct Patterns {
    pub written: Vec<String>,
    set: GlobSet,
}

pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{'])
}

impl Patterns {
    /// With `anywhere`, a pattern without a slash matches at any depth, as in `.gitignore`. An error holds the index
    /// of the pattern at fault.
    pub fn new<'p>(patterns: impl Iterator<Item = &'p str>, anywhere: bool) -> Result<Self, (usize, String)> {
        let (mut set, mut written) = (GlobSetBuilder::new(), Vec::new());
        for (index, pattern) in patterns.enumerate() {
            let fault = |why: &dyn std::fmt::Display| (index, format!("`{pattern}` {why}"));
            if pattern.starts_with('!') {
                return Err(fault(&"cannot be negated; narrow the other patterns, or use `exclude`"));
            }
            let path = normal(pattern).filter(|_| !pattern.trim().is_empty());
            let path = path.ok_or_else(|| fault(&"is not inside the folder; write a path from truenorth.toml down"))?;
            let floats = anywhere && !pattern.trim_end_matches('/').contains(['/', '\\']) && !path.is_empty();
            let whole = if floats { format!("**/{path}") } else { path.clone() };
            // The escaped form finds a file with brackets in its name.
            for glob in [join(&whole, "**"), globset::escape(&whole), whole] {
                let glob = GlobBuilder::new(&glob).literal_separator(true).build();
                set.add(glob.map_err(|error| fault(&format_args!("is not a glob: {}", error.kind())))?);
            }
            written.push(path);
        }
        Ok(Self { written, set: set.build().map_err(|error| (0, error.to_string()))? })
    }

    pub fn matches(&self, id: &str) -> bool {
        self.set.is_match(id)
    }

    /// The entries that are no globs: each a file or a folder.
    pub fn named(&self) -> impl Iterator<Item = &String> {
        self.written.iter().filter(|pattern| !is_glob(pattern))
    }
}
