//! The statements of Python.

use std::ops::Range;

use super::{Outline, PieceKind, Statement, StatementKind, Variable};

const ASSIGNMENTS: [&str; 7] = ["=", "+=", "-=", "*=", "/=", "//=", "%="];

/// One line of the program, with those that brackets or backslashes join to it.
struct Line {
    pieces: Range<usize>,
    indent: usize,
}

pub fn read(outline: &mut Outline) -> Option<()> {
    let lines = Some(lines(outline)).filter(|lines| lines.len() <= super::MOST_STATEMENTS)?;
    let end_of = |at: usize| {
        let inner = lines[at + 1..]
            .iter()
            .take_while(|line| line.indent > lines[at].indent);
        inner.last().unwrap_or(&lines[at]).pieces.end
    };
    let mut globals = Vec::new();
    let mut function = 0..0;
    for (position, line) in lines.iter().enumerate() {
        let start = line.pieces.start;
        if !function.contains(&start) {
            match outline.word(start) {
                "def" => function = start..end_of(position),
                _ => add_names(outline, &line.pieces, &mut globals),
            }
        }
    }
    let (mut scope, mut open) = (globals.clone(), Vec::<usize>::new());
    function = 0..0;
    for (position, Line { pieces, .. }) in lines.iter().enumerate() {
        let whole = pieces.start..end_of(position);
        if !function.contains(&whole.start) {
            scope.truncate(globals.len());
            if outline.word(whole.start) == "def" {
                function = whole.clone();
                let own = lines[position..]
                    .iter()
                    .take_while(|line| line.pieces.end <= whole.end);
                own.for_each(|line| add_names(outline, &line.pieces, &mut scope));
            }
        }
        if outline.is_too_large(&scope) {
            return None;
        }
        let kind = match outline.word(whole.start) {
            "def" | "class" | "import" | "from" | "global" | "@" => continue,
            "for" | "while" => StatementKind::Loop,
            "if" | "elif" | "else" | "try" | "except" | "finally" | "with" => StatementKind::Branch,
            "return" | "break" | "continue" | "raise" => StatementKind::Jump,
            _ => StatementKind::Simple,
        };
        open.retain(|outer| outline.statements[*outer].whole.end > whole.start);
        outline.statements.push(Statement {
            kind,
            body: Some(pieces.end..whole.end).filter(|body| !body.is_empty()),
            whole,
            head: pieces.clone(),
            parent: open.last().copied(),
            scope: scope.clone(),
            declares: Vec::new(),
            has_label: false,
        });
        open.push(outline.statements.len() - 1);
    }
    Some(())
}

fn lines(outline: &Outline) -> Vec<Line> {
    let mut lines = Vec::<Line>::new();
    let mut at = 0;
    while let Some(piece) = outline.pieces.get(at) {
        let next = piece.partner.max(at) + 1;
        let gap = at
            .checked_sub(1)
            .map_or(0, |last| outline.pieces[last].end())..piece.start;
        let gap = &outline.text[gap];
        match lines.last_mut() {
            Some(line) if !gap.contains('\n') || outline.word(at - 1) == "\\" => {
                line.pieces.end = next
            }
            _ => lines.push(Line {
                pieces: at..next,
                indent: gap.rsplit('\n').next().map_or(0, str::len),
            }),
        }
        at = next;
    }
    lines
}

/// Adds the names that a line gives a value: its targets, the variables of a loop, or parameters.
fn add_names<'a>(outline: &Outline<'a>, line: &Range<usize>, scope: &mut Vec<Variable<'a>>) {
    let find = |words: &[&str]| line.clone().find(|at| words.contains(&outline.word(*at)));
    let names = match outline.word(line.start) {
        "def" => line.start + 2..line.end,
        "for" => line.start + 1..find(&["in"]).unwrap_or(0),
        _ => {
            line.start
                ..find(&ASSIGNMENTS)
                    .filter(|end| find(&["("]).is_none_or(|open| open > *end))
                    .unwrap_or(0)
        }
    };
    for at in names.filter(|at| outline.is(*at, PieceKind::Word)) {
        let (name, next) = (outline.word(at), outline.word(at + 1));
        let is_bound = (ASSIGNMENTS.contains(&next) || [",", ")", "in"].contains(&next))
            && outline.word(at.wrapping_sub(1)) != ".";
        if is_bound && scope.iter().all(|known| known.name != name) {
            scope.push(Variable {
                name,
                at,
                dimensions: 0,
                is_unset: false,
            });
        }
    }
}
