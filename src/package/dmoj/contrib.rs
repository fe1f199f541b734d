//! The ways in which DMOJ calls a checker, an interactor or a validator: its contrib modules.

use super::node::Node;
use super::text::{float, trim};
use crate::base::model::{BadReply, Call, Protocol, Reply, Ruling, Verdict};
use crate::base::words::{Result, say};

/// The file in which a checker finds the solution's output.
pub const OUTPUT: &str = "output";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Contrib {
    Default,
    Testlib,
    Coci,
    Peg,
}

impl Contrib {
    /// The `type` among a program's settings.
    pub fn of(program: &Node) -> Result<Self> {
        let Some(node) = program.get("type") else {
            return Ok(Self::Default);
        };
        match node.text()? {
            "default" => Ok(Self::Default),
            "testlib" => Ok(Self::Testlib),
            "coci" => Ok(Self::Coci),
            "peg" => Ok(Self::Peg),
            _ => Err(node.unknown_value()),
        }
    }

    pub fn protocol(self) -> &'static dyn Protocol {
        match self {
            Self::Default => &Self::Default,
            Self::Testlib => &Self::Testlib,
            Self::Coci => &Self::Coci,
            Self::Peg => &Self::Peg,
        }
    }

    pub fn checker_arguments(self) -> Option<&'static str> {
        match self {
            Self::Peg => Some("{answer_file} {output_file} {input_file}"),
            _ => Some("{input_file} {output_file} {answer_file}"),
        }
    }

    pub fn interactor_arguments(self) -> Option<&'static str> {
        match self {
            Self::Default | Self::Coci => Some("{input_file} {answer_file}"),
            Self::Testlib => Some("{input_file} {output_file} {answer_file}"),
            Self::Peg => None,
        }
    }

    pub fn validator_arguments(self) -> Option<&'static str> {
        match self {
            Self::Default => Some("{batch_no} {case_no}"),
            Self::Testlib => Some("--group st{batch_no}"),
            Self::Coci | Self::Peg => None,
        }
    }
}

impl Protocol for Contrib {
    fn name(&self) -> Option<&'static str> {
        match self {
            Self::Default => Some("dmoj"),
            Self::Testlib => Some("dmoj_testlib"),
            Self::Coci | Self::Peg => None,
        }
    }

    /// A problem may write its own arguments, so they all come with the case.
    fn call(&self) -> Call {
        Call {
            arguments: &[],
            output_file: Some(OUTPUT),
            folders: &[],
            reply_files: &[],
            file_for_checkers: None,
        }
    }

    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        if let (Self::Peg, 0 | 1, Some(share)) = (self, reply.status, peg_share(&reply.stdout)) {
            return Ok(Ruling::of_share(share));
        }
        let lacks = |form| BadReply::Because(say::no_partial_points(form));
        match (self, reply.status) {
            (_, 0) => Ok(Verdict::Ac.into()),
            // DMOJ has no verdict for a presentation error.
            (_, 1) | (Self::Testlib | Self::Coci, 2) => Ok(Verdict::Wa.into()),
            (Self::Testlib, 7) => Ok(Ruling {
                score: Some(testlib_points(&reply.stderr).ok_or_else(|| lacks("points 5"))?),
                ..Verdict::Wa.into()
            }),
            (Self::Coci, 7) => coci_share(&reply.stderr)
                .map(Ruling::of_share)
                .ok_or_else(|| lacks("partial 1/2")),
            _ => Err(BadReply::Status),
        }
    }

    /// The answer has its last newline already, unless it is binary data.
    fn takes_answer_as_saved(&self) -> bool {
        true
    }
}

fn whole_number(digits: &str) -> Option<f64> {
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    digits
        .parse()
        .ok()
        .filter(|number: &f64| is_whole && number.is_finite())
}

fn testlib_points(stderr: &str) -> Option<f64> {
    let mut lines = stderr.lines();
    lines.find_map(|line| whole_number(line.strip_prefix("points ")?))
}

fn coci_share(stderr: &str) -> Option<f64> {
    let fraction = |line: &str| {
        let (part, whole) = line.strip_prefix("partial ")?.split_once('/')?;
        Some(whole_number(part)? / whole_number(whole).filter(|whole| *whole > 0.0)?)
    };
    stderr
        .lines()
        .find_map(fraction)
        .filter(|share| *share <= 1.0)
}

/// The first two lines in a row that make a ratio above zero.
fn peg_share(stdout: &str) -> Option<f64> {
    let numbers = stdout.lines().map(|line| float(trim(line.as_bytes())));
    let mut pairs = numbers.clone().zip(numbers.skip(1));
    pairs.find_map(|(part, whole)| {
        let share = part? / whole.filter(|whole| *whole != 0.0)?;
        (share > 0.0).then_some(share)
    })
}
