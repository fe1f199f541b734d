//! How BOCA calls a `compare/` script, and reads its exit status.

use crate::base::model::{BadReply, Call, Protocol, Reply, Ruling, Verdict};

const OUTPUT: &str = "output";

const ACCEPTED: i32 = 4;
const PRESENTATION_ERROR: i32 = 5;
const WRONG_ANSWER: i32 = 6;

/// A script that prints more lines than this has printed a diff.
const LONGEST_EXPLANATION: usize = 3;

#[derive(Debug, Hash)]
pub struct Boca;

impl Protocol for Boca {
    fn name(&self) -> Option<&'static str> {
        Some("boca")
    }

    fn call(&self) -> Call {
        Call {
            arguments: &[OUTPUT, Call::ANSWER, Call::INPUT],
            output_file: Some(OUTPUT),
            folders: &[],
            reply_files: &[],
            file_for_checkers: None,
        }
    }

    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        match reply.status {
            ACCEPTED => Ok(Verdict::Ac.into()),
            PRESENTATION_ERROR => Ok(Verdict::Pe.into()),
            WRONG_ANSWER => Ok(Verdict::Wa.into()),
            _ => Err(BadReply::Status),
        }
    }

    /// BOCA shows its judges the last line. A script that wraps a checker prints that checker's
    /// reason just before it, so a short rejection is shown whole.
    fn message(&self, reply: &Reply) -> String {
        let stdout = reply.stdout.trim();
        let is_short = stdout.lines().count() <= LONGEST_EXPLANATION;
        match reply.stderr.trim() {
            "" if is_short && reply.status != ACCEPTED => stdout.to_owned(),
            "" => stdout.lines().last().unwrap_or("").trim().to_owned(),
            stderr => stderr.to_owned(),
        }
    }

    fn takes_answer_as_saved(&self) -> bool {
        true
    }
}
