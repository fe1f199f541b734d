//! Calling a checker or an interactor, and reading its reply.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::crash;
use crate::base::blob::Blob;
use crate::base::model::{BadReply, Limits, Protocol, Reply, Ruling, Size, ToolLimits, Verdict};
use crate::base::{Text, clip, decode, say};
use crate::build::Program;
use crate::run::execution::{Execution, FilesOut, Finished, Input, Stdin};
use crate::run::fault::{self, Role};
use crate::run::sandbox::End;

/// A tool's message is cut at this many characters.
const LONGEST_MESSAGE: usize = 2000;
/// This much is read of each file in which a tool replies.
const LONGEST_REPLY_FILE: u64 = 1 << 14;

/// A checker, interactor or validator that is ready to run.
#[derive(Hash)]
pub struct BuiltTool {
    pub program: Program,
    pub protocol: Protocol,
    pub stated_limits: ToolLimits,
}

/// What a checker or an interactor is given of a case.
pub struct CheckerFiles<'a> {
    pub input: &'a Blob,
    pub answer: Blob,
    pub arguments: &'a [String],
}

/// A ruling with the tool's own words. It is a `JE` where the tool is broken.
pub struct Decision {
    pub ruling: Ruling,
    pub message: Option<Text>,
}

/// The limits of a program that is not being judged, given those of a solution.
pub fn tool_limits(solution: &Limits) -> Limits {
    Limits {
        time: (solution.time * 5).clamp(Duration::from_secs(10), Duration::from_secs(60)),
        memory: Size::mib(2048).max(solution.memory),
        output: Some(Size::mib(1024)),
    }
}

impl BuiltTool {
    /// Its limits, given those of a solution. A package may raise them, but lowering them would
    /// only turn a slow machine into a `JE`.
    pub fn limits(&self, solution: &Limits) -> Limits {
        let usual = tool_limits(solution);
        Limits {
            time: usual.time.max(self.stated_limits.time.unwrap_or_default()),
            memory: usual
                .memory
                .max(self.stated_limits.memory.unwrap_or_default()),
            ..usual
        }
    }

    /// An execution of a checker or an interactor on a case. An interactor is given no `output`.
    pub fn execution(
        &self,
        limits: &Limits,
        files: &CheckerFiles,
        output: Option<&Blob>,
    ) -> io::Result<Execution<'static>> {
        let protocol = &self.protocol;
        let limits = self.limits(limits);
        let mut execution = self.program.execution(&limits);
        execution
            .arguments
            .extend(protocol.arguments.iter().map(Into::into));
        execution
            .arguments
            .extend(files.arguments.iter().map(Into::into));
        if protocol.arguments.contains(&Protocol::FEEDBACK) {
            execution.folders_in = vec![Protocol::FEEDBACK.trim_end_matches('/').into()];
        }
        let feedback = protocol.feedback_files().into_iter();
        let mut files_out = Vec::from_iter(feedback.map(feedback_path));
        if protocol.feeds_checkers && output.is_none() {
            files_out.push(Protocol::OUTPUT.into());
        }
        // No file of the tool's own may pass for its reply, or be in the way of a folder.
        for path in execution.folders_in.iter().chain(&files_out) {
            execution.files_in.remove(path);
        }
        let mut answer = files.answer.clone();
        if !protocol.takes_answer_as_saved {
            answer = answer.with_last_newline()?;
        }
        let files_in = &mut execution.files_in;
        files_in.insert(Protocol::INPUT.into(), files.input.clone());
        files_in.insert(Protocol::ANSWER.into(), answer);
        match output.cloned() {
            Some(output) if protocol.reads_stdin => {
                execution.stdin = Stdin::File(Input::of(output))
            }
            Some(output) => drop(files_in.insert(Protocol::OUTPUT.into(), output)),
            None => {}
        }
        execution.files_out = FilesOut::Named(files_out);

        let given = files.input.len() + files.answer.len() + output.map_or(0, Blob::len);
        execution.limits.disk = Size(Size::mib(256).0 + given);
        execution.limits.output = execution.limits.disk;
        execution.limits.cpu = limits.time;
        execution.limits.wall = limits.time;
        Ok(execution)
    }

    /// Reads the decision of a checker or an interactor that has ended.
    pub fn decision(&self, finished: &Finished, stdout: &Blob) -> io::Result<Decision> {
        let reply = self.reply(finished, stdout)?;
        let words = self.protocol.message(&reply);
        let own_words = (!words.is_empty()).then(|| Text::verbatim(clip(&words, LONGEST_MESSAGE)));
        let message = self.protocol.stock_message(&words).or(own_words);
        let ruling = match fault::of(Role::Judge, &finished.outcome) {
            None => self.protocol.ruling(&reply),
            Some(_) => Err(BadReply::Status),
        };
        let end = finished.outcome.end;
        let (how, advice) = match ruling {
            Ok(ruling) => return Ok(Decision { ruling, message }),
            Err(BadReply::Status) if matches!(end, End::Exited(_)) && !reply.threw => {
                (crash::ending(end), known_statuses(&self.protocol))
            }
            Err(BadReply::Status) => (crash::ending(end), None),
            Err(BadReply::Because(how)) => (how, None),
        };
        let failed = say::helper_failed(&self.program.label, how).then(advice);
        Ok(Decision {
            ruling: Verdict::Je.into(),
            message: Some(failed.then(reason(&self.program, &reply.stderr, &words))),
        })
    }

    fn reply(&self, finished: &Finished, stdout: &Blob) -> io::Result<Reply> {
        let mut files = BTreeMap::new();
        for name in self.protocol.feedback_files() {
            if let Some(file) = finished.files.get(&feedback_path(name)) {
                files.insert(name, decode::text(&file.slice(0, LONGEST_REPLY_FILE)?));
            }
        }
        let info = &self.program.info;
        let stderr = info.with_original_names(&finished.outcome.stderr);
        let tail = stdout.len().saturating_sub(LONGEST_MESSAGE as u64);
        let status = match finished.outcome.end {
            End::Exited(status) => status,
            _ => -1,
        };
        Ok(Reply {
            stdout: decode::text(&stdout.slice(tail, stdout.len())?),
            threw: status != 0 && crash::exception(info, &stderr).is_some(),
            status,
            stderr,
            files,
        })
    }
}

fn feedback_path(name: &str) -> PathBuf {
    Path::new(Protocol::FEEDBACK).join(name)
}

/// Why a tool failed or refused: its uncaught exception, else the words that it `said`.
pub fn reason(program: &Program, stderr: &str, said: &str) -> Text {
    match (
        crash::exception_sentence(&program.info, stderr),
        said.trim(),
    ) {
        (Some(exception), _) => exception,
        (None, "") => say::tool_said_nothing(),
        (None, said) => Text::verbatim(clip(said, LONGEST_MESSAGE)),
    }
}

/// The exit statuses that a protocol gives a meaning, such as `42 (AC) or 43 (WA)`.
fn known_statuses(protocol: &Protocol) -> Option<Text> {
    let meaning = |status| {
        let ruling = protocol
            .ruling(&Reply {
                status,
                ..Reply::default()
            })
            .ok()?;
        Some(format!("{status} ({})", ruling.verdict))
    };
    let mut known: Vec<_> = (0..=255).filter_map(meaning).collect();
    let last = known.pop()?;
    Some(say::statuses_are(say::or_else(known.join(", "), last)))
}
