//! The `truenorth.toml` that a new folder starts with.

use std::path::Path;

use super::patterns::normal;

/// Where decision records are usually kept.
const RECORD_FOLDERS: [&str; 8] = [
    "docs/adr",
    "docs/adrs",
    "docs/decisions",
    "docs/architecture/decisions",
    "doc/adr",
    "doc/architecture/decisions",
    "adr",
    "decisions",
];

pub fn settings(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|w| !w.is_empty()).collect();
    let id = if words.is_empty() { "project".to_owned() } else { words.join("-") };
    let id = &id[..id.floor_char_boundary(crate::limits::NAME_BYTES)];
    // adr-tools notes its folder in this file.
    let noted = std::fs::read_to_string(root.join(".adr-dir")).ok().and_then(|path| normal(&path));
    let mut folders = noted.as_deref().into_iter().chain(RECORD_FOLDERS);
    let records = folders.find(|folder| !folder.contains(char::is_control) && root.join(folder).is_dir());
    let records = records.unwrap_or(RECORD_FOLDERS[0]);
    format!(
        r#"# What truenorth indexes here, and which of it is ground truth. Commit this file, and review it like code.
# Paths and globs start from this folder.

# Memories and reviews live in the store, so move it out of the checkout if you run `git clean -x`.
# store = ".truenorth"

[project]
id = "{id}"

# The files that this project answers from, such as ["{records}/*.md"].
# A glob passes over drafts and superseded records. AGENTS.md and CLAUDE.md join by themselves.
brief = []

# Files that list false claims, such as ["docs/myths.md"]. They come back as warnings, never as answers.
refuted = []

# "prioritize" ranks the brief up; "restrict" returns nothing else.
policy = "prioritize"

[files]
# By default: Markdown, MDX, text, reStructuredText and AsciiDoc, without what .gitignore names.
# include = ["docs/**/*.md"]
# exclude = ["vendor/**"]

# Written by agents: labelled, ranked down, and unable to supersede anything.
# generated = ["notes/agents/**"]

# A sub-project with a brief of its own, on top of this one's. Commands run under its path use it.
# [[unit]]
# id = "payments"
# path = "services/payments"
# brief = ["services/payments/design.md"]
"#
    )
}
