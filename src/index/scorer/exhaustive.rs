//! Scores every matching chunk. It uses no bound, mask, threshold or cursor of the pruned path, whose oracle it is.

use tantivy::postings::Postings;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocSet, TERMINATED};

use super::terms::Scorer;
use super::{Judge, Pass};
use crate::index::failed;
use crate::index::postings::contribution;
use crate::model::Result;

/// Offers `judge` every chunk that matches.
pub fn run(scorer: &Scorer<'_>, pass: &Pass<'_>, judge: &mut impl Judge) -> Result<()> {
    for query in &scorer.segments {
        let mut sums = vec![0_u32; query.segment.len() as usize];
        for term in &query.terms {
            let text = &query.segment.text[term.field];
            let mut postings =
                text.inverted.read_postings_from_terminfo(&term.info, IndexRecordOption::WithFreqs).map_err(failed)?;
            while postings.doc() != TERMINATED {
                let chunk = postings.doc() as usize;
                let share = scorer.saturation[term.field].of(postings.term_freq(), text.norms[chunk]);
                sums[chunk] += contribution(term.weight, share);
                postings.advance();
            }
        }
        let mut phrases = query.phrases.as_ref().map(|phrases| phrases.checker(query.segment)).transpose()?;
        for (chunk, sum) in (0..).zip(sums) {
            if sum > 0 && query.segment.is_alive(chunk) && phrases.as_mut().is_none_or(|phrases| phrases.holds(chunk)) {
                let class = judge.classify(&query.segment.facts(chunk))?;
                if pass.weights[usize::from(class)] > 0.0 {
                    judge.offer(query.scored(chunk, scorer.relevance(sum)), class)?;
                }
            }
        }
    }
    Ok(())
}
