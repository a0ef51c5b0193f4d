//! The second stage: a declared hit passes a rival on its own topic.

use std::cell::OnceCell;
use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::Run;
use super::rank::{Ranked, sort};
use crate::index::ChunkAt;
use crate::model::record::DocKey;
use crate::model::{Authority, Result};
use crate::policy::lift::{self, CONTENDERS, Comparison};
use crate::text::analyzer::analyze;
use crate::text::matcher::idf;
use crate::text::topic::Topic;

const TOPIC_BYTES_KEPT: usize = 64 << 20;
/// A rival no longer than this is one passage, and is compared with the declared passage and not its whole document.
const PASSAGE_BYTES: usize = 1500;

/// Topics already worked out. They rest on the index's statistics, so they last as long as one snapshot.
#[derive(Default)]
pub struct Topics {
    held: RwLock<Held>,
}

#[derive(Default)]
struct Held {
    snapshot: (u64, u64),
    bytes: usize,
    topics: FxHashMap<(DocKey, u32, Option<ChunkAt>), Arc<Topic>>,
}

/// A hit, with what is worked out about it only if it is compared.
struct Contender<'a> {
    hit: &'a Ranked,
    whole: OnceCell<Arc<Topic>>,
    passage: OnceCell<Arc<Topic>>,
    headed_by_query: OnceCell<f32>,
}

impl<'a> Contender<'a> {
    fn new(hit: &'a Ranked) -> Self {
        Self { hit, whole: OnceCell::new(), passage: OnceCell::new(), headed_by_query: OnceCell::new() }
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl Run<'_> {
    /// Both sides, each best first, as one ranking.
    pub(super) fn lift(&self, mut declared: Vec<Ranked>, rest: Vec<Ranked>) -> Result<Vec<Ranked>> {
        let rivals: Vec<_> = rest.iter().take(CONTENDERS).map(Contender::new).collect();
        // Rising, so that hits lifted over one rival keep their order.
        let mut ceiling = FxHashMap::<usize, f32>::default();
        for hit in declared.iter_mut().take(CONTENDERS).rev().filter(|hit| is_boosted(hit)) {
            if let Some(index) = self.best_rival_passed(&Contender::new(hit), &rivals)? {
                let above = ceiling.entry(index).or_insert(rest[index].candidate.score);
                raise(hit, *above, &rest[index]);
                *above = hit.candidate.score;
            }
        }
        drop(rivals);
        let mut all = declared;
        all.extend(rest);
        sort(&mut all);
        if let Some(best) = all.iter().position(is_boosted).filter(|place| *place >= CONTENDERS)
            && lift::earns_first_page(all[best].candidate.relevance, all[0].candidate.relevance)
        {
            let (ahead, from_best) = all.split_at_mut(best);
            let last_on_page = &ahead[CONTENDERS - 1];
            raise(&mut from_best[0], last_on_page.candidate.score, last_on_page);
            sort(&mut all);
        }
        Ok(all)
    }

    fn best_rival_passed(&self, declared: &Contender<'_>, rivals: &[Contender<'_>]) -> Result<Option<usize>> {
        let own = &declared.hit.candidate;
        for (index, rival) in rivals.iter().enumerate().take_while(|(_, rival)| rival.hit.candidate.score >= own.score)
        {
            if lift::is_within_reach(own.relevance, rival.hit.candidate.relevance)
                && lift::is_same_topic(&self.compare(declared, rival)?)
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn compare(&self, declared: &Contender<'_>, rival: &Contender<'_>) -> Result<Comparison> {
        let ours = once(&declared.whole, || self.topic(declared.hit, None))?;
        let theirs = once(&rival.whole, || self.topic(rival.hit, None))?;
        let mut likeness = ours.likeness(theirs);
        let mut passage = ours;
        if let Some(at) = self.chunk_of(declared.hit).filter(|_| !ours.is_short(PASSAGE_BYTES)) {
            passage = once(&declared.passage, || self.topic(declared.hit, Some(at)))?;
            if theirs.is_short(PASSAGE_BYTES) {
                likeness = likeness.max(passage.likeness(theirs));
            }
        }
        Ok(Comparison {
            share: declared.hit.candidate.relevance / rival.hit.candidate.relevance,
            likeness,
            names_rival: ours.names(theirs) || passage.names(theirs),
            headed_by_query: *once(&declared.headed_by_query, || self.headed_by_query(declared.hit))?,
            lacking: self.share_of_query(|term| theirs.holds(term), |term| !ours.holds(term) && !passage.holds(term)),
        })
    }

    /// Of the query's terms that are `among`, the share that is `counted`, each by its rarity.
    fn share_of_query(&self, among: impl Fn(&str) -> bool, counted: impl Fn(&str) -> bool) -> f32 {
        let (mut part, mut whole) = (0.0, f32::MIN_POSITIVE);
        for ((term, _), rarity) in
            self.query.terms.iter().zip(self.scorer.rarities()).filter(|((term, _), _)| among(term))
        {
            whole += rarity;
            part += if counted(term) { *rarity } else { 0.0 };
        }
        part / whole
    }

    fn headed_by_query(&self, hit: &Ranked) -> Result<f32> {
        let heading = self
            .chunk_of(hit)
            .map(|at| self.snapshot.chunk(at))
            .transpose()?
            .map(|chunk| chunk.heading)
            .unwrap_or_default();
        let mut held = Vec::new();
        for text in [&hit.document.version.title, &heading] {
            analyze(text, |token| {
                held.extend(self.query.position(token.term).map(|index| self.query.terms[index].0.as_str()))
            });
        }
        Ok(self.share_of_query(|_| true, |term| held.contains(&term)))
    }

    fn chunk_of(&self, hit: &Ranked) -> Option<ChunkAt> {
        hit.candidate.chunk.filter(|at| self.snapshot.version(*at) == hit.document.version.number)
    }

    /// The topic of a hit's document, or of one chunk of it.
    fn topic(&self, hit: &Ranked, chunk: Option<ChunkAt>) -> Result<Arc<Topic>> {
        let (document, snapshot) = (&hit.document, self.snapshot.identity());
        let key = (document.key, document.version.number, chunk);
        if let Some(known) = Some(self.topics.held.read())
            .filter(|held| held.snapshot == snapshot)
            .and_then(|held| held.topics.get(&key).cloned())
        {
            return Ok(known);
        }
        let chunk = chunk.map(|at| self.snapshot.chunk(at)).transpose()?;
        let (title, text) = match &chunk {
            Some(chunk) => {
                (chunk.nearest_heading(&document.version.title), self.view.passage(document, chunk.span.clone())?)
            }
            None => (document.version.title.as_str(), self.view.text(document)?),
        };
        let chunks = self.snapshot.chunk_count();
        let rarity = |term: &str| {
            Ok(Some(self.snapshot.chunks_holding(term)?)
                .filter(|holding| *holding > 1)
                .map(|holding| idf(holding, chunks)))
        };
        let topic = Arc::new(Topic::new(&document.head.id, title, text, rarity)?);
        let mut held = self.topics.held.write();
        if held.snapshot != snapshot || held.bytes > TOPIC_BYTES_KEPT {
            *held = Held { snapshot, ..Held::default() };
        }
        held.bytes += topic.bytes();
        held.topics.insert(key, topic.clone());
        Ok(topic)
    }
}

fn is_boosted(hit: &Ranked) -> bool {
    hit.candidate.rating.declared && hit.candidate.rating.tier == Authority::Authoritative
}

/// Puts `hit` just above the score `above`, on account of `rival`.
fn raise(hit: &mut Ranked, above: f32, rival: &Ranked) {
    let factor = (above * 1.0001 / hit.candidate.score).max(1.0);
    hit.candidate.score *= factor;
    hit.lift = Some((factor * hit.lift.as_ref().map_or(1.0, |(earlier, _)| *earlier), rival.document.head.id.clone()));
}
