//! A sentence as clauses of comparable parts.

use super::lexicon::{self, Class};
use super::reader::read;
use super::values::Value;
use super::words::{PAUSE, Words};

/// A longer run of words is no sentence that the rules could be sure about.
const MOST_WORDS: usize = 120;

#[derive(Debug, Clone, PartialEq)]
pub enum Atom {
    Word(String),
    /// A word that bounds or orders what follows.
    Qualifier(String),
    Value(Value),
}

/// What comes just before a part, from the closest tie to the loosest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// Another part, so that the two may be one name.
    #[default]
    Adjacent,
    /// A comma or "and".
    List,
    Verb,
    Joint,
    Preposition,
    /// A pronoun, after which the words may be about something else.
    Relative,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub atom: Atom,
    pub lead: Lead,
    /// Whether a comma sets it off, so that it adds to what came before and does not narrow it.
    pub is_set_off: bool,
    /// The preposition of the phrase that it is in, or nothing.
    pub phrase: &'static str,
    /// Whether it was written as its opposite: `disabled` is `enabled`, inverted.
    pub inverted: bool,
    pub is_participle: bool,
    /// Whether it is a value that counts or describes the word after it.
    pub is_attribute: bool,
}

impl Part {
    pub fn word(&self) -> Option<&str> {
        match &self.atom {
            Atom::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn is_value(&self) -> bool {
        matches!(self.atom, Atom::Value(_))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Clause {
    pub parts: Vec<Part>,
    /// How many parts come before each negation.
    pub negations: Vec<usize>,
    /// How many parts come before the verb, if that can be told.
    pub subject_length: Option<usize>,
    /// Whether its subject is a name of several capitalised words.
    pub is_named: bool,
    pub has_auxiliary: bool,
    /// Whether that auxiliary is a form of "be".
    pub is_copular: bool,
    pub tense: Option<Class>,
    /// Whether all of it is conditional, reported, or about something named elsewhere.
    pub hedged: bool,
    /// How many parts come before the first word, such as "about" or "often", that makes the rest vague.
    pub vague_from: Option<usize>,
    /// The bracketed words of its sentence.
    pub aside: Vec<String>,
}

impl Clause {
    /// Whether the first `length` parts, taken together, are denied.
    pub fn is_negative(&self, length: usize) -> bool {
        let inversions = self.parts[..length].iter().filter(|part| part.inverted).count();
        (self.negations.iter().filter(|before| **before < length).count() + inversions) % 2 == 1
    }

    /// Whether the first `length` parts are plainly asserted or denied.
    pub fn is_sure(&self, length: usize) -> bool {
        !self.hedged && self.vague_from.is_none_or(|from| from > length)
    }

    /// "We retry payments" as "payments are retried".
    pub fn without_we(&self) -> Option<Self> {
        let [we, verb, rest @ ..] = &self.parts[..] else { return None };
        let in_object = |part: &&Part| part.lead == Lead::Adjacent && part.word().is_some();
        let length = rest.iter().take_while(in_object).count();
        let is_active = we.word() == Some("we") && verb.word().is_some() && !self.is_copular;
        let is_plain = self.vague_from.is_none() && self.negations.iter().all(|before| *before == 1);
        (is_active && is_plain && length > 0).then(|| Self {
            parts: [&rest[..length], &[Part { lead: Lead::Verb, ..verb.clone() }], &rest[length..]].concat(),
            negations: vec![length; self.negations.len()],
            subject_length: Some(length),
            ..self.clone()
        })
    }

    /// Whether it is said of nobody in particular, as "payments are retried" is, and so may be said of us.
    pub fn is_agentless(&self) -> bool {
        let verb = self.subject_length.and_then(|length| self.parts.get(length));
        self.is_copular
            && verb.is_some_and(|verb| verb.is_participle)
            && self.parts.iter().all(|part| part.phrase != "by")
    }

    fn take_subject(&mut self, first: &Self) {
        let Some(length) = first.subject_length else {
            self.hedged = true;
            return;
        };
        if let Some(opening) = self.parts.first_mut() {
            opening.lead = Lead::Verb;
        }
        self.parts.splice(..0, first.parts[..length].iter().cloned());
        self.negations.iter_mut().chain(&mut self.vague_from).for_each(|before| *before += length);
        (self.subject_length, self.is_named) = (Some(length), first.is_named);
        self.hedged |= !first.is_sure(length);
    }
}

/// The clauses of one sentence. One with no subject of its own takes the first clause's.
pub fn clauses(sentence: &str) -> Vec<Clause> {
    let Words { main, aside, aside_at, name_length } = Words::of(sentence);
    if main.len() + aside.len() > MOST_WORDS {
        return Vec::new();
    }
    let words: Vec<&str> = main.iter().map(String::as_str).collect();
    let is_withdrawn = read(&Vec::from_iter(aside.iter().map(String::as_str))).hedged;
    let (mut found, mut start) = (Vec::<Clause>::new(), 0);
    for end in 1..=words.len() {
        if !ends_clause(&words[start..end], &words[end..]) {
            continue;
        }
        let mut clause = match found.first() {
            Some(first) => read_later(&words[start..end], first),
            None => read(&words[start..end]),
        };
        clause.hedged |= is_withdrawn;
        clause.is_named |=
            start == 0 && clause.subject_length.is_some_and(|length| (2..=name_length).contains(&length));
        clause.aside.clone_from(&aside);
        found.extend(Some(clause).filter(|clause| !clause.parts.is_empty()));
        start = end;
    }
    let follows_subject = words.get(aside_at).is_some_and(|next| lexicon::is_auxiliary(next));
    let remark = found.first().filter(|_| follows_subject && !is_withdrawn).and_then(|first| remark(&aside, first));
    found.extend(remark);
    found
}

/// "The ledger (launched in 2021) is ..." also says when the ledger was launched.
fn remark(aside: &[String], first: &Clause) -> Option<Clause> {
    let verb = aside.iter().find(|word| lexicon::is_participle(word))?;
    let words: Vec<&str> = aside.iter().map(String::as_str).skip_while(|word| word != verb).collect();
    let is_date = |at: &usize| Value::read(&words[*at..]).is_some_and(|(value, _)| value.may_be_date());
    let date = (1..words.len()).find(is_date)?;
    // Another verb before the date may be the one that it belongs to.
    if words[1..date].iter().any(|word| lexicon::is_participle(word)) {
        return None;
    }
    let mut clause = read(&[&["was", verb, "in"], &words[date..]].concat());
    clause.take_subject(first);
    Some(clause)
}

/// Whether `words` only say what kind of thing the subject is, so that "that" or "who" after them means the subject.
fn is_definition(words: &[&str]) -> bool {
    let is_plain = |word: &&str| matches!(lexicon::class(word), None | Some(Class::Filler));
    let copula = words.windows(2).position(|pair| matches!(pair, ["is" | "was", "a" | "an"]));
    copula.is_some_and(|at| words[at + 1..].iter().all(is_plain))
}

fn opens_subject(word: &str) -> bool {
    matches!(word, "the" | "we" | "our" | "it" | "they" | "all" | "each" | "every")
}

fn ends_clause(so_far: &[&str], rest: &[&str]) -> bool {
    match rest {
        [] | [";" | "but" | "because" | "although" | "whereas" | "while", ..] => true,
        ["and" | "so" | "which" | "not", ..] if so_far.last() == Some(&PAUSE) => true,
        ["that" | "who", next, ..] => is_definition(so_far) && !opens_subject(next),
        ["and", next, ..] => {
            so_far.len() >= 3 && (opens_subject(next) || lexicon::is_auxiliary(next) || lexicon::is_verb(next))
        }
        _ => false,
    }
}

/// A clause after the first, with the word that joins it on.
fn read_later(words: &[&str], first: &Clause) -> Clause {
    let (joint, rest) = (words[0], &words[1..]);
    let is_about_it = matches!(rest.first(), Some(&("it" | "they")));
    let mut clause = read(&rest[usize::from(is_about_it)..]);
    // A condition in the first clause may govern them all.
    clause.hedged |= first.hedged || matches!(joint, "which" | "not");
    let has_subject = joint == ";"
        || rest.first().is_some_and(|word| opens_subject(word))
        || clause.subject_length.is_some_and(|length| length > 0);
    if is_about_it || !has_subject {
        clause.take_subject(first);
    }
    clause
}
