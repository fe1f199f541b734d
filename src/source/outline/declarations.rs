//! The variables that a declaration or a list of parameters names.

use std::ops::Range;

use super::{Outline, PieceKind, Variable};

const PLAIN_TYPES: [&str; 9] = [
    "bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned",
];
const NO_TYPES: [&str; 13] = [
    "await", "cerr", "cin", "cout", "delete", "else", "goto", "new", "return", "throw", "typedef",
    "typeof", "using",
];

impl<'a> Outline<'a> {
    /// Whether some pieces start with a type and then a name.
    pub(super) fn is_declaration(&self, pieces: &Range<usize>) -> bool {
        if !self.is(pieces.start, PieceKind::Word) || NO_TYPES.contains(&self.word(pieces.start)) {
            return false;
        }
        ["const", "let", "var", "auto"].contains(&self.word(pieces.start))
            || self.is(self.after_type(pieces.start), PieceKind::Word)
    }

    /// What follows the word at `start` and all that belongs to a type after it, as `::b<int>[] *`.
    fn after_type(&self, start: usize) -> usize {
        let (mut at, mut depth) = (start + 1, 0);
        loop {
            match self.word(at) {
                "<" => depth += 1,
                ">" if depth > 0 => depth -= 1,
                ">>" if depth > 1 => depth -= 2,
                "::" | "." => at += 1,
                "[" if self.word(at + 1) == "]" => at += 1,
                "*" | "&" => {}
                "" | ";" | "=" | "(" => return at,
                _ if depth == 0 => return at,
                _ => {}
            }
            at += 1;
        }
    }

    /// The names that are declared among some pieces, with commas between them.
    pub(super) fn declared(&self, pieces: Range<usize>, is_local: bool) -> Vec<Variable<'a>> {
        let is_plain = is_local && PLAIN_TYPES.contains(&self.word(pieces.start));
        let mut variables = Vec::new();
        let (mut at, mut awaits_name) = (pieces.start, true);
        while at < pieces.end {
            let next = self.word(at + 1);
            let ends_name = ["=", ",", ";", ":", "[", "(", "{", ")", "of", "in"].contains(&next);
            if self.word(at) == "," {
                awaits_name = true;
            } else if awaits_name && self.is(at, PieceKind::Word) {
                let after_type = self.after_type(at);
                if self.is(after_type, PieceKind::Word) && !ends_name
                    || next == "["
                        && self.word(at + 2) == "]"
                        && self.is(after_type, PieceKind::Word)
                {
                    at = after_type;
                    continue;
                }
                awaits_name = false;
                let (mut end, mut dimensions) = (at + 1, 0);
                while self.word(end) == "[" {
                    (end, dimensions) = (self.pieces[end].partner + 1, dimensions + 1);
                }
                let is_function = next == "(" && !is_local;
                variables.extend(
                    (!is_function && self.word(at) != "void").then_some(Variable {
                        name: self.word(at),
                        at,
                        dimensions,
                        is_unset: is_plain && [",", ";"].contains(&self.word(end)),
                    }),
                );
            }
            at = self.pieces[at].partner.max(at) + 1;
        }
        variables
    }
}
