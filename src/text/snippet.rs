//! Picks the part of a passage to show.

use std::ops::Range;

use super::analyzer::{Initials, analyze_some};
use super::query::Query;

const SNIPPET_BYTES: usize = 260;

#[derive(Debug, Default, PartialEq)]
pub struct Snippet {
    /// One line.
    pub text: String,
    /// Byte ranges of `text` that match the query.
    pub highlights: Vec<Range<usize>>,
}

struct Match {
    span: Range<usize>,
    term: usize,
}

/// The stretch of `passage` that holds the most different terms of `query`.
pub fn snippet(passage: &str, query: &Query) -> Snippet {
    let mut matches = Vec::new();
    analyze_some(passage, &Initials::of(query.terms.iter().map(|(term, _)| term.as_str())), |token| {
        matches.extend(query.position(token.term).map(|term| Match { span: token.span, term }))
    });
    matches.sort_by_key(|found| found.span.start);
    let shown = stretch(passage, densest(&matches, query.terms.len()));

    let mut out = Snippet { text: String::with_capacity(shown.len() + 8), highlights: Vec::new() };
    if shown.start > 0 {
        out.text.push('…');
    }
    let mut at = shown.start;
    for found in matches.iter().filter(|found| found.span.start >= shown.start && found.span.end <= shown.end) {
        let start = found.span.start.max(at);
        if start < found.span.end {
            push_collapsed(&mut out.text, &passage[at..start]);
            let from = out.text.len();
            out.text.push_str(&passage[start..found.span.end]);
            match out.highlights.last_mut() {
                Some(last) if last.end == from => last.end = out.text.len(),
                _ => out.highlights.push(from..out.text.len()),
            }
            at = found.span.end;
        }
    }
    push_collapsed(&mut out.text, passage[at..shown.end].trim_end());
    if shown.end < passage.trim_end().len() {
        out.text.push('…');
    }
    out
}

fn densest(matches: &[Match], terms: usize) -> Range<usize> {
    let (mut counts, mut distinct, mut first) = (vec![0_u32; terms], 0, 0);
    let mut best = (0, 0..0);
    for (last, found) in matches.iter().enumerate() {
        counts[found.term] += 1;
        distinct += usize::from(counts[found.term] == 1);
        while first < last && found.span.end - matches[first].span.start > SNIPPET_BYTES * 3 / 4 {
            counts[matches[first].term] -= 1;
            distinct -= usize::from(counts[matches[first].term] == 0);
            first += 1;
        }
        if distinct > best.0 {
            best = (distinct, matches[first].span.start..found.span.end);
        }
    }
    best.1
}

/// Widens `core` to a snippet's length, from the start of its sentence where that is near.
fn stretch(passage: &str, core: Range<usize>) -> Range<usize> {
    if passage.len() <= SNIPPET_BYTES {
        return 0..passage.len();
    }
    let earliest = passage.ceil_char_boundary(core.start.saturating_sub(SNIPPET_BYTES.saturating_sub(core.len()) / 2));
    let lead = &passage[earliest..core.start];
    let sentence =
        [". ", ".\n", "\n\n", "\n\r\n", "。"].iter().filter_map(|end| Some(lead.rfind(end)? + end.len())).max();
    let word = || if earliest == 0 { 0 } else { lead.find(char::is_whitespace).unwrap_or(0) };
    let start = core.start - lead[sentence.unwrap_or_else(word)..].trim_start().len();
    let latest = passage.floor_char_boundary(start + SNIPPET_BYTES).max(core.end);
    let word_end = passage[core.end..latest].rfind(char::is_whitespace).filter(|_| latest < passage.len());
    start..word_end.map_or(latest, |at| core.end + at)
}

fn push_collapsed(out: &mut String, text: &str) {
    for (index, word) in text.split(char::is_whitespace).enumerate() {
        if index > 0 && !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
        out.push_str(word);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_densest_sentence_is_shown_and_marked() {
        let filler = "Nothing much happens here. ".repeat(30);
        let passage = format!("A payment. {filler}Failed payments are\n  retried daily. {filler}");
        let found = snippet(&passage, &Query::words("retry payment"));
        assert!(found.text.starts_with("…Failed payments are retried daily.") && found.text.ends_with('…'));
        let marked: Vec<_> = found.highlights.iter().map(|span| &found.text[span.clone()]).collect();
        assert_eq!(marked, ["payments", "retried"]);
    }

    #[test]
    fn overlapping_matches_are_marked_once() {
        let found = snippet("我们使用消息队列", &Query::words("消息队列"));
        assert_eq!(found.highlights.iter().map(|span| &found.text[span.clone()]).collect::<Vec<_>>(), ["消息队列"]);
    }
}
