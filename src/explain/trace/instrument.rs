//! A copy of a program that prints a mark before each statement, among its own output.
//!
//! So the order of the marks and the output shows which statement printed each byte, with no debugger
//! and within the usual confinement.

use std::collections::BTreeMap;

use super::trail::{MOST_VARIABLES, StepKind};
use crate::base::splice_text;
use crate::source::outline::{Dialect, Outline, Statement, StatementKind, Variable};

/// After this many marks the copy ends itself.
pub fn most_steps(dialect: Dialect) -> usize {
    match dialect {
        Dialect::C | Dialect::Cpp => 60_000,
        Dialect::Java | Dialect::JavaScript | Dialect::Python => 20_000,
    }
}

/// What a copy in C or C++ does about its variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Values {
    /// Those with no first value get one by which they are known, which may change what it does.
    WithUnset,
    AsTheyAre,
    Hidden,
}

/// Only C, C++ and Python can have values in their marks.
pub fn traced(outline: &Outline, values: Values) -> String {
    let most = most_steps(outline.dialect);
    if outline.dialect == Dialect::Python {
        return python(outline, most);
    }
    let mut marker = Marker {
        outline,
        has_values: values != Values::Hidden && outline.dialect.is_c_or_cpp(),
        fills_unset: values == Values::WithUnset && outline.dialect.is_c_or_cpp(),
        insertions: Vec::new(),
    };
    for statement in &outline.statements {
        marker.add(statement);
    }
    let end = outline.text.len();
    let (at, runtime) = match outline.dialect {
        Dialect::Java => (
            end,
            format!(
                "\nclass JuizTrace {{ static int steps; static void at(String mark) {{ \
             System.out.print((char) 1 + mark + (char) 3); System.out.flush(); \
             if (++steps == {most}) Runtime.getRuntime().halt(0); }} }}\n"
            ),
        ),
        Dialect::JavaScript => (
            end,
            format!(
                "\nfunction juizAt(mark) {{ process.stdout.write('\\x01' + mark + '\\x03'); \
             juizAt.steps = (juizAt.steps || 0) + 1; if (juizAt.steps === {most}) process.exit(0); }}\n"
            ),
        ),
        _ => (
            after_includes(outline.text),
            format!(
                "#define JUIZ_MOST_STEPS {most}\n{}",
                include_str!("trace.h")
            ),
        ),
    };
    marker.insertions.push((
        (at, if at == end { isize::MAX } else { isize::MIN }),
        runtime,
    ));
    // `cout` must keep in step with the marks.
    for at in (0..outline.pieces.len()).filter(|at| outline.word(*at) == "sync_with_stdio") {
        if let Some(argument) = outline.pieces.get(at + 2).filter(|it| it.text != ")") {
            marker
                .insertions
                .push(((argument.start, 0), "true || ".into()));
        }
    }
    marker.insertions.sort_by_key(|(order, _)| *order);
    let insertions = marker.insertions.into_iter();
    splice_text(
        outline.text,
        insertions.map(|((at, _), text)| (at..at, text)).collect(),
    )
}

/// Where the `#include` lines that a program starts with end. A precompiled header must be first.
pub fn after_includes(text: &str) -> usize {
    let is_include = |line: &&str| {
        line.trim_start().starts_with("#include") && line.ends_with('\n') && !line.contains("/*")
    };
    let first = text.find("#include").filter(|at| {
        !text[..*at].contains(['#', ';', '{'])
            && text[..*at].matches("/*").count() == text[..*at].matches("*/").count()
    });
    let lines = |at: usize| text[at..].split_inclusive('\n').take_while(is_include);
    first.map_or(0, |at| match lines(at).map(str::len).sum::<usize>() {
        0 => 0,
        length => at + length,
    })
}

fn python(outline: &Outline, most: usize) -> String {
    let mut lines = BTreeMap::new();
    for statement in &outline.statements {
        let kind = match statement.kind {
            StatementKind::Loop => StepKind::Turn,
            _ => StepKind::Before,
        };
        let line = outline.line(statement);
        let mut variables = outline.variables(statement);
        // A variable that only gets its value here has none that matters.
        let head = &statement.head;
        let giving = head
            .clone()
            .find(|at| ["=", "in"].contains(&outline.word(*at)));
        if let Some(giving) =
            giving.filter(|at| outline.word(*at) == "=" || outline.word(head.start) == "for")
        {
            let is_used = |name| {
                head.clone().any(|at| {
                    outline.word(at) == name
                        && (at > giving
                            || outline.word(at + 1) == "["
                            || outline.word(at.wrapping_sub(1)) == "[")
                })
            };
            let is_call = (head.start..giving).any(|at| outline.word(at) == "(");
            variables.retain(|variable| is_call || is_used(variable.name));
        }
        let names = Vec::from_iter(variables.iter().take(MOST_VARIABLES).map(|it| it.name));
        let mark = format!("{}{line}", kind.letter());
        let last_line = outline.pieces[head.end - 1].line;
        // The values are read as a line begins, so they are not those of a later statement on it.
        let is_later = outline.word(head.start.wrapping_sub(1)) == ";";
        let names = if is_later { Vec::new() } else { names };
        lines.extend((line..=last_line).map(|own| (own, (mark.clone(), names.clone()))));
    }
    let rows = lines
        .iter()
        .map(|(line, row)| format!("{line}: {}", serde_json::json!(row)));
    let rows = Vec::from_iter(rows).join(", ");
    let tracer = format!(
        "{}\nstart(top, {{{rows}}}, {most})\n",
        include_str!("tracer.py")
    );
    let tracer = serde_json::json!(tracer);
    format!(
        "exec({tracer}, {{'top': __import__('sys')._getframe()}})\n{}",
        outline.text
    )
}

struct Marker<'a> {
    outline: &'a Outline<'a>,
    has_values: bool,
    fills_unset: bool,
    /// Each text has its offset, and its turn among those of that offset.
    insertions: Vec<((usize, isize), String)>,
}

impl Marker<'_> {
    fn add(&mut self, statement: &Statement) {
        let line = self.outline.line(statement);
        let used = self.outline.variables(statement);
        let is_visible = |it: &&Variable| statement.declares.iter().all(|own| own.name != it.name);
        let before = Vec::from_iter(used.iter().filter(is_visible).copied());
        let mark = self.mark(StepKind::Before, line, &before);
        let whole = self.outline.bytes(&statement.whole);
        match statement.kind {
            StatementKind::Declaration => {
                let unset = statement
                    .declares
                    .iter()
                    .filter(|it| it.is_unset && self.fills_unset);
                let filling = unset.map(|it| format!("JUIZ_UNSET({})", it.name)).collect();
                self.around(whole, mark, filling);
            }
            StatementKind::Simple => {
                let after = self.mark(StepKind::After, line, &used);
                self.around(whole, format!("{{{mark}"), format!(";{after}}}"));
            }
            _ if statement.has_label => {}
            _ => self.around(whole, format!("{{{mark}"), "}".into()),
        }
        if let (StatementKind::Loop, Some(body)) = (statement.kind, &statement.body) {
            let turn = self.mark(StepKind::Turn, line, &used);
            self.around(self.outline.bytes(body), format!("{{{turn}"), "}".into());
        }
    }

    /// An outer statement is added first, so it opens first and closes last.
    fn around(&mut self, bytes: std::ops::Range<usize>, opening: String, closing: String) {
        let turn = self.insertions.len() as isize + 1;
        self.insertions.push(((bytes.start, turn), opening));
        self.insertions.push(((bytes.end, -turn), closing));
    }

    fn mark(&self, kind: StepKind, line: usize, variables: &[Variable]) -> String {
        let mark = format!("\"{}{line}\"", kind.letter());
        let value = |variable: &Variable| match variable.dimensions {
            0 if self.has_values => format!("JUIZ_VALUE({})", variable.name),
            1 if self.has_values => format!("JUIZ_ARRAY({})", variable.name),
            _ => String::new(),
        };
        let values: String = variables.iter().take(MOST_VARIABLES).map(value).collect();
        match self.outline.dialect {
            Dialect::Java => format!("JuizTrace.at({mark});"),
            Dialect::JavaScript => format!("juizAt({mark});"),
            _ => format!("juiz_open({mark});{values}juiz_close();"),
        }
    }
}
