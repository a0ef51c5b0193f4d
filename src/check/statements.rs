//! Splits Markdown into the sentences that assert something. Code blocks, headings and questions do not.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::text::one_line;
use crate::text::outline::{body_offset, line_breaks};

const ABBREVIATIONS: [&str; 19] = [
    "e.g", "i.e", "etc", "vs", "cf", "approx", "no", "fig", "mr", "mrs", "ms", "dr", "st", "jr", "inc", "ltd", "al",
    "u.s", "u.k",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Sentence {
    /// Plain, and on one line.
    pub text: String,
    /// From 1.
    pub line: u32,
}

/// A paragraph, list item or table row as plain text, and where in the source each piece of it starts.
#[derive(Default)]
struct Block {
    text: String,
    pieces: Vec<(usize, usize)>,
}

pub fn sentences(markdown: &str) -> Vec<Sentence> {
    let start = body_offset(markdown);
    let (mut found, mut block, mut skipping) = (Vec::new(), Block::default(), 0);
    let (mut counted, mut line) = (0, 1);
    let mut close = |block: &mut Block| {
        let Block { text, pieces } = std::mem::take(block);
        for (offset, sentence) in split(&text) {
            let at = pieces[pieces.partition_point(|(from, _)| *from <= offset).saturating_sub(1)].1.max(counted);
            (line, counted) = (line + line_breaks(&markdown[counted..at]), at);
            let text = one_line(sentence.trim_end_matches([' ', ':']));
            let is_question = text.trim_end_matches(['"', '\'', ')', '”']).ends_with(['?', '？']);
            if !is_question && text.chars().any(char::is_alphabetic) {
                found.push(Sentence { text, line });
            }
        }
    };
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    for (event, span) in Parser::new_ext(&markdown[start..], options).into_offset_iter() {
        match event {
            Event::Start(
                Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::TableHead | Tag::Strikethrough | Tag::Image { .. },
            ) => skipping += 1,
            Event::End(
                TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::TableHead | TagEnd::Strikethrough | TagEnd::Image,
            ) => skipping -= 1,
            _ if skipping > 0 => {}
            Event::Start(Tag::Item | Tag::Paragraph)
            | Event::End(TagEnd::Item | TagEnd::Paragraph | TagEnd::TableRow) => close(&mut block),
            Event::End(TagEnd::TableCell) if !block.text.is_empty() => block.text.push_str(": "),
            Event::SoftBreak | Event::HardBreak if !block.text.is_empty() => block.text.push(' '),
            Event::Text(words) | Event::Code(words) => {
                block.pieces.push((block.text.len(), start + span.start));
                block.text.push_str(&words);
            }
            // A browser would show the words between the tags, so they are claims too.
            Event::Html(html) if !html.trim_start().starts_with("<!--") => {
                block.pieces.push((block.text.len(), start + span.start));
                block.text.extend(html.split('<').map(|part| part.split_once('>').map_or(part, |(_, words)| words)));
            }
            Event::End(TagEnd::HtmlBlock) => close(&mut block),
            _ => {}
        }
    }
    found
}

/// The sentences of plain text, each with its offset.
pub fn split(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, mark) in text.match_indices(['.', '!', '?', '。', '！', '？']) {
        let after = text[at + mark.len()..].trim_start_matches(['"', '\'', ')', '”']);
        let word =
            || text[start.min(at)..at].rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or_default();
        let is_abbreviation = || {
            let (word, next) = (word(), after.trim_start());
            let is_initial = word.len() == 1
                && word.bytes().all(|b| b.is_ascii_uppercase())
                && text[..at - 1]
                    .trim_end()
                    .rsplit(char::is_whitespace)
                    .next()
                    .is_some_and(|before| before.starts_with(char::is_uppercase));
            // "200 ms. The" ends a sentence, and "Ms. Ito" and "approx. 5" do not.
            let is_listed = ABBREVIATIONS.iter().any(|known| word.eq_ignore_ascii_case(known));
            is_initial
                || (is_listed
                    && (word.starts_with(char::is_uppercase)
                        || word.contains('.')
                        || !next.starts_with(char::is_uppercase)))
        };
        let ends = !mark.is_ascii() || (after.starts_with(char::is_whitespace) && !(mark == "." && is_abbreviation()));
        if ends && at >= start {
            found.push((start, &text[start..text.len() - after.len()]));
            start = text.len() - after.trim_start().len();
        }
    }
    found.extend(Some((start, &text[start..])).filter(|(_, rest)| !rest.trim().is_empty()));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_assertions_are_statements_and_each_knows_its_line() {
        let draft = "# Plan\n\nIt waits 1.5 s, e.g. on **cards**. Why?\nIt stops after 200 ms. Done.\n\n```\nx = 1.\n```\n\n- Uses `v1.2`\n\n| A | B |\n|-|-|\n| Timeout | 30 s |\n";
        let found: Vec<_> =
            sentences(draft).into_iter().map(|found| format!("{} {}", found.line, found.text)).collect();
        assert_eq!(
            found,
            [
                "3 It waits 1.5 s, e.g. on cards.",
                "4 It stops after 200 ms.",
                "4 Done.",
                "10 Uses v1.2",
                "14 Timeout: 30 s"
            ]
        );
    }
}
