//! What a checker or an interactor left, and the ruling that its protocol makes of that.

use std::collections::BTreeMap;

use super::protocol::{
    Clause, Condition, Meaning, MessagePlace, Protocol, ScoreFiles, ScorePlace, Unit,
};
use super::verdict::Verdict;
use crate::base::words::{Text, clip, say};

/// A script that prints more lines than this has printed a diff.
const LONGEST_EXPLANATION: usize = 3;

#[derive(Debug, Default)]
pub struct Reply {
    pub status: i32,
    /// The end of its stdout.
    pub stdout: String,
    pub stderr: String,
    /// Whether its stderr tells of an uncaught exception.
    pub threw: bool,
    /// The start of each of [`Protocol::feedback_files`] that it wrote.
    pub files: BTreeMap<&'static str, String>,
}

/// What a checker or an interactor decided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// The points that the case earns, if the tool says. A `WA` with points is partly right.
    pub score: Option<f64>,
    /// The share of the case's points that it earns, if the tool says.
    pub multiplier: Option<f64>,
}

impl Ruling {
    /// The ruling of a checker that gives a case a share of its points, from 0 to 1.
    pub fn of_share(share: f64) -> Self {
        if share >= 1.0 {
            return Verdict::Ac.into();
        }
        Self {
            multiplier: Some(share),
            ..Verdict::Wa.into()
        }
    }
}

impl From<Verdict> for Ruling {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            score: None,
            multiplier: None,
        }
    }
}

/// A reply that is no ruling.
#[derive(Debug)]
pub enum BadReply {
    /// The protocol gives the exit status no meaning.
    Status,
    /// What the tool did wrong, as the end of a sentence about it.
    Because(Text),
}

impl Protocol {
    /// The files of the feedback folder that are part of a reply.
    pub fn feedback_files(&self) -> Vec<&'static str> {
        let mut files = Vec::from_iter(self.score_files.iter().flat_map(|_| ScoreFiles::NAMES));
        if let MessagePlace::FilesOrStreams(names) = self.message {
            files.extend(names);
        }
        files.extend(
            self.clauses
                .iter()
                .filter_map(|clause| match clause.condition {
                    Some(Condition::Wrote(name)) => Some(name),
                    _ => None,
                }),
        );
        files
    }

    pub fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        let ruling = match self.meaning(reply) {
            None | Some(Meaning::Verdict(Verdict::Je)) => return Err(BadReply::Status),
            Some(Meaning::Verdict(verdict)) => self.with_score_files(verdict, reply),
            Some(Meaning::Score(place, unit)) => self.by_score(place, unit, reply),
        };
        ruling.map_err(BadReply::Because)
    }

    /// What the tool had to say, however it ended.
    pub fn message(&self, reply: &Reply) -> String {
        let (stdout, stderr) = (reply.stdout.trim(), reply.stderr.trim());
        match self.message {
            MessagePlace::FilesOrStreams(names) => {
                let texts = names
                    .iter()
                    .map(|name| reply.files.get(name).cloned().unwrap_or_default());
                let written = Vec::from_iter(texts).join("\n");
                let mut places = [written.trim(), stderr, stdout].into_iter();
                places
                    .find(|words| !words.is_empty())
                    .unwrap_or_default()
                    .to_owned()
            }
            MessagePlace::LastLine if stderr.is_empty() => {
                let accepts = self.meaning(reply) == Some(Meaning::Verdict(Verdict::Ac));
                if accepts || stdout.lines().count() > LONGEST_EXPLANATION {
                    return stdout.lines().last().unwrap_or_default().trim().to_owned();
                }
                stdout.to_owned()
            }
            MessagePlace::FirstLine if self.meaning(reply).is_some() => {
                first_line(stderr).to_owned()
            }
            MessagePlace::LastLine | MessagePlace::FirstLine => stderr.to_owned(),
        }
    }

    /// The sentence that a message stands for, if it is a code.
    pub fn stock_message(&self, message: &str) -> Option<Text> {
        match (self.message, message.strip_prefix("translate:")?.trim()) {
            (MessagePlace::FirstLine, "success") => Some(say::cms_output_correct()),
            (MessagePlace::FirstLine, "partial") => Some(say::cms_output_partial()),
            (MessagePlace::FirstLine, "wrong") => Some(say::cms_output_wrong()),
            _ => None,
        }
    }

    fn meaning(&self, reply: &Reply) -> Option<Meaning> {
        let fits = |clause: &&Clause| {
            (clause.statuses.is_empty() || clause.statuses.contains(&reply.status))
                && clause.condition.is_none_or(|condition| match condition {
                    Condition::Threw => reply.threw,
                    Condition::StderrHas(words) => reply.stderr.contains(words),
                    Condition::Wrote(name) => reply.files.contains_key(name),
                    Condition::HasScore(place) => reply.score_at(place).is_ok(),
                })
        };
        Some(self.clauses.iter().find(fits)?.meaning)
    }

    fn by_score(&self, place: ScorePlace, unit: Unit, reply: &Reply) -> Result<Ruling, Text> {
        let score = reply.score_at(place)?;
        match (self.threshold, unit.whole()) {
            (Some(threshold), _) if 0.0 < score && score <= threshold => Ok(Verdict::Ac.into()),
            (Some(_), _) => Ok(Verdict::Wa.into()),
            _ if !unit.range().contains(&score) => Err(match unit {
                Unit::Percent => say::over_100_percent(score),
                _ => say::cms_score_outside(clip(first_line(&reply.stdout), 40)),
            }),
            (None, Some(whole)) => Ok(Ruling::of_share(score.max(0.0) / whole)),
            (None, None) => Ok(Ruling {
                score: Some(score),
                ..Verdict::Wa.into()
            }),
        }
    }

    fn with_score_files(&self, verdict: Verdict, reply: &Reply) -> Result<Ruling, Text> {
        let policy = match self.score_files {
            Some(policy) if policy != ScoreFiles::IfAccepted || verdict == Verdict::Ac => policy,
            _ => return Ok(verdict.into()),
        };
        let [score, multiplier] = ScoreFiles::NAMES.map(|name| {
            let number = |text: &String| finite(text.trim()).ok_or_else(|| say::no_number_in(name));
            reply.files.get(name).map(number).transpose()
        });
        let ruling = Ruling {
            verdict,
            score: score?,
            multiplier: multiplier?,
        };
        match (ruling.score, ruling.multiplier) {
            (None, None) => Ok(ruling),
            _ if policy != ScoreFiles::Strictly => Ok(ruling),
            _ if verdict != Verdict::Ac => Err(say::scored_a_rejection()),
            (Some(_), Some(_)) => Err(say::wrote_both_scores()),
            (Some(score), _) if score < 0.0 => Err(say::wrote_negative_score(score)),
            (_, Some(share)) if !(0.0..=1.0).contains(&share) => {
                Err(say::wrote_bad_multiplier(share))
            }
            _ => Ok(ruling),
        }
    }
}

impl Reply {
    /// The error says what the tool should have printed.
    fn score_at(&self, place: ScorePlace) -> Result<f64, Text> {
        let lacks = |form: String| say::no_score_on_stderr(self.status, form);
        let after = |words| {
            self.stderr
                .lines()
                .filter_map(move |line| line.strip_prefix(words))
        };
        match place {
            ScorePlace::After(words) => {
                let mut lines = self.stdout.lines().chain(self.stderr.lines()).rev();
                let rest = lines.find_map(|line| line.strip_prefix(words));
                let score =
                    rest.and_then(|rest| finite(rest.trim_start().split([' ', ')']).next()?));
                let score = score.filter(|score| *score >= 0.0);
                score.ok_or_else(|| say::no_score_printed(self.status, format!("{words}12.5")))
            }
            ScorePlace::IntegerAfter(words) => after(words)
                .find_map(integer)
                .ok_or_else(|| lacks(format!("{words}5"))),
            ScorePlace::FractionAfter(words) => {
                let share = after(words).find_map(|rest| {
                    let (part, whole) = rest.split_once('/')?;
                    Some(integer(part)? / integer(whole).filter(|whole| *whole > 0.0)?)
                });
                share
                    .filter(|share| *share <= 1.0)
                    .ok_or_else(|| lacks(format!("{words}1/2")))
            }
            ScorePlace::FirstLine => {
                let line = first_line(&self.stdout);
                let score = line.parse().ok().filter(|score: &f64| !score.is_nan());
                score.ok_or_else(|| say::cms_no_score(clip(line, 40)))
            }
            ScorePlace::RatioOfLines => {
                let numbers = self.stdout.lines().map(|line| finite(line.trim()));
                let share = numbers
                    .clone()
                    .zip(numbers.skip(1))
                    .find_map(|(part, whole)| {
                        let share = part? / whole.filter(|whole| *whole != 0.0)?;
                        (share > 0.0).then_some(share.min(1.0))
                    });
                share.ok_or_else(|| say::cms_no_score(clip(first_line(&self.stdout), 40)))
            }
        }
    }
}

fn first_line(text: &str) -> &str {
    text.trim_start()
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end()
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn integer(digits: &str) -> Option<f64> {
    finite(digits).filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
}
