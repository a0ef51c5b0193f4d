//! The settings between a file's opening fences: YAML, TOML, or something that only looks like them.

use yaml_rust2::parser::{Event, Parser};

use super::cut;
use super::fields::{Field, Place, key_of};

/// Each value of a list is given a copy of its key, and is checked against all that it is nested in.
const KEY_BYTES: usize = 128;
const MOST_NESTING: usize = 32;
/// Settings further down than this are data.
const SETTINGS_BYTES: usize = 1 << 20;

/// One field for each value, so a list gives several with the same key. Nested settings are left out, except those
/// under the tables in which site generators keep a page's own.
pub fn fields(inside: &str) -> Vec<Field> {
    let inside = &cut(inside, SETTINGS_BYTES).replace('\u{a0}', " ");
    let pairs = toml(inside).or_else(|| yaml(inside)).unwrap_or_else(|| by_line(inside));
    pairs.into_iter().map(|(key, value)| Field { key: key_of(&key), value, place: Place::FrontMatter }).collect()
}

fn is_container(key: &str) -> bool {
    matches!(key, "extra" | "params" | "meta" | "metadata" | "adr")
}

fn toml(inside: &str) -> Option<Vec<(String, String)>> {
    fn flatten(key: &str, value: toml::Value, pairs: &mut Vec<(String, String)>) {
        match value {
            toml::Value::Array(items) => items.into_iter().for_each(|item| flatten(key, item, pairs)),
            toml::Value::Table(table) if key.is_empty() || is_container(key) => {
                table.into_iter().for_each(|(key, value)| flatten(cut(&key, KEY_BYTES), value, pairs));
            }
            toml::Value::Table(_) => {}
            toml::Value::String(text) => pairs.push((key.to_owned(), text)),
            other => pairs.push((key.to_owned(), other.to_string())),
        }
    }
    let mut pairs = Vec::new();
    flatten("", toml::Value::Table(inside.parse().ok()?), &mut pairs);
    Some(pairs)
}

/// From events, not a tree: `0012` stays as written, and aliases are never expanded.
fn yaml(inside: &str) -> Option<Vec<(String, String)>> {
    enum Open {
        /// With the key whose value comes next.
        Map(Option<String>),
        List,
    }
    // YAML would take the number in `ADR #12` for a comment.
    let inside = numbers_unhashed(inside);
    let (mut parser, mut open, mut pairs) = (Parser::new_from_str(&inside), Vec::new(), Vec::new());
    loop {
        let value = match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(pairs),
            _ if open.len() > MOST_NESTING => return None,
            Event::MappingStart(..) => {
                // `status: {proposed | accepted}` is a template's placeholder, not a map.
                if let [Open::Map(Some(key))] = &open[..]
                    && key.eq_ignore_ascii_case("status")
                {
                    return None;
                }
                open.push(Open::Map(None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push(Open::List);
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().and(None),
            Event::Alias(_) => None,
            Event::Scalar(text, ..) => Some(text),
            _ => continue,
        };
        if let Open::Map(key @ None) = open.last_mut().unwrap_or(&mut Open::List) {
            *key = Some(cut(&value.unwrap_or_default(), KEY_BYTES).to_owned());
            continue;
        }
        if let Some(value) = value {
            let mut keys =
                open.iter().rev().filter_map(|open| if let Open::Map(key) = open { key.as_ref() } else { None });
            let key = keys.next()?;
            pairs.extend(keys.all(|outer| is_container(outer)).then(|| (key.clone(), value)));
        }
        if let Some(Open::Map(key)) = open.last_mut() {
            *key = None;
        }
    }
}

fn numbers_unhashed(inside: &str) -> String {
    let line = |line: &str| match line.split_once(" #") {
        Some((before, after)) if after.starts_with(|c: char| c.is_ascii_digit()) && !line.starts_with("title") => {
            format!("{before} {after}\n")
        }
        _ => format!("{line}\n"),
    };
    inside.lines().map(line).collect()
}

fn by_line(inside: &str) -> Vec<(String, String)> {
    let unquoted = |value: &str| value.trim().trim_matches(['"', '\'', '“', '”', '‘', '’']).to_owned();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = || inside.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let (mut pairs, mut open) = (Vec::new(), None::<(String, usize)>);
    for line in lines() {
        let item = line.trim_start().strip_prefix("- ");
        match (&open, item, line.split_once([':', '='])) {
            (Some((key, _)), Some(item), _) => pairs.push((key.clone(), unquoted(item))),
            (Some((key, depth)), ..) if indent(line) > *depth && !is_container(key) => {
                pairs.push((key.clone(), unquoted(line)));
            }
            (_, _, Some((key, value))) => {
                open = value.trim().is_empty().then(|| (cut(key.trim(), KEY_BYTES).to_owned(), indent(line)));
                pairs.push((key.to_owned(), unquoted(value)));
            }
            _ => {}
        }
    }
    pairs
}
