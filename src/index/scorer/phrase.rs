//! Required phrases. Their words narrow the candidates, and positions are read only for a chunk that could win.

use tantivy::postings::{Postings, SegmentPostings, TermInfo};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, DocSet, TERMINATED};

use crate::index::failed;
use crate::index::postings::Cursor;
use crate::index::segment::Segment;
use crate::model::Result;

/// Words this many times commoner than the rarest narrow too little to be worth their postings.
const WORTH_INTERSECTING: u32 = 32;

/// A query's phrases, in one segment.
pub struct Phrases {
    words: Vec<Vec<TermInfo>>,
    /// In order, every chunk that holds the phrases, and some that do not.
    pub candidates: Vec<DocId>,
}

impl Phrases {
    pub fn new(segment: &Segment, phrases: &[Vec<String>]) -> Result<Option<Self>> {
        if phrases.is_empty() {
            return Ok(None);
        }
        let look_up = |word: &String| segment.text[0].inverted.terms().get(word).map_err(failed);
        let words = phrases.iter().map(|phrase| phrase.iter().map(look_up).collect::<Result<Option<Vec<_>>>>());
        let Some(words) = words.collect::<Result<Option<Vec<_>>>>()? else {
            return Ok(Some(Self { words: Vec::new(), candidates: Vec::new() }));
        };
        let mut rarest_first: Vec<&TermInfo> = words.iter().flatten().collect();
        rarest_first.sort_by_key(|info| info.doc_freq);
        let mut candidates = Vec::new();
        Cursor::open(segment, 0, rarest_first[0])?.drain(0..TERMINATED, |chunk, _| candidates.push(chunk));
        for info in &rarest_first[1..] {
            if info.doc_freq / WORTH_INTERSECTING <= rarest_first[0].doc_freq {
                let mut cursor = Cursor::open(segment, 0, info)?;
                candidates.retain(|&chunk| cursor.seek(chunk) == chunk);
            }
        }
        Ok(Some(Self { words, candidates }))
    }

    pub fn checker(&self, segment: &Segment) -> Result<Checker> {
        let inverted = &segment.text[0].inverted;
        let open =
            |info| inverted.read_postings_from_terminfo(info, IndexRecordOption::WithFreqsAndPositions).map_err(failed);
        let phrases = self.words.iter().map(|phrase| phrase.iter().map(open).collect()).collect::<Result<_>>()?;
        Ok(Checker { phrases, starts: Vec::new(), positions: Vec::new() })
    }
}

pub struct Checker {
    phrases: Vec<Vec<SegmentPostings>>,
    starts: Vec<u32>,
    positions: Vec<u32>,
}

impl Checker {
    /// Whether `chunk` holds every phrase. Chunks must be asked for in rising order.
    pub fn holds(&mut self, chunk: DocId) -> bool {
        let Self { phrases, starts, positions } = self;
        phrases.iter_mut().all(|phrase| {
            (0..).zip(phrase).all(|(offset, word): (u32, _)| {
                if word.doc() > chunk || word.seek(chunk) != chunk {
                    return false;
                }
                if offset == 0 {
                    word.positions(starts);
                } else {
                    word.positions(positions);
                    starts.retain(|start| positions.binary_search(&(start + offset)).is_ok());
                }
                !starts.is_empty()
            })
        })
    }
}
