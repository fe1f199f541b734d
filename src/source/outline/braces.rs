//! The statements of the languages whose blocks are in braces.

use std::ops::Range;

use super::{DEEPEST, Dialect, Outline, PieceKind, Statement, StatementKind, Variable};

pub fn read(outline: &mut Outline) -> Option<()> {
    let all = 0..outline.pieces.len();
    let mut reader = Reader {
        outline,
        scope: Vec::new(),
        parent: None,
        depth: 0,
    };
    match reader.outline.dialect {
        Dialect::JavaScript => reader.statements(all),
        _ => reader.functions_in(all),
    }
}

struct Reader<'r, 'a> {
    outline: &'r mut Outline<'a>,
    scope: Vec<Variable<'a>>,
    parent: Option<usize>,
    /// How many statements are open.
    depth: usize,
}

impl<'a> Reader<'_, 'a> {
    fn word(&self, at: usize) -> &'a str {
        self.outline.word(at)
    }

    /// What follows a piece, or the pair of brackets that it opens.
    fn after(&self, at: usize) -> Option<usize> {
        Some(self.outline.pieces.get(at)?.partner.max(at) + 1)
    }

    /// Reads the functions among pieces that are not statements, and the variables beside them.
    fn functions_in(&mut self, pieces: Range<usize>) -> Option<()> {
        let (mut at, mut start) = (pieces.start, pieces.start);
        while at < pieces.end {
            let next = self.after(at)?;
            let outer = self.scope.len();
            match (self.word(at), self.parameters_before(at)) {
                ("{", Some(parameters)) => {
                    // An array that is passed is only a pointer.
                    let passed = self.outline.declared(parameters, false).into_iter();
                    self.scope.extend(passed.map(|it| Variable {
                        dimensions: 0,
                        ..it
                    }));
                    self.outline
                        .functions
                        .extend((self.depth == 0).then_some(at..next));
                    let parent = self.parent.take();
                    self.statements(at + 1..next - 1)?;
                    self.parent = parent;
                }
                ("{" | "(" | "[", _) => self.functions_in(at + 1..next - 1)?,
                _ => {}
            }
            self.scope.truncate(outer);
            if self.word(at) == ";" && self.outline.is_declaration(&(start..at)) {
                self.scope.extend(self.outline.declared(start..next, false));
            }
            if self.word(at) == ";" || self.word(at) == "{" && self.word(at.wrapping_sub(1)) != "="
            {
                start = next;
            }
            at = next;
        }
        Some(())
    }

    /// The parameters of the function whose body opens at a brace, if it is one.
    fn parameters_before(&self, brace: usize) -> Option<Range<usize>> {
        if self.word(brace) != "{" {
            return None;
        }
        let is_trailer = |at: &usize| {
            self.outline.is(*at, PieceKind::Word)
                || ["->", "=>", ",", "."].contains(&self.word(*at))
        };
        let close = (0..brace).rev().find(|at| !is_trailer(at))?;
        let is_arrow = ["=>", "->"].contains(&self.word(brace - 1));
        let has_trailer = ["{", "const", "noexcept", "override", "throws", "->", "=>"];
        if self.word(close) != ")" || !has_trailer.contains(&self.word(close + 1)) {
            return is_arrow.then_some(brace..brace);
        }
        let open = self.outline.pieces[close].partner;
        let is_of_a_type = |at: &usize| is_trailer(at) || ["<", ">"].contains(&self.word(*at));
        let is_object = (0..open)
            .rev()
            .take_while(is_of_a_type)
            .any(|at| self.word(at) == "new");
        let is_cast = ["=", ",", "(", "return"].contains(&self.word(open.wrapping_sub(1)));
        (is_arrow || !(is_object || is_cast)).then_some(open + 1..close)
    }

    fn statements(&mut self, pieces: Range<usize>) -> Option<()> {
        let outer = self.scope.len();
        let mut at = pieces.start;
        while at < pieces.end {
            at = self.statement(at, pieces.end)?;
        }
        self.scope.truncate(outer);
        (at == pieces.end).then_some(())
    }

    /// Reads the statement at `start`, and returns what follows it.
    fn statement(&mut self, start: usize, limit: usize) -> Option<usize> {
        if start >= limit || self.depth == 4 * DEEPEST || self.outline.is_too_large(&self.scope) {
            return None;
        }
        self.depth += 1;
        let next = self.after(start)?;
        let first = |words: &[&str]| (start..limit).find(|at| words.contains(&self.word(*at)));
        let has_parentheses = self.word(next) == "(";
        let end = match self.word(start) {
            "{" => self
                .statements(next.min(start + 1)..next - 1)
                .map(|()| next),
            ";" => Some(next),
            "case" | "default" => first(&[":"]).map(|colon| colon + 1),
            "try" | "catch" | "finally" | "synchronized" => first(&["{"]),
            "if" | "switch" => self.control(StatementKind::Branch, start, limit),
            "for" | "while" | "do" => self.control(StatementKind::Loop, start, limit),
            "function" | "async" | "class" | "export" => {
                let end = self.after(first(&["{"])?)?;
                self.functions_in(start..end).map(|()| end)
            }
            _ if self.outline.is(start, PieceKind::Word) && self.word(next) == ":" => {
                Some(next + 1)
            }
            // This is a macro for a loop, such as `rep(i, n) { … }`.
            _ if has_parentheses
                && self.word(self.after(next)?) == "{"
                && self.outline.dialect.is_c_or_cpp() =>
            {
                self.control(StatementKind::Loop, start, limit)
            }
            _ => self.simple(start, limit),
        };
        self.depth -= 1;
        end.filter(|end| (start + 1..=limit).contains(end))
    }

    fn add(&mut self, kind: StatementKind, whole: Range<usize>) -> usize {
        let is_label = |at: usize| {
            self.word(at.wrapping_sub(1)) == ":"
                && [";", "{", "}"].contains(&self.word(at.wrapping_sub(3)))
                && self.word(at.wrapping_sub(2)) != "default"
        };
        let statement = Statement {
            kind,
            has_label: is_label(whole.start),
            head: whole.clone(),
            whole,
            body: None,
            parent: self.parent,
            scope: self.scope.clone(),
            declares: Vec::new(),
        };
        self.outline.statements.push(statement);
        self.outline.statements.len() - 1
    }

    fn control(&mut self, kind: StatementKind, start: usize, limit: usize) -> Option<usize> {
        let is_do = self.word(start) == "do";
        let (outer, parent) = (self.scope.len(), self.parent);
        let mut head = start..start + 1;
        let mut declares = Vec::new();
        if !is_do {
            let open = (start..start + 3).find(|at| self.word(*at) == "(")?;
            head.end = self.after(open)?;
            let end = (open..head.end).find(|at| [";", ":"].contains(&self.word(*at)));
            let opening = open + 1..end.unwrap_or(head.end - 1);
            if self.word(start) == "for" && self.outline.is_declaration(&opening) {
                declares = self.outline.declared(opening, false);
            }
        }
        self.scope.extend(&declares);
        let own = self.add(kind, head.clone());
        self.parent = Some(own);
        let mut end = self.body(head.end, limit)?;
        let body = head.end..end;
        if self.word(start) == "if" && self.word(end) == "else" {
            end = self.body(end + 1, limit)?;
        } else if is_do {
            head = end..self.after(end + 1)?;
            end = head.end + usize::from(self.word(head.end) == ";");
        }
        self.scope.truncate(outer);
        self.parent = parent;
        let statement = &mut self.outline.statements[own];
        (statement.whole, statement.head) = (start..end, head);
        (statement.body, statement.declares) = (Some(body), declares);
        Some(end)
    }

    /// One statement, with the blocks that belong to it if it is a `try`.
    fn body(&mut self, start: usize, limit: usize) -> Option<usize> {
        let mut end = self.statement(start, limit)?;
        while self.word(start) == "try"
            && (self.word(end - 1) != "}" || ["catch", "finally"].contains(&self.word(end)))
        {
            end = self.statement(end, limit)?;
        }
        Some(end)
    }

    fn simple(&mut self, start: usize, limit: usize) -> Option<usize> {
        let mut end = self.after(start)?;
        while end < limit && self.word(end - 1) != ";" && !self.ends_without_semicolon(end) {
            end = self.after(end)?;
        }
        let kind = match self.word(start) {
            "return" | "break" | "continue" | "throw" | "goto" => StatementKind::Jump,
            "typedef" | "using" | "import" => return Some(end),
            "super" | "this" if self.word(start + 1) == "(" => return Some(end),
            _ if self.outline.is_declaration(&(start..end)) => StatementKind::Declaration,
            _ => StatementKind::Simple,
        };
        let own = self.add(kind, start..end);
        self.functions_in(start..end - usize::from(self.word(end - 1) == ";"))?;
        if kind == StatementKind::Declaration {
            let declares = self.outline.declared(start..end, true);
            self.scope.extend(&declares);
            self.outline.statements[own].declares = declares;
        }
        Some(end)
    }

    /// Whether JavaScript ends a statement at the line break before a piece.
    fn ends_without_semicolon(&self, next: usize) -> bool {
        let [last, first] = [next - 1, next].map(|at| self.outline.pieces[at]);
        self.outline.dialect == Dialect::JavaScript
            && first.line > last.line
            && (last.kind != PieceKind::Sign || [")", "]", "}", "++", "--"].contains(&last.text))
            && (first.kind == PieceKind::Word || ["++", "--"].contains(&first.text))
    }
}
