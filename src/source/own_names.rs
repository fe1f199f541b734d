//! Which words of a program are names that its author chose, and so could have chosen otherwise.
//!
//! There is no parser, so this goes by how a word is used. What is only ever called, or only ever
//! follows a dot, is the library's unless the program defines it. Any other word is the author's
//! unless the language lists it.

use std::collections::{HashMap, HashSet};

use crate::source::lexer::Token::{self, Symbol, Word};
use crate::source::lexer::{Syntax, Trait};

/// The keywords that come before the name of a new function or type.
const DEFINING: &str =
    "class def define enum fn fun func function interface procedure record struct trait type";

/// The words that come before a new variable, in the languages that do not start with its type.
const DECLARING: &str = "as const for let mut val var";

/// The words after which a word is being used, though they stand where its type could.
const USING: &str = "and await case do else in new not or return throw yield";

/// The words after which a member is of the program's own class.
const RECEIVERS: &str = "self this $this";

/// How a word is used in one place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Plain,
    Call,
    Field,
    Method,
}

/// The names by which files are linked to one another.
#[derive(Default)]
pub struct Symbols {
    /// The functions and types that a file gives a body, and its global variables. Where those have
    /// to be declared by the file that uses them, `n` is here as `extern n`.
    pub defined: HashSet<String>,
    /// The functions and types that lie outside any brackets.
    pub outermost: HashSet<String>,
    /// The words that it is seen to declare as variables, or to assign.
    pub variables: HashSet<String>,
    /// The words that may well be variables: it never calls them, and they have no capital first.
    pub uncalled: HashSet<String>,
    /// The words that it does not define, in the order in which it first uses them.
    pub undefined: Vec<String>,
}

pub struct OwnNames<'a> {
    tokens: &'a [Token<'a>],
    syntax: &'a Syntax,
    keywords: HashSet<&'static str>,
    library: HashSet<&'static str>,
    /// The functions and types that the program defines.
    defined: HashSet<&'a str>,
    /// The variables that it is seen to declare or assign.
    bound: HashSet<&'a str>,
    /// The words that somewhere are neither called nor members.
    plain: HashSet<&'a str>,
}

impl<'a> OwnNames<'a> {
    pub fn of(tokens: &'a [Token<'a>], syntax: &'a Syntax) -> Self {
        let mut names = Self {
            tokens,
            syntax,
            keywords: syntax.keywords.split_whitespace().collect(),
            library: syntax.library.split_whitespace().collect(),
            defined: HashSet::new(),
            bound: HashSet::new(),
            plain: HashSet::new(),
        };
        let closings = closing_parentheses(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let Word(word) = *token else { continue };
            if names.keywords.contains(word) {
                continue;
            }
            if names.is_definition(at, &closings) {
                names.defined.insert(word);
            }
            if names.is_binding(at) {
                names.bound.insert(word);
            }
            if names.usage(at) == Usage::Plain {
                names.plain.insert(word);
            }
        }
        names
    }

    pub fn symbols(&self) -> Symbols {
        let mut symbols = Symbols::default();
        let closings = closing_parentheses(self.tokens);
        let is_typed = self.syntax.has(Trait::TypedDefinitions);
        let (mut used, mut called) = (Vec::new(), HashSet::new());
        let (mut depth, mut is_extern) = (0, false);
        for (at, token) in self.tokens.iter().enumerate() {
            let after = |at: &usize| self.tokens.get(at + 1);
            let is_prototype = closings.get(&(at + 1)).and_then(after) == Some(&Symbol(';'));
            let ends_a_variable = matches!(after(&at), Some(Symbol('=' | '[' | ',' | ';')));
            match *token {
                Symbol('{' | '(') => (depth, is_extern) = (depth + 1, false),
                Symbol('}' | ')') => depth -= 1,
                Symbol(';') => is_extern = false,
                Word("extern") => is_extern = true,
                Word(word) if self.keywords.contains(word) || word.eq_ignore_ascii_case("main") => {
                }
                Word(word) if !is_prototype && self.is_definition(at, &closings) => {
                    symbols.defined.insert(word.to_owned());
                    symbols.outermost.extend((depth == 0).then(|| word.into()));
                }
                Word(word) if is_extern && ends_a_variable => used.push(format!("extern {word}")),
                Word(word) if depth == 0 && is_typed && ends_a_variable => {
                    symbols.defined.insert(format!("extern {word}"));
                    used.push(word.to_owned());
                }
                Word(word) if depth == 0 && self.is_binding(at) => {
                    symbols.defined.insert(word.to_owned());
                }
                Word(word) => {
                    called.extend((after(&at) == Some(&Symbol('('))).then_some(word));
                    used.push(word.to_owned());
                }
                _ => {}
            }
        }
        let mut seen = symbols.defined.clone();
        used.retain(|word| !seen.contains(word) && seen.insert(word.clone()));
        let is_uncalled = |word: &&String| {
            let is_word = !word.starts_with(char::is_uppercase) && !word.contains(' ');
            is_word && !called.contains(&word[..])
        };
        symbols.uncalled = used.iter().filter(is_uncalled).cloned().collect();
        symbols.variables = self.bound.iter().map(ToString::to_string).collect();
        symbols.undefined = used;
        symbols
    }

    /// The words and the parts of strings that could name a file, in a language of which nothing
    /// else is known. What is called or assigned is no file, unless it stands in apostrophes.
    pub fn possible_stems(&self) -> Vec<String> {
        let texts = self
            .tokens
            .iter()
            .enumerate()
            .map(|(at, token)| match *token {
                Token::Literal(text) => text,
                Word(word) if matches!(self.tokens[..at], [.., Symbol('\'' | '/')]) => word,
                Word(word) if self.usage(at) == Usage::Plain && !self.bound.contains(word) => word,
                _ => "",
            });
        let parts = texts.flat_map(|text| text.split_terminator(['/', '.']));
        parts.map(str::to_owned).collect()
    }

    /// Whether `word`, which is the token at `at`, is one of the author's names.
    pub fn includes(&self, word: &str, at: usize) -> bool {
        let is_variable = self.bound.contains(word)
            || (self.plain.contains(word) && !self.library.contains(word));
        match self.usage(at) {
            _ if self.defined.contains(word) => true,
            Usage::Plain | Usage::Call => is_variable,
            Usage::Field if self.follows_receiver(at) => true,
            Usage::Field => is_variable && !is_listed(self.syntax.library_fields, word),
            Usage::Method => false,
        }
    }

    fn usage(&self, at: usize) -> Usage {
        let is_called = matches!(
            self.tokens[at + 1..],
            [Symbol('('), ..] | [Symbol(':'), Symbol(':'), Symbol('<'), ..]
        );
        match (self.follows_dot(at), is_called) {
            (false, false) => Usage::Plain,
            (false, true) => Usage::Call,
            (true, false) if !self.syntax.has(Trait::CallsWithoutParentheses) => Usage::Field,
            (true, _) => Usage::Method,
        }
    }

    fn follows_dot(&self, at: usize) -> bool {
        match self.tokens[..at] {
            // Two dots make a range.
            [.., Symbol('.'), Symbol('.')] => false,
            [.., Symbol('.')] | [.., Symbol(':'), Symbol(':')] => true,
            [.., Word(_) | Symbol(']' | ')'), Symbol('-'), Symbol('>')] => {
                self.syntax.has(Trait::Arrows)
            }
            _ => false,
        }
    }

    fn follows_receiver(&self, at: usize) -> bool {
        match self.tokens[..at] {
            [.., Word(receiver), Symbol('.')] | [.., Word(receiver), Symbol('-'), Symbol('>')] => {
                is_listed(RECEIVERS, receiver)
            }
            _ => false,
        }
    }

    fn is_definition(&self, at: usize, closings: &HashMap<usize, usize>) -> bool {
        let after_parameters = closings.get(&(at + 1)).map(|end| &self.tokens[end + 1..]);
        let has_body = matches!(after_parameters, Some([Symbol('{'), ..]));
        let is_typed = self.syntax.has(Trait::TypedDefinitions);
        match self.tokens[..at] {
            [.., Word(before)] if is_listed(DEFINING, before) => self.is_reserved(before),
            [.., Word(before)] => {
                is_typed && after_parameters.is_some() && !is_listed(USING, before)
            }
            // Without types, only a method has a body and no keyword.
            [.., Symbol('{' | '}' | ')')] => has_body && !self.syntax.has(Trait::TrailingLambdas),
            _ => has_body && is_typed,
        }
    }

    fn is_binding(&self, at: usize) -> bool {
        let is_assigned = match self.tokens[at + 1..] {
            [Symbol('='), Symbol('='), ..] => false,
            [Symbol('='), ..] | [Symbol(':' | '+' | '-' | '*'), Symbol('='), ..] => true,
            _ => false,
        };
        let is_declared = match self.tokens[..at] {
            [.., Word(before)] if self.syntax.has(Trait::TypedDefinitions) => {
                let ends_here = matches!(self.tokens[at + 1..], [Symbol(',' | ')' | '['), ..]);
                ends_here && !is_listed(USING, before)
            }
            [.., Word(before)] => is_listed(DECLARING, before) && self.is_reserved(before),
            _ => false,
        };
        is_assigned || is_declared || self.follows_receiver(at)
    }

    fn is_reserved(&self, word: &str) -> bool {
        self.keywords.contains(word) || self.library.contains(word)
    }
}

/// The position of each closing parenthesis, by that of its opening one.
fn closing_parentheses(tokens: &[Token]) -> HashMap<usize, usize> {
    let mut closings = HashMap::new();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Symbol('(') => open.push(at),
            Symbol(')') => closings.extend(open.pop().map(|opening| (opening, at))),
            _ => {}
        }
    }
    closings
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
