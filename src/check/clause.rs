//! A sentence as clauses of comparable parts.

use super::lexicon::{self, Class};
use super::values::Value;
use crate::text::analyzer::term;

/// A longer run of words is no sentence that the rules could be sure about.
const MOST_WORDS: usize = 120;
const BREAK: &str = ",";

#[derive(Debug, Clone, PartialEq)]
pub enum Atom {
    Word(String),
    /// A word that bounds or orders what follows.
    Qualifier(String),
    Value(Value),
}

/// What comes just before a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// Another part, so that the two may be one name.
    Adjacent,
    Verb,
    Joint,
    Preposition,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub atom: Atom,
    pub lead: Lead,
    /// Whether it was written as its opposite: `disabled` is `enabled`, inverted.
    pub inverted: bool,
    /// The direction that its preposition gives it, if that is `to` or `from`.
    pub toward: Option<bool>,
}

#[derive(Debug, Clone, Default)]
pub struct Clause {
    pub parts: Vec<Part>,
    /// How many parts come before each negation.
    pub negations: Vec<usize>,
    /// How many parts come before the first auxiliary.
    pub subject_length: Option<usize>,
    pub tense: Option<Class>,
    pub hedged: bool,
    /// Whether it names an agent with `by`, which turns its order round.
    pub passive: bool,
}

/// The words of `sentence` in lower case, without asides in brackets, and with [`BREAK`] for each pause.
fn words(sentence: &str) -> Vec<String> {
    let lower = sentence
        .to_lowercase()
        .replace('’', "'")
        .replace("can't", "cannot")
        .replace("won't", "will not")
        .replace("n't", " not");
    let (mut words, mut depth) = (Vec::new(), 0_usize);
    for written in lower.replace("cannot", "can not").split_whitespace() {
        depth += written.matches('(').count();
        let word =
            written.trim_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '%' | '$' | '€' | '£' | '+' | '#'));
        let word = word.strip_suffix("'s").unwrap_or(word);
        if depth > 0 {
            // An aside can still withdraw the claim.
            words.extend((lexicon::class(word) == Some(Class::Hedge)).then(|| word.to_owned()));
        } else if matches!(word, "twice" | "thrice") {
            words.extend([if word == "twice" { "2" } else { "3" }, "times"].map(str::to_owned));
        } else if word.contains('-')
            && word.split('-').filter(|piece| piece.bytes().all(|b| b.is_ascii_digit())).count() < 2
        {
            words.extend(word.split('-').filter(|piece| !piece.is_empty()).map(str::to_owned));
        } else if !word.is_empty() {
            let is_negative = written.starts_with('-') && word.starts_with(|c: char| c.is_ascii_digit());
            words.push(if is_negative { format!("minus{word}") } else { word.to_owned() });
        }
        depth = depth.saturating_sub(written.matches(')').count());
        match written.trim_end_matches(['"', '”', '\'']).chars().last().filter(|_| depth == 0) {
            Some(';') => words.push(";".to_owned()),
            Some(':' | '=') => words.push("is".to_owned()),
            Some(',' | '—' | '–') => words.push(BREAK.to_owned()),
            _ => {}
        }
    }
    words
}

/// The clauses of one sentence. One with no subject of its own takes the first clause's.
pub fn clauses(sentence: &str) -> Vec<Clause> {
    let words = words(sentence);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if words.len() > MOST_WORDS {
        return Vec::new();
    }
    let (mut found, mut start) = (Vec::<Clause>::new(), 0);
    for end in 1..=words.len() {
        let opens_clause = |at: usize| {
            matches!(words.get(at), Some(&("the" | "we" | "our" | "it" | "they" | "all" | "each" | "every")))
        };
        let is_cut = match words.get(end).copied() {
            None | Some(";" | "but" | "because" | "although" | "whereas" | "while") => true,
            Some("and" | "so" | "which" | "not") if words[end - 1] == BREAK => true,
            Some("and") => {
                end >= start + 3 && (opens_clause(end + 1) || words.get(end + 1).is_some_and(|next| is_auxiliary(next)))
            }
            _ => false,
        };
        if !is_cut {
            continue;
        }
        let mut clause = read(&words[start..end]);
        if let Some(first) = found.first() {
            let stands_alone = words[start] == ";"
                || opens_clause(start + 1)
                || clause.subject_length.is_some_and(|length| length > 0);
            let is_about_it =
                matches!(words.get(start + 1), Some(&("it" | "they"))) || (!stands_alone && words[start] != "which");
            // A condition in the first clause may govern them all.
            clause.hedged = (clause.hedged && !is_about_it)
                || first.hedged
                || matches!(words[start], "which" | "not")
                || is_hedged(&words[start..end]);
            if is_about_it {
                clause.take_subject(first);
            }
        }
        found.extend(Some(clause).filter(|clause| !clause.parts.is_empty()));
        start = end;
    }
    found
}

fn is_auxiliary(word: &str) -> bool {
    matches!(lexicon::class(word), Some(Class::Auxiliary | Class::Past | Class::Future))
}

fn is_hedged(words: &[&str]) -> bool {
    words.iter().any(|word| lexicon::class(word) == Some(Class::Hedge))
}

impl Clause {
    fn take_subject(&mut self, first: &Self) {
        let length = first.subject_length.or(first.negations.first().copied()).unwrap_or(2).min(first.parts.len());
        if let Some(opening) = self.parts.first_mut() {
            opening.lead = Lead::Verb;
        }
        self.parts.splice(..0, first.parts[..length].iter().cloned());
        self.negations.iter_mut().for_each(|before| *before += length);
        self.subject_length = Some(length);
    }

    /// Whether the first `length` parts, taken together, are denied.
    pub fn is_negative(&self, length: usize) -> bool {
        let inversions = self.parts[..length].iter().filter(|part| part.inverted).count();
        (self.negations.iter().filter(|before| **before < length).count() + inversions) % 2 == 1
    }
}

fn read(words: &[&str]) -> Clause {
    let (mut clause, mut lead, mut toward, mut at) = (Clause::default(), Lead::Adjacent, None, 0);
    while let Some(&word) = words.get(at) {
        let next = words.get(at + 1).copied();
        let is_last = next.is_none_or(|next| {
            next == BREAK
                || lexicon::class(next).is_some_and(|class| matches!(class, Class::Joint | Class::Preposition))
        });
        let (mut atom, mut inverted, mut used) = (None, false, 1);
        match (Value::read(&words[at..]), lexicon::class(word)) {
            (Some((value, length)), _) => {
                // "Every hour" and "every 2 hours" both keep their "every" as a filler.
                (atom, used) = (Some(Atom::Value(value)), length);
            }
            _ if word == "once" && (is_last || matches!(next, Some("a" | "an"))) && at > 0 => {
                clause.parts.push(Part { atom: Atom::Value(Value::Count(1.0)), lead, inverted, toward: None });
                (atom, lead) = (Some(Atom::Word(term("times"))), Lead::Adjacent);
            }
            _ if word == "on" && is_last => atom = Some(Atom::Word(term(word))),
            _ if matches!(word, BREAK | ";") => lead = lead.max(Lead::Joint),
            _ if word == "used" && next == Some("to") => clause.hedged = true,
            (_, Some(Class::Filler)) if word != "longer" || (at > 0 && words[at - 1] == "no") => {}
            (_, Some(class @ (Class::Auxiliary | Class::Past | Class::Future))) => {
                clause.subject_length.get_or_insert(clause.parts.len());
                clause.tense = clause.tense.or(Some(class).filter(|class| *class != Class::Auxiliary));
                lead = lead.max(Lead::Verb);
            }
            (_, Some(Class::Negation)) => {
                clause.hedged |= matches!(next, Some("all" | "every" | "always" | "only" | "just" | "true"));
                clause.negations.push(clause.parts.len());
                lead = lead.max(Lead::Verb);
            }
            (_, Some(Class::Joint)) => {
                clause.passive |= word == "by";
                (lead, toward) = (lead.max(Lead::Joint), Some(word == "to").filter(|_| matches!(word, "to" | "from")));
            }
            (_, Some(Class::Preposition)) => {
                let bounds = matches!(word, "under" | "over" | "within") && Value::read(&words[at + 1..]).is_some();
                atom = (bounds || word == "outside").then(|| Atom::Qualifier(term(word)));
                lead = Lead::Preposition;
            }
            (_, Some(Class::Qualifier)) => atom = Some(Atom::Qualifier(term(word))),
            (_, Some(Class::Hedge)) => {
                clause.hedged = true;
                atom = Some(Atom::Qualifier(term(word)));
            }
            (_, Some(Class::Pronoun)) if clause.parts.is_empty() => clause.hedged |= word != "there",
            (_, Some(Class::Pronoun)) => lead = Lead::Preposition,
            _ => {
                let (sense, is_opposite) = lexicon::sense(term(word));
                (atom, inverted) = (Some(Atom::Word(sense)), is_opposite);
            }
        }
        if let Some(atom) = atom {
            clause.parts.push(Part {
                atom,
                lead: std::mem::replace(&mut lead, Lead::Adjacent),
                inverted,
                toward: toward.take(),
            });
        }
        at += used;
    }
    clause
}
