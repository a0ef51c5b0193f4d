//! A small embedder: each word has a direction, which its synonyms share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use truenorth::{Embedder, Result};

const DIMENSIONS: usize = 200;
const SYNONYMS: [(&str, &str); 5] = [
    ("reimburse", "refund"),
    ("buyers", "customers"),
    ("lamp", "lantern"),
    ("shipping", "deploys"),
    ("baskets", "carts"),
];

pub struct Thesaurus {
    name: &'static str,
    passages: AtomicUsize,
}

impl Thesaurus {
    pub fn named(name: &'static str) -> Arc<Self> {
        Arc::new(Self { name, passages: AtomicUsize::new(0) })
    }

    /// How many passages it has embedded since this was last asked.
    pub fn take_count(&self) -> usize {
        self.passages.swap(0, Relaxed)
    }
}

impl Embedder for Thesaurus {
    fn name(&self) -> Result<String> {
        Ok(self.name.to_owned())
    }

    fn embed(&self, passages: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.passages.fetch_add(passages.len(), Relaxed);
        passages.iter().map(|passage| self.embed_query(passage)).collect()
    }

    fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        let mut sums = vec![0.0; DIMENSIONS];
        for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3) {
            let word = SYNONYMS.iter().find(|(other, _)| *other == word).map_or(word, |(_, usual)| usual);
            let mut rng = fastrand::Rng::with_seed(crc32fast::hash(word.as_bytes()).into());
            sums.iter_mut().for_each(|sum| *sum += rng.f32() - 0.5);
        }
        Ok(sums)
    }
}
