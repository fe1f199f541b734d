//! Finding the numbers among the words of a text that is given in pieces.
//!
//! A number is found at its first digit. Whether a point or a sign before that digit belongs to it
//! is decided by looking back, so no byte is read twice.

use std::ops::Range;

use super::decimal::Decimal;
use crate::compare::fold::is_accent;

/// The lexer looks back this many bytes: a point, a sign and the character before them.
pub const LOOKBACK: usize = 8;
/// An exponent that has reached this takes no further digit.
const LARGE_EXPONENT: i64 = 10i64.pow(17);
const MINUS_SIGN: &[u8] = "\u{2212}".as_bytes();

#[derive(Clone, Debug, Default)]
pub struct Number {
    /// Where it is in its text.
    pub span: Range<u64>,
    pub value: Decimal,
}

impl Number {
    /// The span, for a text that is in memory.
    pub fn range(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }
}

/// What the last byte was. A point, an `e` or its sign is part of a number only if a digit follows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Wording,
    Integer,
    Point,
    Fraction,
    ExponentMark,
    ExponentSign,
    Exponent,
}

pub struct Lexer {
    state: State,
    /// The offset of the next byte.
    offset: u64,
    /// The last bytes that were read, with the latest in the lowest bits.
    recent: u64,
    exponent: i64,
    exponent_sign: i64,
    /// The number that is being read, or else the last one.
    pub number: Number,
}

impl Lexer {
    /// Starts at an `offset` that is not inside a number, and that the bytes `behind` lead up to.
    pub fn new(offset: u64, behind: &[u8]) -> Self {
        Self {
            state: State::Wording,
            offset,
            recent: (behind.iter()).fold(0, |recent, byte| recent << 8 | u64::from(*byte)),
            exponent: 0,
            exponent_sign: 1,
            number: Number::default(),
        }
    }

    /// Takes bytes until one cannot continue a number, and returns how many it took. If it left
    /// some, [`Self::end_number`] must be called next.
    pub fn feed(&mut self, bytes: &[u8]) -> usize {
        for (index, &byte) in bytes.iter().enumerate() {
            let next = if byte.is_ascii_digit() {
                self.take_digit(byte)
            } else {
                self.take_other(byte)
            };
            let Some(next) = next else {
                return index;
            };
            self.state = next;
            self.offset += 1;
            self.recent = self.recent << 8 | u64::from(byte);
        }
        bytes.len()
    }

    /// Completes the number that is being read, and returns whether there was one.
    pub fn end_number(&mut self) -> bool {
        let exponent = std::mem::take(&mut self.exponent);
        self.number.value.scale(self.exponent_sign * exponent);
        self.exponent_sign = 1;
        std::mem::replace(&mut self.state, State::Wording) != State::Wording
    }

    #[inline]
    fn take_digit(&mut self, digit: u8) -> Option<State> {
        if self.state == State::Wording {
            self.state = self.start_number();
        }
        let next = match self.state {
            State::Wording | State::Integer => {
                self.number.value.push_integer_digit(digit);
                State::Integer
            }
            State::Point | State::Fraction => {
                self.number.value.push_fraction_digit(digit);
                State::Fraction
            }
            _ if self.exponent >= LARGE_EXPONENT => return None,
            State::ExponentMark | State::ExponentSign | State::Exponent => {
                self.exponent = self.exponent * 10 + i64::from(digit - b'0');
                State::Exponent
            }
        };
        self.number.span.end = self.offset + 1;
        Some(next)
    }

    #[inline]
    fn take_other(&mut self, byte: u8) -> Option<State> {
        match (self.state, byte) {
            (State::Wording, _) => Some(State::Wording),
            (State::Integer, b'.') => Some(State::Point),
            (State::Integer | State::Fraction, b'e' | b'E') => Some(State::ExponentMark),
            (State::ExponentMark, b'+') => Some(State::ExponentSign),
            (State::ExponentMark, b'-') => {
                self.exponent_sign = -1;
                Some(State::ExponentSign)
            }
            _ => None,
        }
    }

    /// Starts a number with the point and the sign that stand before its first digit.
    fn start_number(&mut self) -> State {
        let recent = self.recent.to_be_bytes();
        let mut behind = &recent[..];
        let mut state = State::Integer;
        self.number.value.clear();
        if let Some(before) = behind.strip_suffix(b".")
            && !before.ends_with(b".")
            && !ends_in_letter_or_digit(before)
        {
            behind = before;
            state = State::Point;
        }
        let before_minus = (behind.strip_suffix(b"-")).or_else(|| behind.strip_suffix(MINUS_SIGN));
        if let Some(before) = before_minus.or_else(|| behind.strip_suffix(b"+"))
            && !ends_in_letter_or_digit(before)
        {
            behind = before;
            if before_minus.is_some() {
                self.number.value.negate();
            }
        }
        self.number.span.start = self.offset - (LOOKBACK - behind.len()) as u64;
        state
    }
}

fn ends_in_letter_or_digit(bytes: &[u8]) -> bool {
    if let Some(last) = bytes.last().filter(|last| last.is_ascii()) {
        return last.is_ascii_alphanumeric();
    }
    let text = String::from_utf8_lossy(bytes);
    text.ends_with(|last: char| last.is_alphabetic() || is_accent(last))
}
