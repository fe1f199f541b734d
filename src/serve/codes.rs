//! The personal codes, and the file that lists them.

use std::io::Write;
use std::path::Path;

use crate::base::{At, Result};
use crate::report::spreadsheet::{formula_escaped, write_rows};

/// No two of these look alike on paper.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
/// A code is three groups of this many characters, which makes 59 bits.
const GROUP: usize = 4;

pub fn new_code() -> String {
    grouped(
        (0..3 * GROUP)
            .map(|_| ALPHABET[rand::random_range(..ALPHABET.len())])
            .collect(),
    )
}

pub fn new_session() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// A code as it is stored, in whatever case and with whatever dashes or spaces it was typed.
pub fn as_stored(typed: &str) -> String {
    let letters = typed.bytes().filter(u8::is_ascii_alphanumeric);
    grouped(
        letters
            .map(|letter| letter.to_ascii_uppercase())
            .take(4 * GROUP)
            .collect(),
    )
}

fn grouped(letters: Vec<u8>) -> String {
    Vec::from_iter(letters.chunks(GROUP).map(String::from_utf8_lossy)).join("-")
}

/// The first group says whose code a guess is aimed at.
pub fn prefix(code: &str) -> Option<&str> {
    code.get(..GROUP)
}

/// Writes `codes.csv` whole or not at all. A temporary file has the mode 600 from the start.
pub fn save<'a>(folder: &Path, people: impl Iterator<Item = [&'a str; 3]>) -> Result<()> {
    let row = |[name, role, code]: [&str; 3]| vec![formula_escaped(name), role.into(), code.into()];
    let heading = ["name", "role", "code"].map(String::from).to_vec();
    let path = folder.join("codes.csv");
    let write = || {
        let mut text = Vec::new();
        write_rows(
            [heading].into_iter().chain(people.map(row)),
            b',',
            &mut text,
        )?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&text)?;
        file.persist(&path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().at(&path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_known_however_it_is_typed() {
        assert_eq!(as_stored(" abcd efgh–2345\n"), "ABCD-EFGH-2345");
        let code = new_code();
        assert_eq!((code.len(), as_stored(&code)), (14, code));
    }
}
