//! The statements of a program in C, C++, Java, JavaScript or Python, and where each lies.
//!
//! This is no parser, and never decides a verdict: whatever is made from an outline is compiled and
//! run before anybody hears of it.

mod braces;
mod declarations;
mod indented;
mod pieces;

use std::ops::Range;

use super::language::Language;
pub use pieces::{Piece, PieceKind};

/// Brackets and blocks may be nested this deep.
const DEEPEST: usize = 64;
/// These bound the time and the memory that any program takes.
const MOST_PIECES: usize = 10_000;
const MOST_STATEMENTS: usize = 1000;
const MOST_IN_SCOPE: usize = 200;
const LONGEST_NAME: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
    Java,
    JavaScript,
    Python,
}

impl Dialect {
    pub fn of(language: &Language) -> Option<Self> {
        let all = [
            ("cpp", Self::Cpp),
            ("c", Self::C),
            ("java", Self::Java),
            ("javascript", Self::JavaScript),
            ("python", Self::Python),
        ];
        Some(all.into_iter().find(|(name, _)| language.is_a(name))?.1)
    }

    pub fn is_c_or_cpp(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::JavaScript | Self::Python)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Simple,
    Declaration,
    /// Such as `return` or `break`, after which nothing runs.
    Jump,
    Branch,
    Loop,
}

/// Its ranges are of [`Outline::pieces`].
#[derive(Clone, Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind,
    pub whole: Range<usize>,
    /// The part of it that is in no inner statement, such as `while (n > 0)`.
    pub head: Range<usize>,
    /// What a branch or a loop runs first, with its braces.
    pub body: Option<Range<usize>>,
    /// The branch or the loop that it is in.
    pub parent: Option<usize>,
    /// The variables that may be used in it, and in its body.
    pub scope: Vec<Variable<'a>>,
    pub declares: Vec<Variable<'a>>,
    /// Whether a label comes before it, from which nothing may part it.
    pub has_label: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// The piece that declares it.
    pub at: usize,
    pub dimensions: usize,
    /// Whether it starts with whatever was in memory.
    pub is_unset: bool,
}

pub struct Outline<'a> {
    pub text: &'a str,
    pub dialect: Dialect,
    pub pieces: Vec<Piece<'a>>,
    /// A statement comes before those that are in it.
    pub statements: Vec<Statement<'a>>,
    /// The bodies of the outermost functions, with their braces.
    pub functions: Vec<Range<usize>>,
}

impl<'a> Outline<'a> {
    /// There is none in another language, where the brackets do not pair up, or for a large program.
    pub fn of(text: &'a str, language: &Language) -> Option<Self> {
        let dialect = Dialect::of(language)?;
        let mut outline = Self {
            text,
            dialect,
            pieces: pieces::of(text, language, dialect)?,
            statements: Vec::new(),
            functions: Vec::new(),
        };
        match dialect {
            Dialect::Python => indented::read(&mut outline)?,
            _ => braces::read(&mut outline)?,
        }
        Some(outline)
    }

    fn is_too_large(&self, scope: &[Variable]) -> bool {
        self.statements.len() > MOST_STATEMENTS || scope.len() > MOST_IN_SCOPE
    }

    /// The text of a piece, which is empty outside the program.
    pub fn word(&self, at: usize) -> &'a str {
        self.pieces.get(at).map_or("", |piece| piece.text)
    }

    pub fn is(&self, at: usize, kind: PieceKind) -> bool {
        self.pieces.get(at).is_some_and(|piece| piece.kind == kind)
    }

    /// The bytes from the first of some pieces to the last.
    pub fn bytes(&self, pieces: &Range<usize>) -> Range<usize> {
        self.pieces[pieces.start].start..self.pieces[pieces.end - 1].end()
    }

    pub fn line(&self, statement: &Statement) -> usize {
        self.pieces[statement.head.start].line
    }

    /// The variables that a statement's head uses, in their order.
    pub fn variables(&self, statement: &Statement<'a>) -> Vec<Variable<'a>> {
        let mut used = Vec::new();
        for at in statement.head.clone() {
            let is_member = [".", "->", "::"].contains(&self.word(at.wrapping_sub(1)));
            let text = self.word(at);
            // The names in an f-string are within its one piece.
            let is_formatted =
                self.is(at, PieceKind::Literal) && self.word(at.wrapping_sub(1)) == "f";
            let names = super::lexer::words(text).filter(|name| is_formatted || *name == text);
            for name in names.filter(|_| !is_member) {
                let found = statement.scope.iter().rfind(|known| known.name == name);
                used.extend(found.filter(|found| !used.contains(*found)).copied());
            }
        }
        used
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::source::language::Languages;

    /// Each statement's kind and head, and the variables that it uses.
    fn read(language: &str, text: &str) -> Vec<String> {
        let languages = Languages::with("").unwrap();
        let outline = Outline::of(text, languages.named(language).unwrap()).unwrap();
        let describe = |statement: &Statement| {
            let used = outline.variables(statement);
            let names = Vec::from_iter(used.iter().map(|variable| variable.name));
            format!(
                "{:?} {} {names:?}",
                statement.kind,
                &text[outline.bytes(&statement.head)]
            )
        };
        outline.statements.iter().map(describe).collect()
    }

    #[test]
    fn statements_are_found_with_the_variables_in_scope() {
        let c = "int g;\nint f(int n) { int s; for (int i = 0; i < n; i++) s += i; /* ; */ return s + g + i; }";
        let expected = [
            "Declaration int s; []",
            r#"Loop for (int i = 0; i < n; i++) ["i", "n"]"#,
            r#"Simple s += i; ["s", "i"]"#,
            r#"Jump return s + g + i; ["s", "g"]"#,
        ];
        assert_eq!(read("c", c), expected);
        let expected = [
            "Declaration let a = 1 []",
            "Branch if (a) [\"a\"]",
            "Simple f(a) [\"a\"]",
        ];
        assert_eq!(read("javascript", "let a = 1\nif (a) f(a)\n"), expected);
        let expected = ["Loop while n: [\"n\"]", "Simple n -= (1 +\n 0) [\"n\"]"];
        assert_eq!(
            read("python", "def f(n):\n  while n:\n    n -= (1 +\n 0)\n"),
            expected
        );
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_text_has_a_sound_outline_or_none(
            text in r#"(if |else |for |do |while |int |case |def |a|é|[ \n;:,="']|\(\)|\(a\)|\{\}|f\(\)\{a;\}|[{}]){0,30}"#
        ) {
            static LANGUAGES: std::sync::LazyLock<Languages> = std::sync::LazyLock::new(|| Languages::with("").unwrap());
            for name in ["c", "java", "javascript", "python"] {
                for text in [text.clone(), format!("f() {{ {text} }}")] {
                    let Some(outline) = Outline::of(&text, LANGUAGES.named(name).unwrap()) else { continue };
                    for statement in &outline.statements {
                        for range in [&statement.head, &statement.whole].into_iter().chain(&statement.body) {
                            prop_assert!(text.get(outline.bytes(range)).is_some());
                        }
                    }
                }
            }
        }
    }
}
