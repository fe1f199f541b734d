//! The lexer's code, cut into words, numbers, literals and whole operators that know their places.

use super::{DEEPEST, Dialect, LONGEST_NAME, MOST_PIECES};
use crate::base::LazyRegex;
use crate::source::language::Language;
use crate::source::lexer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Word,
    Number,
    /// A string or a character, with its quotes.
    Literal,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub kind: PieceKind,
    pub start: usize,
    pub line: usize,
    /// The other bracket of its pair. Any other piece is its own.
    pub partner: usize,
}

impl Piece<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

static PIECE: LazyRegex = LazyRegex::new(concat!(
    r#"#(?:.*\\\n)*.*|"[^"]*"|'[^']*'|`[^`]*`|\.?\d[\w.]*|(?:[\w$]|[^\x00-\x7f])+"#,
    r"|===|!==|<<=|>>=|//=|\*\*|//|\+\+|--|&&|\|\||<<|>>|->|=>|::|[-+*/%&|^<>=!]=|\S",
));

/// The lines of the preprocessor are left out.
pub fn of<'a>(text: &'a str, language: &Language, dialect: Dialect) -> Option<Vec<Piece<'a>>> {
    let code = lexer::code_only(text, language.syntax());
    let mut pieces: Vec<Piece> = Vec::new();
    let (mut open, mut line, mut counted) = (Vec::new(), 1, 0);
    for found in PIECE.find_iter(&code) {
        line += code[counted..found.start()].matches('\n').count();
        counted = found.start();
        let kind = match found.as_str().as_bytes() {
            [b'#', ..] if dialect.is_c_or_cpp() => continue,
            [b'"' | b'\'' | b'`', _, ..] => PieceKind::Literal,
            [b'0'..=b'9', ..] | [b'.', _, ..] => PieceKind::Number,
            [b'_' | b'$' | b'a'..=b'z' | b'A'..=b'Z' | 0x80.., ..] => PieceKind::Word,
            _ => PieceKind::Sign,
        };
        if pieces.len() == MOST_PIECES || (kind == PieceKind::Word && found.len() > LONGEST_NAME) {
            return None;
        }
        let mut partner = pieces.len();
        match found.as_str() {
            "(" | "[" | "{" if open.len() == DEEPEST => return None,
            "(" | "[" | "{" => open.push(partner),
            ")" | "]" | "}" => {
                partner = open.pop()?;
                pieces[partner].partner = pieces.len();
            }
            _ => {}
        }
        pieces.push(Piece {
            text: text.get(found.range())?,
            kind,
            start: found.start(),
            line,
            partner,
        });
    }
    open.is_empty().then_some(pieces)
}
