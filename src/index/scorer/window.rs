//! Windowed MaxScore.
//!
//! In each window the terms are split in two. The *optional* ones could not together reach the threshold, so a winner
//! must hold an *essential* one. The essential postings are summed; a chunk stays a candidate only while its sum, plus
//! what the optional terms could still give, meets the need of its own class; and the optional terms are probed one by
//! one, for the candidates alone.

use std::cmp::Reverse;
use std::ops::Range;

use tantivy::DocId;

use super::cursor::Cursor;
use super::masks::SegmentMask;
use super::phrase::Checker;
use super::terms::{Saturation, Scorer, SegmentQuery, SegmentTerm, contribution};
use super::{CLASSES, Judge, Pass, UNJUDGED, WINDOW};
use crate::model::Result;

const SLOTS: usize = WINDOW as usize;
const SLACK: u32 = 8;
const STRIPES: usize = 16;
/// With fewer postings than this, walking them twice costs more than it spares.
const WORTH_SCOUTING: u64 = 1000;

pub fn run(scorer: &Scorer<'_>, pass: &Pass<'_>, judge: &mut impl Judge) -> Result<()> {
    let mut needs = Needs::new(pass.weights, scorer.unit);
    let mut scratch = Scratch { sums: [0; SLOTS], passing: [0; SLOTS / 64], candidates: Vec::new() };
    for query in &scorer.segments {
        let mask = pass.masks.of(scorer.snapshot, query.segment);
        let within = pass.within.map(|documents| mask.within(query.segment, documents)).transpose()?;
        let both: Vec<DocId>;
        let members = match (within, &query.phrases) {
            (Some(within), Some(phrases)) => {
                both = within.iter().copied().filter(|chunk| phrases.candidates.binary_search(chunk).is_ok()).collect();
                Some(both.as_slice())
            }
            (None, Some(phrases)) => Some(phrases.candidates.as_slice()),
            (within, None) => within,
        };
        if members.is_none_or(|members| !members.is_empty()) {
            Walk::new(scorer, query, &mask, &mut needs, &mut scratch)?.all_windows(members, judge)?;
        }
    }
    Ok(())
}

/// The least sum with which a chunk of each class can reach the threshold.
struct Needs {
    threshold: f32,
    per_point: [f32; CLASSES],
    by_class: [u32; CLASSES],
}

impl Needs {
    fn new(weights: &[f32; CLASSES], unit: f32) -> Self {
        let mut weights = *weights;
        weights[usize::from(UNJUDGED)] = weights.iter().copied().fold(0.0, f32::max);
        // A little less than exact, so that rounding never prunes a tie.
        let per_point = weights.map(|weight| (1.0 - 1e-5) / (weight * unit));
        Self { threshold: 0.0, by_class: weights.map(|weight| if weight > 0.0 { 1 } else { u32::MAX }), per_point }
    }

    fn follow(&mut self, threshold: f32) {
        if threshold > self.threshold {
            self.threshold = threshold;
            self.by_class = self.per_point.map(|per_point| ((threshold * per_point) as u32).max(1));
        }
    }

    fn least(&self) -> u32 {
        self.by_class[usize::from(UNJUDGED)]
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    chunk: DocId,
    sum: u32,
    need: u32,
}

struct Scratch {
    sums: [u32; SLOTS],
    /// A bit for each sum that is high enough to go on with.
    passing: [u64; SLOTS / 64],
    candidates: Vec<Candidate>,
}

struct Term<'a> {
    source: &'a SegmentTerm,
    cursor: Cursor,
    weight: f32,
    norms: &'a [u8],
    saturation: &'a Saturation,
    windows: &'a [u8],
    /// The fixed point that one step of `windows` stands for, rounded up.
    step: u32,
    postings: u32,
    /// For the window at hand.
    bound: u32,
    essential: bool,
}

struct Walk<'a> {
    scorer: &'a Scorer<'a>,
    query: &'a SegmentQuery<'a>,
    mask: &'a SegmentMask,
    warm: bool,
    needs: &'a mut Needs,
    scratch: &'a mut Scratch,
    /// Heaviest first, which is the order of probing.
    terms: Vec<Term<'a>>,
    /// Indexes into `terms`: those that spare the most postings for their weight come first.
    optional_first: Vec<usize>,
    phrases: Option<Checker>,
}

impl<'a> Walk<'a> {
    fn new(
        scorer: &'a Scorer<'a>,
        query: &'a SegmentQuery<'a>,
        mask: &'a SegmentMask,
        needs: &'a mut Needs,
        scratch: &'a mut Scratch,
    ) -> Result<Self> {
        let bounds = match query.bounds.get() {
            Some(bounds) => bounds,
            None => {
                let cache = &scorer.snapshot.bounds;
                let bounds =
                    query.terms.iter().map(|term| cache.get(query.segment, term, &scorer.saturation[term.field]));
                let bounds = bounds.collect::<Result<_>>()?;
                query.bounds.get_or_init(|| bounds)
            }
        };
        let mut heaviest_first: Vec<_> = query.terms.iter().zip(bounds).collect();
        heaviest_first.sort_by_key(|(term, _)| Reverse(term.weight as u32));
        let mut terms = Vec::with_capacity(heaviest_first.len());
        for (term, bounds) in heaviest_first {
            terms.push(Term {
                source: term,
                cursor: Cursor::open(query.segment, term.field, &term.info)?,
                weight: term.weight,
                norms: &query.segment.text[term.field].norms,
                saturation: &scorer.saturation[term.field],
                windows: &bounds.windows,
                step: (term.weight / 255.0) as u32 + 2,
                postings: term.info.doc_freq,
                bound: 0,
                essential: false,
            });
        }
        let mut optional_first: Vec<usize> = (0..terms.len()).collect();
        let cost = |index: &usize| terms[*index].weight / terms[*index].postings as f32;
        optional_first.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let phrases = query.phrases.as_ref().map(|phrases| phrases.checker(query.segment)).transpose()?;
        Ok(Self { scorer, query, mask, warm: mask.is_warm(), needs, scratch, terms, optional_first, phrases })
    }

    /// `members`, if given, are the only chunks that can win, in order.
    fn all_windows(mut self, members: Option<&[DocId]>, judge: &mut impl Judge) -> Result<()> {
        let mut ceilings = vec![0_u32; self.query.segment.len().div_ceil(WINDOW) as usize];
        for term in &self.terms {
            ceilings.iter_mut().zip(term.windows).for_each(|(sum, &byte)| *sum += term.step * u32::from(byte));
        }
        self.needs.follow(judge.threshold());
        if let Some(mut rest) = members {
            while let Some(number) = rest.first().map(|first| first / WINDOW) {
                let here;
                (here, rest) =
                    rest.split_at(rest[..rest.len().min(SLOTS)].partition_point(|chunk| chunk / WINDOW == number));
                if ceilings[number as usize] >= self.needs.least() {
                    self.window(number, Some(here), judge)?;
                }
            }
            return Ok(());
        }
        if ceilings.len() >= 4 * STRIPES
            && self.terms.iter().map(|term| u64::from(term.postings)).sum::<u64>() >= WORTH_SCOUTING
        {
            self.scout(&mut ceilings, judge)?;
        }
        for (number, ceiling) in (0..).zip(ceilings) {
            if ceiling >= self.needs.least() {
                self.window(number, None, judge)?;
            }
        }
        Ok(())
    }

    /// Takes the most promising window of each stripe first. That raises the threshold near to its end, so that most
    /// other windows are skipped.
    fn scout(&mut self, ceilings: &mut [u32], judge: &mut impl Judge) -> Result<()> {
        let width = ceilings.len().div_ceil(STRIPES);
        for (stripe, ceilings) in ceilings.chunks_mut(width).enumerate() {
            let highest = ceilings.iter().copied().max().filter(|highest| *highest >= self.needs.least());
            if let Some(best) = highest.and_then(|highest| ceilings.iter().position(|ceiling| *ceiling == highest)) {
                ceilings[best] = 0;
                self.window((stripe * width + best) as u32, None, judge)?;
            }
        }
        self.rewind()
    }

    fn rewind(&mut self) -> Result<()> {
        for term in &mut self.terms {
            term.cursor = Cursor::open(self.query.segment, term.source.field, &term.source.info)?;
        }
        self.phrases = self.query.phrases.as_ref().map(|phrases| phrases.checker(self.query.segment)).transpose()?;
        Ok(())
    }

    fn window(&mut self, number: u32, members: Option<&[DocId]>, judge: &mut impl Judge) -> Result<()> {
        let (mut remaining, essential_postings) = self.split(number as usize);
        let chunks = members
            .map_or(number * WINDOW..(number + 1) * WINDOW, |members| members[0]..members[members.len() - 1] + 1);
        let postings_here = essential_postings * chunks.len() as u64 / u64::from(self.query.segment.len());
        self.scratch.candidates.clear();
        match members {
            // Few enough to probe for, with no essential term at all.
            Some(members) if 2 * members.len() as u64 <= postings_here => {
                self.terms.iter_mut().for_each(|term| term.essential = false);
                remaining = self.terms.iter().map(|term| term.bound).sum();
                self.scratch.candidates.extend(members.iter().map(|&chunk| Candidate { chunk, sum: 0, need: 0 }));
            }
            _ => self.sum_essential(chunks, members, remaining),
        }
        if self.scratch.candidates.is_empty() {
            return Ok(());
        }
        self.weigh(remaining, judge)?;
        self.probe_optional(remaining);
        self.offer(judge)
    }

    /// Marks the essential terms. Returns what the others could give, and the essential terms' postings in the segment.
    fn split(&mut self, window: usize) -> (u32, u64) {
        // Optional terms that could all but reach the threshold would make a candidate of every essential posting.
        let (mut optional, mut postings, room) = (0, 0, self.needs.least() - self.needs.least() / SLACK);
        for &index in &self.optional_first {
            let term = &mut self.terms[index];
            term.bound = term.step * u32::from(term.windows[window]);
            term.essential = optional + term.bound >= room;
            if term.essential {
                postings += u64::from(term.postings);
            } else {
                optional += term.bound;
            }
        }
        (optional, postings)
    }

    fn sum_essential(&mut self, chunks: Range<DocId>, members: Option<&[DocId]>, remaining: u32) {
        let Scratch { sums, passing, candidates } = &mut *self.scratch;
        let least = self.needs.least() - remaining;
        let alone = members.is_none() && self.terms.iter().filter(|term| term.essential).count() == 1;
        for term in self.terms.iter_mut().filter(|term| term.essential) {
            let (weight, norms, saturation) = (term.weight, term.norms, term.saturation);
            let share = |chunk: DocId, frequency| contribution(weight, saturation.of(frequency, norms[chunk as usize]));
            if alone {
                return term.cursor.drain(chunks.clone(), |chunk, frequency| {
                    let sum = share(chunk, frequency);
                    if sum >= least {
                        candidates.push(Candidate { chunk, sum, need: 0 });
                    }
                });
            }
            term.cursor.drain(chunks.clone(), |chunk, frequency| {
                let slot = chunk as usize % SLOTS;
                sums[slot] += share(chunk, frequency);
                passing[slot / 64] |= u64::from(sums[slot] >= least) << (slot % 64);
            });
        }
        let candidate = |chunk: DocId| Candidate { chunk, sum: sums[chunk as usize % SLOTS], need: 0 };
        match members {
            Some(members) => {
                candidates.extend(members.iter().copied().map(candidate).filter(|found| found.sum >= least))
            }
            None => {
                for (word, mut bits) in (0..).zip(*passing) {
                    while bits != 0 {
                        candidates.push(candidate(chunks.start + word * 64 + bits.trailing_zeros()));
                        bits &= bits - 1;
                    }
                }
            }
        }
        let first = chunks.start as usize % SLOTS;
        sums[first..first + chunks.len()].fill(0);
        passing.fill(0);
    }

    /// Gives each candidate the need of its own class: access, restriction, exclusion and weight in one look-up.
    fn weigh(&mut self, remaining: u32, judge: &mut impl Judge) -> Result<()> {
        let candidates = &mut self.scratch.candidates;
        let mut kept = 0;
        for index in 0..candidates.len() {
            let mut candidate = candidates[index];
            let mut class = self.mask.peek(candidate.chunk);
            if class == usize::from(UNJUDGED) && self.warm {
                class = usize::from(self.mask.class(self.query.segment, candidate.chunk, judge)?);
            }
            candidate.need = self.needs.by_class[class];
            candidates[kept] = candidate;
            kept += usize::from(candidate.sum + remaining >= candidate.need);
        }
        candidates.truncate(kept);
        Ok(())
    }

    fn probe_optional(&mut self, mut remaining: u32) {
        let candidates = &mut self.scratch.candidates;
        for term in self.terms.iter_mut().filter(|term| !term.essential && term.bound > 0) {
            if candidates.is_empty() {
                return;
            }
            remaining -= term.bound;
            let mut kept = 0;
            for index in 0..candidates.len() {
                let mut candidate = candidates[index];
                if term.cursor.seek(candidate.chunk) == candidate.chunk {
                    let share = term.saturation.of(term.cursor.frequency(), term.norms[candidate.chunk as usize]);
                    candidate.sum += contribution(term.weight, share);
                }
                candidates[kept] = candidate;
                kept += usize::from(candidate.sum + remaining >= candidate.need);
            }
            candidates.truncate(kept);
        }
    }

    fn offer(&mut self, judge: &mut impl Judge) -> Result<()> {
        let segment = self.query.segment;
        for &Candidate { chunk, sum, .. } in &self.scratch.candidates {
            if sum < self.needs.least() || !segment.is_alive(chunk) {
                continue;
            }
            let class = self.mask.class(segment, chunk, judge)?;
            if sum >= self.needs.by_class[usize::from(class)]
                && self.phrases.as_mut().is_none_or(|check| check.holds(chunk))
            {
                judge.offer(self.scorer.scored(self.query, chunk, sum), class)?;
                self.needs.follow(judge.threshold());
            }
        }
        Ok(())
    }
}
