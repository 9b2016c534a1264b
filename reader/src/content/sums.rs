//! Adds up a figure over any run of blocks in one step.

use std::ops::Range;

pub struct Sums(Vec<f64>);

impl Sums {
    pub fn of(values: impl IntoIterator<Item = f32>) -> Self {
        let mut sums = vec![0.];
        let mut sum = 0.;
        for value in values {
            sum += f64::from(value);
            sums.push(sum);
        }
        Self(sums)
    }

    /// A range may reach past the last block.
    pub fn over(&self, blocks: &Range<usize>) -> f32 {
        let at = |index: usize| self.0[index.min(self.0.len() - 1)];
        (at(blocks.end) - at(blocks.start)) as f32
    }

    pub fn total(&self) -> f32 {
        self.over(&(0..usize::MAX))
    }

    /// The share of the total that these blocks have.
    pub fn share(&self, blocks: &Range<usize>) -> f32 {
        ratio(self.over(blocks), self.total())
    }
}

pub fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0. { part / whole } else { 0. }
}
