//! Edits to a statement's place: into a block, out of it, past its neighbour, or away.

use std::ops::Range;

use super::Candidates;
use super::edit::{Change, Edit, Kind};
use crate::source::outline::{Dialect, Statement, StatementKind};

impl<'a> Candidates<'a> {
    fn text(&self, statement: &Statement) -> &'a str {
        &self.outline.text[self.outline.bytes(&statement.whole)]
    }

    /// The spaces before the line that holds a piece.
    fn margin(&self, piece: usize) -> &'a str {
        let before = &self.outline.text[..self.outline.pieces[piece].start];
        let line = &self.outline.text[before.rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn removal(&self, statement: &Statement) -> Change {
        (self.outline.bytes(&statement.whole), String::new())
    }

    /// A statement's text on a line of its own at `offset`, with the margin of the piece `like`.
    fn line_at(&self, offset: usize, like: usize, statement: &Statement) -> Change {
        (
            offset..offset,
            format!("\n{}{}", self.margin(like), self.text(statement)),
        )
    }

    /// An edit by which a variable starts again in each turn of a loop.
    fn add_reset(&mut self, changes: Vec<Change>) {
        let edit = Edit::new(self.outline.text, Kind::Type, changes);
        self.edits.extend(edit.map(|edit| Edit {
            summary: "reset".into(),
            ..edit
        }));
    }

    pub(super) fn add_moves(&mut self, position: usize) {
        let outline = self.outline;
        let statement = &outline.statements[position];
        let is_python = outline.dialect == Dialect::Python;
        let beside = |is_it: &dyn Fn(&Range<usize>) -> bool| {
            outline
                .statements
                .iter()
                .find(|other| other.parent == statement.parent && is_it(&other.whole))
        };
        let previous = beside(&|other| other.end == statement.whole.start);
        let next = beside(&|other| other.start == statement.whole.end);
        self.add_joining_of_branches(statement, previous);
        if let Some(body) = statement
            .body
            .clone()
            .filter(|body| outline.word(body.start) == ";")
        {
            self.replace(Kind::Repair, body.start, "");
        }
        if statement.body.is_some() {
            return;
        }
        if ["case", "default"].contains(&outline.word(statement.whole.end))
            && statement.kind != StatementKind::Jump
        {
            let end = outline.bytes(&statement.whole).end;
            self.add(Kind::Repair, vec![(end..end, " break;".into())]);
        }
        // It goes to the start of a loop that follows it.
        let following = outline.statements[position..]
            .iter()
            .filter(|other| other.parent == statement.parent);
        let body = following
            .filter(|it| it.kind == StatementKind::Loop)
            .find_map(|it| it.body.clone());
        if let Some(body) = body.filter(|body| is_python || outline.word(body.start) == "{") {
            let (last, first) = if is_python {
                (body.start - 1, body.start)
            } else {
                (body.start, body.start + 1)
            };
            let offset = outline.pieces[last].end();
            let is_a_start =
                outline.word(statement.head.start + 1) == "=" && statement.head.len() <= 4;
            if statement.kind == StatementKind::Simple && is_a_start {
                self.add_reset(vec![
                    self.removal(statement),
                    self.line_at(offset, first, statement),
                ]);
            }
            let is_zero = |at: usize| {
                outline.word(at + 1) == "=" && ["0", "1"].contains(&outline.word(at + 2))
            };
            for variable in statement.declares.iter().filter(|it| is_zero(it.at)) {
                let reset = format!(
                    "\n{}{} = {};",
                    self.margin(first),
                    variable.name,
                    outline.word(variable.at + 2)
                );
                let name = outline.bytes(&(variable.at..variable.at + 1));
                self.add_reset(vec![(name, variable.name.into()), (offset..offset, reset)]);
            }
        }
        // It goes before the loop that it starts.
        let holder = statement.parent.map(|at| &outline.statements[at]);
        if let Some(holder) = holder
            .filter(|it| it.kind == StatementKind::Loop && previous.is_none() && next.is_some())
        {
            let start = outline.bytes(&holder.whole).start;
            let moved = format!(
                "{}\n{}",
                self.text(statement),
                self.margin(holder.whole.start)
            );
            let is_a_start = statement.head.len() <= 4
                || statement.head.clone().any(|at| outline.word(at) == "new");
            let kind = if is_a_start {
                Kind::Type
            } else {
                Kind::Removal
            };
            self.add(kind, vec![self.removal(statement), (start..start, moved)]);
        }
        if statement.kind == StatementKind::Declaration {
            return;
        }
        // It goes to the end of the block before it.
        if let Some((previous, body)) = previous
            .and_then(|it| Some((it, it.body.clone()?)))
            .filter(|(it, body)| body.end == it.whole.end)
        {
            let bytes = outline.bytes(&body);
            let own_end = outline.bytes(&statement.whole).end;
            if is_python || outline.word(body.start) == "{" && body.len() > 2 {
                let inside = usize::from(!is_python);
                let moved = self.line_at(
                    outline.pieces[body.end - 1 - inside].end(),
                    body.start + inside,
                    statement,
                );
                self.add(Kind::Place, vec![self.removal(statement), moved]);
            } else {
                let head = outline.bytes(&previous.head).end.min(bytes.start);
                self.add(
                    Kind::Repair,
                    vec![(head..head, " {".into()), (own_end..own_end, " }".into())],
                );
            }
        }
        // It goes after the block that it ends, which may be all that an `else` holds.
        let mut inner = statement;
        while let Some(outer) = inner.parent.map(|at| &outline.statements[at]) {
            let closing = outer.whole.end - inner.whole.end;
            if closing > usize::from(!is_python) {
                break;
            }
            let is_alone = previous.is_none() && outline.word(statement.whole.start - 1) != "{";
            let removal = match holder {
                Some(holder) if is_alone && outline.word(holder.whole.start) == "else" => {
                    self.removal(holder)
                }
                _ if is_alone => break,
                _ => self.removal(statement),
            };
            let moved = self.line_at(
                outline.bytes(&outer.whole).end,
                outer.whole.start,
                statement,
            );
            self.add(Kind::Place, vec![removal, moved]);
            inner = outer;
        }
        if let Some(next) = next.filter(|it| it.kind == StatementKind::Simple) {
            let swap =
                |one: &Statement, other| (outline.bytes(&one.whole), self.text(other).to_owned());
            self.add(
                Kind::Constant,
                vec![swap(statement, next), swap(next, statement)],
            );
        }
        if previous.or(next).is_some() {
            let prints = self.printer == Some(outline.line(statement));
            self.add(
                if prints { Kind::Place } else { Kind::Removal },
                vec![self.removal(statement)],
            );
        }
    }

    /// A function in C that ends with no `return` gives whatever is at hand.
    pub(super) fn add_returns(&mut self) {
        let outline = self.outline;
        for body in outline
            .functions
            .iter()
            .filter(|_| outline.dialect.is_c_or_cpp())
        {
            let name = outline.pieces[body.start.saturating_sub(1)]
                .partner
                .wrapping_sub(1);
            let last = outline
                .statements
                .iter()
                .find(|it| it.parent.is_none() && it.whole.end + 1 == body.end);
            let gives_value =
                outline.word(name) != "main" && outline.word(name.wrapping_sub(1)) != "void";
            if gives_value && last.is_some_and(|it| it.kind != StatementKind::Jump) {
                for value in [0, 1] {
                    self.replace(Kind::Repair, body.end - 1, &format!("return {value}; }}"));
                }
            }
        }
    }

    /// Makes an `if` that follows another part of it, and the reverse.
    fn add_joining_of_branches(&mut self, statement: &Statement, previous: Option<&Statement>) {
        let (outline, start) = (self.outline, statement.whole.start);
        let follows_if =
            previous.is_some_and(|it| ["if", "elif"].contains(&outline.word(it.whole.start)));
        match outline.word(start) {
            "if" if follows_if && outline.dialect == Dialect::Python => {
                self.replace(Kind::Operator, start, "elif")
            }
            "if" if follows_if => self.replace(Kind::Operator, start, "else if"),
            "if" if outline.word(start.wrapping_sub(1)) == "else" => {
                self.add(
                    Kind::Operator,
                    vec![(outline.bytes(&(start - 1..start + 1)), "if".into())],
                );
            }
            "elif" => self.replace(Kind::Operator, start, "if"),
            _ => {}
        }
    }
}
