//! One pass over a text, from characters to tokens.

use std::ops::Range;

use super::forms::{self, Extent};
use super::syntax::{Form, Quote, Syntax, Trait};
use super::{Span, Token};

/// Strings within interpolations that nest deeper than this are taken as plain text.
const MAX_NESTING: usize = 8;

/// The longest literal of one character is `'\u{10FFFF}'`.
const MAX_CHARACTER_LITERAL: usize = 12;

/// After so many searches for the end of a here-document that has none, `<<` is always a shift.
const MAX_FAILED_SEARCHES: usize = 32;

#[derive(Default)]
pub struct Scanned<'a> {
    /// Where indentation makes blocks, each line starts with a `Statement` that holds the width of
    /// its indentation rather than its depth.
    pub tokens: Vec<Token<'a>>,
    pub spans: Vec<(Range<usize>, Span)>,
    /// From each offset on, whether the preprocessor decides if the code is compiled.
    pub conditions: Vec<(usize, bool)>,
}

/// Whether the tokens are wanted. They take some twenty times the memory of a table of numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Tokens {
    Kept,
    Dropped,
}

pub fn scan<'a>(text: &'a str, syntax: &Syntax, tokens: Tokens) -> Scanned<'a> {
    let mut scanner = Scanner {
        text,
        rest: text,
        syntax,
        found: Scanned::default(),
        nesting: 0,
        here_words: Vec::new(),
        failed_searches: 0,
        turned_off: None,
        open_conditions: Vec::new(),
    };
    scanner.start_line();
    if syntax.has(Trait::Tags) {
        scanner.text_outside_tags();
    }
    while !scanner.rest.is_empty() {
        scanner.step();
        let found = &mut scanner.found.tokens;
        if tokens == Tokens::Dropped && found.len() > 1024 && scanner.turned_off.is_none() {
            // The last two tell a division from a regular expression.
            found.drain(..found.len() - 2);
        }
    }
    scanner.found
}

struct Scanner<'a, 's> {
    text: &'a str,
    rest: &'a str,
    syntax: &'s Syntax,
    found: Scanned<'a>,
    /// How many interpolations are open.
    nesting: usize,
    /// The words that end the here-documents which start on the next line.
    here_words: Vec<&'a str>,
    failed_searches: usize,
    turned_off: Option<TurnedOff>,
    /// For each `#if` that is open, whether it or one around it is more than a header's guard.
    open_conditions: Vec<bool>,
}

/// The lines after an `#if 0`, while their end has not been reached.
struct TurnedOff {
    start: usize,
    /// How many tokens and spans came before.
    counts: (usize, usize),
    /// How many conditions are open, its own included.
    depth: usize,
}

impl<'a, 's> Scanner<'a, 's> {
    /// Consumes one token, comment or space.
    fn step(&mut self) {
        let syntax = self.syntax;
        // In no language does one of these start anything but a number or a symbol.
        let is_plain = matches!(
            self.rest.as_bytes(),
            [b'0'..=b'9' | b',' | b';' | b')' | b']' | b'}', ..]
        );
        if !is_plain && self.other_than_code() {
            return;
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let is_separator = |c| c == '_' || (c == '\'' && syntax.has(Trait::DigitSeparators));
            let number = self.take_while(|c| c.is_ascii_alphanumeric() || is_separator(c));
            self.found.tokens.push(Token::Number(number));
        } else if !self.word()
            && let Some(symbol) = self.take_char()
            && !(symbol == ';' && syntax.has(Trait::OptionalSemicolons))
        {
            self.found.tokens.push(Token::Symbol(symbol));
            if self.is_escape(symbol) {
                let escaped = self.take_char();
                self.found.tokens.extend(escaped.map(Token::Symbol));
            }
        }
    }

    /// Consumes a space, a comment, a literal or a directive, if one comes next.
    fn other_than_code(&mut self) -> bool {
        if self.skip_space() || self.skip_comment() || self.form() {
            return true;
        }
        if let Some(quote) = self.opening_quote() {
            self.string(quote);
            return true;
        }
        if self.syntax.has(Trait::Tags) && self.skip("?>") {
            self.text_outside_tags();
            return true;
        }
        self.syntax.has(Trait::Preprocessor) && self.directive()
    }

    /// Whether a symbol takes the next character with it, as in the shell's `\'` and Ruby's `?'`.
    fn is_escape(&self, symbol: char) -> bool {
        match symbol {
            '\\' => self.syntax.has(Trait::BareEscapes),
            '?' | '$' if self.syntax.has(Trait::CallsWithoutParentheses) => {
                let after = self.rest.strip_prefix(['\'', '"', '#']);
                after.is_some_and(|after| after.starts_with([' ', '\n', ')', ',', '.', ']']))
            }
            _ => false,
        }
    }

    fn skip_space(&mut self) -> bool {
        if self.skip("\n") {
            self.here_documents();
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
            self.found.tokens.push(Token::Statement(width));
        }
    }

    fn skip_comment(&mut self) -> bool {
        let start = self.offset();
        let is_comment = self.line_comment() || self.block_comment();
        self.mark(start..self.offset(), Span::Comment);
        is_comment
    }

    fn line_comment(&mut self) -> bool {
        let syntax = self.syntax;
        let follows_code = self.before().ends_with(|c: char| !c.is_whitespace());
        // In an interpolation, the `#` of `{n:#x}` is part of a format.
        if self.nesting > 0
            || (follows_code && syntax.has(Trait::SpaceBeforeComments))
            || !syntax.line_comments.iter().any(|open| self.skip(open))
        {
            return false;
        }
        while !self.rest.is_empty() && !self.rest.starts_with('\n') {
            if syntax.has(Trait::Tags) && self.rest.starts_with("?>") {
                break;
            } else if !(syntax.has(Trait::Splices) && self.skip("\\\n")) {
                self.take_char();
            }
        }
        true
    }

    fn block_comment(&mut self) -> bool {
        // One that is opened by a word, such as `=begin`, starts its line.
        let starts_line = self.before().is_empty() || self.before().ends_with('\n');
        let mut comments = self.syntax.block_comments.iter();
        let opens = |open: &str| (starts_line || open.len() <= 2) && self.rest.starts_with(open);
        let Some((open, close)) = comments.find(|(open, _)| opens(open)) else {
            return false;
        };
        self.skip(open);
        let mut depth = 1;
        while depth > 0 && !self.rest.is_empty() {
            if self.skip(close) {
                depth -= 1;
            } else if self.syntax.has(Trait::NestedComments) && self.skip(open) {
                depth += 1;
            } else {
                self.take_char();
            }
        }
        true
    }

    /// Consumes an `#include` or an `#if 0`, and takes note of any other condition.
    fn directive(&mut self) -> bool {
        let Some(rest) = self.rest.strip_prefix('#') else {
            return false;
        };
        let (name, rest) = first_word(rest);
        let depth = self.open_conditions.len();
        self.note_condition(name, rest);
        match (name, &self.turned_off) {
            ("include", _) => {
                self.rest = rest;
                self.take_while(|c| matches!(c, ' ' | '\t' | '<' | '"'));
                let name = self.take_while(|c| !matches!(c, '\n' | '>' | '"'));
                self.found.tokens.push(Token::Include(name));
                let _ = self.skip(">") || self.skip("\"");
                return true;
            }
            ("if", None) => return self.turn_off(rest),
            ("endif" | "else" | "elif", Some(off)) if off.depth == depth => {
                let start = off.start;
                self.found.tokens.truncate(off.counts.0);
                self.found.spans.truncate(off.counts.1);
                self.turned_off = None;
                self.mark(start..self.offset(), Span::Comment);
            }
            _ => {}
        }
        false
    }

    fn note_condition(&mut self, directive: &str, rest: &str) {
        let open = &mut self.open_conditions;
        if ["if", "ifdef", "ifndef"].contains(&directive) {
            let words = Vec::from_iter(super::words(rest).take(3));
            let is_guard = directive == "ifndef" && matches!(words[..], [a, "define", b] if a == b);
            open.push(!is_guard || open.last() == Some(&true));
        } else if directive == "endif" {
            open.pop();
        }
        let is_conditional = open.last() == Some(&true);
        self.found.conditions.push((self.offset(), is_conditional));
    }

    fn turn_off(&mut self, condition: &'a str) -> bool {
        let (value, rest) = first_word(condition);
        let is_whole = rest
            .trim_start_matches([' ', '\t', '\r'])
            .starts_with(['\n', '/']);
        if !is_whole || !["0", "false"].contains(&value) {
            return false;
        }
        self.rest = rest;
        self.turned_off = Some(TurnedOff {
            start: self.offset(),
            counts: (self.found.tokens.len(), self.found.spans.len()),
            depth: self.open_conditions.len(),
        });
        true
    }

    /// Consumes a literal of one of the language's own forms, or the opening of a here-document.
    fn form(&mut self) -> bool {
        let rest = self.rest;
        for form in self.syntax.forms {
            let extent = match form {
                Form::Parenthesised => forms::parenthesised(rest),
                Form::Hashed => forms::hashed(rest),
                Form::Percent | Form::Regex if !rest.starts_with(['%', '/']) => None,
                Form::Percent | Form::Regex if self.follows_a_value() => None,
                Form::Percent => forms::percent(rest),
                Form::Regex => forms::regex(rest),
                Form::Here(operator) if !self.before().ends_with('<') => {
                    let Some((word, length)) = forms::here_opening(rest, operator) else {
                        continue;
                    };
                    self.here_words.push(word);
                    self.found
                        .tokens
                        .extend([Token::Symbol('<'), Token::Word(word)]);
                    self.rest = &rest[length..];
                    return true;
                }
                Form::Here(_) => None,
            };
            if let Some(extent) = extent {
                self.literal(extent);
                return true;
            }
        }
        false
    }

    /// Whether the `/` or `%` that comes next is an operator.
    fn follows_a_value(&self) -> bool {
        let is_argument = self.syntax.has(Trait::CallsWithoutParentheses)
            && self.before().ends_with(' ')
            && !self.rest[1..].starts_with([' ', '=']);
        match self.found.tokens[..] {
            [.., Token::Word("this" | "self" | "end")] => true,
            [.., Token::Word(word)] => {
                !is_argument && !self.syntax.keywords.split(' ').any(|one| one == word)
            }
            [.., Token::Symbol(a @ ('+' | '-')), Token::Symbol(b)] if a == b => true,
            [.., Token::Symbol(symbol)] => matches!(symbol, ')' | ']'),
            [] => false,
            _ => true,
        }
    }

    fn here_documents(&mut self) {
        for word in std::mem::take(&mut self.here_words) {
            if self.failed_searches < MAX_FAILED_SEARCHES {
                match forms::here_document(self.rest, word) {
                    Some(extent) => self.literal(extent),
                    None => self.failed_searches += 1,
                }
            }
        }
    }

    fn text_outside_tags(&mut self) {
        let length = self.rest.find("<?").unwrap_or(self.rest.len());
        if !self.rest[..length].trim().is_empty() {
            self.literal((0..length, length));
        }
    }

    fn literal(&mut self, (inside, length): Extent) {
        let (rest, start) = (self.rest, self.offset());
        self.mark(start + inside.start..start + inside.end, Span::Literal);
        self.found.tokens.push(Token::Literal(&rest[inside]));
        self.rest = &rest[length..];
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
            self.found.tokens.push(Token::Word(word));
        }
        !word.is_empty()
    }

    fn opening_quote(&mut self) -> Option<&'s Quote> {
        let mut quotes = self.syntax.quotes.iter();
        let quote = quotes.find(|quote| self.after(quote).is_some())?;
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
        self.rest = self.after(quote)?;
        Some(quote)
    }

    /// What follows the opening of `quote`, if that comes next.
    fn after(&self, quote: &Quote) -> Option<&'a str> {
        match quote.open.strip_prefix('f') {
            Some(open) => {
                let rest = self.rest.trim_start_matches(['f', 'F', 'r', 'R']);
                let prefix = &self.rest[..self.rest.len() - rest.len()];
                rest.strip_prefix(open)
                    .filter(|_| prefix.contains(['f', 'F']))
            }
            None => self.rest.strip_prefix(quote.open),
        }
    }

    /// Consumes a string from after its opening quote.
    fn string(&mut self, quote: &Quote) {
        let mut start = self.offset();
        while !self.is_cut_off(quote) {
            if let Some(escape) = quote.escape.filter(|escape| self.skip(escape)) {
                if escape == "\\" && !self.skip("\r\n") {
                    self.take_char();
                }
            } else if self.rest.starts_with(quote.close) {
                break;
            } else if let Some(opening) = self.interpolation_ahead(quote) {
                self.end_literal(start);
                self.interpolation(opening, quote);
                start = self.offset();
            } else if !self.skip("{{") {
                self.take_char();
            }
        }
        self.end_literal(start);
        self.skip(quote.close);
    }

    /// Whether a string ends here without its closing quote.
    fn is_cut_off(&self, quote: &Quote) -> bool {
        self.rest.is_empty() || (!quote.is_multiline && self.rest.starts_with('\n'))
    }

    fn end_literal(&mut self, start: usize) {
        let range = start..self.offset();
        self.found
            .tokens
            .push(Token::Literal(&self.text[range.clone()]));
        self.mark(range, Span::Literal);
    }

    fn interpolation_ahead(&self, quote: &Quote) -> Option<&'static str> {
        if self.nesting == MAX_NESTING || self.rest.starts_with("{{") {
            return None;
        }
        let mut openings = quote.interpolations.iter().copied();
        openings.find(|opening| match self.rest.strip_prefix(opening) {
            Some(after) if *opening == "$" => after.starts_with(is_word_character),
            Some(after) if self.syntax.has(Trait::FormatStrings) => {
                let is_format = |c| is_word_character(c) || ":.$<>^#?+*-".contains(c);
                after.trim_start_matches(is_format).starts_with('}')
            }
            Some(_) => true,
            None => false,
        })
    }

    fn interpolation(&mut self, opening: &str, quote: &Quote) {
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
        while !self.is_cut_off(quote) {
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

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn before(&self) -> &'a str {
        &self.text[..self.offset()]
    }

    fn mark(&mut self, range: Range<usize>, span: Span) {
        if !range.is_empty() {
            self.found.spans.push((range, span));
        }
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

/// The first word on what is left of a line, and what follows that word.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches([' ', '\t']);
    text.split_at(text.find(|c| !is_word_character(c)).unwrap_or(text.len()))
}

/// This includes U+FFFD, which is what an accent in another encoding is read as.
fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}
