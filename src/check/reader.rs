//! Reads the words of one clause into its parts.

use super::clause::{Atom, Clause, Lead, Part};
use super::lexicon::{self, Class};
use super::values::Value;
use super::words::PAUSE;
use crate::text::analyzer::term;

pub fn read(words: &[&str]) -> Clause {
    let (mut reader, mut at) = (Reader::default(), 0);
    while at < words.len() {
        let rest = &words[at..];
        at += reader.value(rest).or_else(|| reader.idiom(rest)).unwrap_or_else(|| {
            reader.word(rest[0], &rest[1..]);
            1
        });
    }
    reader.clause
}

#[derive(Default)]
struct Reader {
    clause: Clause,
    /// For the next part.
    lead: Lead,
    phrase: &'static str,
    is_set_off: bool,
    /// Once set, a verb is no longer the main one.
    is_subordinate: bool,
}

fn ends_phrase(rest: &[&str]) -> bool {
    rest.first().is_none_or(|next| {
        matches!(*next, PAUSE | "and") || matches!(lexicon::class(next), Some(Class::Joint | Class::Preposition))
    })
}

fn is_measure(words: &[&str]) -> bool {
    matches!(Value::read(words), Some((Value::Measure { .. }, _)))
}

impl Reader {
    fn push(&mut self, atom: Atom) -> &mut Part {
        let (lead, is_set_off) = (std::mem::take(&mut self.lead), std::mem::take(&mut self.is_set_off));
        self.clause.parts.push_mut(Part {
            atom,
            lead,
            is_set_off,
            phrase: self.phrase,
            inverted: false,
            is_participle: false,
            is_attribute: false,
        })
    }

    fn open(&mut self, lead: Lead, phrase: &'static str) {
        (self.lead, self.phrase) = (self.lead.max(lead), phrase);
    }

    fn end_subject(&mut self) {
        if !self.is_subordinate {
            self.clause.subject_length.get_or_insert(self.clause.parts.len());
        }
    }

    fn deny(&mut self) {
        self.end_subject();
        // "Neither A nor B" is no double negative, and the rules cannot tell the two apart.
        self.clause.hedged |= !self.clause.negations.is_empty();
        self.clause.negations.push(self.clause.parts.len());
        self.open(Lead::Verb, "");
    }

    /// Reads a value, if `words` start with one, and returns how many it takes.
    fn value(&mut self, words: &[&str]) -> Option<usize> {
        let period = lexicon::period(words[0]).filter(|_| ends_phrase(&words[1..]));
        let (value, used) = match period {
            Some(unit) => (Value::read(&["1", unit])?.0, 1),
            None => Value::read(words).or_else(|| {
                let follows_in = self.lead == Lead::Preposition && self.phrase == "in";
                Some((Value::month(words[0]).filter(|_| follows_in)?, 1))
            })?,
        };
        if period.is_some() || words[0] == "every" {
            self.open(Lead::Joint, "every");
        }
        // "Kept for 30 days" is "kept 30 days".
        if self.phrase == "for" && matches!(value, Value::Measure { .. }) {
            self.phrase = "";
        }
        self.push(Atom::Value(value)).is_attribute = !ends_phrase(&words[used..]);
        Some(used)
    }

    /// Reads words that mean something else together, or in this place, and returns how many they are.
    fn idiom(&mut self, words: &[&str]) -> Option<usize> {
        let (rest, has_subject) = (&words[1..], !self.clause.parts.is_empty());
        match words {
            ["no", "longer", ..] => self.deny(),
            [verb, "to", ..] if has_subject && lexicon::denies_what_follows(verb) => self.deny(),
            ["yet", "to", ..] => self.deny(),
            ["agreed" | "managed", "to", ..] => self.end_subject(),
            ["set", "to", ..] if self.lead == Lead::Verb => {}
            ["used", "to", ..] | ["far", "from", ..] => self.clause.hedged = true,
            _ => {
                match words[0] {
                    "once" if has_subject && (ends_phrase(rest) || matches!(rest[0], "a" | "an")) => {
                        self.push(Atom::Value(Value::Count(1.0)));
                        self.push(Atom::Word(term("times")));
                    }
                    "on" if ends_phrase(rest) => _ = self.push(Atom::Word(term("on"))),
                    "only" if Value::read(rest).is_some() => {}
                    "after" if is_measure(rest) => self.open(Lead::Preposition, "in"),
                    "every" if is_measure(rest) => self.open(Lead::Joint, "every"),
                    "every" if Value::read(rest).is_some() => self.open(Lead::Preposition, "in"),
                    PAUSE | ";" | "and" => {
                        self.is_set_off |= words[0] == PAUSE;
                        self.lead = self.lead.max(Lead::List);
                    }
                    _ => return None,
                }
                return Some(1);
            }
        }
        Some(2)
    }

    fn word(&mut self, word: &str, rest: &[&str]) {
        let Some((word, class)) = lexicon::listed(word) else { return self.content(word, rest) };
        match class {
            Class::Filler => {}
            Class::Auxiliary | Class::Past | Class::Future => {
                if !self.is_subordinate && !self.clause.has_auxiliary {
                    self.clause.has_auxiliary = true;
                    self.clause.is_copular = matches!(word, "is" | "are" | "was" | "were");
                    self.clause.tense = Some(class).filter(|class| *class != Class::Auxiliary);
                    // What looked like a verb was part of the subject.
                    self.clause.subject_length.take_if(|_| self.clause.negations.is_empty());
                }
                self.end_subject();
                self.open(Lead::Verb, "");
            }
            Class::Negation => {
                self.clause.hedged |=
                    matches!(rest.first(), Some(&("all" | "every" | "always" | "only" | "just" | "true")));
                self.deny();
            }
            Class::Joint => self.open(Lead::Joint, word),
            Class::Preposition => {
                self.open(Lead::Preposition, if matches!(word, "on" | "at" | "inside") { "in" } else { word });
            }
            Class::Qualifier => _ = self.push(Atom::Qualifier(term(word))),
            Class::Hedge | Class::Vague => {
                self.clause.hedged |= class == Class::Hedge;
                self.clause.vague_from.get_or_insert(self.clause.parts.len());
                self.push(Atom::Qualifier(term(word)));
            }
            Class::Pronoun | Class::Relative if self.clause.parts.is_empty() => self.clause.hedged |= word != "there",
            Class::Pronoun | Class::Relative => {
                self.is_subordinate = true;
                self.open(Lead::Relative, "");
            }
        }
    }

    fn content(&mut self, word: &str, rest: &[&str]) {
        if !self.clause.parts.is_empty() && self.lead == Lead::Adjacent && lexicon::is_verb(word) {
            self.end_subject();
        }
        let governs_phrase = rest.first().is_some_and(|next| lexicon::class(next) == Some(Class::Preposition));
        let is_participle = lexicon::is_participle(word) || (word.ends_with("ing") && governs_phrase);
        // In "a service for billing written in Go", "written" is no longer in the phrase of "for".
        if is_participle && self.lead <= Lead::List && ends_phrase(rest) {
            self.phrase = "";
        }
        let (sense, inverted) = lexicon::sense(term(lexicon::regular(word)));
        let part = self.push(Atom::Word(sense));
        (part.inverted, part.is_participle) = (inverted, is_participle);
    }
}
