//! A natural language inference model.

use candle_core::Tensor;
use tokenizers::Tokenizer;

use super::encoder::{Config, Encoder};
use super::files::{self, Files, unusable};
use super::kernels::softmax;
use super::layers::{Linear, Weights};
use crate::{Result, Stance, Verifier};

/// The probability from which the model is believed.
const SURE: f32 = 0.8;

pub struct Local {
    name: String,
    tokenizer: Tokenizer,
    encoder: Encoder,
    is_bert: bool,
    pooler: Linear,
    classifier: Linear,
    /// The places of their probabilities among its outputs.
    stances: [(usize, Stance); 2],
}

impl Local {
    pub fn load(name: &str, files: Files) -> Result<Self> {
        let config: Config = files.json(files::CONFIG)?;
        let place = |start: &str| {
            let found = config.id2label.iter().find(|(_, label)| label.to_lowercase().starts_with(start));
            found.map(|(place, _)| *place).ok_or_else(|| unusable("its labels are not entailment and contradiction"))
        };
        let weights = Weights::new(files.bytes(files::WEIGHTS)).map_err(unusable)?;
        Ok(Self {
            name: name.to_owned(),
            stances: [(place("entail")?, Stance::Supports), (place("contradict")?, Stance::Contradicts)],
            encoder: Encoder::load(&config, &weights).map_err(unusable)?,
            is_bert: config.is_bert(),
            pooler: Linear::load(&weights, &["pooler.dense"]).map_err(unusable)?,
            classifier: Linear::load(&weights, &["classifier"]).map_err(unusable)?,
            tokenizer: files.tokenizer(config.max_position_embeddings)?,
        })
    }

    fn probabilities(&self, states: Tensor) -> candle_core::Result<Vec<f32>> {
        let first = states.narrow(0, 0, 1)?;
        let pooled = if self.is_bert { self.pooler.apply(&first)?.tanh() } else { self.pooler.apply_with_gelu(&first) };
        let mut scores = self.classifier.apply(&pooled?)?.flatten_all()?.to_vec1()?;
        let labels = scores.len();
        softmax(&mut scores, labels, 1.0);
        Ok(scores)
    }
}

impl Verifier for Local {
    fn name(&self) -> &str {
        &self.name
    }

    fn verify(&self, statement: &str, passages: &[&str]) -> Result<Vec<Stance>> {
        let pair = |passage: &&str| self.tokenizer.encode_fast((*passage, statement), true).map_err(unusable);
        let pairs = passages.iter().map(pair).collect::<Result<Vec<_>>>()?;
        let stance = |probabilities: Vec<f32>| {
            let sure = self.stances.iter().find(|(place, _)| probabilities.get(*place).is_some_and(|p| *p >= SURE));
            sure.map_or(Stance::Silent, |(_, stance)| *stance)
        };
        let all = self.encoder.encode(&pairs, |states| self.probabilities(states)).map_err(unusable)?;
        Ok(all.into_iter().map(stance).collect())
    }
}
