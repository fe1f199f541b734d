//! Reading TOML and JSON whose strings must keep their bytes, even if those are not UTF-8.

use std::path::Path;

use crate::base::model::Size;
use crate::base::{Result, decode};

pub enum SavedText {
    Utf8(String),
    /// Each character stands for one byte of the file.
    Bytes(String),
}

impl SavedText {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(match String::from_utf8(read_bytes(path)?) {
            Ok(text) => Self::Utf8(text),
            Err(error) => Self::Bytes(error.as_bytes().iter().copied().map(char::from).collect()),
        })
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Utf8(text) | Self::Bytes(text) => text,
        }
    }

    /// The bytes that the file had for a string that was parsed from it.
    pub fn bytes_of(&self, parsed: &str) -> Vec<u8> {
        let saved = match self {
            Self::Utf8(_) => None,
            Self::Bytes(_) => parsed.chars().map(|c| u8::try_from(c).ok()).collect(),
        };
        saved.unwrap_or_else(|| parsed.into())
    }
}

/// The bytes of a file of cases, as the clean file would read.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    Ok(decode::clean(&decode::read_file(path, Size::mib(16))?))
}
