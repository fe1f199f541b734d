//! Finding and comparing numbers as VPL does, which reads them with a C++ stream.

use std::fmt::{self, Display};
use std::num::IntErrorKind;

use super::{Evaluator, is_space};

const TOLERANCE: f64 = 0.0001;

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i64),
    Real(f64),
}

impl Number {
    /// A word is a number if a stream would read all of it, even in vain. So `-` and `1e` are 0.
    fn parse(word: &[u8]) -> Option<Self> {
        let word = str::from_utf8(word).ok()?;
        if is_digits(unsigned(word)) {
            return Some(Self::Integer(saturating_integer(word)));
        }
        let real = word.parse::<f64>().unwrap_or(0.0);
        (word != "." && is_start_of_real(word))
            .then_some(Self::Real(real.clamp(f64::MIN, f64::MAX)))
    }

    /// An expected integer must be printed as one. A real allows a relative error.
    pub fn accepts(self, printed: Self) -> bool {
        match (self, printed) {
            (Self::Integer(expected), Self::Integer(printed)) => expected == printed,
            (Self::Integer(_), Self::Real(_)) => false,
            (_, Self::Integer(printed)) => self.accepts(Self::Real(printed as f64)),
            (Self::Real(0.0), Self::Real(printed)) => printed.abs() < TOLERANCE,
            (Self::Real(expected), Self::Real(printed)) => {
                ((expected - printed) / expected).abs() < TOLERANCE
            }
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Real(real) => write!(f, "{real:?}"),
        }
    }
}

fn saturating_integer(word: &str) -> i64 {
    word.parse::<i64>()
        .unwrap_or_else(|error| match error.kind() {
            IntErrorKind::PosOverflow => i64::MAX,
            IntErrorKind::NegOverflow => i64::MIN,
            _ => 0,
        })
}

fn is_start_of_real(word: &str) -> bool {
    let mut parts = unsigned(word).splitn(2, ['e', 'E']);
    let digits = parts.next().unwrap_or_default().replacen('.', "", 1);
    let is_exponent = |exponent| !digits.is_empty() && is_digits(unsigned(exponent));
    is_digits(&digits) && parts.next().is_none_or(is_exponent)
}

fn unsigned(word: &str) -> &str {
    word.strip_prefix(['+', '-']).unwrap_or(word)
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn can_start(byte: &u8) -> bool {
    byte.is_ascii_digit() || b"+-.".contains(byte)
}

/// The numbers in a text, whatever surrounds them. For GIOTES each has a digit.
pub fn numbers_in(text: &[u8], evaluator: Evaluator) -> Vec<Number> {
    text.split(|byte| !can_start(byte) && !b"eE".contains(byte))
        .filter(|run| evaluator == Evaluator::Biotes || run.iter().any(u8::is_ascii_digit))
        .filter_map(|run| Number::parse(&run[run.iter().position(can_start)?..]))
        .collect()
}

/// Whether a text holds nothing but numbers, spaces and asterisks.
pub fn is_only_numbers(text: &[u8]) -> bool {
    text.split(|byte| is_space(byte) || *byte == b'*')
        .filter(|word| !word.is_empty())
        .all(|word| Number::parse(word).is_some())
}
