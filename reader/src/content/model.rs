//! A small neural network that gives the chance that a block is content. It has one hidden layer.
//! `reader/model` has its weights, and says where they come from.

use std::sync::LazyLock;

use serde::Deserialize;

const UNITS: usize = 32;

#[expect(clippy::expect_used, reason = "never outside input")]
pub static MODEL: LazyLock<Model> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../model/weights.json"))
        .expect("the built-in weights are valid")
});

#[derive(Deserialize)]
pub struct Model {
    /// Each feature's name, and its weight in each hidden unit.
    pub inputs: Vec<(String, [f32; UNITS])>,
    hidden_biases: [f32; UNITS],
    output_weights: [f32; UNITS],
    output_bias: f32,
}

impl Model {
    pub fn chance(&self, features: &[f32]) -> f32 {
        let mut hidden = self.hidden_biases;
        for (feature, (_, weights)) in features.iter().zip(&self.inputs) {
            if *feature == 0. {
                continue;
            }
            // The logarithm keeps a count in the thousands from drowning the other features.
            let input = feature.abs().ln_1p().copysign(*feature);
            for (unit, weight) in hidden.iter_mut().zip(weights) {
                *unit += input * weight;
            }
        }
        let units = hidden.iter().zip(self.output_weights);
        let sum: f32 = units.map(|(unit, weight)| unit.max(0.) * weight).sum();
        1. / (1. + (-sum - self.output_bias).exp())
    }
}

#[cfg(test)]
mod tests {
    use super::MODEL;

    #[test]
    fn the_weights_were_trained_on_the_features_that_blocks_have_now() {
        let url = "https://a.example".parse().unwrap();
        let names = crate::page::examples("<p>Otters", &url).unwrap().names;
        assert!(MODEL.inputs.iter().map(|(name, _)| name).eq(&names));
    }
}
