//! The ways in which other judges call checkers, interactors and validators.

use serde::Deserialize;

use super::boca::protocol::Boca;
use crate::base::model::{BadReply, Call, Protocol, Reply, Ruling, Verdict};
use crate::base::words::say;

/// A protocol as `problem.toml` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProtocolName {
    Testlib,
    Kattis,
    Boca,
    Oj,
}

impl ProtocolName {
    pub fn protocol(self) -> &'static dyn Protocol {
        match self {
            Self::Testlib => &Testlib,
            Self::Kattis => &Kattis,
            Self::Boca => &Boca,
            Self::Oj => &Oj,
        }
    }
}

const OUTPUT: &str = "output";

const INPUT_OUTPUT_ANSWER: Call = Call {
    arguments: &[Call::INPUT, OUTPUT, Call::ANSWER],
    output_file: Some(OUTPUT),
    folders: &[],
    reply_files: &[],
    file_for_checkers: None,
};

#[derive(Debug, Hash)]
pub struct Testlib;

impl Protocol for Testlib {
    fn name(&self) -> Option<&'static str> {
        Some("testlib")
    }

    fn call(&self) -> Call {
        Call {
            file_for_checkers: Some(OUTPUT),
            ..INPUT_OUTPUT_ANSWER
        }
    }

    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        // `_pc(n)` exits with n, which may look like any other status.
        if let Some(percent) = Self::number_after(reply, "partially correct (") {
            return in_percent(percent);
        }
        match reply.status {
            0 => Ok(Verdict::Ac.into()),
            // An uncaught exception exits with 1 too, and says nothing about the solution.
            1 if !reply.threw => Ok(Verdict::Wa.into()),
            2 | 4 | 8 => Ok(Verdict::Pe.into()),
            7 => match Self::number_after(reply, "points ") {
                Some(points) => Ok(Ruling {
                    score: Some(points),
                    ..Verdict::Wa.into()
                }),
                None => Err(BadReply::Because(say::points_not_given())),
            },
            _ => Err(BadReply::Status),
        }
    }
}

impl Testlib {
    /// The number that follows `words` at the start of a line. testlib writes that line last.
    fn number_after(reply: &Reply, words: &str) -> Option<f64> {
        let mut lines = reply.stderr.lines().rev().chain(reply.stdout.lines().rev());
        let rest = lines.find_map(|line| line.strip_prefix(words))?;
        let number: f64 = rest.trim_start().split([' ', ')']).next()?.parse().ok()?;
        (number.is_finite() && number >= 0.0).then_some(number)
    }
}

fn in_percent(percent: f64) -> Result<Ruling, BadReply> {
    if percent > 100.0 {
        return Err(BadReply::Because(say::over_100_percent(percent)));
    }
    Ok(Ruling::of_share(percent / 100.0))
}

/// testlib's protocol, where the points that a checker gives are a percentage of the case's.
#[derive(Debug, Hash)]
pub struct TestlibInPercent;

impl Protocol for TestlibInPercent {
    fn name(&self) -> Option<&'static str> {
        Some("testlib_percent")
    }

    fn call(&self) -> Call {
        Testlib.call()
    }

    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        let ruling = Testlib.ruling(reply)?;
        ruling.score.map_or(Ok(ruling), in_percent)
    }
}

/// The protocol of online-judge-tools.
#[derive(Debug, Hash)]
pub struct Oj;

impl Protocol for Oj {
    fn name(&self) -> Option<&'static str> {
        Some("oj")
    }

    fn call(&self) -> Call {
        INPUT_OUTPUT_ANSWER
    }

    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        match reply.status {
            0 => Ok(Verdict::Ac.into()),
            // A checker rejects by a failed `assert`, but any other exception is its own fault.
            _ if reply.threw && !reply.stderr.contains("AssertionError") => Err(BadReply::Status),
            _ => Ok(Verdict::Wa.into()),
        }
    }
}

#[derive(Debug, Hash)]
pub struct Kattis;

impl Kattis {
    const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";
    const TEAM_MESSAGE: &str = "feedback/teammessage.txt";
    const JUDGE_ERROR: &str = "feedback/judgeerror.txt";
    const SCORE: &str = "feedback/score.txt";
    const MULTIPLIER: &str = "feedback/score_multiplier.txt";
    /// The format has no such verdict. A validator that juiz has exported tells of one by this file.
    const PRESENTATION_ERROR: &str = "feedback/presentation_error.txt";

    /// The verdict alone, whatever score the validator wrote.
    pub fn verdict(reply: &Reply) -> Result<Verdict, BadReply> {
        match reply.status {
            42 => Ok(Verdict::Ac),
            43 if reply.file(Self::PRESENTATION_ERROR).is_some() => Ok(Verdict::Pe),
            43 => Ok(Verdict::Wa),
            _ => Err(BadReply::Status),
        }
    }

    fn number_in(reply: &Reply, file: &str) -> Result<Option<f64>, BadReply> {
        let Some(text) = reply.file(file) else {
            return Ok(None);
        };
        match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ => {
                let name = file.trim_start_matches("feedback/");
                Err(BadReply::Because(say::no_number_in(name)))
            }
        }
    }
}

impl Protocol for Kattis {
    fn name(&self) -> Option<&'static str> {
        Some("kattis")
    }

    fn call(&self) -> Call {
        Call {
            arguments: &[Call::INPUT, Call::ANSWER, "feedback/"],
            output_file: None,
            folders: &["feedback"],
            reply_files: &[
                Self::JUDGE_MESSAGE,
                Self::TEAM_MESSAGE,
                Self::JUDGE_ERROR,
                Self::SCORE,
                Self::MULTIPLIER,
                Self::PRESENTATION_ERROR,
            ],
            file_for_checkers: None,
        }
    }

    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        Ok(Ruling {
            verdict: Self::verdict(reply)?,
            score: Self::number_in(reply, Self::SCORE)?,
            multiplier: Self::number_in(reply, Self::MULTIPLIER)?,
        })
    }

    fn message(&self, reply: &Reply) -> String {
        let files = [Self::JUDGE_MESSAGE, Self::TEAM_MESSAGE, Self::JUDGE_ERROR];
        let written = files.map(|file| reply.file(file).unwrap_or("")).join("\n");
        let places = [&written, &reply.stderr, &reply.stdout].map(|words| words.trim());
        let said = places.into_iter().find(|words| !words.is_empty());
        said.unwrap_or_default().to_owned()
    }

    fn valid_status(&self) -> i32 {
        42
    }
}
