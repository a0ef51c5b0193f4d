//! The most that a term can give in each window.
//!
//! tantivy's stored block maxima can be too low when segments differ in average length, so these are computed from the
//! postings, on a term's first use.

use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use tantivy::index::SegmentId;

use super::WINDOW;
use super::cursor::Cursor;
use super::terms::{Saturation, SegmentTerm};
use crate::index::segment::Segment;
use crate::model::Result;

const CACHE_BYTES: usize = 64 << 20;
const ENTRY_OVERHEAD: usize = 96;

pub struct TermBounds {
    /// For each window, the highest saturation in 255ths, rounded up. Zero where the term is absent.
    pub windows: Box<[u8]>,
}

impl TermBounds {
    fn compute(segment: &Segment, term: &SegmentTerm, saturation: &Saturation) -> Result<Self> {
        let norms = segment.text[term.field].norms.as_slice();
        let mut highest = vec![0.0_f32; segment.len().div_ceil(WINDOW) as usize];
        Cursor::open(segment, term.field, &term.info)?.drain(0..segment.len(), |chunk, frequency| {
            let (share, held) =
                (saturation.of(frequency, norms[chunk as usize]), &mut highest[(chunk / WINDOW) as usize]);
            if share > *held {
                *held = share;
            }
        });
        let byte = |share: f32| if share > 0.0 { (share * 255.0 + 1.01) as u8 } else { 0 };
        Ok(Self { windows: highest.into_iter().map(byte).collect() })
    }
}

#[derive(Default)]
pub struct BoundCache {
    held: RwLock<Held>,
}

#[derive(Default)]
struct Held {
    /// By segment, field, the postings' offset and the average length.
    terms: FxHashMap<(SegmentId, usize, usize, i32), Arc<TermBounds>>,
    bytes: usize,
}

impl BoundCache {
    pub fn get(&self, segment: &Segment, term: &SegmentTerm, saturation: &Saturation) -> Result<Arc<TermBounds>> {
        let key = (segment.reader.segment_id(), term.field, term.info.postings_range.start, saturation.step);
        if let Some(bounds) = self.held.read().terms.get(&key) {
            return Ok(bounds.clone());
        }
        let bounds = Arc::new(TermBounds::compute(segment, term, saturation)?);
        let mut held = self.held.write();
        if held.bytes > CACHE_BYTES {
            *held = Held::default();
        }
        held.bytes += bounds.windows.len() + ENTRY_OVERHEAD;
        held.terms.insert(key, bounds.clone());
        Ok(bounds)
    }
}
