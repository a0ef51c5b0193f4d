//! Reading the files that commands are given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::{Map, Value};
use truenorth::{Error, ErrorKind, Result, decode_text};

/// The most that a list of ids or of queries may hold.
pub const LIST_BYTES: usize = 1 << 30;

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}

/// `path`, or standard input for `-`, and its length if that is known.
pub fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), None));
    }
    if path.is_dir() {
        return Err(invalid(format!(
            "{} is a folder, not a file; to index a folder, run `truenorth init` in it",
            path.display()
        )));
    }
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::new(ErrorKind::NotFound, format!("no file {}; check the path", path.display()))
        }
        _ => Error::from(error).at(path.display()),
    })?;
    let length = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
    Ok((Box::new(file), length))
}

/// The text of `path`, however it was saved.
pub fn text(path: &Path, most_bytes: usize) -> Result<String> {
    let mut bytes = Vec::new();
    // Twice the limit, for UTF-16.
    let read = open(path)?.0.take(2 * most_bytes as u64 + 3).read_to_end(&mut bytes);
    read.map_err(|error| Error::from(error).at(path.display()))?;
    let text = decode_text(&bytes).ok_or_else(|| invalid(format!("{} is not a text file", path.display())))?;
    if text.len() > most_bytes {
        return Err(Error::new(
            ErrorKind::LimitExceeded,
            format!("{} is past the limit of {most_bytes} bytes; split it", path.display()),
        ));
    }
    Ok(text)
}

/// One record of a file of queries or statements.
pub struct Line {
    pub number: u64,
    pub id: String,
    pub text: String,
}

/// The records of a JSON Lines file, each with a `text` and perhaps an `_id`.
pub fn text_records(path: &Path) -> Result<Vec<Line>> {
    let line = |(number, record): (u64, Map<String, Value>)| {
        let field = |names: &[&str]| {
            let named = record.iter().find(|(key, _)| names.iter().any(|name| key.trim().eq_ignore_ascii_case(name)));
            named.and_then(|(_, value)| {
                value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
            })
        };
        let text =
            field(&["text"]).ok_or_else(|| invalid(format!("line {number}: the record has no `text`; add one")))?;
        Ok(Line { number, id: field(&["_id"]).or_else(|| field(&["id"])).unwrap_or_else(|| number.to_string()), text })
    };
    let records =
        truenorth::json_records(open(path)?.0).and_then(|records| records.map(|record| line(record?)).collect());
    records.map_err(|error| error.at(path.display()))
}
