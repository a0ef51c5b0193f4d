//! A few words that stand for a document.

use super::chunker::{chunks, paragraphs};
use super::one_line;
use super::secrets::mask;

const SUMMARY_CHARS: usize = 200;
/// A document's gist comes early.
const OPENING_BYTES: usize = 16 << 10;
const GIST_HEADINGS: [&str; 6] = ["decision", "decision outcome", "summary", "abstract", "overview", "tl;dr"];

/// The opening of the section that states the document's point, or else its first real paragraph. Secrets are masked.
pub fn summary(id: &str, title: &str, text: &str) -> String {
    // Masked first: a key cut in two would no longer be recognised.
    let text = mask(&text[..text.floor_char_boundary(OPENING_BYTES)]);
    let chunks = chunks(id, title, &text);
    let gist = chunks.iter().filter(|chunk| GIST_HEADINGS.contains(&chunk.nearest_heading("").to_lowercase().as_str()));
    let passages = gist.map(|chunk| &text[chunk.span.clone()]);
    let openings = chunks.iter().flat_map(|chunk| {
        paragraphs(&text[chunk.span.clone()]).into_iter().map(|span| &text[chunk.span.clone()][span])
    });
    let is_prose =
        |paragraph: &&str| !paragraph.starts_with("```") && paragraph.contains(['.', '。']) && paragraph.len() >= 30;
    let whole = chunks
        .first()
        .filter(|_| chunks.len() == 1)
        .map(|only| &text[only.span.clone()])
        .filter(|only| only.len() <= SUMMARY_CHARS);
    let chosen = whole.into_iter().chain(passages).chain(openings.clone().filter(is_prose)).chain(openings).next();
    whole_sentences(&one_line(chosen.unwrap_or_default()))
}

/// Half a sentence can say something else, so a summary ends with one where that keeps enough of it.
fn whole_sentences(line: &str) -> String {
    let Some((end, _)) = line.char_indices().nth(SUMMARY_CHARS) else { return line.to_owned() };
    let room = &line[..line.floor_char_boundary(end - 1)];
    let stop = [". ", "。"].iter().filter_map(|stop| Some(room.rfind(stop)? + stop.len())).max();
    stop.filter(|stop| *stop > end / 2).map_or_else(|| clip(line, SUMMARY_CHARS), |stop| format!("{}…", &line[..stop]))
}

/// At most `most` characters of `line`, to the end of a word where there is one, with `…` if any were dropped.
pub fn clip(line: &str, most: usize) -> String {
    let Some((end, _)) = line.char_indices().nth(most) else { return line.to_owned() };
    let end = line[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(line.floor_char_boundary(end - 1));
    format!("{}…", &line[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_summary_ends_with_a_sentence() {
        let sentence = "Cards are retried, unless the bank has declined them for good. ";
        assert_eq!(summary("a.md", "", &sentence.repeat(9)), sentence.repeat(3) + "…");
    }

    #[test]
    fn a_record_is_summarised_by_its_decision() {
        let text = "# 7. Retries\n\nDate: 2024-01-01\n\n## Context\n\nCards fail for many reasons, and often.\n\n## Decision\n\nRetry five\ntimes.\n";
        assert_eq!(summary("a.md", "7. Retries", text), "Retry five times.");
        assert_eq!(
            summary("a.md", "", text.split("## Decision").next().unwrap()),
            "Cards fail for many reasons, and often."
        );
    }
}
