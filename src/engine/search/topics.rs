//! The second stage: a declared hit passes a rival on its own topic.

use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::Run;
use super::top::{Candidate, Lift};
use crate::index::ChunkAt;
use crate::model::record::DocKey;
use crate::model::{Authority, Result};
use crate::policy::lift::{self, CHALLENGERS, Comparison, FIRST_PAGE};
use crate::text::matcher::idf;
use crate::text::topic::{Term, Topic};

const TOPIC_BYTES_KEPT: usize = 64 << 20;
/// A rival no longer than this is one passage, and is compared with the declared passage and not its whole document.
const PASSAGE_BYTES: usize = 1500;
const NOTE_BYTES: usize = 400;

/// Topics already worked out. They rest on the index's statistics, so they last as long as one snapshot.
#[derive(Default)]
pub struct Topics {
    held: RwLock<Held>,
}

#[derive(Default)]
struct Held {
    snapshot: u64,
    bytes: usize,
    topics: FxHashMap<(DocKey, Option<ChunkAt>), Arc<Topic>>,
    /// Texts share most of their words, and the dictionary is slow to ask.
    rarities: FxHashMap<Term, Option<f32>>,
}

/// A declared hit, as it is compared.
struct Challenger {
    whole: Arc<Topic>,
    passage: Arc<Topic>,
    /// For each of the query's terms.
    holds: Vec<bool>,
    headed_by_query: f32,
}

impl Run<'_> {
    /// Both sides, each best first, as one ranking.
    pub(super) fn lift(&self, mut declared: Vec<Candidate>, rest: Vec<Candidate>) -> Result<Vec<Candidate>> {
        if declared.is_empty() || rest.is_empty() {
            return Ok(if rest.is_empty() { declared } else { rest });
        }
        let terms: Vec<_> = self.query.terms.iter().map(|(term, _)| Term::of(term)).collect();
        // Weakest first, each above the last, so that hits lifted over one rival keep their order.
        let mut ceilings: Vec<f32> = rest.iter().take(FIRST_PAGE).map(|rival| rival.score).collect();
        for hit in declared.iter_mut().take(CHALLENGERS).rev().filter(|hit| is_boosted(hit)) {
            if let Some(index) = self.best_rival_passed(hit, &rest[..ceilings.len()], &terms)? {
                raise(hit, ceilings[index], &rest[index]);
                ceilings[index] = hit.score;
            }
        }
        let challengers: Vec<_> = declared.iter().take(CHALLENGERS).map(|hit| (hit.document, hit.passage)).collect();
        let mut all = declared;
        all.extend(rest);
        self.sort(&mut all)?;
        if let Some(best) = all
            .iter()
            .position(|hit| is_boosted(hit) && challengers.contains(&(hit.document, hit.passage)))
            .filter(|place| *place >= FIRST_PAGE)
            && lift::earns_first_page(all[best].relevance, all[0].relevance)
        {
            let last_on_page = all[FIRST_PAGE - 1];
            raise(&mut all[best], last_on_page.score, &last_on_page);
            // Stable, so the ties that are already in order stay so.
            all.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        Ok(all)
    }

    fn best_rival_passed(&self, hit: &Candidate, rivals: &[Candidate], terms: &[Term]) -> Result<Option<usize>> {
        let share = |rival: &Candidate| hit.relevance / rival.relevance;
        let ahead = rivals.iter().enumerate().take_while(|(_, rival)| rival.score >= hit.score);
        let mut within_reach = ahead.filter(|(_, rival)| lift::is_within_reach(share(rival))).peekable();
        let Some(ours) = within_reach.peek().map_or(Ok(None), |_| self.challenger(hit, terms))? else {
            return Ok(None);
        };
        let covered = self.share_of_query(|_| true, |term| ours.holds[term]);
        for (index, rival) in
            within_reach.filter(|(index, rival)| *index == 0 || lift::is_worth_comparing(share(rival), covered))
        {
            let Some(theirs) = self.topic(rival.document, None)? else { continue };
            let of_passage = if theirs.is_short(PASSAGE_BYTES) && !ours.whole.is_short(PASSAGE_BYTES) {
                ours.passage.likeness(&theirs)
            } else {
                0.0
            };
            let comparison = Comparison {
                share: share(rival),
                likeness: ours.whole.likeness(&theirs).max(of_passage),
                names_rival: ours.whole.names(&theirs) || ours.passage.names(&theirs),
                headed_by_query: ours.headed_by_query,
                is_note: theirs.is_short(NOTE_BYTES),
                lacking: 0.0,
            };
            // What it lacks only counts against it, so most comparisons end before that is worked out.
            let lacking = || self.share_of_query(|term| theirs.holds(terms[term]), |term| !ours.holds[term]);
            if lift::is_same_topic(&comparison) && lift::is_same_topic(&Comparison { lacking: lacking(), ..comparison })
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn challenger(&self, hit: &Candidate, terms: &[Term]) -> Result<Option<Challenger>> {
        let (Some(whole), Some(passage)) = (self.topic(hit.document, None)?, self.topic(hit.document, hit.chunk)?)
        else {
            return Ok(None);
        };
        let holds = terms.iter().map(|term| passage.holds(*term) || whole.holds(*term)).collect();
        let headed_by_query = self.share_of_query(|_| true, |term| passage.is_headed_by(terms[term]));
        Ok(Some(Challenger { whole, passage, holds, headed_by_query }))
    }

    /// Of the query's terms that are `among`, the share that is `counted`, each by its rarity.
    fn share_of_query(&self, among: impl Fn(usize) -> bool, counted: impl Fn(usize) -> bool) -> f32 {
        let (mut part, mut whole) = (0.0, f32::MIN_POSITIVE);
        for (term, rarity) in self.scorer.rarities().iter().enumerate().filter(|(term, _)| among(*term)) {
            whole += rarity;
            part += if counted(term) { *rarity } else { 0.0 };
        }
        part / whole
    }

    /// The topic of a document, or of one chunk of it. `None` if it has been hidden or edited since it was indexed.
    fn topic(&self, key: DocKey, at: Option<ChunkAt>) -> Result<Option<Arc<Topic>>> {
        let (held, snapshot) = (self.topics.held.read(), self.snapshot.identity());
        if let Some(known) = held.topics.get(&(key, at)).filter(|_| held.snapshot == snapshot) {
            return Ok(Some(known.clone()));
        }
        drop(held);
        let Some(document) = self.view.servable(key)? else { return Ok(None) };
        if at.is_some_and(|at| self.snapshot.version(at) != document.version.number) {
            return Ok(None);
        }
        let (title, chunk) = (&document.version.title, at.map(|at| self.snapshot.chunk(at)).transpose()?);
        let (headings, text) = match &chunk {
            Some(chunk) => (
                [chunk.nearest_heading(title), title, &chunk.heading],
                self.view.passage(&document, chunk.span.clone())?,
            ),
            None => ([title, "", ""], self.view.text(&document)?),
        };
        let (chunks, mut looked_up) = (self.snapshot.chunk_count(), Vec::new());
        let rarity = |term: &str| {
            let held = self.topics.held.read();
            if let Some(known) = held.rarities.get(&Term::of(term)).filter(|_| held.snapshot == snapshot) {
                return Ok(*known);
            }
            drop(held);
            let holding = self.snapshot.chunks_holding(term)?;
            let rarity = (holding > 1).then(|| idf(holding, chunks));
            looked_up.push((Term::of(term), rarity));
            Ok(rarity)
        };
        let topic = Arc::new(Topic::new(&document.head.id, &headings, text, rarity)?);
        let mut held = self.topics.held.write();
        if held.snapshot != snapshot || held.bytes > TOPIC_BYTES_KEPT {
            *held = Held { snapshot, ..Held::default() };
        }
        held.bytes += topic.bytes() + 2 * size_of_val(looked_up.as_slice());
        held.rarities.extend(looked_up);
        held.topics.insert((key, at), topic.clone());
        Ok(Some(topic))
    }
}

fn is_boosted(hit: &Candidate) -> bool {
    hit.rating.declared && hit.rating.tier == Authority::Authoritative
}

/// Puts `hit` just above the score `above`, on account of `rival`.
fn raise(hit: &mut Candidate, above: f32, rival: &Candidate) {
    let factor = (above * 1.0001 / hit.score).max(1.0);
    hit.score *= factor;
    hit.lift = Some(Lift { factor: factor * hit.lift.map_or(1.0, |earlier| earlier.factor), over: rival.document });
}
