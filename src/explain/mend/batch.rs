//! One program that holds many edited copies of a source, of which its last argument chooses one.
//!
//! A compiled program has a copy of the smallest statement that each edit is in. A script has the
//! edits themselves, and runs its own text with one of them made.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use serde_json::json;

use super::edit::Edit;
use crate::base::{LazyRegex, Locale, Result, splice_text};
use crate::explain::trace::after_includes;
use crate::judge::{Readied, Solution};
use crate::source::outline::{Dialect, Outline, StatementKind};

/// How often it is built again without the copies that did not compile.
const MOST_BUILDS: usize = 3;
/// A compiled batch has at most this many pieces of copies.
const MOST_PIECES: usize = 40_000;

pub struct Batch<'a> {
    pub solution: Solution<'a>,
    /// The positions of the edits that it holds.
    pub held: BTreeSet<usize>,
}

/// The positions of those of the edits that one batch can hold.
pub fn fitting(outline: &Outline, edits: &[Edit], has_driver: bool) -> BTreeSet<usize> {
    // Only a file can be a module.
    let is_module = has_driver
        || outline
            .pieces
            .iter()
            .any(|it| ["import", "export"].contains(&it.text));
    let mut pieces = 0;
    let fits = |at: &usize| match outline.dialect {
        Dialect::Python => true,
        Dialect::JavaScript => !is_module,
        _ => holder(outline, &edits[*at]).is_some_and(|holder| {
            pieces += holder.len();
            pieces <= MOST_PIECES
        }),
    };
    (0..edits.len()).filter(fits).collect()
}

/// A copy in C, C++ or Python that takes more CPU time than `patience` ends itself.
pub fn build<'a>(
    solution: &Solution<'a>,
    outline: &Outline,
    edits: &[Edit],
    mut held: BTreeSet<usize>,
    patience: Duration,
) -> Result<Option<Batch<'a>>> {
    static ERROR: LazyRegex = LazyRegex::new(r"(?m)^[^\n:]+:(\d+):(?:\d+:)? error");
    for _ in 0..MOST_BUILDS {
        if held.is_empty() {
            break;
        }
        let (text, owners) = match outline.dialect.is_script() {
            true => (script(outline, edits, &held, patience), Vec::new()),
            false => compiled(outline, edits, &held, patience),
        };
        let said = match solution.variation(text, true, &[])? {
            Readied::Ready(solution) => return Ok(Some(Batch { solution, held })),
            Readied::CompileError(_, said) => said,
        };
        let count = held.len();
        for error in ERROR.captures_iter(said.get(Locale::En)) {
            let is_there = |(lines, _): &&(Range<usize>, usize)| {
                error[1].parse().is_ok_and(|line| lines.contains(&line))
            };
            if let Some((_, edit)) = owners.iter().find(is_there) {
                held.remove(edit);
            }
        }
        if held.len() == count {
            break;
        }
    }
    Ok(None)
}

/// The pieces of the smallest statement or function's body that an edit is within, and that can be
/// put in a block of its own.
fn holder(outline: &Outline, edit: &Edit) -> Option<Range<usize>> {
    let span = edit.span();
    let holds = |pieces: &&Range<usize>| {
        let bytes = outline.bytes(pieces);
        bytes.start <= span.start && span.end <= bytes.end
    };
    let body = outline.functions.iter().find(holds)?;
    // An edit that joins a branch to the one before it is a change to both.
    let joins = edit.changes.iter().any(|(_, new)| new.starts_with("else"));
    let statements = outline.statements.iter().filter(|it| {
        it.kind != StatementKind::Declaration
            && !it.has_label
            && !(joins && outline.bytes(&it.whole).start == span.start)
    });
    let smallest = statements.map(|it| &it.whole).rfind(holds);
    Some(smallest.unwrap_or(body).clone())
}

/// The text, and the lines that belong to each edit.
fn compiled(
    outline: &Outline,
    edits: &[Edit],
    held: &BTreeSet<usize>,
    patience: Duration,
) -> (String, Vec<(Range<usize>, usize)>) {
    static COPY: LazyRegex = LazyRegex::new(r"(?s)/\*juiz (\d+)\*/.*?/\*juiz\*/");
    let source = outline.text;
    let is_java = outline.dialect == Dialect::Java;
    let chosen = if is_java {
        "JuizBatch.EDIT"
    } else {
        "juiz_edit"
    };
    let mut by_holder = BTreeMap::<_, Vec<usize>>::new();
    for (at, pieces) in held
        .iter()
        .filter_map(|at| Some((*at, holder(outline, &edits[*at])?)))
    {
        let bytes = outline.bytes(&pieces);
        by_holder
            .entry((bytes.start, Reverse(bytes.end)))
            .or_default()
            .push(at);
    }
    let (mut openings, mut closings) = (Vec::new(), Vec::new());
    for ((start, Reverse(end)), own) in by_holder {
        // One test leads past all the copies, so that a statement in a loop stays quick.
        let labels = own
            .iter()
            .map(|at| format!("case {at}: "))
            .collect::<String>();
        let mut text = format!(
            "{{ int juiz_{start}_{end} = 0; switch ({chosen}) {{ {labels}juiz_{start}_{end} = 1; }} if (juiz_{start}_{end} == 1) {{\n"
        );
        for (count, at) in (1..).zip(&own) {
            let test = if count < own.len() {
                format!("if ({chosen} == {at})")
            } else {
                String::new()
            };
            let copy = edits[*at].applied_to(source, start..end);
            text += &format!(
                "/*juiz {at}*/ {test} {{ {copy} }} /*juiz*/ {}\n",
                if test.is_empty() { "" } else { "else" }
            );
        }
        openings.push((start..start, text + "} else {"));
        closings.push((end..end, "}}".to_owned()));
    }
    let runtime = match is_java {
        true => (
            source.len(),
            "\nclass JuizBatch { static final int EDIT = Integer.parseInt(\
             System.getProperty(\"sun.java.command\").replaceAll(\".* \", \"\")); }\n"
                .to_owned(),
        ),
        false => (
            after_includes(source),
            format!(
                "#define JUIZ_PATIENCE {}\n{}",
                patience.as_micros(),
                include_str!("batch.h")
            ),
        ),
    };
    openings.push((runtime.0..runtime.0, runtime.1));
    let text = splice_text(source, [closings, openings].concat());
    let breaks = Vec::from_iter(memchr::memchr_iter(b'\n', text.as_bytes()));
    let line = |offset| 1 + breaks.partition_point(|at| *at < offset);
    let owners = COPY.captures_iter(&text).filter_map(|copy| {
        let whole = copy.get(0)?;
        Some((
            line(whole.start())..line(whole.end()) + 1,
            copy[1].parse().ok()?,
        ))
    });
    let owners = owners.collect();
    (text, owners)
}

fn script(outline: &Outline, edits: &[Edit], held: &BTreeSet<usize>, patience: Duration) -> String {
    let lines_of = |at: usize| {
        let lines = held.contains(&at).then(|| edits[at].lines(outline.text));
        Vec::from_iter(
            lines
                .into_iter()
                .flatten()
                .map(|edit| (edit.line - 1, edit.text)),
        )
    };
    let edits = json!(Vec::from_iter((0..edits.len()).map(lines_of)));
    let lines = json!(Vec::from_iter(outline.text.split('\n')));
    match outline.dialect {
        Dialect::Python => format!(
            "__import__('_signal').setitimer(2, {})\n\
             exec('\\n'.join({{**dict(enumerate({lines})), **dict({edits}[int(__import__('sys').argv.pop())])}}.values()), globals())\n",
            patience.as_secs_f64()
        ),
        _ => format!(
            "eval(Object.assign({lines}, Object.fromEntries({edits}[process.argv.pop()])).join('\\n'));\n"
        ),
    }
}
