//! A file's body without its examples.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;

use super::tokens::{Definitions, pattern};
use crate::text::outline::{Format, lines};

/// Comments, struck-out words and unticked boxes.
static UNSAID: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s:<!--.*?-->)|~~[^~\n]+~~|<(?:del|s)>[^\n]*?</(?:del|s)>|(?m:^[ \t]*[-*+] \[ \].*)|(?s:<pre.*?</pre>)")
});

/// `body` with code and comments turned to spaces, so that offsets still hold, and its link definitions.
pub fn prose(body: &str, format: Format) -> (String, Definitions) {
    let mut definitions = Definitions::default();
    let examples = match format {
        Format::Markdown => {
            let events = Parser::new(body).into_offset_iter();
            let defined = events.reference_definitions().iter();
            definitions.extend(defined.map(|(label, link)| (label.to_lowercase(), link.dest.to_string())));
            events
                .filter_map(|(event, span)| matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(span))
                .collect()
        }
        Format::ReStructuredText => literal_blocks(body),
        Format::AsciiDoc => delimited_blocks(body),
    };
    let text = blanked(body, examples).replace('\u{a0}', "  ");
    (blanked(&text, UNSAID.find_iter(&text).map(|found| found.range())), definitions)
}

fn blanked(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        bytes[span].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).unwrap_or_default()
}

fn literal_blocks(body: &str) -> Vec<Range<usize>> {
    let (mut found, mut opened_at) = (Vec::new(), None);
    for (at, line) in lines(body).filter(|(_, line)| !line.trim().is_empty()) {
        let (indent, words) = (line.len() - line.trim_start().len(), line.trim());
        if opened_at.is_some_and(|opened_at| indent > opened_at) {
            found.push(at..at + line.len());
            continue;
        }
        let opens = match words.strip_prefix(".. ") {
            Some(directive) => directive.contains("code") || directive.contains("literal") || !directive.contains(':'),
            None => words.ends_with("::") || words == "..",
        };
        opened_at = opens.then_some(indent);
    }
    found
}

fn delimited_blocks(body: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None);
    for (at, line) in lines(body) {
        let fence = ["----", "....", "////", "```"].into_iter().find(|fence| line.starts_with(fence));
        if open.is_some() || fence.is_some() || line.starts_with("//") {
            found.push(at..at + line.len());
        }
        open = if open.is_none() { fence } else { open.filter(|_| open != fence) };
    }
    found
}
