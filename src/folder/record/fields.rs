//! Finds the labelled values in a file's body: headers, `Key: value` lines, bullets, table rows and sections.

use std::sync::LazyLock;

use regex::Regex;

use super::relations::verb;
use super::tokens::pattern;
use crate::text::outline::{Heading, lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    FrontMatter,
    /// Mail-style headers on the file's first lines.
    Headers,
    /// Above the first section that is about something else.
    Head,
    /// A section of its own, whose heading is the key.
    Section,
    /// A table's first row, which may be naming its columns.
    TableTop,
    Body,
}

#[derive(Debug, Clone)]
pub struct Field {
    /// Lower-case words, with single spaces.
    pub key: String,
    pub value: String,
    pub place: Place,
}

/// A file with no headings has a head of this many lines.
const HEAD_LINES: usize = 40;
const SECTION_BYTES: usize = 4000;

static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[^\p{L}0-9`|]*(?:<(?:b|strong)>)?(?<key>\p{L}[\p{L} _-]{1,30}?)[*_\s]*(?:</(?:b|strong)>)?(?::+|：|\s[-–—]\s|\*\*(?:\s|$))(?<value>.*)",
    )
});

/// `Superseded-By`, `superseded_by` and `supersededBy` are all `superseded by`.
pub fn key_of(written: &str) -> String {
    let (mut key, mut before) = (String::new(), ' ');
    for c in written.chars() {
        if !c.is_alphabetic() || (c.is_uppercase() && before.is_lowercase()) {
            key.push(' ');
        }
        key.extend(c.to_lowercase().filter(|c| c.is_alphabetic()));
        before = c;
    }
    crate::text::one_line(&key)
}

pub fn is_status(key: &str) -> bool {
    matches!(key, "status" | "current status" | "decision status" | "adr status" | "document status" | "rfc status")
}

/// Whether `key` is a verb such as `supersedes` or `partly replaced by`.
pub fn is_relation(key: &str) -> bool {
    let mut words = key.split(' ').filter(|word| !matches!(*word, "partly" | "partially" | "in" | "part" | "is"));
    let found = words.next().and_then(verb);
    found.is_some_and(|verb| words.eq(verb.is_passive.then_some("by")))
}

fn is_about_the_file(key: &str) -> bool {
    is_status(key)
        || matches!(
            key,
            "metadata" | "meta" | "preamble" | "header" | "date" | "document information" | "document info"
        )
}

pub fn fields(prose: &str, headings: &[Heading]) -> Vec<Field> {
    let keys: Vec<_> = headings.iter().map(|heading| key_of(&heading.text)).collect();
    let end_of = |index: usize| headings.get(index).map_or(prose.len(), |heading| heading.span.start);
    let titled =
        usize::from(headings.first().is_some_and(|first| headings[1..].iter().all(|h| h.level >= first.level)));
    let is_head = |at: &usize| {
        is_about_the_file(&keys[*at])
            || labelled(&headings[*at].text, Place::Head).is_some_and(|field| is_status(&field.key))
    };
    let head_end = end_of((titled..headings.len()).find(|at| !is_head(at)).unwrap_or(headings.len()));

    let mut found = Vec::new();
    let all: Vec<_> = lines(prose).skip_while(|(_, line)| line.trim().is_empty()).collect();
    let mut in_headers = true;
    for (number, &(at, line)) in all.iter().enumerate() {
        in_headers &= !line.trim().is_empty() && at < end_of(0);
        let in_head = at < head_end && number < HEAD_LINES;
        let place = if in_headers && in_head {
            Place::Headers
        } else if in_head {
            Place::Head
        } else {
            Place::Body
        };
        if line.trim_start().starts_with('|') || line.contains(" | ") && !line.contains(':') {
            found.extend(row(&all, number, place));
        } else if line.contains([':', '：', '*', '-', '–', '—']) {
            let Some(mut field) = labelled(line, place) else { continue };
            continue_value(&mut field, line, &all[number + 1..]);
            found.extend(split(field));
        }
    }
    for (index, (heading, key)) in headings.iter().zip(&keys).enumerate() {
        let text = &prose[heading.span.end.min(end_of(index + 1))..end_of(index + 1)];
        let value = text[..text.floor_char_boundary(SECTION_BYTES)].trim().to_owned();
        // Several sections of one name belong to a list of things, not to the file.
        let is_only = || keys.iter().filter(|other| *other == key).nth(1).is_none();
        if (is_status(key) || is_relation(key) || key == "date") && is_only() {
            let place = if heading.level <= 2 || heading.span.start < head_end { Place::Section } else { Place::Body };
            found.push(Field { key: key.clone(), value, place });
        }
    }
    found
}

/// The lines, in the head or in a section of links, that open with a verb: "Supersedes [X](x.md)".
pub fn link_lines<'p>(prose: &'p str, headings: &[Heading]) -> Vec<&'p str> {
    let end_of = |index: usize| headings.get(index).map_or(prose.len(), |heading| heading.span.start);
    let lists_links = |heading: &Heading| {
        let key = key_of(&heading.text);
        key.starts_with("related") || matches!(&*key, "links" | "more information" | "relations" | "references")
    };
    let sections = headings.iter().enumerate().filter(|(_, heading)| lists_links(heading));
    let sections = sections.flat_map(|(index, heading)| prose[heading.span.start..end_of(index + 1)].lines());
    let opens_with_verb = |line: &&str| {
        let key = key_of(&line[..line.floor_char_boundary(48)]);
        let mut words = key.split(' ').skip_while(|word| matches!(*word, "partly" | "partially"));
        // In lower case and unmarked, it is the middle of a wrapped sentence.
        !line.trim_start().starts_with(char::is_lowercase) && words.next().and_then(verb).is_some()
    };
    prose[..end_of(1)].lines().take(HEAD_LINES).chain(sections).filter(opens_with_verb).collect()
}

fn labelled(line: &str, place: Place) -> Option<Field> {
    let captures = LABELLED.captures(line)?;
    let value = captures["value"].trim_start_matches(['*', '_', ':']).trim();
    Some(Field { key: key_of(&captures["key"]), value: value.to_owned(), place })
}

/// Takes in a folded header's next lines, or the list or the line under a label that has no value beside it.
fn continue_value(field: &mut Field, line: &str, below: &[(usize, &str)]) {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let was_empty = field.value.is_empty();
    let below = below.iter().take(20).map(|(_, line)| *line).skip_while(|next| was_empty && next.trim().is_empty());
    for next in below.take_while(|next| !next.trim().is_empty() && !next.starts_with('#')) {
        let is_item =
            was_empty && next.starts_with(['-', '*']) && !line.starts_with(['-', '+']) && !line.starts_with("* ");
        let is_labelled = labelled(next, field.place).is_some() && !next.contains("://");
        if is_labelled || !(indent(next) > indent(line) || is_item || field.value.is_empty()) {
            break;
        }
        field.value = format!("{}\n{}", field.value, next.trim()).trim().to_owned();
    }
}

/// Parts `Date: 2024-01-01 | Status: accepted`, and drops the right-hand column of an RFC's header.
fn split(mut field: Field) -> Vec<Field> {
    static NEXT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)(?:\s[|·•]\s|<br\s*/?>|\s\*\*)[*_\s]*(?:status|date)[*_]*:"));
    if field.place == Place::Headers {
        field.value = field.value.lines().filter_map(|line| line.split("   ").next()).collect::<Vec<_>>().join("\n");
    }
    let Some(next) = NEXT.find(&field.value) else { return vec![field] };
    let rest = field.value.split_off(next.start());
    let second = labelled(rest.trim_start_matches("<br").trim_start_matches([' ', '|']), field.place);
    std::iter::once(field).chain(second).collect()
}

fn cells(line: &str) -> Vec<&str> {
    line.trim().trim_matches('|').split('|').map(str::trim).collect()
}

/// A row of a label and its value, or a row of labels above the table's only row of values.
fn row(all: &[(usize, &str)], number: usize, place: Place) -> Vec<Field> {
    let line = |offset: usize| all.get(number + offset).map_or("", |(_, line)| *line);
    let is_top = line(1).contains('-') && line(1).chars().all(|c| matches!(c, '|' | '-' | ':' | ' '));
    let labels = cells(line(0));
    let field = |key: &str, value: &str, place| Field { key: key_of(key), value: value.to_owned(), place };
    let mut found = Vec::new();
    if is_top && line(2).contains('|') && !line(3).contains('|') {
        found.extend(labels.iter().zip(cells(line(2))).map(|(key, value)| field(key, value, place)));
    }
    if let [key, values @ ..] = &labels[..]
        && (!is_top || values.len() == 1)
    {
        found.push(field(key, &values.join("|"), if is_top { place.max(Place::TableTop) } else { place }));
    }
    found
}
