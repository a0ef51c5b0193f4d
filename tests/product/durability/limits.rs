//! Input without end is refused as it streams, and small writes leave nothing piling up.

use std::io::{self, Read, Write};

use flate2::{Compression, write::GzEncoder};
use truenorth::{Document, ErrorKind, Import};

use super::{assert_sound, files_in};
use crate::common::{Scratch, found, refusal};

#[test]
fn a_line_without_end_is_refused() {
    let scratch = Scratch::new();
    for (start, byte) in [(r#"{"id": "a", "text": ""#, b'x'), (r#"{"id": "a", "cites": ["#, b','), (r#"{"a":"#, b'[')] {
        let endless = start.as_bytes().chain(io::repeat(byte));
        assert_eq!(refusal(scratch.store.admin().import(endless, Import::new())), ErrorKind::LimitExceeded);
    }
}

#[test]
fn a_gzip_bomb_is_refused_and_nothing_before_it_is_kept() {
    let zipped = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
    };
    // Ten gibibytes, as a stream of members.
    let mut bomb = zipped(b"{\"id\": \"a\", \"text\": \"fine\"}\n{\"id\": \"b\", \"text\": \"");
    bomb.extend(zipped(&vec![b'x'; 4 << 20]).repeat(2560));
    let scratch = Scratch::new();
    assert_eq!(refusal(scratch.store.admin().import(&bomb[..], Import::new())), ErrorKind::LimitExceeded);
    assert!(scratch.store.admin().list().unwrap().is_empty());
}

#[test]
fn small_writes_leave_few_segments_and_a_bounded_log() {
    let scratch = Scratch::new();
    let admin = scratch.store.admin();
    for n in 0..2100 {
        admin.put(Document::new(format!("d{}", n % 50), n.to_string())).unwrap();
        if n % 40 == 0 {
            assert_eq!(found(&admin, n.to_string().as_str())[0], format!("d{}", n % 50));
            assert!(files_in(&scratch.store.path().join("index")).len() <= 8 * 7 + 4);
        }
    }
    let mut export = Vec::new();
    admin.export(&mut export).unwrap();
    assert!(String::from_utf8(export).unwrap().matches(r#"{"table":"log""#).count() <= 2049);
    assert_sound(&scratch.store);
}
