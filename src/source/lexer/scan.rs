//! One pass over a text, from characters to tokens.

use super::Token;
use super::syntax::{Quote, Syntax, Trait};

/// Strings within interpolations that nest deeper than this are taken as plain text.
const MAX_NESTING: usize = 8;

/// The longest literal of one character is `'\u{10FFFF}'`.
const MAX_CHARACTER_LITERAL: usize = 12;

/// Where indentation makes blocks, each line starts with a `Statement` that holds the width of its
/// indentation rather than its depth.
pub fn scan<'a>(text: &'a str, syntax: &Syntax) -> Vec<Token<'a>> {
    let mut scanner = Scanner {
        text,
        rest: text,
        syntax,
        tokens: Vec::new(),
        nesting: 0,
    };
    scanner.start_line();
    while !scanner.rest.is_empty() {
        scanner.step();
    }
    scanner.tokens
}

struct Scanner<'a, 's> {
    text: &'a str,
    rest: &'a str,
    syntax: &'s Syntax,
    tokens: Vec<Token<'a>>,
    /// How many interpolations are open.
    nesting: usize,
}

impl<'a, 's> Scanner<'a, 's> {
    /// Consumes one token, comment or space.
    fn step(&mut self) {
        if self.skip_space() || self.skip_comment() {
            return;
        }
        if let Some(quote) = self.opening_quote() {
            return self.string(quote);
        }
        if self.syntax.has(Trait::Includes) && self.include() {
            return;
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let number = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
            self.tokens.push(Token::Number(number));
        } else if !self.word()
            && let Some(symbol) = self.take_char()
            && !(symbol == ';' && self.syntax.has(Trait::OptionalSemicolons))
        {
            self.tokens.push(Token::Symbol(symbol));
        }
    }

    fn skip_space(&mut self) -> bool {
        if self.skip("\n") {
            self.start_line();
            return true;
        }
        let is_space = |c: char| c != '\n' && c.is_whitespace();
        !self.take_while(is_space).is_empty() || self.skip("\\\n")
    }

    fn start_line(&mut self) {
        if self.syntax.has(Trait::IndentedBlocks) && self.nesting == 0 {
            let indentation = self.take_while(|c| c == ' ' || c == '\t');
            let advance = |width: usize, c| match c {
                '\t' => (width + 1).next_multiple_of(8),
                _ => width + 1,
            };
            let width = indentation.chars().fold(0, advance);
            self.tokens.push(Token::Statement(width));
        }
    }

    fn skip_comment(&mut self) -> bool {
        let syntax = self.syntax;
        let before = &self.text[..self.text.len() - self.rest.len()];
        let follows_code = before.ends_with(|c: char| !c.is_whitespace());
        // In an interpolation, the `#` of `{n:#x}` is part of a format.
        if self.nesting > 0 || (follows_code && syntax.has(Trait::SpaceBeforeComments)) {
            return false;
        }
        if syntax.line_comments.iter().any(|open| self.skip(open)) {
            self.take_while(|c| c != '\n');
            return true;
        }
        let mut comments = syntax.block_comments.iter();
        let Some((open, close)) = comments.find(|(open, _)| self.skip(open)) else {
            return false;
        };
        let mut depth = 1;
        while depth > 0 && !self.rest.is_empty() {
            if self.skip(close) {
                depth -= 1;
            } else if syntax.has(Trait::NestedComments) && self.skip(open) {
                depth += 1;
            } else {
                self.take_char();
            }
        }
        true
    }

    fn include(&mut self) -> bool {
        let directive = self.rest.strip_prefix('#').map(str::trim_start);
        let Some(rest) = directive.and_then(|rest| rest.strip_prefix("include")) else {
            return false;
        };
        self.rest = rest;
        self.take_while(|c| matches!(c, ' ' | '\t' | '<' | '"'));
        let name = self.take_while(|c| !matches!(c, '\n' | '>' | '"'));
        self.tokens.push(Token::Include(name));
        if !self.skip(">") {
            self.skip("\"");
        }
        true
    }

    fn word(&mut self) -> bool {
        if self.rest.starts_with('\'') {
            return false;
        }
        let syntax = self.syntax;
        let word = self.take_while(|c| match c {
            '$' => syntax.has(Trait::DollarInWords),
            '\'' => syntax.has(Trait::Primes),
            _ => is_word_character(c),
        });
        if !word.is_empty() {
            self.tokens.push(Token::Word(word));
        }
        !word.is_empty()
    }

    fn opening_quote(&mut self) -> Option<&'s Quote> {
        let mut quotes = self.syntax.quotes.iter();
        let quote = quotes.find(|quote| self.rest.starts_with(quote.open))?;
        if quote.open == "'" && self.syntax.has(Trait::CharacterLiterals) {
            let mut inside = self.rest[1..].chars().take(MAX_CHARACTER_LITERAL);
            let is_closed = match inside.next()? {
                '\\' => inside.any(|c| c == '\''),
                _ => inside.next() == Some('\''),
            };
            if !is_closed {
                return None;
            }
        }
        self.skip(quote.open);
        Some(quote)
    }

    /// Consumes a string from after its opening quote.
    fn string(&mut self, quote: &Quote) {
        let mut part = self.rest;
        while !self.rest.is_empty() && !self.rest.starts_with(quote.close) {
            if let Some(opening) = self.interpolation_ahead(quote) {
                self.end_literal(part);
                self.interpolation(opening);
                part = self.rest;
            } else if !self.skip("{{") && self.take_char() == Some('\\') && quote.has_escapes {
                self.take_char();
            }
        }
        self.end_literal(part);
        self.skip(quote.close);
    }

    fn end_literal(&mut self, start: &'a str) {
        let literal = &start[..start.len() - self.rest.len()];
        self.tokens.push(Token::Literal(literal));
    }

    fn interpolation_ahead(&self, quote: &Quote) -> Option<&'static str> {
        if self.nesting == MAX_NESTING || self.rest.starts_with("{{") {
            return None;
        }
        let mut openings = quote.interpolations.iter().copied();
        openings.find(|opening| match self.rest.strip_prefix(opening) {
            Some(after) if *opening == "$" => after.starts_with(is_word_character),
            // A brace that is only text, as in Rust's `"{"`, is followed by the string's end.
            Some(after) => !after.starts_with(quote.close),
            None => false,
        })
    }

    fn interpolation(&mut self, opening: &str) {
        if opening == "$" {
            if !self.syntax.has(Trait::DollarInWords) {
                self.skip("$");
            }
            self.word();
            return;
        }
        self.skip(opening);
        self.nesting += 1;
        let (open, close) = if opening.ends_with('(') {
            ("(", ")")
        } else {
            ("{", "}")
        };
        let mut brackets = 0_usize;
        while !self.rest.is_empty() {
            if brackets == 0 && self.skip(close) {
                break;
            } else if self.rest.starts_with(open) {
                brackets += 1;
            } else if self.rest.starts_with(close) {
                brackets -= 1;
            }
            self.step();
        }
        self.nesting -= 1;
    }

    /// Consumes `prefix` if it comes next.
    fn skip(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

/// This includes U+FFFD, which is what an accent in another encoding is read as.
fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}
