//! Classes of characters, and folding a word to the form that is indexed.

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Scripts written without spaces, which are indexed by single characters and pairs.
pub fn is_unspaced(c: char) -> bool {
    matches!(c as u32,
        0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1100..=0x11FF | 0x1780..=0x17FF | 0x3005..=0x3007 | 0x3040..=0x30FF
        | 0x3130..=0x318F | 0x31F0..=0x31FF | 0x3400..=0x9FFF | 0xAC00..=0xD7FF | 0xF900..=0xFAFF | 0xFF66..=0xFFDC
        | 0x20000..=0x323AF)
        && c.is_alphanumeric()
}

/// Whether `c` is part of the character before it: a mark, a Hangul vowel or final, or something invisible.
pub fn is_continuation(c: char) -> bool {
    !c.is_ascii() && (is_combining_mark(c) || is_invisible(c) || matches!(c as u32, 0x1160..=0x11FF | 0xFF9E | 0xFF9F))
}

fn is_invisible(c: char) -> bool {
    matches!(c as u32, 0xAD | 0x200C | 0x200D | 0x2060 | 0xFE00..=0xFE0F | 0xFEFF)
}

/// Accents and vowel points. Other scripts' marks are letters in their own right and stay.
fn is_accent(c: char) -> bool {
    is_combining_mark(c) && matches!(c as u32, 0x0300..=0x036F | 0x0591..=0x05C7 | 0x064B..=0x065F | 0x1AB0..=0x1DFF)
}

/// Appends `word` without case, accents, compatibility forms or the separators `_` and `,`.
pub fn fold_into(word: &str, out: &mut String) {
    if word.is_ascii() {
        out.extend(word.bytes().filter(|b| !matches!(b, b'_' | b',')).map(|b| b.to_ascii_lowercase() as char));
        return;
    }
    let bare = word.nfkd().flat_map(char::to_lowercase).filter(|&c| !is_accent(c) && !is_invisible(c));
    for c in bare.nfc() {
        match c {
            '_' | ',' => {}
            'ß' => out.push_str("ss"),
            'æ' => out.push_str("ae"),
            'œ' => out.push_str("oe"),
            'ø' => out.push('o'),
            'ł' => out.push('l'),
            'đ' | 'ð' => out.push('d'),
            'ı' => out.push('i'),
            'ς' => out.push('σ'),
            c => out.push(c),
        }
    }
}

const LONGEST_STEMMED: usize = 40;
const STEMS_KEPT: usize = 1 << 17;
const LONGEST_TERM: usize = 160;

thread_local! {
    // Stemming is most of the cost of analysis, and the same words keep coming back.
    static STEMS: RefCell<FxHashMap<Box<str>, Box<str>>> = RefCell::default();
}

/// Turns a folded word into its term: a stem, a number without leading zeros, or a bounded form of a very long word.
pub fn reduce(term: &mut String) {
    if term.len() > LONGEST_TERM {
        let hash = blake3::hash(term.as_bytes()).to_hex();
        term.truncate(term.floor_char_boundary(LONGEST_TERM - 32));
        term.push_str(&hash[..32]);
    } else if term.starts_with('0') {
        if term.len() <= 12 && term.bytes().all(|b| b.is_ascii_digit()) {
            let zeros = term.len() - term.trim_start_matches('0').len().max(1);
            term.drain(..zeros);
        }
    } else if (3..=LONGEST_STEMMED).contains(&term.len()) && term.bytes().all(|b| b.is_ascii_lowercase()) {
        STEMS.with_borrow_mut(|stems| stem(term, stems));
    }
}

fn stem(term: &mut String, stems: &mut FxHashMap<Box<str>, Box<str>>) {
    if let Some(stem) = stems.get(term.as_str()) {
        term.clear();
        term.push_str(stem);
        return;
    }
    if stems.len() >= STEMS_KEPT {
        stems.clear();
    }
    let stem = Stemmer::create(Algorithm::English).stem(term).into_owned();
    stems.insert(term.as_str().into(), stem.as_str().into());
    *term = stem;
}
