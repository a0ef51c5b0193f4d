//! What a term gives each chunk, and the most that it gives in each block.
//!
//! tantivy's stored block maxima can be too low when segments differ in average length, so these are computed from the
//! postings, on a term's first use. A process that keeps searching also keeps the postings that it decoded for that.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use tantivy::index::SegmentId;

use super::WINDOW;
use super::ceilings::Bounds;
use super::cursor::Cursor;
use super::share::{Saturation, SegmentTerm, Share};
use crate::index::segment::Segment;
use crate::model::Result;

const BOUND_BYTES_KEPT: usize = 192 << 20;
const DECODED_BYTES_KEPT: usize = 192 << 20;
const ENTRY_OVERHEAD: usize = 192;
/// Terms looked up before any is kept decoded: a command that searches once would not gain by it.
const LOOK_UPS_TO_WARM: u32 = 32;

pub struct Impacts {
    pub bounds: Bounds,
    pub decoded: Option<Decoded>,
    /// The average length that the shares rest on.
    step: i32,
    used: AtomicBool,
}

pub struct Decoded {
    /// Where each window's postings begin, and where the last one's end.
    starts: Vec<u32>,
    /// A chunk's place in its window, then its share.
    postings: Vec<[u8; 3]>,
}

impl Decoded {
    fn bytes_for(windows: usize, term: &SegmentTerm) -> usize {
        4 * windows + 3 * term.info.doc_freq as usize
    }

    #[inline]
    pub fn in_window(&self, window: u32) -> impl Iterator<Item = (u8, Share)> {
        let (start, end) = (self.starts[window as usize], self.starts[window as usize + 1]);
        let postings = &self.postings[start as usize..end as usize];
        postings.iter().map(|&[slot, low, high]| (slot, Share::from_le_bytes([low, high])))
    }

    /// Brings the first postings of `windows` into the processor's cache. These loads overlap; scoring's would not.
    pub fn prefetch(&self, windows: &[u32]) {
        let first =
            |window: &u32| self.postings.get(self.starts[*window as usize] as usize).map_or(0, |first| first[0]);
        std::hint::black_box(windows.iter().map(first).fold(0, |all, slot| all ^ slot));
    }
}

impl Impacts {
    fn compute(segment: &Segment, term: &SegmentTerm, saturation: &Saturation, keep_decoded: bool) -> Result<Self> {
        let (norms, windows) = (segment.text[term.field].norms.as_slice(), segment.len().div_ceil(WINDOW));
        let mut bounds = Bounds::new(segment.len());
        let mut bound = |chunk: u32, frequency| {
            let share = saturation.of(frequency, norms[chunk as usize]);
            bounds.raise(chunk, share);
            share
        };
        let (mut cursor, mut decoded) = (Cursor::open(segment, term.field, &term.info)?, None);
        if keep_decoded {
            let mut starts = vec![0; windows as usize + 1];
            let mut postings = Vec::with_capacity(term.info.doc_freq as usize);
            cursor.drain(0..segment.len(), |chunk, frequency| {
                let [low, high] = bound(chunk, frequency).to_le_bytes();
                postings.push([(chunk % WINDOW) as u8, low, high]);
                starts[(chunk / WINDOW) as usize + 1] = postings.len() as u32;
            });
            starts.iter_mut().fold(0, |before, start| {
                *start = before.max(*start);
                *start
            });
            decoded = Some(Decoded { starts, postings });
        } else {
            cursor.drain(0..segment.len(), |chunk, frequency| _ = bound(chunk, frequency));
        }
        Ok(Self { bounds, decoded, step: saturation.step, used: AtomicBool::new(false) })
    }

    fn bytes(&self) -> Bytes {
        let decoded = self.decoded.as_ref().map_or(0, |kept| 4 * kept.starts.len() + 3 * kept.postings.len());
        Bytes { bounds: self.bounds.bytes() + ENTRY_OVERHEAD, decoded }
    }
}

#[derive(Default)]
pub struct ImpactCache {
    held: RwLock<Held>,
    look_ups: AtomicU32,
}

#[derive(Default)]
struct Held {
    /// By segment, field and the postings' offset.
    terms: FxHashMap<(SegmentId, usize, usize), Arc<Impacts>>,
    bytes: Bytes,
}

#[derive(Default, Clone, Copy)]
struct Bytes {
    bounds: usize,
    decoded: usize,
}

impl Held {
    fn retain(&mut self, mut keeps: impl FnMut(SegmentId, &Impacts) -> bool) {
        self.terms.retain(|(segment, ..), impacts| keeps(*segment, impacts));
        let all = || self.terms.values().map(|impacts| impacts.bytes());
        self.bytes = Bytes { bounds: all().map(|one| one.bounds).sum(), decoded: all().map(|one| one.decoded).sum() };
    }
}

impl ImpactCache {
    pub fn get(&self, segment: &Segment, term: &SegmentTerm, saturation: &Saturation) -> Result<Arc<Impacts>> {
        let key = (segment.reader.segment_id(), term.field, term.info.postings_range.start);
        let is_warm = self.look_ups.load(Relaxed) >= LOOK_UPS_TO_WARM;
        if !is_warm {
            self.look_ups.fetch_add(1, Relaxed);
        }
        let held = self.held.read();
        let needed = Decoded::bytes_for(segment.len().div_ceil(WINDOW) as usize, term);
        let keep_decoded = is_warm && held.bytes.decoded + needed <= DECODED_BYTES_KEPT;
        let serves =
            |known: &&Arc<Impacts>| known.step == saturation.step && (known.decoded.is_some() || !keep_decoded);
        if let Some(known) = held.terms.get(&key).filter(serves) {
            if !known.used.load(Relaxed) {
                known.used.store(true, Relaxed);
            }
            return Ok(known.clone());
        }
        drop(held);
        let impacts = Arc::new(Impacts::compute(segment, term, saturation, keep_decoded)?);
        let mut held = self.held.write();
        // Terms that were asked for again since the last sweep get another chance.
        while held.bytes.bounds > BOUND_BYTES_KEPT {
            held.retain(|_, known| known.used.swap(false, Relaxed));
        }
        let (new, old) = (impacts.bytes(), held.terms.insert(key, impacts.clone()).map(|old| old.bytes()));
        held.bytes.bounds = held.bytes.bounds + new.bounds - old.unwrap_or_default().bounds;
        held.bytes.decoded = held.bytes.decoded + new.decoded - old.unwrap_or_default().decoded;
        Ok(impacts)
    }

    /// Lets go of what was kept for segments that have been merged away.
    pub fn forget(&self, gone: &[SegmentId]) {
        if !gone.is_empty() {
            self.held.write().retain(|segment, _| !gone.contains(&segment));
        }
    }
}
