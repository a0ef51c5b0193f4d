//! From a reference, as somebody wrote it, to the file that it means.

use std::cell::OnceCell;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::config::EXTENSIONS;
use super::patterns::{join, normal, parent};
use super::record::{Record, Reference, stem};
use super::walk::Scan;

/// A file that is in the store.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub id: &'a str,
    pub record: &'a Record,
    pub is_generated: bool,
}

pub enum Target {
    File(usize),
    /// Somewhere on the web, or in the same file.
    Elsewhere,
    /// With the id that it would have.
    Missing(String),
    Ambiguous(String, [usize; 2]),
}

pub struct Resolver<'a> {
    /// By id.
    nodes: &'a [Node<'a>],
    scan: &'a Scan,
    /// Names and titles, in lower case. Like the numbers, they are gathered only if some link needs them.
    names: OnceCell<FxHashMap<String, Vec<usize>>>,
    numbers: OnceCell<FxHashMap<u32, Vec<(usize, String)>>>,
}

/// A record kept as `0012-queues/README.md` goes by its folder's name.
fn name_of(id: &str) -> &str {
    let is_index = ["readme", "index"].iter().any(|name| stem(id).eq_ignore_ascii_case(name));
    if is_index && id.contains('/') { parent(id).rsplit('/').next().unwrap_or(id) } else { stem(id) }
}

/// The series and number that a name starts with: `adr-0012-queues` and `0012_queues`, but not `2024-06-01-notes`.
fn number_of(name: &str) -> Option<(String, u32)> {
    let (series, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let series = series.trim_end_matches(['-', '_', ' ', '#', '.']);
    let is_date = digits.len() == 4 && !digits.starts_with('0') && rest.starts_with("-0") | rest.starts_with("-1");
    (!is_date && series.chars().all(char::is_alphabetic)).then_some((series.to_lowercase(), digits.parse().ok()?))
}

fn without_extension(path: &str) -> &str {
    let is_known = |end: &str| end == "html" || EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known));
    path.rsplit_once('.').filter(|(_, end)| is_known(end)).map_or(path, |(rest, _)| rest)
}

impl<'a> Resolver<'a> {
    pub fn new(nodes: &'a [Node<'a>], scan: &'a Scan) -> Self {
        Self { nodes, scan, names: OnceCell::new(), numbers: OnceCell::new() }
    }

    pub fn resolve(&self, from: usize, reference: &Reference) -> Target {
        match reference {
            Reference::Path(path) => self.path(from, path),
            Reference::Name(name) => self.at_path(from, name).map(Target::File).unwrap_or_else(|| {
                match (self.named(from, name), number_of(name)) {
                    (Target::Missing(_), Some((series, number))) if name.ends_with(|c: char| c.is_ascii_digit()) => {
                        self.numbered(from, &series, number)
                    }
                    (target, _) => target,
                }
            }),
            Reference::Number { series, number } => self.numbered(from, series, *number),
        }
    }

    fn exact(&self, id: &str) -> Option<usize> {
        let id = self.scan.followed(id);
        self.nodes.binary_search_by(|node| node.id.cmp(&id)).ok()
    }

    /// From the file's own folder, then from each above it: sites are often served from `docs/`.
    fn at_path(&self, from: usize, path: &str) -> Option<usize> {
        let own = parent(self.nodes[from].id);
        let above = std::iter::successors(Some(own), |folder| (!folder.is_empty()).then(|| parent(folder)));
        let mut folders: Vec<_> = above.take(if path.starts_with('.') { 1 } else { usize::MAX }).collect();
        if path.starts_with('/') {
            folders.reverse();
        }
        folders.into_iter().filter_map(|folder| normal(&join(folder, path))).find_map(|id| {
            let bare = without_extension(&id);
            let guesses = EXTENSIONS.iter().map(|extension| format!("{bare}.{extension}"));
            let mut guesses = guesses.chain(["README.md", "index.md"].map(|name| join(bare, name)));
            self.exact(&id).or_else(|| guesses.find_map(|guess| self.exact(&guess)))
        })
    }

    fn path(&self, from: usize, written: &str) -> Target {
        let path = percent_decode_str(written.split(['#', '?']).next().unwrap_or_default()).decode_utf8_lossy();
        if path.contains("://") || path.starts_with("mailto:") {
            // A forge's address for a file ends in the file's path.
            let in_forge = path.split_once("/blob/").or_else(|| path.split_once("/src/")).map_or("", |(_, rest)| rest);
            let found = in_forge.match_indices('/').find_map(|(at, _)| self.exact(&in_forge[at + 1..]));
            return found.filter(|found| *found != from).map_or(Target::Elsewhere, Target::File);
        }
        if path.trim().is_empty() {
            return Target::Elsewhere;
        }
        if let Some(found) = self.at_path(from, &path) {
            return Target::File(found);
        }
        // Obsidian links to a bare file name, wherever the file is.
        match (!path.contains('/')).then(|| self.named(from, &path)) {
            Some(Target::Missing(_)) | None => {
                let id = normal(&join(parent(self.nodes[from].id), &path));
                Target::Missing(id.unwrap_or_else(|| path.into_owned()))
            }
            Some(target) => target,
        }
    }

    fn named(&self, from: usize, name: &str) -> Target {
        let names = self.names.get_or_init(|| {
            let mut names = FxHashMap::<_, Vec<_>>::default();
            for (index, node) in self.nodes.iter().enumerate() {
                names.entry(name_of(node.id).to_lowercase()).or_default().push(index);
                names.entry(format!("\n{}", node.record.title.to_lowercase())).or_default().push(index);
            }
            names
        });
        let lower = name.trim().to_lowercase();
        let by_name = names.get(without_extension(&lower).rsplit('/').next().unwrap_or_default());
        let found = by_name.or_else(|| names.get(&format!("\n{lower}"))).into_iter().flatten();
        self.nearest(from, name.to_owned(), found.map(|index| (*index, false)))
    }

    fn numbered(&self, from: usize, series: &str, number: u32) -> Target {
        let numbers = self.numbers.get_or_init(|| {
            let mut numbers = FxHashMap::<_, Vec<_>>::default();
            for (index, node) in self.nodes.iter().enumerate() {
                let by_title = || number_of(&node.record.title).filter(|_| node.record.status.is_some());
                if let Some((series, number)) = number_of(name_of(node.id)).or_else(by_title) {
                    numbers.entry(number).or_default().push((index, series));
                }
            }
            numbers
        });
        let own = &self.nodes[from];
        let own_series = number_of(name_of(own.id)).map(|(series, _)| series).unwrap_or_default();
        let is_general = matches!(series, "" | "adr" | "madr" | "decision" | "record");
        let fitting = numbers.get(&number).into_iter().flatten().filter_map(|(index, its_series)| {
            let node = &self.nodes[*index];
            let is_named = |text: &str| {
                let text = text.to_lowercase();
                text.split(|c: char| !c.is_alphabetic())
                    .any(|word| word == series || word.strip_suffix('s') == Some(series))
            };
            let in_series = !series.is_empty()
                && (its_series == series
                    || (its_series.is_empty() && (is_named(parent(node.id)) || is_named(&node.record.title))));
            let is_beside = parent(node.id) == parent(own.id) && (its_series.is_empty() || *its_series == own_series);
            let is_record = is_general
                && node.record.status.is_some()
                && (its_series.is_empty() || series.is_empty() || its_series == "adr");
            let may_be_beside = is_beside && (is_general || matches!(series, "rfc" | "pep" | "rfd" | "kep" | "eip"));
            (in_series || may_be_beside || is_record).then_some((*index, in_series || (is_general && is_beside)))
        });
        let shown = if series.is_empty() { number.to_string() } else { format!("{}-{number}", series.to_uppercase()) };
        self.nearest(from, shown, fitting)
    }

    /// Of `candidates`, a person's file before an agent's, a preferred one before the rest, and then the closest.
    fn nearest(&self, from: usize, shown: String, candidates: impl Iterator<Item = (usize, bool)>) -> Target {
        let own = parent(self.nodes[from].id);
        let rank = |(index, is_preferred): (usize, bool)| {
            let node = &self.nodes[index];
            let shared = own.split('/').zip(parent(node.id).split('/')).take_while(|(a, b)| a == b).count();
            ((!node.is_generated, is_preferred, shared, parent(node.id) == own, node.record.status.is_some()), index)
        };
        let mut ranked: Vec<_> = candidates.filter(|(index, _)| *index != from).map(rank).collect();
        ranked.sort_unstable();
        match ranked[..] {
            [] => Target::Missing(shown),
            [.., (second, a), (first, b)] if first == second => Target::Ambiguous(shown, [a, b]),
            [.., (_, best)] => Target::File(best),
        }
    }
}
