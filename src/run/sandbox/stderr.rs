//! What a keeper keeps of a program's stderr.

use std::fs::File;
use std::io::{PipeReader, Write};

use crate::base::model::Size;
use crate::run::os;

/// This many bytes are kept from each end. Java names an exception first, and Python last.
const KEPT_FROM_EACH_END: usize = 4096;

#[derive(Default)]
pub struct StderrLog {
    kept: Vec<u8>,
    was_cut: bool,
    /// A file that gets the whole stream, and how many more bytes it may take.
    copy: Option<(File, u64)>,
}

impl StderrLog {
    pub fn copying_to(file: File, limit: Size) -> Self {
        Self {
            copy: Some((file, limit.0)),
            ..Self::default()
        }
    }

    /// Reads what is in the pipe now, and returns whether there was anything.
    pub fn read(&mut self, pipe: &PipeReader) -> bool {
        let start = self.kept.len();
        self.kept.reserve(1 << 16);
        let count = os::read_into(pipe, &mut self.kept).unwrap_or(0);
        self.copy_and_cut(start);
        count > 0
    }

    pub fn add(&mut self, bytes: &[u8]) {
        let start = self.kept.len();
        self.kept.extend_from_slice(bytes);
        self.copy_and_cut(start);
    }

    /// Deals with the new bytes, which begin at `start`.
    fn copy_and_cut(&mut self, start: usize) {
        let count = self.kept.len() - start;
        if let Some((file, space)) = &mut self.copy {
            let length = (*space).min(count as u64);
            *space -= length;
            // A copy that cannot be written must not change the program's verdict.
            let _ = file.write_all(&self.kept[start..][..length as usize]);
        }
        if self.kept.len() > 2 * KEPT_FROM_EACH_END {
            let tail = self.kept.len() - KEPT_FROM_EACH_END;
            self.kept.drain(KEPT_FROM_EACH_END..tail);
            self.was_cut = true;
        }
    }

    pub fn kept(&self) -> Vec<u8> {
        let mut kept = self.kept.clone();
        if self.was_cut {
            kept.splice(KEPT_FROM_EACH_END..KEPT_FROM_EACH_END, "\n…\n".bytes());
        }
        kept
    }
}
