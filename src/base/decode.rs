//! Reading files as people save them: with a byte-order mark, as UTF-16 with one, with CRLF or
//! CR. No other encoding is guessed at.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::model::Size;
use super::{At, ErrorKind, Result, overwriting, say};

pub fn has_mark(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some()
}

/// `input` without its byte-order mark, and as UTF-8 if the mark says UTF-16. CRLF is left alone.
pub fn unmarked<'a>(input: &'a mut dyn BufRead) -> io::Result<Box<dyn BufRead + 'a>> {
    // Only these bytes start a mark; for any other, nothing need be read ahead or copied.
    if !matches!(input.fill_buf()?.first(), Some(0xEF | 0xFE | 0xFF)) {
        return Ok(Box::new(input));
    }
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    Ok(Box::new(BufReader::with_capacity(1 << 16, decoder)))
}

/// Copies `input` as the clean file would read: unmarked, and with LF for CRLF.
pub fn copy_clean(input: &mut dyn BufRead, output: &mut dyn Write) -> io::Result<()> {
    let mut input = unmarked(input)?;
    let mut held_return = false;
    loop {
        let chunk = input.fill_buf()?;
        if held_return && chunk.first() != Some(&b'\n') {
            output.write_all(b"\r")?;
        }
        if chunk.is_empty() {
            return Ok(());
        }
        held_return = chunk.ends_with(b"\r");
        let mut start = 0;
        for at in memchr::memmem::find_iter(chunk, b"\r\n") {
            output.write_all(&chunk[start..at])?;
            start = at + 1;
        }
        let length = chunk.len();
        output.write_all(&chunk[start..length - usize::from(held_return)])?;
        input.consume(length);
    }
}

/// The same as [`copy_clean`], but also with LF for CR in a file that has no LF.
pub fn clean(mut bytes: &[u8]) -> Vec<u8> {
    let mut cleaned = Vec::with_capacity(bytes.len());
    copy_clean(&mut bytes, &mut cleaned).expect("memory can be read and written");
    if !cleaned.contains(&b'\n') {
        returns_to_newlines(&mut cleaned);
    }
    cleaned
}

pub fn returns_to_newlines(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().filter(|byte| **byte == b'\r') {
        *byte = b'\n';
    }
}

/// The text of a saved file. A byte that is not UTF-8 becomes U+FFFD.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&clean(bytes)).into_owned()
}

/// The text with each byte that is not UTF-8 read as Windows-1252.
pub fn with_windows_1252(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}

/// All of a stream, unless it is longer than `limit`.
pub fn read_within(input: impl Read, limit: Size) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit.0 + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit.0 {
        Err(say::too_large(limit).of_kind(ErrorKind::TooLarge))
    } else {
        Ok(bytes)
    }
}

/// Opens a regular file. A FIFO or a device is refused rather than waited on.
pub fn open(path: &Path) -> Result<(std::fs::File, u64)> {
    open_unnamed(path).at(path)
}

/// The same, for a caller that names the file in an error itself.
pub fn open_unnamed(path: &Path) -> Result<(std::fs::File, u64)> {
    let mut options = std::fs::File::options();
    let file = options
        .read(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(path)?;
    match file.metadata()? {
        metadata if metadata.is_file() => {
            overwriting::note_read(&metadata);
            Ok((file, metadata.len()))
        }
        metadata if metadata.is_dir() => Err(say::is_a_folder()),
        _ => Err(say::not_a_file()),
    }
}

/// The bytes of a regular file no longer than `limit`.
pub fn read_file(path: &Path, limit: Size) -> Result<Vec<u8>> {
    read_within(open(path)?.0, limit).at(path)
}

/// The text of a file of settings, of 16 MiB at most.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(text(&read_file(path, Size::mib(16))?))
}

/// A text in which to look for ASCII, with each byte in its place whatever the encoding.
pub fn ascii_in_place(bytes: &[u8]) -> String {
    let in_place = |byte: &u8| if byte.is_ascii() { *byte as char } else { 'x' };
    bytes.iter().map(in_place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn every_way_of_saving_reads_alike(text in "[a-cã€ \n]{0,40}", form in 0..4, buffer in 1..9usize) {
            let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            let saved: Vec<u8> = match form {
                0 => marked[3..].into(),
                1 => marked.into(),
                2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            let mut read = Vec::new();
            copy_clean(&mut BufReader::with_capacity(buffer, &saved[..]), &mut read).unwrap();
            prop_assert_eq!(read, text.into_bytes());
        }

        #[test]
        fn a_lone_carriage_return_is_kept(text in "[a\r\n]{0,12}", buffer in 1..5usize) {
            let mut read = Vec::new();
            copy_clean(&mut BufReader::with_capacity(buffer, text.as_bytes()), &mut read).unwrap();
            prop_assert_eq!(read, text.replace("\r\n", "\n").into_bytes());
        }
    }
}
