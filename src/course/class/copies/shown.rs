//! The sources that a report carries, within a budget.

use std::collections::BTreeMap;

use blake3::Hash;

use super::program::{File, Program};
use crate::base::decode;
use crate::base::model::SourceText;

const MAX_FILE_BYTES: usize = 64 << 10;
const MAX_PROGRAM_BYTES: usize = 256 << 10;
const MAX_TOTAL_BYTES: usize = 16 << 20;

/// The hexadecimal digits of a digest that make a key.
const KEY_LENGTH: usize = 32;

#[derive(Default)]
pub struct ShownSources {
    by_key: BTreeMap<String, Vec<SourceText>>,
    bytes: usize,
}

impl ShownSources {
    pub fn add(&mut self, content: Hash, program: &Program) {
        let key = key(content);
        if self.bytes >= MAX_TOTAL_BYTES || self.by_key.contains_key(&key) {
            return;
        }
        let mut left = MAX_PROGRAM_BYTES;
        let mut files = Vec::new();
        for file in &program.files {
            let shown = start_of(file, left.min(MAX_FILE_BYTES));
            left -= shown.text.len();
            self.bytes += shown.name.len() + shown.text.len();
            files.push(shown);
        }
        self.by_key.insert(key, files);
    }

    /// The key of a program, if it was kept.
    pub fn key_of(&self, content: Hash) -> Option<String> {
        Some(key(content)).filter(|key| self.by_key.contains_key(key))
    }

    pub fn into_map(self) -> BTreeMap<String, Vec<SourceText>> {
        self.by_key
    }
}

fn key(content: Hash) -> String {
    content.to_hex()[..KEY_LENGTH].to_owned()
}

fn start_of(file: &File, limit: usize) -> SourceText {
    let bytes = file.bytes;
    // UTF-16 with CRLF takes up to four bytes for one of text.
    let start = &bytes[..bytes.len().min(4 * limit)];
    let text = decode::text(start);
    SourceText {
        name: file.label.to_owned(),
        text: text[..text.floor_char_boundary(limit)].to_owned(),
        cut: start.len() < bytes.len() || text.len() > limit,
    }
}
