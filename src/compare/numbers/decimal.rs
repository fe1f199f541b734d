//! The exact value of a decimal number of any length, in bounded memory.

use crate::base::model::Comparison;
use crate::compare::tolerance::{has_tolerance, is_within_tolerance};

/// This many significant digits are always kept, which is more than an `f64` holds.
const KEPT_DIGITS: usize = 40;
/// When the digits fill this many bytes, those after the kept ones are replaced by their hash.
const MAX_BYTES: usize = 4096;

/// The value is `0.digits × 10^exponent`.
#[derive(Clone, Debug, Default)]
pub struct Decimal {
    is_negative: bool,
    /// The digits from the first that is not 0 to the last that is not. Zero has none.
    digits: Vec<u8>,
    /// How many zeros have come since the last of `digits`.
    trailing_zeros: u64,
    exponent: i64,
}

impl Decimal {
    /// Becomes zero, and keeps its allocation.
    pub(super) fn clear(&mut self) {
        self.is_negative = false;
        self.digits.clear();
        self.trailing_zeros = 0;
        self.exponent = 0;
    }

    pub(super) fn negate(&mut self) {
        self.is_negative = !self.is_negative;
    }

    /// Multiplies the value by a power of ten.
    pub(super) fn scale(&mut self, power: i64) {
        self.exponent += power;
    }

    #[inline]
    pub(super) fn push_integer_digit(&mut self, digit: u8) {
        self.exponent += 1;
        self.push_fraction_digit(digit);
    }

    #[inline]
    pub(super) fn push_fraction_digit(&mut self, digit: u8) {
        if digit != b'0' {
            for _ in 0..std::mem::take(&mut self.trailing_zeros) {
                self.store(b'0');
            }
            self.store(digit);
        } else if self.digits.is_empty() {
            self.exponent -= 1;
        } else {
            self.trailing_zeros += 1;
        }
    }

    #[inline]
    fn store(&mut self, digit: u8) {
        if self.digits.len() == MAX_BYTES {
            self.hash_later_digits();
        }
        self.digits.push(digit);
    }

    #[cold]
    fn hash_later_digits(&mut self) {
        let hash = blake3::hash(&self.digits[KEPT_DIGITS..]);
        self.digits.truncate(KEPT_DIGITS);
        self.digits.push(b'#');
        self.digits.extend_from_slice(hash.as_bytes());
    }

    /// Whether this number of the output passes for that of the answer.
    pub fn passes_for(&self, expected: &Self, comparison: Comparison) -> bool {
        if self.parts() == expected.parts() {
            return true;
        }
        has_tolerance(comparison)
            && (self.to_finite().zip(expected.to_finite()))
                .is_some_and(|(got, expected)| is_within_tolerance(got, expected, comparison))
    }

    /// The sign, the exponent and the digits, which are the same for all spellings of a value.
    fn parts(&self) -> (bool, i64, &[u8]) {
        if self.digits.is_empty() {
            (false, 0, &[])
        } else {
            (self.is_negative, self.exponent, &self.digits)
        }
    }

    /// Bytes that two numbers share only if they are equal.
    pub fn canonical(&self) -> Vec<u8> {
        let (is_negative, exponent, digits) = self.parts();
        let sign = if is_negative { '-' } else { '+' };
        [format!("{sign}{exponent}:").as_bytes(), digits, b" "].concat()
    }

    /// The nearest `f64`, unless the value is too large for one.
    pub fn to_finite(&self) -> Option<f64> {
        let (is_negative, exponent, digits) = self.parts();
        let digits = &digits[..digits.len().min(KEPT_DIGITS)];
        let places = digits.len() as i64 - exponent;
        let magnitude = if digits.len() <= 15 && (0..=19).contains(&places) {
            // Both operands are exact, so the quotient is rounded as parsing would round it.
            let integer = (digits.iter()).fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
            integer as f64 / 10u64.pow(places as u32) as f64
        } else {
            let digits = String::from_utf8_lossy(digits);
            format!("0.{digits}e{exponent}").parse().ok()?
        };
        let value = if is_negative { -magnitude } else { magnitude };
        value.is_finite().then_some(value)
    }
}
