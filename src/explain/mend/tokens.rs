//! Edits within one statement: an operator, a constant, a variable, a type or a first value.

use super::Candidates;
use super::edit::Kind;
use crate::base::LazyRegex;
use crate::source::outline::{Dialect, PieceKind, Statement, StatementKind};

/// Each sign or word, and what may have been meant.
const SWAPS: [(&str, Kind, &[&str]); 36] = [
    ("<", Kind::Bound, &["<="]),
    ("<=", Kind::Bound, &["<"]),
    (">", Kind::Bound, &[">="]),
    (">=", Kind::Bound, &[">"]),
    ("<", Kind::Operator, &[">", ">="]),
    ("<=", Kind::Operator, &[">=", ">", "=="]),
    (">", Kind::Operator, &["<", "<=", "!="]),
    (">=", Kind::Operator, &["<=", "<", "=="]),
    ("==", Kind::Operator, &["!=", "<=", ">="]),
    ("!=", Kind::Operator, &["==", "<", ">"]),
    ("===", Kind::Operator, &["!==", "<=", ">="]),
    ("!==", Kind::Operator, &["==="]),
    ("&&", Kind::Operator, &["||"]),
    ("||", Kind::Operator, &["&&"]),
    ("and", Kind::Operator, &["or"]),
    ("or", Kind::Operator, &["and"]),
    ("+", Kind::Operator, &["-", "*"]),
    ("-", Kind::Operator, &["+"]),
    ("*", Kind::Operator, &["+", "/"]),
    ("/", Kind::Operator, &["%", "*"]),
    ("%", Kind::Operator, &["/"]),
    ("//", Kind::Type, &["/"]),
    ("++", Kind::Operator, &["--"]),
    ("--", Kind::Operator, &["++"]),
    ("+=", Kind::Operator, &["-=", "=", "*="]),
    ("-=", Kind::Operator, &["+="]),
    ("*=", Kind::Operator, &["+="]),
    ("True", Kind::Operator, &["False"]),
    ("False", Kind::Operator, &["True"]),
    ("true", Kind::Operator, &["false"]),
    ("false", Kind::Operator, &["true"]),
    ("break", Kind::Operator, &["continue"]),
    ("continue", Kind::Operator, &["break"]),
    ("min", Kind::Operator, &["max"]),
    ("max", Kind::Operator, &["min"]),
    ("not", Kind::Operator, &[""]),
];

/// A variable gives way to this many others, the latest to be declared first.
const MOST_OTHER_VARIABLES: usize = 6;

impl<'a> Candidates<'a> {
    pub(super) fn add_within(&mut self, statement: &Statement<'a>) {
        for at in statement.head.clone() {
            match self.outline.pieces[at].kind {
                PieceKind::Number => self.add_constants(at),
                PieceKind::Literal => {
                    self.add_formats(statement, at);
                    self.add_spellings(statement, at);
                    self.add_interpolated(at);
                }
                PieceKind::Sign => self.add_operators(statement, at),
                PieceKind::Word => {
                    self.add_operators(statement, at);
                    self.add_variables(statement, at);
                }
            }
        }
        if self.outline.dialect.is_c_or_cpp() {
            let unset = statement.declares.iter().filter(|it| it.is_unset);
            for variable in unset.filter(|it| it.dimensions == 0) {
                for value in [0, 1] {
                    self.replace(
                        Kind::Repair,
                        variable.at,
                        &format!("{} = {value}", variable.name),
                    );
                }
            }
        }
    }

    /// Every `float` becomes a `double`, with what reads it.
    pub(super) fn add_retyping(&mut self) {
        let mut changes = Vec::new();
        for (at, piece) in self.outline.pieces.iter().enumerate() {
            let new = match piece.text {
                "float" => "double".into(),
                "Float" | "nextFloat" | "parseFloat" => piece.text.replace("Float", "Double"),
                text if self.outline.word(at.wrapping_sub(2)) == "scanf" && text.contains("%f") => {
                    text.replace("%f", "%lf")
                }
                _ => continue,
            };
            changes.push((piece.start..piece.end(), new));
        }
        changes.sort_by_key(|(_, new)| new != "double");
        if !self.outline.dialect.is_script() {
            self.add(Kind::Type, changes);
        }
    }

    fn add_operators(&mut self, statement: &Statement, at: usize) {
        let (outline, word) = (self.outline, self.outline.word(at));
        let (before, after) = (outline.word(at.wrapping_sub(1)), outline.word(at + 1));
        let is_declaration = statement.kind == StatementKind::Declaration;
        let is_in_type = is_declaration
            && statement
                .declares
                .first()
                .is_none_or(|first| at <= first.at);
        let is_python = outline.dialect == Dialect::Python;
        let follows_value = at > 0
            && (!outline.is(at.wrapping_sub(1), PieceKind::Sign) || [")", "]"].contains(&before));
        let is_unary = ["*", "&"].contains(&word) && !follows_value;
        for (_, kind, others) in SWAPS
            .iter()
            .filter(|row| row.0 == word && !is_in_type && !is_unary)
        {
            others
                .iter()
                .for_each(|other| self.replace(*kind, at, other));
        }
        let first = outline.word(statement.head.start);
        match word {
            "=" if ["if", "while"].contains(&first) && !is_python => {
                self.replace(Kind::Repair, at, "==")
            }
            "=" if statement.kind == StatementKind::Simple && statement.parent.is_some() => {
                self.replace(Kind::Constant, at, "+=")
            }
            "==" if statement.kind == StatementKind::Simple => self.replace(Kind::Repair, at, "="),
            "&" if is_unary && first.contains("printf") => self.replace(Kind::Repair, at, ""),
            "*" if is_unary && !is_declaration => self.replace(Kind::Repair, at, ""),
            "/" if is_python => self.replace(Kind::Type, at, "//"),
            "/" if !outline.dialect.is_script() => self.replace(Kind::Type, at, "* 1.0 /"),
            "^" if outline.dialect.is_script() => self.replace(Kind::Repair, at, "**"),
            "int" if is_in_type && outline.dialect.is_c_or_cpp() => {
                self.replace(Kind::Type, at, "float")
            }
            "int" if is_in_type && !is_python => self.replace(Kind::Type, at, "long"),
            "float" if is_in_type => self.replace(Kind::Type, at, "double"),
            "break" if outline.dialect.is_c_or_cpp() => self.replace(Kind::Place, at, "return 0"),
            "+" | "-" if after == "1" && follows_value => {
                let range = outline.pieces[at - 1].end()..outline.pieces[at + 1].end();
                self.add(Kind::Bound, vec![(range, String::new())]);
            }
            ")" | "]" | ";" if self.ends_a_bound(statement, at) => {
                let end = outline.pieces[at - 1].end();
                let kind = if first == "for" || word == ")" {
                    Kind::Bound
                } else {
                    Kind::Constant
                };
                for step in [" + 1", " - 1"] {
                    self.add(kind, vec![(end..end, step.into())]);
                }
            }
            _ => {}
        }
        if first == "return"
            && at + 1 == statement.head.end
            && is_python
            && at > statement.head.start
        {
            let end = outline.pieces[at].end();
            for step in [" + 1", " - 1"] {
                self.add(Kind::Constant, vec![(end..end, step.into())]);
            }
        }
    }

    /// The code within an f-string or a template is part of its one piece.
    fn add_interpolated(&mut self, at: usize) {
        static CODE: LazyRegex = LazyRegex::new(r"\{[^{}:]*");
        static SIGN: LazyRegex = LazyRegex::new(r"//|\*\*|[-+*/%]");
        let piece = self.outline.pieces[at];
        if self.outline.word(at.wrapping_sub(1)) != "f" && !piece.text.starts_with('`') {
            return;
        }
        for code in CODE.find_iter(piece.text) {
            for sign in SIGN.find_iter(code.as_str()) {
                let start = piece.start + code.start() + sign.start();
                for (_, kind, others) in SWAPS.iter().filter(|row| row.0 == sign.as_str()) {
                    for other in *others {
                        self.add(*kind, vec![(start..start + sign.len(), other.to_string())]);
                    }
                }
            }
        }
    }

    /// Whether a piece closes an index, a range, or the condition of a `for`.
    fn ends_a_bound(&self, statement: &Statement, at: usize) -> bool {
        let outline = self.outline;
        let opening = outline.pieces[at].partner;
        let is_after_name = outline.is(at.wrapping_sub(1), PieceKind::Word)
            || outline.word(at.wrapping_sub(1)) == ")";
        is_after_name
            && match outline.word(at) {
                "]" => statement.kind != StatementKind::Declaration,
                ")" => outline.word(opening.wrapping_sub(1)) == "range",
                _ => outline.word(statement.head.start) == "for",
            }
    }

    fn add_constants(&mut self, at: usize) {
        let word = self.outline.word(at);
        let Ok(value) = word.parse::<u32>().map(i64::from) else {
            return;
        };
        let kind = if value < 2 {
            Kind::Operator
        } else {
            Kind::Constant
        };
        // Outside Python, an index of -1 reads memory that passes only by accident.
        let is_index = self.outline.word(at.wrapping_sub(1)) == "[";
        let least = -i64::from(!is_index || self.outline.dialect == Dialect::Python);
        for other in [value + 1, value - 1].into_iter().filter(|it| *it >= least) {
            self.replace(
                if other < 0 { Kind::Constant } else { kind },
                at,
                &other.to_string(),
            );
        }
        if value > 1 && value < 100 {
            self.replace(Kind::Variable, at, "0");
        }
        if value == 0 {
            self.replace(Kind::Constant, at, "2");
        }
        if self.outline.word(at.wrapping_sub(1)) == "/" && !self.outline.dialect.is_script() {
            self.replace(Kind::Bound, at, &format!("{value}.0"));
        }
        let is_precision =
            ["toFixed", "setprecision"].contains(&self.outline.word(at.wrapping_sub(2)));
        if let Some(decimals) = self.decimals().filter(|_| is_precision) {
            self.replace(Kind::Text, at, &decimals.to_string());
        }
    }

    fn add_variables(&mut self, statement: &Statement<'a>, at: usize) {
        let (outline, name) = (self.outline, self.outline.word(at));
        let own = statement.scope.iter().rfind(|known| known.name == name);
        let before = outline.word(at.wrapping_sub(1));
        let is_declared_here = statement.declares.iter().any(|variable| variable.at == at);
        if is_declared_here || before == "." || outline.word(at + 1) == "(" {
            return;
        }
        if own.is_some_and(|own| own.dimensions == 0)
            && before == ","
            && outline.word(statement.head.start) == "scanf"
        {
            self.replace(Kind::Repair, at, &format!("&{name}"));
        }
        for other in statement
            .scope
            .iter()
            .rev()
            .filter(|other| other.name != name)
        {
            if name.len() > 3 && strsim::osa_distance(name, other.name) == 1 {
                self.replace(Kind::Type, at, other.name);
            }
        }
        let Some(own) = own else { return };
        let others = statement.scope.iter().rev();
        let others =
            others.filter(|other| other.name != name && other.dimensions == own.dimensions);
        for other in others.take(MOST_OTHER_VARIABLES) {
            self.replace(Kind::Variable, at, other.name);
        }
    }
}
