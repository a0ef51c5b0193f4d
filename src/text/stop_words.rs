use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// English function words, and what is left of a contraction once it is cut at the apostrophe.
const WORDS: &str = "a about above after again against all also am an and any are aren as at be because been before \
    being below between both but by can cannot could couldn d did didn do does doesn doing don down during each few for \
    from further had hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn \
    it its itself just ll m me might more most must my myself no nor not of off on once only or other our ours \
    ourselves out over own re s same shall she should shouldn so some such t than that the their theirs them themselves \
    then there these they this those through to too under until up us ve very was wasn we were weren what when where \
    which while who whom whose why will with would wouldn you your yours yourself yourselves";

static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());

/// Whether `word`, as written, says nothing of a topic.
pub fn is_stop_word(word: &str) -> bool {
    let mut lower = [0; 10];
    let Some(lower) = lower.get_mut(..word.len()) else { return false };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    std::str::from_utf8(lower).is_ok_and(|lower| SET.contains(lower))
}
