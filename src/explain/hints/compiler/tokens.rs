//! The token that a parser refused, and the one before it.
//!
//! A bare "invalid syntax" names no cause, but its caret is exact, and the kinds of the two tokens
//! that meet there usually tell what is missing.

use super::Facts;
use crate::base::LazyRegex;
use crate::source::language::Language;

/// Each group is named after a kind of token.
static TOKEN: LazyRegex = LazyRegex::new(concat!(
    r#"(?<text>(?i:[rbfu]{0,2})(?:"[^"]*"|'[^']*'))|(?<number>\.?\d[\w.]*)|(?<name>(?:\w|[^\x00-\x7f])+)"#,
    r"|(?<open>[(\[{])|(?<close>[)\]}])|(?<comma>,)|(?<dot>\.)|(?<step>\+\+|--)",
    r"|(?<operator>&&|\|\||(?:\*\*|//|<<|>>|[-+*/%<>=!&|^])=?)|(?<sign>\S)",
));
const KINDS: &str = "text number name open close comma dot step operator sign";

const PYTHON_KEYWORDS: &str = "def for if while elif else import from return class in and or not is as \
    assert async await break continue del except finally global lambda nonlocal pass raise try with yield";
const C_KEYWORDS: &str = "for if while else return switch case do break continue default goto sizeof \
    int float double char long short void signed unsigned const static struct enum union typedef";

struct Token {
    kind: &'static str,
    /// It is counted in characters.
    column: usize,
    text: String,
}

impl Token {
    fn is_value(&self) -> bool {
        ["text", "number", "name"].contains(&self.kind)
    }
}

/// Adds the tokens `left` and `right` of the caret, their kinds as `pair`, the bracket that they
/// are `inside`, and the `keyword_meant` by a misspelt word. `code` is `line` with its strings and
/// comments blanked.
pub fn add_facts(line: &str, code: &str, caret: usize, language: &Language, facts: &mut Facts) {
    let keywords = match language.is_a("python") {
        true => PYTHON_KEYWORDS,
        false => C_KEYWORDS,
    };
    let tokens = all_in(line, code, keywords);
    let at = refused(&tokens, caret, &facts["message"]);
    let (left, right) = (tokens[..at].last(), tokens.get(at));
    let kind = |token: Option<&Token>| token.map_or("nothing", |token| token.kind);
    let mut add = |fact: &str, text: Option<&str>| {
        facts.extend(text.map(|text| (fact.into(), text.into())));
    };
    add("pair", Some(&format!("{} {}", kind(left), kind(right))));
    add("left", left.map(|token| &*token.text));
    add("right", right.map(|token| &*token.text));
    add("inside", open_bracket(&tokens[..at]));
    if let [word] = &tokens[..at] {
        let is_near = |keyword: &&str| strsim::osa_distance(&word.text, keyword) == 1;
        add("keyword_meant", keywords.split(' ').find(is_near));
    }
}

fn all_in(line: &str, code: &str, keywords: &str) -> Vec<Token> {
    let token = |found: regex_lite::Captures| {
        let (kind, span) = (KINDS.split(' ')).find_map(|kind| Some((kind, found.name(kind)?)))?;
        let column = code[..span.start()].chars().count();
        let length = span.as_str().chars().count();
        let text: String = line.chars().skip(column).take(length).collect();
        let is_keyword = keywords.split(' ').any(|keyword| keyword == text);
        let kind = if is_keyword { "keyword" } else { kind };
        Some(Token { kind, column, text })
    };
    TOKEN.captures_iter(code).filter_map(token).collect()
}

/// The index of the token at fault. Where Python suggests a comma or `==`, its caret is at the start
/// of the value before that token.
fn refused(tokens: &[Token], caret: usize, message: &str) -> usize {
    let marked = tokens.partition_point(|token| token.column < caret);
    let is_meant = |&at: &usize| {
        (message.contains("forgot a comma") && are_unjoined(&tokens[at - 1], &tokens[at]))
            || (message.contains("==") && tokens[at].text == "=")
    };
    (marked + 1..tokens.len()).find(is_meant).unwrap_or(marked)
}

/// Two strings in a row are one value.
fn are_unjoined(left: &Token, right: &Token) -> bool {
    (left.is_value() || left.kind == "close")
        && (right.is_value() || right.text == "{")
        && (left.kind, right.kind) != ("text", "text")
}

/// The innermost bracket that is open after these tokens.
fn open_bracket(tokens: &[Token]) -> Option<&str> {
    let mut opened = Vec::new();
    for token in tokens {
        match token.kind {
            "open" => opened.push(&*token.text),
            "close" => drop(opened.pop()),
            _ => {}
        }
    }
    opened.pop()
}
