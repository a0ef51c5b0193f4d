//! The review queue, and what supports a document.

use serde::Serialize;

use super::labels::Labels;
use super::view::View;
use crate::engine::caller::Caller;
use crate::engine::standing::Passages;
use crate::engine::statement::{Evidence, Statement};
use crate::model::record::{Noted, PassageRef, Pin};
use crate::model::{Result, ReviewState, Timestamp, Trust, Verdict};
use crate::policy::access::{Basis, Reach, Readable};
use crate::store::KeySet;
use crate::text::entries::entries;
use crate::text::one_line;
use crate::text::outline::line_breaks;
use crate::text::summary::clip;

/// Of a whole document that is cited, only the opening is shown.
const CITED_CHARS: usize = 4000;

/// A version that waits for review.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct QueueItem {
    /// The document, at the waiting version.
    #[serde(flatten)]
    pub labels: Labels,
    /// Who wrote it.
    pub author: String,
    /// When.
    pub recorded_at: Timestamp,
    /// Its text.
    pub text: String,
    /// The version that answers while this one waits, if there is one.
    pub answering: Option<u32>,
    /// What the check made of it.
    pub verdict: Verdict,
    /// Which verifier ran.
    pub verifier: String,
    /// How many of its statements stayed unverified.
    pub unverified: usize,
    /// Its other statements, each with those of its passages that the caller can read.
    pub statements: Vec<Statement>,
    /// What it cites.
    pub evidence: Vec<Cited>,
}

/// A document with its evidence and its review.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Support {
    /// The document, at the version that answers.
    #[serde(flatten)]
    pub labels: Labels,
    /// Its text.
    pub text: String,
    /// Where that version stands in review, if it was ever put up.
    pub review: Option<ReviewState>,
    /// A later version that waits for review, if the caller can read one.
    pub waiting: Option<u32>,
    /// What it cites.
    pub evidence: Vec<Cited>,
    /// Every step of its review, oldest first.
    pub log: Vec<ReviewStep>,
}

/// One citation. If its source is withheld or missing, this is a stub with no id and no text.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cited {
    /// The source.
    pub id: Option<String>,
    /// The passage as it was when cited, or the opening of the document if all of it is cited.
    pub text: Option<String>,
    /// Whether the source still says it, and is not stale.
    pub current: bool,
    /// The source's state today.
    pub trust: Trust,
}

/// One line of a review log.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ReviewStep {
    /// Who acted.
    pub by: String,
    /// When.
    pub at: Timestamp,
    /// On which version.
    pub version: u32,
    /// Its state before, or `None` as it enters the queue.
    pub from: Option<ReviewState>,
    /// Its state after.
    pub to: ReviewState,
    /// The reason given, which may be empty.
    pub why: String,
}

impl Caller {
    /// What waits for the caller's review, and what of the caller's waits for another's, oldest first. Under a
    /// project, what was submitted to other projects is left out.
    pub fn queue(&self) -> Result<Vec<QueueItem>> {
        let _span = tracing::info_span!("queue").entered();
        let mut items = self
            .read(|view| view.waiting()?.iter().map(|waiting| view.queue_item(waiting)).collect::<Result<Vec<_>>>())?;
        // What came by another way than a submission has not been checked yet.
        for item in items.iter_mut().filter(|item| item.verifier.is_empty()) {
            let opening = &item.text[..item.text.floor_char_boundary(crate::limits::DRAFT_BYTES)];
            let reply = self.check(crate::Check::new(opening).revising(&item.labels.id))?;
            item.verdict =
                reply.verdict.max(if opening.len() < item.text.len() { Verdict::Flag } else { Verdict::Pass });
            (item.verifier, item.unverified) = (reply.verifier, reply.unverified);
            item.statements = reply.statements.into_iter().filter(|statement| !statement.evidence.is_empty()).collect();
        }
        items.sort_by(|a, b| (a.recorded_at, &a.labels.id).cmp(&(b.recorded_at, &b.labels.id)));
        Ok(items)
    }

    /// A document with each of its citations, their passages and states, and its review log.
    pub fn support(&self, id: &str) -> Result<Support> {
        let _span = tracing::info_span!("support").entered();
        self.read(|view| {
            let (document, readable) = (view.require(id)?, view.versions(id)?);
            let mut log = Vec::new();
            for (_, event) in view.tables.review_log.under(view.txn, &document.key)? {
                if readable.iter().any(|held| held.version.number == event.version) {
                    log.push(ReviewStep {
                        by: view.name(event.by)?,
                        at: event.at,
                        version: event.version,
                        from: event.from,
                        to: event.to,
                        why: event.why,
                    });
                }
            }
            let waits = |last: &&Readable| {
                last.version.number > document.version.number
                    && last.version.review_state() == Some(ReviewState::Pending)
            };
            Ok(Support {
                labels: view.labels(&document)?,
                text: view.text(&document)?.to_owned(),
                review: document.version.review_state(),
                waiting: readable.last().filter(waits).map(|last| last.version.number),
                evidence: view.citations(&document)?,
                log,
            })
        })
    }
}

impl View<'_> {
    /// The pending versions that the caller wrote or reviews.
    pub fn waiting(&self) -> Result<Vec<Readable>> {
        let named = self.plan.frame.as_ref().map(|frame| frame.project.key);
        let mut waiting = Vec::new();
        for key in self.tables.set(self.txn, KeySet::Queue)? {
            let Some(head) = self.tables.heads.get(self.txn, &key)?.filter(|head| !head.deleted) else { continue };
            for number in [head.latest, head.serving] {
                let Some(found) = self.open_version(key, number)? else { continue };
                let Some(review) = found.version.review.filter(|review| review.state == ReviewState::Pending) else {
                    continue;
                };
                let is_elsewhere = named.zip(review.project).is_some_and(|(named, theirs)| named != theirs);
                if !is_elsewhere && (found.basis() == Basis::Own || self.plan.viewer.reviews(&review)) {
                    waiting.push(self.with_own_standing(found)?);
                }
                break;
            }
        }
        Ok(waiting)
    }

    fn queue_item(&self, waiting: &Readable) -> Result<QueueItem> {
        let findings = self.tables.findings.get(self.txn, &(waiting.key, waiting.version.number))?.unwrap_or_default();
        let statement = |Noted { text, line, result, by_verifier, evidence }: Noted| {
            let evidence =
                evidence.into_iter().filter_map(|source| self.evidence(source).transpose()).collect::<Result<_>>()?;
            Ok(Statement { text, line, result, by_verifier, evidence })
        };
        Ok(QueueItem {
            labels: self.labels(waiting)?,
            author: self.name(waiting.head.owner)?,
            recorded_at: waiting.version.recorded,
            text: self.text(waiting)?.to_owned(),
            answering: Some(waiting.head.serving).filter(|serving| *serving != waiting.version.number),
            verdict: findings.verdict,
            verifier: findings.verifier,
            unverified: findings.unverified as usize,
            statements: findings.statements.into_iter().map(statement).collect::<Result<_>>()?,
            evidence: self.citations(waiting)?,
        })
    }

    fn evidence(&self, source: PassageRef) -> Result<Option<Evidence>> {
        let Some(document) = self.open_version(source.document, source.version)? else { return Ok(None) };
        let (text, line) = match source.entry {
            Some(entry) => (entries(self.text(&document)?).into_iter().nth(entry as usize).unwrap_or_default(), None),
            None => {
                let (start, end) = (source.span.start as usize, source.span.end as usize);
                (
                    one_line(self.passage(&document, start..end)?),
                    Some(1 + line_breaks(self.passage(&document, 0..start)?)),
                )
            }
        };
        Ok(Some(Evidence {
            id: document.head.id.clone(),
            text,
            line,
            in_brief: self.plan.is_declared(document.key),
            source,
        }))
    }

    fn citations(&self, document: &Readable) -> Result<Vec<Cited>> {
        let mut passages = Passages::default();
        document.version.cites.iter().map(|pin| self.cited(document, pin, &mut passages)).collect()
    }

    fn cited(&self, citer: &Readable, pin: &Pin, passages: &mut Passages) -> Result<Cited> {
        let stub = |trust| Ok(Cited { id: None, text: None, current: false, trust });
        let Some(entry) = self.tables.follow(self.txn, citer.head.owner, &pin.link)? else {
            return stub(if pin.link.target.is_some() { Trust::StaleSource } else { Trust::SourceMissing });
        };
        let then = self.open_version(entry.key, pin.version)?;
        if entry.head.deleted {
            let id = then.map(|then| then.head.id.clone());
            return Ok(Cited { id, text: None, current: false, trust: Trust::StaleSource });
        }
        let Some(source) = self.admit(entry, Reach::Named) else { return stub(Trust::PolicyLimited) };
        let (trust, is_false) =
            (self.rate(&source, source.version.tier).trust, self.plan.excluded.contains(source.key));
        let span = pin.passage.as_ref().map_or(0..usize::MAX, |span| span.start as usize..span.end as usize);
        let text = then.filter(|_| !is_false).map(|then| self.passage(&then, span)).transpose()?;
        Ok(Cited {
            id: Some(source.head.id.clone()),
            text: text.map(|text| clip(text, CITED_CHARS)),
            current: !is_false
                && trust != Trust::StaleSource
                && passages.is_current(self.tables, self.txn, &source, pin)?,
            trust,
        })
    }
}
