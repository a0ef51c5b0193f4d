pub const CONTENDERS: usize = 10;
pub fn least_relevance(rivals: impl Iterator<Item = f32>) -> f32 {
    0.5 * rivals.fold(f32::MAX, f32::min)
}
