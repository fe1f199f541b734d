//! Taking letter case and accents out of a text, one character at a time.

use std::io::{self, BufRead};

use unicode_normalization::char::decompose_canonical;

use super::place::{Pair, is_continuation, is_space};
use crate::base::blob::Reader;
use crate::base::model::{Comparison, Folding};

/// Whether a character is a combining accent. The stroke that turns `=` into `≠` is not one.
pub fn is_accent(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36F}') && character != '\u{338}'
}

/// Whether the comparison folds more than the letters A to Z.
pub fn folds_unicode(comparison: Comparison) -> bool {
    comparison.folding == Folding::Unicode || comparison.ignores_accents
}

/// A text without the letter case and the accents that the comparison ignores.
pub fn folded(text: &[u8], comparison: Comparison) -> Vec<u8> {
    let mut folded = Vec::with_capacity(text.len());
    Folder::new(comparison).push(text, &mut folded);
    folded
}

/// Folds a text that is given in pieces, none of which splits a character.
pub struct Folder {
    folding: Folding,
    ignores_accents: bool,
    /// Whether an accent that came next would belong to a letter.
    is_after_letter: bool,
}

impl Folder {
    pub fn new(comparison: Comparison) -> Self {
        Self {
            folding: comparison.folding,
            ignores_accents: comparison.ignores_accents,
            is_after_letter: false,
        }
    }

    /// Appends the folded form of `bytes`. Bytes that are not UTF-8 are kept as they are.
    pub fn push(&mut self, bytes: &[u8], folded: &mut Vec<u8>) {
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                self.push_character(character, folded);
            }
            if !chunk.invalid().is_empty() {
                folded.extend_from_slice(chunk.invalid());
                self.is_after_letter = false;
            }
        }
    }

    fn push_character(&mut self, character: char, folded: &mut Vec<u8>) {
        if !self.ignores_accents {
            return self.push_lowercase(character, folded);
        }
        decompose_canonical(character, |part| {
            if !(self.is_after_letter && is_accent(part)) {
                self.is_after_letter = part.is_alphabetic();
                self.push_lowercase(part, folded);
            }
        });
    }

    fn push_lowercase(&self, character: char, folded: &mut Vec<u8>) {
        let mut push = |c: char| folded.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
        match self.folding {
            Folding::None => push(character),
            // Greek has two small sigmas for one capital.
            Folding::Unicode if character == 'ς' => push('σ'),
            Folding::Unicode if !character.is_ascii() => character.to_lowercase().for_each(push),
            Folding::Unicode | Folding::Ascii => push(character.to_ascii_lowercase()),
        }
    }
}

/// Passes one token in each text. If they differ once folded, returns the offsets of the first
/// characters that do. The buffers are only working space.
pub fn token_difference(
    readers: Pair<&mut Reader>,
    buffers: Pair<&mut Vec<u8>>,
    comparison: Comparison,
) -> io::Result<Option<Pair<u64>>> {
    let Pair {
        mut expected,
        mut got,
    } = (readers.zip(buffers)).map(|(reader, buffer)| FoldedToken::new(reader, buffer, comparison));
    loop {
        let byte = expected.next_byte()?;
        if got.next_byte()? != byte {
            return Ok(Some(Pair::new(expected.offset, got.offset)));
        }
        if byte.is_none() {
            return Ok(None);
        }
    }
}

/// The folded bytes of a token of any length.
struct FoldedToken<'a, 'text> {
    reader: &'a mut Reader<'text>,
    folder: Folder,
    /// The folded form of the last character that was read, of which `taken` bytes are given out.
    folded: &'a mut Vec<u8>,
    taken: usize,
    /// The offset of that character, or of the token's end.
    offset: u64,
}

impl<'a, 'text> FoldedToken<'a, 'text> {
    fn new(reader: &'a mut Reader<'text>, folded: &'a mut Vec<u8>, comparison: Comparison) -> Self {
        folded.clear();
        Self {
            offset: reader.offset(),
            reader,
            folder: Folder::new(comparison),
            folded,
            taken: 0,
        }
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        while self.taken == self.folded.len() {
            self.offset = self.reader.offset();
            let mut bytes = [0; 4];
            let length = self.read_character(&mut bytes)?;
            if length == 0 {
                return Ok(None);
            }
            self.folded.clear();
            self.taken = 0;
            self.folder.push(&bytes[..length], self.folded);
        }
        self.taken += 1;
        Ok(Some(self.folded[self.taken - 1]))
    }

    /// Reads a byte and those that continue it. Returns their count, which is 0 at the token's end.
    fn read_character(&mut self, bytes: &mut [u8; 4]) -> io::Result<usize> {
        let mut length = 0;
        while length < bytes.len()
            && let Some(&byte) = self.reader.fill_buf()?.first()
            && !is_space(byte)
            && (length == 0 || is_continuation(byte))
        {
            bytes[length] = byte;
            length += 1;
            self.reader.consume(1);
        }
        Ok(length)
    }
}
