//! The built-in judge. It needs no model, and reports only what it is sure of: the same subject and predicate, with
//! the same or another quantity, version, date or polarity.

use super::clause::{Atom, Clause, Lead, Part, clauses};
use super::lexicon::{are_contraries, is_inclusive, is_numbered};
use super::statements::split;
use super::values::Value;
use super::verifier::Stance;

/// One sentence, ready to compare.
#[derive(Debug, Clone)]
pub struct Claim {
    plain: String,
    clauses: Vec<Clause>,
}

impl Claim {
    pub fn new(sentence: &str) -> Self {
        let plain = sentence.trim_end_matches(['.', '!', '。', ' ']).to_lowercase();
        Self { plain, clauses: split(sentence).into_iter().flat_map(|(_, sentence)| clauses(sentence)).collect() }
    }

    /// The false claim in an entry of a refuted list, without its label, its correction or its other cells.
    pub fn listed(entry: &str) -> Self {
        let cell = entry.split(" | ").find(|cell| cell.split_whitespace().count() >= 3).unwrap_or(entry);
        let unlabelled = cell.split_once(": ").filter(|(label, _)| {
            let word = label.to_lowercase();
            ["myth", "false", "wrong", "claim", "misconception", "not true", "refuted"]
                .iter()
                .any(|known| word.starts_with(known) && word.len() <= known.len() + 4)
        });
        let claim = unlabelled.map_or(cell, |(_, claim)| claim);
        let claim = split(claim).first().map_or(claim, |(_, first)| first);
        let claim = [" — ", " – ", " - ", " -> ", " → ", "; ", " ("]
            .iter()
            .fold(claim, |claim, mark| claim.split(mark).next().unwrap_or(claim));
        Self::new(
            claim.trim_matches(|c: char| {
                matches!(c, '"' | '“' | '”') || !(c.is_alphanumeric() || c.is_ascii_punctuation())
            }),
        )
    }
}

/// What the sentences of one passage say of `statement`, and which of them says it. Support beats contradiction here,
/// since a passage that says both is telling two cases apart.
pub fn stance(statement: &Claim, passage: &[Claim]) -> Option<(Stance, usize)> {
    if let Some(same) = passage.iter().position(|sentence| sentence.plain == statement.plain) {
        return Some((Stance::Supports, same));
    }
    let (mut support, mut all_supported) = (None, true);
    for clause in &statement.clauses {
        let first = |test: fn(&Clause, &Clause) -> bool| {
            passage.iter().position(|sentence| sentence.clauses.iter().any(|fact| test(fact, clause)))
        };
        match (first(entails), first(conflicts)) {
            (Some(sentence), _) => support = support.or(Some(sentence)),
            (None, Some(sentence)) => return Some((Stance::Contradicts, sentence)),
            (None, None) => all_supported = false,
        }
    }
    support.filter(|_| all_supported).map(|sentence| (Stance::Supports, sentence))
}

/// Whether `statement` asserts `falsehood`. Denying or reporting it is no assertion.
pub fn asserts(statement: &Claim, falsehood: &Claim) -> bool {
    let asserted = |part: &Clause| statement.clauses.iter().any(|clause| entails_with(clause, part, true));
    statement.plain == falsehood.plain || (!falsehood.clauses.is_empty() && falsehood.clauses.iter().all(asserted))
}

/// How the parts of a shorter clause are found, in order, in a longer one that starts the same way.
struct Alignment<'a> {
    /// The index in the longer clause of each part of the shorter.
    places: Vec<usize>,
    /// Indexes into the shorter of the parts that say something else in the same place.
    differing: Vec<usize>,
    /// The longer clause's own parts, before and after the last that is shared.
    within: Vec<(usize, &'a Part)>,
    after: &'a [Part],
}

/// `None` if they do not fill the same place, else whether they agree.
fn agree(a: &Part, b: &Part) -> Option<bool> {
    match (&a.atom, &b.atom) {
        _ if a.toward.zip(b.toward).is_some_and(|(a, b)| a != b) => None,
        (Atom::Value(a), Atom::Value(b)) => a.agrees(b),
        (Atom::Word(a) | Atom::Qualifier(a), Atom::Word(b) | Atom::Qualifier(b)) => {
            (a == b || are_contraries(a, b)).then_some(a == b)
        }
        _ => None,
    }
}

fn align<'a>(short: &Clause, long: &'a Clause) -> Option<Alignment<'a>> {
    let turned = short.passive != long.passive && short.subject_length.is_some() != long.subject_length.is_some();
    if short.parts.len() < 2 || short.parts.len() > long.parts.len() {
        return None;
    }
    let (mut places, mut differing, mut within, mut next) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (index, part) in short.parts.iter().enumerate() {
        let (place, same) =
            (next..long.parts.len()).find_map(|place| Some((place, agree(part, &long.parts[place])?)))?;
        within.extend((next..place).map(|own| (own, &long.parts[own])));
        differing.extend((!same).then_some(index));
        places.push(place);
        next = place + 1;
    }
    // A word more in the subject makes it another subject.
    let subject =
        [long.subject_length, long.negations.first().copied(), short.subject_length, short.negations.first().copied()];
    let subject = subject.into_iter().flatten().filter(|length| *length > 0).max().unwrap_or(3);
    let after = &long.parts[next..];
    let changes_last_noun = after
        .first()
        .is_some_and(|part| part.lead <= Lead::Verb && matches!(part.atom, Atom::Word(_)) && !is_adverb(part));
    let is_bounded = within.iter().any(|(_, part)| matches!(part.atom, Atom::Qualifier(_)) || part.inverted);
    let is_turned = turned && long.parts[..next].iter().any(|part| part.lead == Lead::Joint);
    let is_same_claim = within.iter().all(|(place, _)| *place >= subject)
        && !changes_last_noun
        && !is_bounded
        && !is_turned
        && next > subject.min(1);
    is_same_claim.then_some(Alignment { places, differing, within, after })
}

fn is_adverb(part: &Part) -> bool {
    matches!(&part.atom, Atom::Word(word) if matches!(word.as_str(), "daili" | "night" | "week" | "hour" | "local" | "anywher" | "everywher" | "today"))
}

impl Alignment<'_> {
    fn shared_length(&self) -> usize {
        self.places.last().map_or(0, |last| last + 1)
    }

    fn is_exact(&self) -> bool {
        self.within.is_empty() && self.after.is_empty()
    }

    /// Whether what the longer clause goes on to say could narrow what they share.
    fn is_narrowed(&self) -> bool {
        self.after.first().is_some_and(|part| {
            part.lead == Lead::Preposition || !matches!(part.atom, Atom::Word(_)) && part.lead != Lead::Joint
        })
    }
}

fn entails(fact: &Clause, claim: &Clause) -> bool {
    entails_with(fact, claim, false)
}

/// With `narrowly`, `fact` may hold in only some cases of `claim`.
fn entails_with(fact: &Clause, claim: &Clause, narrowly: bool) -> bool {
    let Some(found) = align(claim, fact).filter(|found| found.differing.is_empty()) else { return false };
    let negative = claim.is_negative(claim.parts.len());
    let same_inversions = claim
        .parts
        .iter()
        .zip(&found.places)
        .filter(|(part, place)| part.inverted != fact.parts[**place].inverted)
        .count()
        <= 1;
    let same_sense = negative == fact.is_negative(found.shared_length())
        && same_inversions
        && inversion_is_predicate(claim, fact, &found);
    let is_whole = found.is_exact()
        || (!fact.hedged
            && (claim.negations.is_empty() || narrowly)
            && (narrowly || (found.within.is_empty() && !found.is_narrowed())));
    same_sense && is_whole && fact.hedged == claim.hedged && fact.tense == claim.tense
}

/// "Public buckets are logged" and "private buckets are logged" are about different things.
fn inversion_is_predicate(short: &Clause, long: &Clause, found: &Alignment<'_>) -> bool {
    let flipped = short
        .parts
        .iter()
        .zip(&found.places)
        .enumerate()
        .filter(|(_, (part, place))| part.inverted != long.parts[**place].inverted);
    flipped.into_iter().all(|(index, _)| is_predicate(short, index))
}

/// Whether the word at `index` is said of the subject, and does not merely pick out a noun.
fn is_predicate(clause: &Clause, index: usize) -> bool {
    let is_last_of_phrase =
        clause.parts.get(index + 1).is_none_or(|next| next.lead > Lead::Verb || !matches!(next.atom, Atom::Word(_)));
    match clause.subject_length {
        Some(subject) => index >= subject && (is_last_of_phrase || !clause.negations.is_empty()),
        None => {
            index > 0
                && (is_last_of_phrase
                    || matches!(&clause.parts[index].atom, Atom::Word(verb) if VERBS.contains(&verb.as_str())))
        }
    }
}

/// The stems among the opposites and contraries that are verbs, and so may stand before a noun without describing it.
const VERBS: [&str; 10] =
    ["allow", "accept", "includ", "enabl", "requir", "support", "increas", "decreas", "reduc", "rais"];

fn conflicts(fact: &Clause, claim: &Clause) -> bool {
    !fact.hedged && !claim.hedged && (conflicts_within(claim, fact) || conflicts_within(fact, claim))
}

fn conflicts_within(short: &Clause, long: &Clause) -> bool {
    let Some(found) = align(short, long) else { return false };
    let (short_denies, long_denies) = (short.is_negative(short.parts.len()), long.is_negative(found.shared_length()));
    if !inversion_is_predicate(short, long, &found) {
        return false;
    }
    match found.differing[..] {
        // Only the general denial meets the particular case: not the other way round.
        [] => {
            let is_general = found.is_exact()
                || (short_denies && !short.negations.is_empty())
                || (found.within.is_empty() && !found.is_narrowed() && long.negations.is_empty());
            short_denies != long_denies && is_general && short.tense == long.tense
        }
        [index] => {
            short_denies == long_denies
                && short.negations.is_empty()
                && long.negations.is_empty()
                && excludes(short, long, &found, index)
        }
        _ => false,
    }
}

/// Whether the one part in which two clauses differ cannot be both.
fn excludes(short: &Clause, long: &Clause, found: &Alignment<'_>, index: usize) -> bool {
    let part = &short.parts[index];
    let Atom::Value(value) = &part.atom else {
        let is_said = matches!(part.atom, Atom::Qualifier(_)) || is_predicate(short, index);
        return index > 0 && is_said && found.is_exact() && short.tense == long.tense;
    };
    let before = &short.parts[..index];
    let word = |part: &Part, test: fn(&str) -> bool| matches!(&part.atom, Atom::Word(word) if test(word));
    let is_date = value.is_year() || matches!(value, Value::Date { .. });
    let in_subject = short.subject_length.is_some_and(|length| index < length)
        || (index < 2 && part.lead == Lead::Adjacent && short.parts.len() > index + 1);
    let is_first = index == 0 && short.subject_length != Some(0);
    let is_bare = matches!(value, Value::Count(_) | Value::Version(_));
    let is_a_name = is_bare && part.lead == Lead::Adjacent && before.last().is_some_and(|noun| word(noun, is_numbered));
    let is_one_of_several = before.iter().any(|verb| word(verb, is_inclusive))
        && short.parts.get(index + 1).is_none_or(|next| next.lead != Lead::Adjacent)
        && !matches!(value, Value::Measure { .. });
    let lists_more = long
        .parts
        .get(found.places[index] + 1)
        .is_some_and(|next| next.lead == Lead::Joint && agree(next, part).is_some());
    // A year says when the whole event was, whatever else is said of it. Any other value may hang on the extra words.
    let is_whole = (found.within.is_empty() && !found.is_narrowed() && short.tense == long.tense)
        || (is_date
            && found.within.iter().all(|(_, own)| {
                !matches!(own.atom, Atom::Value(_)) && own.lead != Lead::Verb
                    || own.lead == Lead::Verb && matches!(own.atom, Atom::Word(_))
            }));
    is_whole && !(in_subject || is_first || is_a_name || is_one_of_several || lists_more)
}
