//! Hybrid relevance: what a chunk's words score, plus what its meaning does.
//!
//! Every chunk gets a bound from the scan of its bytes. Only one that could win by that bound, under its own weight, is
//! scored from its stored vector, so the result is that of scoring them all.

use tantivy::DocId;

use super::terms::{Scorer, SegmentQuery};
use super::{Judge, Pass, Scored};
use crate::index::matrix::Vectors;
use crate::index::snapshot::ChunkAt;
use crate::model::Result;
use crate::model::record::DocKey;
use crate::model::vector::Vector;

/// Turns a cosine into relevance.
#[derive(Debug, Clone, Copy)]
pub struct Meaning {
    /// The cosine up to which two texts are unrelated.
    pub floor: f32,
    pub weight: f32,
    /// How much of a chunk's resemblance to the average chunk is taken off its cosine.
    pub centring: f32,
}

/// The query, less a share of the mean vector, so that the same scan applies the centring.
struct Centred {
    direction: Vector,
    length: f32,
    /// Gives the average chunk back what it loses.
    offset: f32,
}

impl Centred {
    fn new(query: &Vector, mean: &[f32], share: f32) -> Self {
        let square = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>();
        let less = |(value, mean): (&i16, &f32)| f32::from(*value) / Vector::ONE - share * mean;
        let values: Vec<_> = query.values().iter().zip(mean).map(less).collect();
        let direction = Vector::new(&values).unwrap_or_else(|| query.clone());
        Self { direction, length: square(&values).sqrt(), offset: share * square(mean) }
    }
}

/// What a chunk's relevance is the sum of.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub words: f32,
    pub meaning: f32,
    /// `None` if it has no vector yet.
    pub cosine: Option<f32>,
}

pub struct Blend<'a> {
    scorer: &'a Scorer<'a>,
    vectors: &'a dyn Vectors,
    query: &'a Vector,
    centred: Centred,
    meaning: Meaning,
    segments: Vec<Scanned<'a>>,
}

/// For each chunk of one segment.
struct Scanned<'a> {
    query: &'a SegmentQuery<'a>,
    sums: Vec<u32>,
    /// At least its relevance.
    bounds: Vec<f32>,
}

impl<'a> Blend<'a> {
    pub fn new(scorer: &'a Scorer<'a>, vectors: &'a dyn Vectors, query: &'a Vector, meaning: Meaning) -> Result<Self> {
        let snapshot = scorer.snapshot;
        let mean = snapshot.matrices.mean(&snapshot.segments, vectors, query.values().len())?;
        let centred = Centred::new(query, &mean, meaning.centring);
        let mut blend = Self { scorer, vectors, query, centred, meaning, segments: Vec::new() };
        for terms in &scorer.segments {
            let sums = scorer.sums(terms, 0..terms.segment.len())?;
            let mut bounds = snapshot.matrices.scan(terms.segment, vectors, &blend.centred.direction)?;
            bounds.iter_mut().zip(&sums).for_each(|(bound, sum)| *bound = scorer.relevance(*sum) + blend.worth(*bound));
            blend.segments.push(Scanned { query: terms, sums, bounds });
        }
        Ok(blend)
    }

    /// The relevance of a cosine with the centred query.
    #[inline]
    fn worth(&self, cosine: f32) -> f32 {
        let above = cosine * self.centred.length + self.centred.offset - self.meaning.floor;
        if above > 0.0 { self.meaning.weight * above } else { 0.0 }
    }

    /// Offers `judge` every chunk that could reach its threshold, or if `exhaustive` every one that matches.
    pub fn run(&self, pass: &Pass<'_>, judge: &mut impl Judge, exhaustive: bool) -> Result<()> {
        let heaviest = pass.weights.iter().copied().fold(0.0, f32::max);
        for scanned in &self.segments {
            let (query, segment) = (scanned.query, scanned.query.segment);
            let mask = pass.masks.of(self.scorer.snapshot, segment);
            let mut phrases = query.phrases.as_ref().map(|phrases| phrases.checker(segment)).transpose()?;
            // Above zero, which is no match.
            let mut threshold = judge.threshold().max(f32::MIN_POSITIVE);
            for (chunk, &bound) in (0..).zip(&scanned.bounds) {
                if (bound * heaviest < threshold && !exhaustive) || !segment.is_alive(chunk) || !query.may_hold(chunk) {
                    continue;
                }
                let class = match exhaustive {
                    true => judge.classify(&segment.facts(chunk))?,
                    false => mask.class(segment, chunk, judge)?,
                };
                let weight = pass.weights[usize::from(class)];
                if (bound * weight >= threshold || (exhaustive && weight > 0.0))
                    && phrases.as_mut().is_none_or(|phrases| phrases.holds(chunk))
                    && let Some(scored) = self.scored(scanned, chunk)?
                {
                    judge.offer(scored, class)?;
                    threshold = threshold.max(judge.threshold());
                }
            }
        }
        Ok(())
    }

    /// The best chunk of one document, whatever the rules say of it.
    pub fn best_chunk(&self, document: DocKey) -> Result<Option<Scored>> {
        let mut all = Vec::new();
        for scanned in &self.segments {
            for chunk in scanned.query.holding_phrases(scanned.query.segment.chunks_of(document)?)? {
                all.extend(self.scored(scanned, chunk)?);
            }
        }
        Ok(super::best(all))
    }

    pub fn parts(&self, at: ChunkAt) -> Result<Option<Parts>> {
        let scanned = self.segments.iter().find(|scanned| scanned.query.ordinal == at.segment);
        scanned.map(|scanned| self.parts_in(scanned, at.chunk)).transpose()
    }

    fn parts_in(&self, scanned: &Scanned<'_>, chunk: DocId) -> Result<Parts> {
        let vector = self.vectors.get(scanned.query.segment.content(chunk))?;
        let cosine = vector.as_ref().map(|vector| vector.cosine(self.query));
        // Centring orders what is related, and makes nothing so.
        let related = vector.filter(|_| cosine > Some(self.meaning.floor));
        let meaning = related.map_or(0.0, |vector| self.worth(vector.cosine(&self.centred.direction)));
        let words = self.scorer.relevance(scanned.sums[chunk as usize]);
        Ok(Parts { words, meaning, cosine })
    }

    fn scored(&self, scanned: &Scanned<'_>, chunk: DocId) -> Result<Option<Scored>> {
        let Parts { words, meaning, .. } = self.parts_in(scanned, chunk)?;
        Ok((words + meaning > 0.0).then(|| scanned.query.scored(chunk, words + meaning)))
    }
}
