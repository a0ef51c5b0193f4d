//! A clause, as comparable parts.

use super::lexicon::Class;
use super::values::Value;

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

    pub fn take_subject(&mut self, first: &Self) {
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
