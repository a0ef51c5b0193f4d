//! From the bytes that people's editors save to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The UTF-16 that `start`, the first bytes of a file, is in: by its byte order mark, or by its zero bytes.
pub fn wide_encoding(start: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(start) {
        return (encoding != encoding_rs::UTF_8).then_some(encoding);
    }
    let pairs = start[..start.len().min(512)].as_chunks::<2>().0;
    let mostly = |shape: fn(&&[u8; 2]) -> bool| pairs.iter().filter(shape).count() * 2 > pairs.len();
    if mostly(|[low, high]| *high == 0 && *low >= b'\t') {
        Some(UTF_16LE)
    } else {
        mostly(|[high, low]| *high == 0 && *low >= b'\t').then_some(UTF_16BE)
    }
}

/// UTF-8, with any byte that is not read as Windows-1252. So a file that was edited in both reads right throughout.
pub fn narrow(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    Cow::Owned(text)
}

/// Reads a file as UTF-8, UTF-16 or Windows-1252, with `\n` ending its lines. `None` if it is not text.
///
/// ```
/// assert_eq!(truenorth::decode_text(b"caf\xe9\r\n").as_deref(), Some("café\n"));
/// assert_eq!(truenorth::decode_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), None);
/// ```
#[doc(hidden)]
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    let text = wide_encoding(bytes).map_or_else(|| narrow(bytes), |encoding| encoding.decode(bytes).0);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let controls = text.bytes().filter(|byte| *byte < b'\t' || (0x0E..0x1B).contains(byte)).count();
    if text.contains('\0') || controls > text.len() / 16 + 1 {
        return None;
    }
    Some(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() })
}
