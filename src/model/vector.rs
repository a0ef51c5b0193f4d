//! What a text means, as an embedder gives it.

use serde::{Deserialize, Serialize};

/// A unit vector, in fixed point. Its products are exact, so they do not depend on the order of summing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Vector(Vec<i16>);

impl Vector {
    /// What stands for one.
    pub const ONE: f32 = i16::MAX as f32;
    pub const MOST_DIMENSIONS: usize = 16_384;

    /// `None` unless `values` are from one to [`Self::MOST_DIMENSIONS`] finite numbers. All zeros resemble nothing.
    pub fn new(values: &[f32]) -> Option<Self> {
        let length = values.iter().map(|value| f64::from(*value).powi(2)).sum::<f64>().sqrt();
        let scaled = |value: &f32| (f64::from(*value) / length * f64::from(Self::ONE)).round() as i16;
        let is_sound = length.is_finite() && (1..=Self::MOST_DIMENSIONS).contains(&values.len());
        is_sound.then(|| Self(values.iter().map(scaled).collect()))
    }

    pub fn values(&self) -> &[i16] {
        &self.0
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let sum: i64 = self.0.iter().zip(&other.0).map(|(a, b)| i64::from(i32::from(*a) * i32::from(*b))).sum();
        sum as f32 / (Self::ONE * Self::ONE)
    }
}

/// Names the text that a vector is of, or the model that made it: the first eight bytes of its BLAKE3.
pub fn content_key(text: &str) -> u64 {
    blake3::hash(text.as_bytes()).as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_keeps_its_direction_and_refuses_what_is_no_number() {
        let cosine = |a: &[f32], b: &[f32]| Vector::new(a).unwrap().cosine(&Vector::new(b).unwrap());
        assert!((cosine(&[3e30, 4e30], &[4.0, 3.0]) - 0.96).abs() < 1e-4);
        assert_eq!(cosine(&[0.0, 0.0], &[1.0, 0.0]), 0.0);
        assert!([&[][..], &[f32::NAN], &[1.0, f32::INFINITY]].iter().all(|values| Vector::new(values).is_none()));
    }
}
