//! Splitting bytes as Python and C do, which is how DMOJ and VPL see an output.

/// Unlike Rust's ASCII whitespace, theirs has the vertical tab.
pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Both CR and LF end a line, so CRLF makes an empty one.
pub fn all_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b'\r' | b'\n'))
}

/// The lines that are not empty. A line of spaces is not empty.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    all_lines(text).filter(|line| !line.is_empty())
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|word| !word.is_empty())
}

pub fn trim_end(text: &[u8]) -> &[u8] {
    let spaces = text.iter().rev().take_while(|byte| is_space(byte)).count();
    &text[..text.len() - spaces]
}

pub fn trim(text: &[u8]) -> &[u8] {
    let spaces = text.iter().take_while(|byte| is_space(byte)).count();
    trim_end(&text[spaces..])
}

/// Python's `float`, which also allows an underscore between two digits.
pub fn float(word: &[u8]) -> Option<f64> {
    let word = std::str::from_utf8(word).ok()?;
    if !word.contains('_') {
        return word.parse().ok();
    }
    let is_between_digits = |(at, _): (usize, &str)| {
        let is_digit = |character: char| character.is_ascii_digit();
        word[..at].ends_with(is_digit) && word[at + 1..].starts_with(is_digit)
    };
    if !word.match_indices('_').all(is_between_digits) {
        return None;
    }
    word.replace('_', "").parse().ok()
}
