//! A query bound to a snapshot: its terms' weights and postings.

use std::sync::Arc;

use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::TermInfo;
use tantivy::{DocId, SegmentReader};

use super::bounds::TermBounds;
use super::cursor::Cursor;
use super::phrase::Phrases;
use super::{Judge, Pass, Scored, exhaustive, window};
use crate::index::failed;
use crate::index::segment::Segment;
use crate::index::snapshot::{ChunkAt, Snapshot};
use crate::model::Result;
use crate::model::record::DocKey;
use crate::text::matcher::{B, K1, idf};
use crate::text::query::Query;

/// What a match in the body, and one in the title alone, count for.
const FIELD_WEIGHTS: [f32; 2] = [1.0, 0.3];
/// The sum of all the terms' weights, in fixed point.
const FULL_SCALE: f32 = (1 << 30) as f32;

/// BM25's length normalisation, for each byte of length.
pub struct Saturation {
    /// Names the average length, which is rounded so that cached bounds outlive small changes to the index.
    pub step: i32,
    table: [f32; 256],
}

impl Saturation {
    fn new(tokens: u64, chunks: u64) -> Self {
        const STEPS_PER_DOUBLING: f32 = 16.0;
        let step = ((tokens as f32 / chunks.max(1) as f32).max(1.0).log2() * STEPS_PER_DOUBLING).round();
        let average = (step / STEPS_PER_DOUBLING).exp2();
        let norm = |id| K1 * (1.0 - B + B * FieldNormReader::id_to_fieldnorm(id as u8) as f32 / average);
        Self { step: step as i32, table: std::array::from_fn(norm) }
    }

    /// From 0 to 1.
    #[inline]
    pub fn of(&self, frequency: u32, norm: u8) -> f32 {
        let frequency = frequency.cast_signed() as f32;
        frequency / (frequency + self.table[usize::from(norm)])
    }
}

/// A term's share of a chunk's relevance. Never zero, so that zero means no match.
#[inline]
pub fn contribution(weight: f32, saturation: f32) -> u32 {
    ((weight * saturation) as i32).cast_unsigned() + 1
}

/// One term of one field, in one segment.
pub struct SegmentTerm {
    pub field: usize,
    pub info: TermInfo,
    pub weight: f32,
}

pub struct SegmentQuery<'a> {
    pub ordinal: u32,
    pub segment: &'a Segment,
    pub terms: Vec<SegmentTerm>,
    pub phrases: Option<Phrases>,
    /// For each term; filled by the first pruned pass.
    pub bounds: std::cell::OnceCell<Vec<Arc<TermBounds>>>,
}

impl SegmentQuery<'_> {
    pub fn reader(&self) -> &SegmentReader {
        &self.segment.reader
    }
}

pub struct Scorer<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) segments: Vec<SegmentQuery<'a>>,
    pub(super) saturation: [Saturation; 2],
    /// The relevance that one step of fixed point stands for.
    pub(super) unit: f32,
    rarities: Vec<f32>,
}

impl<'a> Scorer<'a> {
    pub fn new(snapshot: &'a Snapshot, query: &Query) -> Result<Self> {
        let chunks = snapshot.chunk_count();
        let mut found: Vec<Vec<SegmentTerm>> = snapshot.segments.iter().map(|_| Vec::new()).collect();
        let (mut total_weight, mut rarities) = (0.0, Vec::with_capacity(query.terms.len()));
        for (term, repeats) in &query.terms {
            let firsts: Vec<usize> = found.iter().map(Vec::len).collect();
            let mut holding = [0; 2];
            for (segment, terms) in snapshot.segments.iter().zip(&mut found) {
                // The title is part of the body, so a term that the body lacks is not in the title.
                for (field, text) in segment.text.iter().enumerate() {
                    let Some(info) = text.inverted.terms().get(term).map_err(failed)? else { break };
                    holding[field] += u64::from(info.doc_freq);
                    terms.push(SegmentTerm { field, info, weight: 0.0 });
                }
            }
            let weights =
                [0, 1].map(|field| FIELD_WEIGHTS[field] * idf(holding[field], chunks) * (K1 + 1.0) * *repeats as f32);
            total_weight += weights[0] + weights[1];
            rarities.push(if holding[0] > 0 { idf(holding[0], chunks) } else { 0.0 });
            for (terms, first) in found.iter_mut().zip(firsts) {
                terms[first..].iter_mut().for_each(|term| term.weight = weights[term.field]);
            }
        }
        let unit = total_weight / FULL_SCALE;
        let mut segments = Vec::new();
        for ((ordinal, segment), mut terms) in (0..).zip(&snapshot.segments).zip(found) {
            terms.iter_mut().for_each(|term| term.weight /= unit);
            let phrases = Phrases::new(segment, &query.phrases)?;
            if !terms.is_empty() && phrases.as_ref().is_none_or(|phrases| !phrases.candidates.is_empty()) {
                segments.push(SegmentQuery { ordinal, segment, terms, phrases, bounds: Default::default() });
            }
        }
        let tokens =
            |field: usize| snapshot.segments.iter().map(|held| held.text[field].inverted.total_num_tokens()).sum();
        Ok(Self {
            snapshot,
            segments,
            saturation: [0, 1].map(|field| Saturation::new(tokens(field), chunks)),
            unit,
            rarities,
        })
    }

    /// The inverse document frequency of each of the query's terms, or zero for one that no chunk holds.
    pub fn rarities(&self) -> &[f32] {
        &self.rarities
    }

    /// Offers `judge` every chunk that could reach its threshold.
    pub fn run(&self, pass: &Pass<'_>, judge: &mut impl Judge) -> Result<()> {
        window::run(self, pass, judge)
    }

    /// Offers `judge` every chunk that matches. The oracle for [`Self::run`].
    pub fn run_exhaustively(&self, pass: &Pass<'_>, judge: &mut impl Judge) -> Result<()> {
        exhaustive::run(self, pass, judge)
    }

    pub(super) fn scored(&self, query: &SegmentQuery<'_>, chunk: DocId, sum: u32) -> Scored {
        let at = ChunkAt { segment: query.ordinal, chunk };
        Scored { at, document: query.segment.document(chunk), relevance: sum as f32 * self.unit }
    }

    /// The best chunk of one document, whatever the rules say of it.
    pub fn best_chunk(&self, document: DocKey) -> Result<Option<Scored>> {
        let mut best = None::<Scored>;
        for query in &self.segments {
            let chunks = query.segment.chunks_of(document)?;
            if chunks.is_empty() {
                continue;
            }
            let mut sums = vec![0; chunks.len()];
            for term in &query.terms {
                let (saturation, norms) = (&self.saturation[term.field], &query.segment.text[term.field].norms);
                Cursor::open(query.segment, term.field, &term.info)?.drain(chunks.clone(), |chunk, frequency| {
                    let share = saturation.of(frequency, norms[chunk as usize]);
                    sums[(chunk - chunks.start) as usize] += contribution(term.weight, share);
                });
            }
            let mut phrases = query.phrases.as_ref().map(|phrases| phrases.checker(query.segment)).transpose()?;
            for (chunk, sum) in chunks.zip(sums).filter(|(_, sum)| *sum > 0) {
                let scored = self.scored(query, chunk, sum);
                if best.is_none_or(|best| scored.relevance > best.relevance)
                    && phrases.as_mut().is_none_or(|phrases| phrases.holds(chunk))
                {
                    best = Some(scored);
                }
            }
        }
        Ok(best)
    }
}
