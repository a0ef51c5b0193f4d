//! Makes a benchmark corpus of any folder of English text: `cargo run --release --example corpus TEXT OUT`.
//!
//! It writes `OUT/documents.jsonl`, and the same words as `OUT/passages.jsonl`, with ids `DOCUMENT#N`.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use regex::Regex;
use serde_json::json;

const PASSAGE_WORDS: std::ops::RangeInclusive<usize> = 60..=150;
/// A file larger than this is a dictionary, and is cut into documents of a few passages.
const LARGEST_DOCUMENT: usize = 4 << 20;
const PASSAGES_OF_A_PART: usize = 12;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [from, to] = arguments.as_slice() else { return Err("give a folder of text, and a folder to write in".into()) };
    let wanted = Regex::new(r"(\.(txt|md|rst|pod|dict)|/man\d/[^/]+|postgresql.*\.html)(\.[gd]z)?$")?;
    let markup = Regex::new(r"(?m)<[^<>\n]*>|&\w+;|^[.=]\w+|\\f\w|\\[^\\\n ]*\\?|^.*\[Page \d+\]|\[1913 Webster\]")?;
    std::fs::create_dir_all(to)?;
    let mut documents = BufWriter::new(File::create(to.join("documents.jsonl"))?);
    let mut passages = BufWriter::new(File::create(to.join("passages.jsonl"))?);
    let mut counts = (0, 0);
    for entry in ignore::WalkBuilder::new(from).standard_filters(false).sort_by_file_name(Ord::cmp).build() {
        let entry = entry?;
        let name = entry.path().strip_prefix(from)?.to_string_lossy();
        if !entry.file_type().is_some_and(|kind| kind.is_file()) || !wanted.is_match(&name) {
            continue;
        }
        let text = read(entry.path())?;
        let all = cut(&markup.replace_all(&text, " "));
        let title = entry.file_name().to_string_lossy().split('.').next().unwrap_or_default().to_owned();
        let each = if text.len() > LARGEST_DOCUMENT { PASSAGES_OF_A_PART } else { usize::MAX };
        for part in all.chunks(each) {
            let id = format!("{}-{title}", counts.0);
            writeln!(documents, "{}", json!({ "id": id, "title": title, "text": part.join("\n\n") }))?;
            for (number, text) in part.iter().enumerate() {
                writeln!(passages, "{}", json!({ "id": format!("{id}#{number}"), "title": title, "text": text }))?;
            }
            counts = (counts.0 + 1, counts.1 + part.len());
        }
    }
    println!("{} documents, {} passages", counts.0, counts.1);
    Ok(documents.flush().and(passages.flush())?)
}

fn read(path: &Path) -> std::io::Result<String> {
    let mut bytes = std::fs::read(path)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        MultiGzDecoder::new(std::mem::take(&mut bytes).as_slice()).read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Passages that end with a paragraph where they can. Lines that are mostly not words, such as diagrams, are left out.
fn cut(text: &str) -> Vec<String> {
    let (mut passages, mut words) = (Vec::new(), Vec::new());
    for line in text.lines().chain([""]).map(str::trim) {
        if 2 * line.chars().filter(|c| c.is_alphabetic()).count() > line.split_whitespace().map(str::len).sum() {
            words.extend(line.split_whitespace());
        }
        while words.len() >= *if line.is_empty() { PASSAGE_WORDS.start() } else { PASSAGE_WORDS.end() } {
            passages.push(words.drain(..words.len().min(*PASSAGE_WORDS.end())).collect::<Vec<_>>().join(" "));
        }
    }
    passages
}
