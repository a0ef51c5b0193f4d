//! The English that the rules know.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::analyzer::term;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Says nothing that the rules compare.
    Filler,
    /// A verb's helper, which ends the subject.
    Auxiliary,
    Past,
    Future,
    Negation,
    /// Opens a further phrase that only adds to what was said.
    Joint,
    /// Opens a further phrase that may narrow what was said.
    Preposition,
    /// Bounds or orders what follows, so both sides must have it.
    Qualifier,
    /// Makes the whole clause conditional, uncertain, partial or reported.
    Hedge,
    /// Stands for something said elsewhere.
    Pronoun,
}

const CLASSES: [(Class, &str); 10] = [
    (
        Class::Filler,
        "a an the its their our my your his her all each every any always now currently still also exactly just automatically actually really itself total longer ever",
    ),
    (Class::Auxiliary, "is are am be been being has have do does must shall should gets get"),
    (Class::Past, "was were had did"),
    (Class::Future, "will"),
    (Class::Negation, "not no never cannot nor neither"),
    (Class::Joint, "and with using by as to of from via then so because but into plus including"),
    (
        Class::Preposition,
        "in on at for during per under over within across outside inside between among against through where",
    ),
    (
        Class::Qualifier,
        "before after until since least most more less fewer up above below without only first last next other another",
    ),
    (
        Class::Hedge,
        "if unless when whenever whether except or may might could would maybe perhaps possibly probably sometimes usually often \
         rarely seldom typically normally generally mostly some many few about around approximately roughly nearly almost \
         previously formerly originally initially once myth false untrue wrong believe believed think thought suppose \
         assume assumed claim claimed said says say rumour rumor proposed propose consider considered suggested yet necessarily",
    ),
    (Class::Pronoun, "it they he she this these those that there"),
];

/// Each row holds words of one meaning, and then their opposites.
const OPPOSITES: [(&str, &str); 22] = [
    ("enabled", "disabled"),
    ("allowed permitted", "forbidden prohibited disallowed banned forbid"),
    ("required mandatory compulsory", "optional"),
    ("supported", "unsupported"),
    ("encrypted", "unencrypted"),
    ("available", "unavailable"),
    ("valid", "invalid"),
    ("safe", "unsafe"),
    ("secure", "insecure"),
    ("synchronous synchronously", "asynchronous asynchronously"),
    ("mutable", "immutable"),
    ("stateful", "stateless"),
    ("included", "excluded"),
    ("accepted", "rejected"),
    ("public", "private"),
    ("open", "closed"),
    ("able capable", "unable incapable"),
    ("compatible", "incompatible"),
    ("possible", "impossible"),
    ("active", "inactive"),
    ("sensitive", "insensitive"),
    ("successful", "unsuccessful"),
];

/// Pairs that exclude each other, though denying one does not assert the other.
const CONTRARIES: [(&str, &str); 12] = [
    ("before", "after"),
    ("increase", "decrease"),
    ("increase", "reduce"),
    ("raise", "lower"),
    ("higher", "lower"),
    ("faster", "slower"),
    ("above", "below"),
    ("more", "less"),
    ("more", "fewer"),
    ("succeed", "fail"),
    ("ascending", "descending"),
    ("on", "off"),
];

/// Nouns whose number names one of them, and verbs that can hold of several values at once.
const NUMBERED: &str = "node server host shard replica worker step phase stage tier level plan option room floor rack zone region rule item case \
                        section chapter page table figure ticket season episode part type class group team adr rfc pep";
const INCLUSIVE: &str = "support accept include offer handle work test compatible affect mention list cover";

static CLASS_OF: LazyLock<FxHashMap<&str, Class>> = LazyLock::new(|| {
    CLASSES.iter().flat_map(|(class, words)| words.split_whitespace().map(|word| (word, *class))).collect()
});

static SENSE_OF: LazyLock<FxHashMap<String, (String, bool)>> = LazyLock::new(|| {
    let row = |(plain, opposite): &(&'static str, &'static str)| {
        let sense = term(plain.split(' ').next().unwrap_or_default());
        let words = plain.split(' ').map(|word| (word, false)).chain(opposite.split(' ').map(|word| (word, true)));
        words.map(move |(word, is_opposite)| (term(word), (sense.clone(), is_opposite)))
    };
    OPPOSITES.iter().flat_map(row).collect()
});

pub fn class(word: &str) -> Option<Class> {
    CLASS_OF.get(word).copied()
}

/// The term that stands for `stem`'s meaning, and whether `stem` is its opposite.
pub fn sense(stem: String) -> (String, bool) {
    SENSE_OF.get(&stem).cloned().unwrap_or((stem, false))
}

pub fn are_contraries(a: &str, b: &str) -> bool {
    static STEMS: LazyLock<Vec<(String, String)>> =
        LazyLock::new(|| CONTRARIES.iter().map(|(a, b)| (term(a), term(b))).collect());
    STEMS.iter().any(|(x, y)| (x == a && y == b) || (x == b && y == a))
}

fn stems(words: &str) -> Vec<String> {
    words.split_whitespace().map(term).collect()
}

pub fn is_numbered(stem: &str) -> bool {
    static STEMS: LazyLock<Vec<String>> = LazyLock::new(|| stems(NUMBERED));
    STEMS.iter().any(|known| known == stem)
}

pub fn is_inclusive(stem: &str) -> bool {
    static STEMS: LazyLock<Vec<String>> = LazyLock::new(|| stems(INCLUSIVE));
    STEMS.iter().any(|known| known == stem)
}
