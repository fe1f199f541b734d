//! One file of source code, with the bytes that were saved.

use std::path::{Path, PathBuf};

use crate::base::model::Size;
use crate::base::{LazyRegex, Result, decode};
use crate::source::language::Language;

pub const SOURCE_LIMIT: Size = Size::mib(16);

/// A Python or Ruby comment that declares the file's encoding. The second group is the encoding.
static ENCODING_DECLARATION: LazyRegex =
    LazyRegex::new(r"\A((?:[^\n]*\n)?[ \t]*#[^\n]*coding[:=][ \t]*)([-\w.]+)");

#[derive(Clone)]
pub struct SourceFile {
    pub path: PathBuf,
    /// The text, for the lexer. A byte that is not UTF-8 is U+FFFD here.
    pub text: String,
    /// The bytes, where they are not UTF-8 and so differ from the text.
    other_bytes: Option<Vec<u8>>,
    /// Whether it is source code, rather than data that a source embeds.
    pub is_code: bool,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, &decode::read_file(path, SOURCE_LIMIT)?))
    }

    /// Reads a file in which every byte counts, and nothing is to be looked for.
    pub fn read_data(path: &Path) -> Result<Self> {
        let bytes = decode::read_file(path, SOURCE_LIMIT)?;
        Ok(Self {
            path: path.to_owned(),
            text: String::new(),
            other_bytes: Some(bytes),
            is_code: false,
        })
    }

    /// A byte-order mark and the CR of each CRLF are dropped, and a marked UTF-16 file is UTF-8
    /// from here on. Every other byte stays as it is.
    pub fn new(path: &Path, saved: &[u8]) -> Self {
        let (mut text, other_bytes) = match String::from_utf8(decode::clean(saved)) {
            Ok(text) => (text, None),
            Err(error) => {
                let bytes = error.into_bytes();
                (String::from_utf8_lossy(&bytes).into_owned(), Some(bytes))
            }
        };
        // The mark overrules any declaration, which the compiler would follow once the mark is gone.
        if decode::has_mark(saved) {
            text = ENCODING_DECLARATION
                .replace(&text, "${1}utf-8")
                .into_owned();
        }
        let path = path.to_owned();
        Self {
            path,
            text,
            other_bytes,
            is_code: true,
        }
    }

    /// The bytes to compile. A compiler that refuses anything but UTF-8 gets the text, so that a
    /// stray byte in a comment does not fail the program.
    pub fn bytes_for(&self, language: &Language) -> &[u8] {
        match &self.other_bytes {
            Some(bytes) if self.first_replaced_line(language).is_none() => bytes,
            _ => self.text.as_bytes(),
        }
    }

    /// The first line in which [`Self::bytes_for`] replaces a byte, if it replaces any.
    pub fn first_replaced_line(&self, language: &Language) -> Option<usize> {
        let bytes = self.other_bytes.as_ref()?;
        if !self.is_code || !language.sources.needs_unicode || self.declares_another_encoding() {
            return None;
        }
        let valid_start = bytes.utf8_chunks().next()?.valid();
        Some(1 + valid_start.matches('\n').count())
    }

    /// The text of a source that is not UTF-8. In the languages whose strings are bytes, it is left so.
    pub fn as_windows_1252(&self, language: &Language) -> Option<String> {
        let keeps_bytes = ["c", "cpp", "pascal"]
            .iter()
            .any(|name| language.is_a(name));
        let bytes = self.other_bytes.as_ref()?;
        (self.is_code && !keeps_bytes && !self.declares_another_encoding())
            .then(|| decode::with_windows_1252(bytes))
    }

    fn declares_another_encoding(&self) -> bool {
        let declaration = ENCODING_DECLARATION.captures(&self.text);
        declaration.is_some_and(|found| !found[2].to_lowercase().starts_with("utf"))
    }
}

/// Whether a file starts as an ELF or a Mach-O program does.
pub fn is_binary_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"\xcf\xfa\xed\xfe")
}
