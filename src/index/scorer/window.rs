//! Scoring by windows, the most promising first.
//!
//! A window is scored only if its ceiling could reach the threshold under the largest weight, and a chunk is offered
//! only if its sum reaches the threshold under its own.

use tantivy::DocId;
use wide::bytemuck::cast_ref;
use wide::i32x4;

use super::masks::SegmentMask;
use super::phrase::Checker;
use super::terms::{Prepared, Scorer, SegmentQuery};
use super::{CLASSES, Judge, Pass, UNJUDGED};
use crate::index::postings::{Ceiling, Ceilings, Cursor, Decoded, SegmentTerm, WINDOW, contribution};
use crate::model::Result;

/// Windows are taken in bands of falling ceiling, which end at these peaks. The first bands raise the threshold near to
/// its end, so that most of the last one is skipped.
const BAND_ENDS: [usize; 2] = [12, 60];
const PREFETCHED: usize = 16;
/// Sums that one comparison passes over.
const GROUP: usize = 32;

/// Offers `judge` every chunk that could reach its threshold.
pub fn run(scorer: &Scorer<'_>, pass: &Pass<'_>, judge: &mut impl Judge) -> Result<()> {
    let mut needs = Needs::new(pass.weights, scorer.unit);
    for query in scorer.segments.iter().filter(|query| !query.terms.is_empty()) {
        let mask = pass.masks.of(scorer.snapshot, query.segment);
        let within = pass.within.map(|documents| mask.windows_within(query.segment, documents)).transpose()?;
        if within.is_some_and(<[u32]>::is_empty) {
            continue;
        }
        let prepared = match query.prepared.get() {
            Some(prepared) => prepared,
            None => Prepared::new(scorer, query).map(|prepared| query.prepared.get_or_init(|| prepared))?,
        };
        let narrowed = within.map(|windows| prepared.ceilings.only(windows.iter().copied()));
        let terms = query.terms.iter().zip(&prepared.impacts);
        let mut walk = Walk {
            scorer,
            query,
            mask: &mask,
            needs: &mut needs,
            ceilings: narrowed.as_ref().unwrap_or(&prepared.ceilings),
            least: (1, 1),
            decoded: terms.clone().filter_map(|(term, held)| Some((term.weight, held.decoded.as_ref()?))).collect(),
            stored: terms.filter(|(_, held)| held.decoded.is_none()).map(|(term, _)| (term, None)).collect(),
            phrases: None,
            sums: [0; WINDOW as usize],
        };
        walk.all_bands(judge)?;
    }
    Ok(())
}

/// The least sum with which a chunk of each class can reach the threshold.
struct Needs {
    threshold: f32,
    per_point: [f32; CLASSES],
}

impl Needs {
    fn new(weights: &[f32; CLASSES], unit: f32) -> Self {
        let mut weights = *weights;
        weights[usize::from(UNJUDGED)] = weights.iter().copied().fold(0.0, f32::max);
        // A little less than exact, so that rounding never prunes a tie.
        Self { threshold: 0.0, per_point: weights.map(|weight| (1.0 - 1e-5) / (weight * unit)) }
    }

    fn of(&self, class: u8) -> u32 {
        let per_point = self.per_point[usize::from(class) % CLASSES];
        if per_point.is_finite() { ((self.threshold * per_point) as u32).max(1) } else { u32::MAX }
    }
}

impl Prepared {
    fn new(scorer: &Scorer<'_>, query: &SegmentQuery<'_>) -> Result<Self> {
        let of = |term: &SegmentTerm| scorer.snapshot.impacts.get(query.segment, term, &scorer.saturation[term.field]);
        let impacts = query.terms.iter().map(of).collect::<Result<Vec<_>>>()?;
        let mut ceilings =
            Ceilings::new(query.terms.iter().zip(&impacts).map(|(term, held)| (term.weight, &held.bounds)));
        if let Some(phrases) = &query.phrases {
            ceilings = ceilings.only(phrases.candidates.iter().map(|chunk| chunk / WINDOW));
        }
        Ok(Self { impacts, ceilings })
    }
}

struct Walk<'a> {
    scorer: &'a Scorer<'a>,
    query: &'a SegmentQuery<'a>,
    mask: &'a SegmentMask,
    needs: &'a mut Needs,
    ceilings: &'a Ceilings,
    /// The least sum, and the least ceiling, that can win under the largest weight.
    least: (u32, Ceiling),
    decoded: Vec<(u32, &'a Decoded)>,
    /// The other terms. They are read forward only, so each band opens them anew.
    stored: Vec<(&'a SegmentTerm, Option<Cursor>)>,
    phrases: Option<Checker>,
    sums: [u32; WINDOW as usize],
}

impl Walk<'_> {
    fn all_bands(&mut self, judge: &mut impl Judge) -> Result<()> {
        self.follow(judge);
        let (mut peaks, mut top) = (self.ceilings.peaks(self.least.1), Ceiling::MAX);
        // Positions cost most of all, and each band would decode their blocks again.
        for end in BAND_ENDS.into_iter().filter(|_| self.query.phrases.is_none()) {
            if peaks.len() > end && top >= self.least.1 {
                let bottom = *peaks.select_nth_unstable_by(end, |a, b| b.cmp(a)).1;
                self.band(bottom, top, judge)?;
                top = bottom - 1;
            }
        }
        self.band(1, top, judge)
    }

    fn band(&mut self, bottom: Ceiling, top: Ceiling, judge: &mut impl Judge) -> Result<()> {
        self.stored.iter_mut().for_each(|(_, cursor)| *cursor = None);
        for windows in self.ceilings.windows_in(bottom.max(self.least.1)..=top).chunks(PREFETCHED) {
            self.decoded.iter().for_each(|(_, decoded)| decoded.prefetch(windows));
            for &window in windows {
                if self.ceilings.of(window) >= self.least.1 {
                    self.sum(window)?;
                    self.sift(window, judge)?;
                }
            }
        }
        Ok(())
    }

    fn follow(&mut self, judge: &mut impl Judge) {
        self.needs.threshold = judge.threshold();
        let sum = self.needs.of(UNJUDGED);
        self.least = (sum, self.ceilings.least_for(sum));
    }

    fn sum(&mut self, window: u32) -> Result<()> {
        let (segment, sums) = (self.query.segment, &mut self.sums);
        sums.fill(0);
        for &(weight, decoded) in &self.decoded {
            decoded.in_window(window).for_each(|(slot, share)| sums[usize::from(slot)] += contribution(weight, share));
        }
        for (term, cursor) in &mut self.stored {
            let cursor = match cursor {
                Some(cursor) => cursor,
                none => none.insert(Cursor::open(segment, term.field, &term.info)?),
            };
            let (norms, saturation) = (&*segment.text[term.field].norms, &self.scorer.saturation[term.field]);
            cursor.drain(window * WINDOW..(window + 1) * WINDOW, |chunk, frequency| {
                let share = saturation.of(frequency, norms[chunk as usize]);
                sums[(chunk % WINDOW) as usize] += contribution(term.weight, share);
            });
        }
        Ok(())
    }

    fn sift(&mut self, window: u32, judge: &mut impl Judge) -> Result<()> {
        if let Some(phrases) = &self.query.phrases {
            let rest = &phrases.candidates[phrases.candidates.partition_point(|chunk| chunk / WINDOW < window)..];
            let mut here = rest.iter().take_while(|chunk| *chunk / WINDOW == window);
            return here.try_for_each(|&chunk| self.offer(chunk, self.sums[(chunk % WINDOW) as usize], judge));
        }
        for group in 0..WINDOW as usize / GROUP {
            let mut passing = at_least(&self.sums.as_chunks().0[group], self.least.0);
            while passing != 0 {
                let slot = group * GROUP + passing.trailing_zeros() as usize;
                self.offer(window * WINDOW + slot as u32, self.sums[slot], judge)?;
                passing &= passing - 1;
            }
        }
        Ok(())
    }

    /// Access, restriction, exclusion and weight are one look-up: the chunk's class.
    fn offer(&mut self, chunk: DocId, sum: u32, judge: &mut impl Judge) -> Result<()> {
        let (segment, phrases) = (self.query.segment, self.query.phrases.as_ref());
        if sum < self.least.0 || !segment.is_alive(chunk) {
            return Ok(());
        }
        let class = self.mask.class(segment, chunk, judge)?;
        if sum < self.needs.of(class) {
            return Ok(());
        }
        if let Some(phrases) = phrases {
            let checker = match &mut self.phrases {
                Some(checker) => checker,
                none => none.insert(phrases.checker(segment)?),
            };
            if !checker.holds(chunk) {
                return Ok(());
            }
        }
        judge.offer(self.query.scored(chunk, self.scorer.relevance(sum)), class)?;
        self.follow(judge);
        Ok(())
    }
}

/// A bit for each of `sums` that is at least `least`.
#[inline]
fn at_least(sums: &[u32; GROUP], least: u32) -> u32 {
    let below = i32x4::splat(least.min(i32::MAX as u32).cast_signed() - 1);
    let passing = cast_ref::<_, [[i32; 4]; GROUP / 4]>(sums).map(|four| i32x4::from_array(four).simd_gt(below));
    if passing.into_iter().fold(i32x4::splat(0), |any, four| any | four).none() {
        return 0;
    }
    passing.iter().rev().fold(0, |bits, four| bits << 4 | four.to_bitmask())
}
