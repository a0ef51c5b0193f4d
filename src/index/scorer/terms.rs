//! A query bound to a snapshot: its terms' weights and postings.

use std::ops::Range;
use std::sync::Arc;

use tantivy::DocId;
use tantivy::postings::TermInfo;

use super::Scored;
use super::phrase::Phrases;
use crate::index::failed;
use crate::index::postings::{Ceilings, Cursor, Impacts, Saturation, SegmentTerm, Share, WHOLE_SHARE, contribution};
use crate::index::segment::Segment;
use crate::index::snapshot::{ChunkAt, Snapshot};
use crate::model::Result;
use crate::model::record::DocKey;
use crate::text::matcher::{K1, idf};
use crate::text::query::Query;

/// What a match in the body, and one in the title alone, count for.
const FIELD_WEIGHTS: [f32; 2] = [1.0, 0.3];
/// The sum of all the terms' weights, in fixed point.
const FULL_SCALE: f32 = (1 << 30) as f32 * 0.99;

pub struct SegmentQuery<'a> {
    pub ordinal: u32,
    pub segment: &'a Segment,
    pub terms: Vec<SegmentTerm>,
    pub phrases: Option<Phrases>,
    /// Filled by the first pruned pass.
    pub prepared: std::cell::OnceCell<Prepared>,
}

/// What one query's terms can give in one segment. Both passes share it.
pub struct Prepared {
    /// In the order of the query's terms.
    pub impacts: Vec<Arc<Impacts>>,
    pub ceilings: Ceilings,
}

impl SegmentQuery<'_> {
    pub fn scored(&self, chunk: DocId, relevance: f32) -> Scored {
        Scored { at: ChunkAt { segment: self.ordinal, chunk }, document: self.segment.document(chunk), relevance }
    }

    /// False if `chunk` lacks a word of the phrases. True does not mean that it holds them.
    pub fn may_hold(&self, chunk: DocId) -> bool {
        self.phrases.as_ref().is_none_or(|phrases| phrases.candidates.binary_search(&chunk).is_ok())
    }

    /// Those of `chunks` that hold every phrase.
    pub fn holding_phrases(&self, chunks: Range<DocId>) -> Result<Vec<DocId>> {
        let phrases = self.phrases.as_ref().filter(|_| !chunks.is_empty());
        let mut checker = phrases.map(|phrases| phrases.checker(self.segment)).transpose()?;
        Ok(chunks.filter(|chunk| checker.as_mut().is_none_or(|checker| checker.holds(*chunk))).collect())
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
        // For each segment: the term's place in the query, its field and its postings.
        let mut found: Vec<Vec<(usize, usize, TermInfo)>> = snapshot.segments.iter().map(|_| Vec::new()).collect();
        let (mut weights, mut rarities) =
            (Vec::with_capacity(query.terms.len()), Vec::with_capacity(query.terms.len()));
        for (place, (term, repeats)) in query.terms.iter().enumerate() {
            let mut holding = [0; 2];
            for (segment, terms) in snapshot.segments.iter().zip(&mut found) {
                // The title is part of the body, so a term that the body lacks is not in the title.
                for (field, text) in segment.text.iter().enumerate() {
                    let Some(info) = text.inverted.terms().get(term).map_err(failed)? else { break };
                    holding[field] += u64::from(info.doc_freq);
                    terms.push((place, field, info));
                }
            }
            let rarity = holding.map(|holding| if holding > 0 { idf(holding, chunks) } else { 0.0 });
            weights.push([0, 1].map(|field| FIELD_WEIGHTS[field] * rarity[field] * (K1 + 1.0) * *repeats as f32));
            rarities.push(rarity[0]);
        }
        let step = weights.as_flattened().iter().sum::<f32>() / FULL_SCALE;
        let unit = step * (f32::from(Share::MAX) + 1.0) / WHOLE_SHARE;
        let mut segments = Vec::new();
        for ((ordinal, segment), terms) in (0..).zip(&snapshot.segments).zip(found) {
            let weighed = |(place, field, info): (usize, usize, _)| SegmentTerm {
                field,
                info,
                weight: (weights[place][field] / step) as u32,
            };
            let terms: Vec<_> = terms.into_iter().map(weighed).collect();
            let phrases = Phrases::new(segment, &query.phrases)?;
            if phrases.as_ref().is_none_or(|phrases| !phrases.candidates.is_empty()) {
                segments.push(SegmentQuery { ordinal, segment, terms, phrases, prepared: Default::default() });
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

    #[inline]
    pub(super) fn relevance(&self, sum: u32) -> f32 {
        sum.cast_signed() as f32 * self.unit
    }

    /// What each of `chunks` scores, in fixed point, whatever the phrases.
    pub(super) fn sums(&self, query: &SegmentQuery<'_>, chunks: Range<DocId>) -> Result<Vec<u32>> {
        let mut sums = vec![0; chunks.len()];
        for term in query.terms.iter().filter(|_| !chunks.is_empty()) {
            let (saturation, norms) = (&self.saturation[term.field], &*query.segment.text[term.field].norms);
            Cursor::open(query.segment, term.field, &term.info)?.drain(chunks.clone(), |chunk, frequency| {
                let share = saturation.of(frequency, norms[chunk as usize]);
                sums[(chunk - chunks.start) as usize] += contribution(term.weight, share);
            });
        }
        Ok(sums)
    }

    /// The best chunk of one document, whatever the rules say of it.
    pub fn best_chunk(&self, document: DocKey) -> Result<Option<Scored>> {
        let mut all = Vec::new();
        for query in &self.segments {
            let chunks = query.segment.chunks_of(document)?;
            let sums = self.sums(query, chunks.clone())?;
            for chunk in query.holding_phrases(chunks.clone())? {
                let sum = sums[(chunk - chunks.start) as usize];
                all.extend((sum > 0).then(|| query.scored(chunk, self.relevance(sum))));
            }
        }
        Ok(super::best(all))
    }
}
