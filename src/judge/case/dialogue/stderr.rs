//! The stderr of a program on a terminal, with its prompts told from its errors. Python's `input`
//! writes its prompt there.

use std::fs::File;
use std::io;
use std::sync::Arc;

use crate::base::blob::Blob;
use crate::base::model::Size;
use crate::judge::case::screen::prompt_start;
use crate::run::sandbox::StderrLog;

const LONGEST_PROMPT: usize = 1024;

#[derive(Default)]
pub struct ErrorStream {
    errors: StderrLog,
    /// The end of what came since the program last waited, which may turn out to be a prompt.
    undecided: Vec<u8>,
    /// The file that gets all the errors, if they are recorded.
    copy: Option<File>,
}

impl ErrorStream {
    pub fn recorded(limit: Size) -> io::Result<Self> {
        let file = tempfile::tempfile()?;
        Ok(Self {
            errors: StderrLog::copying_to(file.try_clone()?, limit),
            undecided: Vec::new(),
            copy: Some(file),
        })
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.undecided.extend_from_slice(bytes);
        self.decide(self.undecided.len().saturating_sub(LONGEST_PROMPT));
    }

    pub fn has_prompt(&self) -> bool {
        prompt_start(&self.undecided).is_some()
    }

    /// Takes out the prompt, if there is one. Call it when the program waits for input.
    pub fn take_prompt(&mut self) -> Option<Vec<u8>> {
        let start = prompt_start(&self.undecided);
        self.decide(start.unwrap_or(self.undecided.len()));
        start.map(|_| std::mem::take(&mut self.undecided))
    }

    /// Returns the start and the end of the errors. Call it once the program has ended.
    pub fn errors(&mut self) -> Vec<u8> {
        self.decide(self.undecided.len());
        self.errors.kept()
    }

    pub fn recording(&mut self) -> io::Result<Blob> {
        self.decide(self.undecided.len());
        let Some(file) = self.copy.take() else {
            return Ok(Blob::EMPTY);
        };
        let length = file.metadata()?.len();
        Ok(Blob::File(Arc::new(file), length))
    }

    /// Counts the first `length` undecided bytes as errors.
    fn decide(&mut self, length: usize) {
        self.errors.add(&self.undecided[..length]);
        self.undecided.drain(..length);
    }
}
