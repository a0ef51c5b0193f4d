//! What one set of rules has made of each chunk so far.
//!
//! A chunk is judged the first time that it could win, and the answer is kept. So a cold process does no work for the
//! chunks that it never meets, and a warm one pays one byte's look-up.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::RwLock;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;
use tantivy::DocId;
use tantivy::index::SegmentId;

use super::{Class, Judge, UNJUDGED};
use crate::index::postings::WINDOW;
use crate::index::segment::Segment;
use crate::index::snapshot::Snapshot;
use crate::model::Result;

#[derive(Default)]
pub struct Masks {
    segments: RwLock<FxHashMap<SegmentId, Arc<SegmentMask>>>,
}

pub struct SegmentMask {
    classes: Box<[AtomicU8]>,
    within: OnceLock<Vec<u32>>,
}

impl Masks {
    pub(super) fn of(&self, snapshot: &Snapshot, segment: &Segment) -> Arc<SegmentMask> {
        let id = segment.reader.segment_id();
        if let Some(mask) = self.segments.read().get(&id) {
            return mask.clone();
        }
        let mut segments = self.segments.write();
        segments.retain(|id, _| snapshot.segments.iter().any(|live| live.reader.segment_id() == *id));
        let classes = || (0..segment.len()).map(|_| AtomicU8::new(UNJUDGED)).collect();
        let new = || Arc::new(SegmentMask { classes: classes(), within: OnceLock::new() });
        segments.entry(id).or_insert_with(new).clone()
    }

    /// About how much memory this holds.
    pub fn bytes(&self) -> usize {
        let bytes =
            |mask: &Arc<SegmentMask>| mask.classes.len() + mask.within.get().map_or(0, |within| 4 * within.len());
        self.segments.read().values().map(bytes).sum()
    }
}

impl SegmentMask {
    #[inline]
    pub fn class(&self, segment: &Segment, chunk: DocId, judge: &mut impl Judge) -> Result<Class> {
        let slot = &self.classes[chunk as usize];
        let mut class = slot.load(Relaxed);
        if class == UNJUDGED {
            class = judge.classify(&segment.facts(chunk))?;
            slot.store(class, Relaxed);
        }
        Ok(class)
    }

    /// The windows that hold a chunk of `documents`, in order.
    pub fn windows_within(&self, segment: &Segment, documents: &RoaringBitmap) -> Result<&[u32]> {
        if let Some(windows) = self.within.get() {
            return Ok(windows);
        }
        let mut windows: Vec<_> = segment.chunks_of_all(documents)?.iter().map(|chunk| chunk / WINDOW).collect();
        windows.dedup();
        windows.shrink_to_fit();
        Ok(self.within.get_or_init(|| windows))
    }
}
