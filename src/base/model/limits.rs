use std::fmt::{self, Display};
use std::time::Duration;

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::base::digest::hash_float;
use crate::base::words::{Result, Text, number, say};

/// A number of bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Size(pub u64);

impl Size {
    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }

    /// A limit as a user or a package states it.
    pub fn limit(mib: f64) -> Result<Self> {
        if mib > 0.0 && mib <= 1_048_576.0 {
            Ok(Self((mib * 1_048_576.0).ceil() as u64))
        } else {
            Err(say::bad_size(mib))
        }
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, unit) = match self.0 as f64 / 1024.0 {
            kib if kib < 1024.0 => (kib.ceil(), " KiB"),
            kib => ((kib / 102.4).round() / 10.0, " MiB"),
        };
        number(value).fmt(f)?;
        f.write_str(unit)
    }
}

/// A duration in words.
pub fn seconds(time: Duration) -> Text {
    match time.as_secs_f64() {
        short if short < 0.1 => number((short * 1e4).round() / 10.0).then(Text::verbatim("ms")),
        long => number(long).then(Text::verbatim("s")),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Limits {
    pub time: Duration,
    pub memory: Size,
    /// Unstated, it depends on the answer: see [`Limits::output_for`].
    pub output: Option<Size>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: Size::mib(1024),
            output: None,
        }
    }
}

impl Limits {
    /// A time limit as a user or a package states it.
    pub fn time(seconds: f64) -> Result<Duration> {
        if (0.001..=86_400.0).contains(&seconds) {
            Ok(Duration::from_secs_f64(seconds))
        } else {
            Err(say::bad_seconds(seconds))
        }
    }

    /// A program is let run a fifth past its CPU limit, so that a near miss can be told from an
    /// endless loop.
    pub fn near_miss(&self) -> Duration {
        self.time.mul_f64(1.2)
    }

    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }

    pub fn output_for(&self, answer_length: u64) -> Size {
        self.output
            .unwrap_or(Size::mib(64).max(Size(2 * answer_length)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The same bytes
    Exact,
    /// The same lines, but for trailing whitespace and blank lines at the end
    Lines,
    /// The same whitespace-separated tokens
    Tokens,
    /// The same numbers in order, and the words that differ between answers
    Numbers,
    /// The same tokens on the same lines. Only a package can ask for this.
    #[serde(skip)]
    #[value(skip)]
    LineTokens,
}

impl Mode {
    /// Whether any run of spaces within a line is as good as another.
    pub fn forgives_spaces(self) -> bool {
        !matches!(self, Self::Exact | Self::Lines)
    }
}

/// Which differences of letter case are forgiven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Folding {
    None,
    /// A to Z only, as Kattis specifies.
    Ascii,
    Unicode,
}

#[derive(Clone, Copy, Debug, PartialEq, Educe)]
#[educe(Hash)]
pub struct Comparison {
    pub mode: Mode,
    pub folding: Folding,
    pub ignores_accents: bool,
    #[educe(Hash(method(hash_float)))]
    pub absolute: Option<f64>,
    #[educe(Hash(method(hash_float)))]
    pub relative: Option<f64>,
}

/// What a user or a `problem.toml` says about the comparison.
#[derive(Clone, Copy, Debug, Default)]
pub struct ComparisonChanges {
    pub mode: Option<Mode>,
    pub ignore_case: bool,
    pub ignore_accents: bool,
    pub tolerance: Option<f64>,
}

impl Comparison {
    pub const fn new(mode: Mode) -> Self {
        Self {
            mode,
            folding: Folding::None,
            ignores_accents: false,
            absolute: None,
            relative: None,
        }
    }

    /// A tolerance as a user or a package states it.
    pub fn tolerance(value: f64) -> Result<f64> {
        if value >= 0.0 && value.is_finite() {
            Ok(value)
        } else {
            Err(say::bad_tolerance(value))
        }
    }

    /// This comparison, overruled by the changes that are given.
    pub fn with(mut self, changes: ComparisonChanges) -> Self {
        match changes.mode {
            Some(mode @ (Mode::Exact | Mode::Lines)) => self = Self::new(mode),
            Some(mode) => self.mode = mode,
            None => {}
        }
        if changes.ignore_case {
            self.folding = Folding::Unicode;
        }
        self.ignores_accents |= changes.ignore_accents;
        if changes.tolerance.is_some() {
            self.absolute = changes.tolerance;
            self.relative = changes.tolerance;
            if self.mode != Mode::Numbers {
                self.mode = Mode::Tokens;
            }
        }
        self
    }

    pub fn describe(&self) -> Text {
        let mode = match self.mode {
            Mode::LineTokens => say::tokens_by_line(),
            Mode::Exact => say::compared_exactly(),
            Mode::Lines => say::compared_by_lines(),
            Mode::Tokens => say::compared_by_tokens(),
            Mode::Numbers => say::compared_by_numbers(),
        };
        let folding = (self.folding != Folding::None).then(say::ignoring_case);
        let accents = self.ignores_accents.then(say::ignoring_accents);
        let ignored = match (folding, accents) {
            (Some(_), Some(_)) => Some(say::ignoring_case_and_accents()),
            (folding, accents) => folding.or(accents),
        };
        let tolerance = self
            .absolute
            .or(self.relative)
            .map(|e| say::with_tolerance(format!("{e:e}")));
        mode.then(ignored).then(tolerance)
    }
}
