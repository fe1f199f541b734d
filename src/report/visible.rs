//! Spelling out the characters of an input or an output that cannot be seen.

use unicode_normalization::char::is_combining_mark;

use super::sheet::{code_point, one_line};

/// A line without its newline, and with what cannot be seen spelt out.
pub fn revealed(line: &str) -> String {
    let line = line.strip_suffix('\n').unwrap_or(line);
    let (body, trailing) = line.split_at(line.trim_end().len());
    let body = body.chars().map(sign_for);
    body.chain(trailing.chars().map(exact_sign_for)).collect()
}

/// How a character is shown in running text, where a space or an accent is left as it is.
pub fn sign_for(c: char) -> String {
    match c {
        ' ' => " ".into(),
        '\t' => "→".into(),
        '\n' => "↵".into(),
        '\r' => "␍".into(),
        '\u{a0}' => "⍽".into(),
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => code_point(c),
        _ if c.is_whitespace() && !c.is_control() => code_point(c),
        _ => one_line(c.encode_utf8(&mut [0; 4])),
    }
}

/// How a character is shown where it must not pass for any other. The signs themselves are
/// spelt out here, so that a printed `·` is told from a space.
pub fn exact_sign_for(c: char) -> String {
    match c {
        ' ' => "·".into(),
        '·' | '→' | '↵' | '⍽' | '␀'..='␡' => code_point(c),
        _ if is_combining_mark(c) => code_point(c),
        _ => sign_for(c),
    }
}
