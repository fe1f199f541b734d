//! The programs that a package judges with, and what their exits mean in each protocol.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use super::Judge;
use crate::explain;
use crate::language::Program;
use crate::model::{Limits, Protocol, Size, Tool, Verdict};
use crate::sandbox::{End, Job, Outcome};
use crate::support::blob::{Blob, Spool};
use crate::words::{Result, Text, clip, say};

/// A checker, interactor or validator that is built.
pub struct Helper {
    pub program: Program,
    pub protocol: Protocol,
    pub label: String,
}

/// What a checker or an interactor decided.
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<Text>,
    pub score: Option<f64>,
    pub multiplier: Option<f64>,
}

/// The files of a case, as a helper finds them in its working folder.
pub struct Papers<'a> {
    pub input: &'a Blob,
    pub answer: &'a Blob,
    pub arguments: &'a [String],
}

pub fn tool_limits(solution: &Limits) -> Limits {
    let time = (solution.time * 5).clamp(Duration::from_secs(10), Duration::from_secs(60));
    Limits {
        time,
        memory: Size::mib(2048).max(solution.memory),
        output: Some(Size::mib(1024)),
    }
}

impl Helper {
    pub fn new(tool: &Tool, program: Program) -> Self {
        Self {
            program,
            protocol: tool.protocol,
            label: tool.source.label.clone(),
        }
    }

    /// `output` is how much the solution printed, which lies in the helper's folder too.
    pub fn job(&self, limits: &Limits, papers: &Papers, output: u64) -> Job {
        let limits = tool_limits(limits);
        let mut job = self.program.job(&limits);
        let names = match self.protocol {
            Protocol::Testlib | Protocol::Oj => ["input", "output", "answer"],
            Protocol::Kattis => ["input", "answer", "feedback/"],
            Protocol::Boca => ["output", "answer", "input"],
        };
        job.command.extend(
            names
                .into_iter()
                .chain(papers.arguments.iter().map(String::as_str))
                .map(Into::into),
        );
        (job.bounds.cpu, job.bounds.wall, job.bounds.patient) = (limits.time, limits.time, true);
        job.bounds.disk =
            Size(Size::mib(256).0 + papers.input.len() + papers.answer.len() + output);
        job
    }

    pub fn lay_out(&self, folder: &Path, papers: &Papers, output: Option<&Blob>) -> Result<()> {
        if self.protocol == Protocol::Kattis {
            fs::create_dir(folder.join("feedback"))?;
        }
        let output = output
            .filter(|_| self.protocol != Protocol::Kattis)
            .map(|output| ("output", output));
        for (name, blob) in [("input", papers.input), ("answer", papers.answer)]
            .into_iter()
            .chain(output)
        {
            blob.copy_to(&mut File::create(folder.join(name))?)?;
        }
        Ok(())
    }

    /// `printed` is the end of its stdout, and `folder` its working folder.
    pub fn ruling(&self, outcome: &Outcome, printed: &[u8], folder: &Path) -> Ruling {
        let feedback = |name: &str| {
            let path = Some(folder.join("feedback").join(name))
                .filter(|_| self.protocol == Protocol::Kattis)?;
            let (file, _) = crate::support::decode::open(&path)
                .ok()
                .filter(|_| !path.is_symlink())?;
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(&mut std::io::Read::take(file, 1 << 14), &mut bytes).ok()?;
            Some(crate::support::decode::text(&bytes))
        };
        let printed = crate::support::decode::text(printed);
        // BOCA shows its judges the last line, which follows a whole diff.
        let printed = if self.protocol == Protocol::Boca {
            printed.lines().last().unwrap_or("")
        } else {
            &printed
        };
        let stderr = self.program.listing.translate(&outcome.stderr);
        let written = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .map(|name| feedback(name).unwrap_or_default())
            .join("\n");
        let words = [&written, &stderr, printed]
            .into_iter()
            .map(str::trim)
            .find(|words| !words.is_empty());
        let message = words.map(|words| Text::verbatim(clip(words, 2000)));

        let broken = |why: Text| {
            let message = Some(say::helper_failed(&self.label, why).then(message.clone()));
            Ruling {
                verdict: Verdict::Je,
                message,
                score: None,
                multiplier: None,
            }
        };
        let verdict = match (self.protocol, outcome.end) {
            (Protocol::Testlib | Protocol::Oj, End::Exited(0)) => Verdict::Ac,
            (Protocol::Kattis, End::Exited(42)) | (Protocol::Boca, End::Exited(4)) => Verdict::Ac,
            (Protocol::Testlib, End::Exited(7)) => return broken(say::partial_points()),
            (Protocol::Testlib, End::Exited(2 | 4 | 8)) | (Protocol::Boca, End::Exited(5)) => {
                Verdict::Pe
            }
            // An uncaught exception exits with 1 too, and is no word on the solution.
            (Protocol::Testlib, End::Exited(1))
                if explain::crash::exception(&self.program.listing, &stderr).is_some() =>
            {
                return broken(explain::crash::ending(outcome.end));
            }
            (Protocol::Testlib, End::Exited(1)) | (Protocol::Oj, End::Exited(_)) => Verdict::Wa,
            (Protocol::Kattis, End::Exited(43)) | (Protocol::Boca, End::Exited(6)) => Verdict::Wa,
            (_, end) => return broken(explain::crash::ending(end)),
        };
        let number = |name| {
            feedback(name)
                .map(|text| {
                    text.trim()
                        .parse()
                        .ok()
                        .filter(|n: &f64| n.is_finite())
                        .ok_or(name)
                })
                .transpose()
        };
        match (number("score.txt"), number("score_multiplier.txt")) {
            (Ok(score), Ok(multiplier)) => Ruling {
                verdict,
                message,
                score,
                multiplier,
            },
            (Err(name), _) | (_, Err(name)) => broken(say::no_number_in(name)),
        }
    }
}

impl Judge<'_> {
    pub(super) fn check(
        &self,
        checker: &Helper,
        limits: &Limits,
        papers: &Papers,
        output: &Blob,
    ) -> Result<Ruling> {
        let job = checker.job(limits, papers, output.len());
        let stdin = if checker.protocol == Protocol::Kattis {
            output.clone()
        } else {
            Blob::Static(b"")
        };
        let mut cell = self.sandbox.cell(&job)?;
        let stdin = cell.feed(&stdin)?;
        checker.lay_out(cell.folder(), papers, Some(output))?;
        let mut printed = Spool::default();
        let outcome = cell.run(&job, stdin.as_fd(), job.bounds.disk, &mut printed)?;
        let printed = printed.finish()?;
        Ok(checker.ruling(
            &outcome,
            &printed.slice(printed.len().saturating_sub(2000), u64::MAX)?,
            cell.folder(),
        ))
    }
}
