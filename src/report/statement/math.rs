//! Finds the formulas in a text, and writes them as MathML.
//!
//! In between, a formula travels as a mark that neither Markdown nor HTML finds any meaning in.

use std::panic::{AssertUnwindSafe, catch_unwind};

use html5gum::{Token, Tokenizer};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::escaped;

/// The noncharacters around a mark. They are taken out of a statement when it is read.
pub const MARKS: [char; 2] = ['\u{FDD0}', '\u{FDD1}'];

/// Each opening, its closing, and whether the formula stands on a line of its own. The first two are
/// Polygon's.
const DELIMITERS: [(&str, &str, bool); 6] = [
    ("$$$$$$", "$$$$$$", true),
    ("$$$", "$$$", false),
    ("$$", "$$", true),
    ("$", "$", false),
    (r"\(", r"\)", false),
    (r"\[", r"\]", true),
];
const CURRENCIES: [&str; 2] = ["R", "US"];
const LONGEST: usize = 4000;
/// Only a command, a brace or a script takes the reader of formulas a level deeper.
const MOST_LEVELS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    /// Here a dollar sign may be a price's, and `\(` or `\[` may be an escaped bracket.
    Prose,
    Latex,
}

pub fn mark(tex: &str, is_display: bool) -> String {
    let [start, end] = MARKS;
    let kind = if is_display { 'D' } else { 'I' };
    let tex = utf8_percent_encode(tex, NON_ALPHANUMERIC);
    format!("{start}{kind}{tex}{end}")
}

/// Prose, with a mark in place of each formula.
pub fn marked(text: &str) -> String {
    let (mut result, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(at) = text[from..].find(['$', '\\']).map(|at| from + at) {
        if let Some((mark, end)) = formula_at(text, at, Within::Prose) {
            result.extend([&text[copied..at], &mark]);
            (copied, from) = (end, end);
        } else {
            let is_pair = matches!(text.as_bytes()[at..], [b'\\', b'\\' | b'$', ..]);
            from = at + 1 + usize::from(is_pair);
        }
    }
    result + &text[copied..]
}

/// The mark for the formula that opens at this place, if one does, and where the formula ends.
pub fn formula_at(text: &str, at: usize, within: Within) -> Option<(String, usize)> {
    let (before, rest) = text.split_at(at);
    let mut delimiters = DELIMITERS.into_iter();
    let (opening, closing, is_display) = delimiters.find(|(it, ..)| rest.starts_with(it))?;
    let inner = &rest[opening.len()..];
    let tex = &inner[..length_until(inner, opening, closing)?];
    let after = &inner[tex.len() + closing.len()..];
    let is_formula = match (opening, within) {
        _ if tex.trim().is_empty() => false,
        ("$", _) if names_currency(before) && !tex.starts_with(['^', '_', '\\']) => false,
        ("$", Within::Prose) => !is_price(tex, after),
        (r"\(", Within::Prose) => tex.contains('\\') || !has_word(tex),
        (r"\[", Within::Prose) => tex.contains(['\\', '^', '=']) && !tex.contains(r"\_"),
        _ => true,
    };
    is_formula.then(|| (mark(tex, is_display), text.len() - after.len()))
}

/// A formula holds neither a blank line nor its own opening, so no text is searched twice over.
fn length_until(text: &str, opening: &str, closing: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        match text.as_bytes().get(at..)? {
            rest if rest.starts_with(closing.as_bytes()) => return Some(at),
            rest if rest.starts_with(opening.as_bytes()) => return None,
            [b'\n', b'\n', ..] => return None,
            [b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

fn has_word(text: &str) -> bool {
    let is_word = |word: &str| word.len() > 3 && word.chars().all(char::is_alphabetic);
    text.split_whitespace().any(is_word)
}

fn names_currency(before: &str) -> bool {
    let mut starts = CURRENCIES.iter().filter_map(|it| before.strip_suffix(it));
    starts.any(|start| !start.ends_with(char::is_alphanumeric))
}

/// Pandoc's rule, but for text that can only be TeX: a formula has no space just within its dollar
/// signs, and no digit just after them.
fn is_price(tex: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_padded_formula = tex.contains(['_', '=']) && !tex.trim_start().starts_with(is_digit);
    let is_spaced = tex.trim().len() < tex.len() && !is_padded_formula;
    let ends_in_price = tex.starts_with(is_digit) && tex.contains(' ') && names_currency(tex);
    after.starts_with(is_digit) || ((is_spaced || ends_in_price) && !tex.contains(['\\', '^']))
}

/// The text, with each stretch of words and each mark put through its function.
fn unmarked(
    text: &str,
    words: impl Fn(&str) -> String,
    formula: impl Fn(&str, bool) -> String,
) -> String {
    let piece = |piece: &str| match piece.split_once(MARKS[1]) {
        Some((mark, rest)) => {
            let tex = percent_decode_str(mark.get(1..).unwrap_or_default()).decode_utf8_lossy();
            formula(&tex, mark.starts_with('D')) + &words(rest)
        }
        None => words(piece),
    };
    text.split(MARKS[0]).map(piece).collect()
}

/// Marked text as plain text, in which a formula is its source.
pub fn plain(text: &str) -> String {
    unmarked(text, str::to_owned, |tex, _| tex.to_owned())
}

/// Marked text with its dollar signs back. Two of them in an address make no formula.
pub fn restored(text: &str) -> String {
    unmarked(text, str::to_owned, |tex, _| format!("${tex}$"))
}

/// Marked text as HTML. A formula that cannot be read is shown as its source.
pub fn html(text: &str) -> String {
    unmarked(text, escaped, |tex, is_display| {
        mathml(tex, is_display)
            .unwrap_or_else(|| format!("<code class=\"tex\">{}</code>", escaped(tex)))
    })
}

fn mathml(tex: &str, is_display: bool) -> Option<String> {
    if tex.len() > LONGEST || tex.matches(['\\', '{', '^', '_']).count() > MOST_LEVELS {
        return None;
    }
    let display = match is_display {
        true => MathDisplay::Block,
        false => MathDisplay::Inline,
    };
    let tex = tex.replace(r"\mbox", r"\text").replace(r"\t{", r"\texttt{");
    let settings = MathCoreConfig {
        // A wide accent that is drawn too narrow still reads better than its source.
        allow_unreliable_rendering: true,
        ..MathCoreConfig::default()
    };
    let converter = LatexToMathML::new(settings).ok()?;
    let convert = || converter.convert_with_local_state(&tex, display);
    let mathml = catch_unwind(AssertUnwindSafe(convert)).ok()?.ok()?.mathml;
    is_inert(&mathml).then_some(mathml)
}

/// `\href` and `\label` would put an address or an `id` of the author's choice on the page.
fn is_inert(mathml: &str) -> bool {
    const TEXT_STYLES: [&[u8]; 8] = [b"b", b"i", b"em", b"code", b"span", b"s", b"u", b"br"];
    Tokenizer::new(mathml).flatten().all(|token| {
        let Token::StartTag(tag) = token else {
            return true;
        };
        let is_known = matches!(&tag.name[..], [b'm', ..] if &tag.name[..] != b"meta")
            || TEXT_STYLES.contains(&&tag.name[..]);
        let acts = |name: &[u8]| matches!(name, b"href" | b"id" | b"src" | [b'o', b'n', ..]);
        is_known && !tag.attributes.keys().any(|name| acts(name))
    })
}
