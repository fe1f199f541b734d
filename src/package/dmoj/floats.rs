//! The checkers `floats`, `floatsabs` and `floatsrel`.

use educe::Educe;

use crate::base::digest::hash_float;
use crate::base::{Result, Text, clip, say};
use crate::package::text::{float, lines, words};

#[derive(Clone, Copy, Debug, Hash)]
pub enum ErrorMode {
    Absolute,
    Relative,
    Either,
}

#[derive(Clone, Copy, Debug, Educe)]
#[educe(Hash)]
pub struct Floats {
    /// The error allowed is ten to the minus this.
    #[educe(Hash(method(hash_float)))]
    pub precision: f64,
    pub mode: ErrorMode,
}

impl Floats {
    /// The error says how the output differs.
    pub fn compare(self, output: &[u8], answer: &[u8]) -> Result<(), Text> {
        let (printed, expected) = (lines(output).count(), lines(answer).count());
        if printed != expected {
            return Err(say::line_count_differs(printed, expected));
        }
        let epsilon = 10_f64.powf(-self.precision);
        for (number, (own, right)) in (1_u64..).zip(lines(output).zip(lines(answer))) {
            let (printed, expected) = (words(own).count(), words(right).count());
            if printed != expected {
                return Err(say::word_count_differs(number, printed, expected));
            }
            let differs = |(own, right): &(&[u8], &[u8])| match float(right) {
                Some(right) => !float(own).is_some_and(|own| self.is_near(own, right, epsilon)),
                None => own != right,
            };
            if let Some((own, right)) = words(own).zip(words(right)).find(differs) {
                let [own, right] =
                    [own, right].map(|word| clip(&String::from_utf8_lossy(word), 40));
                return Err(say::not_near_enough(own, right, number, self.precision));
            }
        }
        Ok(())
    }

    /// Each test is DMOJ's own arithmetic, so that it rounds alike. A NaN is near nothing.
    fn is_near(self, own: f64, right: f64, epsilon: f64) -> bool {
        let is_near_absolutely = (own - right).abs() <= epsilon;
        match self.mode {
            ErrorMode::Absolute => is_near_absolutely,
            ErrorMode::Relative => {
                let (one, other) = (right * (1.0 - epsilon), right * (1.0 + epsilon));
                (one..=other).contains(&own) || (other..=one).contains(&own)
            }
            ErrorMode::Either => {
                is_near_absolutely
                    || (right.abs() >= epsilon && (1.0 - own / right).abs() <= epsilon)
            }
        }
    }
}
