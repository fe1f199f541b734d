//! Finding the end of a literal whose author chooses how it ends.

use std::ops::Range;

/// A literal that may turn out to be code is looked for this far ahead, which keeps time linear.
const MAX_LOOKAHEAD: usize = 1000;

/// Where a literal's text lies in what starts with it, and the length of the whole.
pub type Extent = (Range<usize>, usize);

fn up_to(text: &str, start: usize, close: &str) -> Extent {
    match text[start..].find(close) {
        Some(length) => (start..start + length, start + length + close.len()),
        None => (start..text.len(), text.len()),
    }
}

pub fn parenthesised(text: &str) -> Option<Extent> {
    let mut prefixes = ["R\"", "u8R\"", "uR\"", "UR\"", "LR\""].iter();
    let rest = prefixes.find_map(|prefix| text.strip_prefix(prefix))?;
    let length = rest.bytes().take(17).position(|byte| byte == b'(')?;
    let close = format!("){}\"", &rest[..length]);
    Some(up_to(text, text.len() - rest.len() + length + 1, &close))
}

pub fn hashed(text: &str) -> Option<Extent> {
    let rest = text.strip_prefix(['b', 'c']).unwrap_or(text);
    let hashes = rest.strip_prefix('r')?;
    let inside = hashes.trim_start_matches('#').strip_prefix('"')?;
    let close = format!("\"{}", &hashes[..hashes.len() - inside.len() - 1]);
    Some(up_to(text, text.len() - inside.len(), &close))
}

pub fn percent(text: &str) -> Option<Extent> {
    let rest = text.strip_prefix('%')?;
    let rest = rest
        .strip_prefix(['q', 'Q', 'w', 'W', 'i', 'r'])
        .unwrap_or(rest);
    let open = *rest.as_bytes().first()?;
    let close = b")]}>|!/"[b"([{<|!/".iter().position(|one| *one == open)?];
    let start = text.len() - rest.len() + 1;
    let mut depth = 1;
    let (end, _) = unescaped(text, start).find(|(_, byte)| {
        depth += if *byte == close {
            -1
        } else {
            i32::from(*byte == open)
        };
        depth == 0
    })?;
    Some((start..end, end + 1))
}

pub fn regex(text: &str) -> Option<Extent> {
    text.strip_prefix('/')?;
    let mut is_in_class = false;
    let mut line = unescaped(text, 1).take_while(|(_, byte)| *byte != b'\n');
    let (end, _) = line.find(|(_, byte)| {
        is_in_class = *byte == b'[' || (is_in_class && *byte != b']');
        *byte == b'/' && !is_in_class
    })?;
    Some((1..end, end + 1))
}

/// The bytes from `start` on that no backslash takes with it, each with its offset.
fn unescaped(text: &str, start: usize) -> impl Iterator<Item = (usize, u8)> {
    let mut is_escaped = false;
    let bytes = (start..).zip(text[start..].bytes()).take(MAX_LOOKAHEAD);
    bytes.filter(move |(_, byte)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && *byte == b'\\';
        !was_escaped
    })
}

/// The word that ends a here-document, and the length of the opening that names it.
pub fn here_opening<'a>(text: &'a str, operator: &str) -> Option<(&'a str, usize)> {
    let rest = text.strip_prefix(operator)?;
    let rest = rest.strip_prefix(['-', '~']).unwrap_or(rest);
    let rest = rest.trim_start_matches(' ');
    let name = rest.strip_prefix(['\'', '"', '\\']).unwrap_or(rest);
    let after = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let word = &name[..name.len() - after.len()];
    let after = after.strip_prefix(['\'', '"']).unwrap_or(after);
    let is_name = word.starts_with(|c: char| !c.is_ascii_digit());
    is_name.then_some((word, text.len() - after.len()))
}

/// The lines at the start of `text` up to the one that has `word` alone, or before punctuation.
pub fn here_document(text: &str, word: &str) -> Option<Extent> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if let Some(after) = line.trim_start().strip_prefix(word)
            && (after.trim().is_empty() || after.starts_with([';', ')', ',']))
        {
            return Some((0..start, start + line.len() - after.len()));
        }
        start += line.len();
    }
    None
}
