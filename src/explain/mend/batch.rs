//! One program that holds many edited copies of a source, of which its last argument chooses one.
//!
//! A compiled program has a copy of the body of the function that each edit is in. A script has the
//! edits themselves, and runs its own text with one of them made.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use serde_json::json;

use super::edit::Edit;
use crate::base::{LazyRegex, Locale, Result};
use crate::explain::trace::after_includes;
use crate::judge::{Readied, Solution};
use crate::source::outline::{Dialect, Outline};

/// How often it is built again without the copies that did not compile.
const MOST_BUILDS: usize = 3;

pub struct Batch<'a> {
    pub solution: Solution<'a>,
    /// The positions of the edits that it holds.
    pub held: BTreeSet<usize>,
}

/// Whether a batch can hold an edit.
pub fn can_hold(outline: &Outline, edit: &Edit, has_driver: bool) -> bool {
    match outline.dialect {
        Dialect::Python => true,
        // Only a file can be a module.
        Dialect::JavaScript => {
            !has_driver
                && !outline
                    .pieces
                    .iter()
                    .any(|it| ["import", "export"].contains(&it.text))
        }
        _ => bodies(outline).any(|body| holds(&body, edit)),
    }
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

fn bodies(outline: &Outline) -> impl Iterator<Item = Range<usize>> {
    outline.functions.iter().map(|body| outline.bytes(body))
}

fn holds(body: &Range<usize>, edit: &Edit) -> bool {
    body.start < edit.span().start && edit.span().end < body.end
}

/// The text, and the lines that belong to each edit.
fn compiled(
    outline: &Outline,
    edits: &[Edit],
    held: &BTreeSet<usize>,
    patience: Duration,
) -> (String, Vec<(Range<usize>, usize)>) {
    let source = outline.text;
    let is_java = outline.dialect == Dialect::Java;
    let chosen = if is_java {
        "JuizBatch.EDIT"
    } else {
        "juiz_edit"
    };
    let mut copied = if is_java { 0 } else { after_includes(source) };
    let mut text = source[..copied].to_owned();
    if !is_java {
        text += &format!(
            "#define JUIZ_PATIENCE {}\n{}",
            patience.as_micros(),
            include_str!("batch.h")
        );
    }
    let mut owners = Vec::new();
    let next_line = |text: &str| 1 + memchr::memchr_iter(b'\n', text.as_bytes()).count();
    for body in bodies(outline)
        .filter(|body| body.start >= copied)
        .collect::<Vec<_>>()
    {
        let own = Vec::from_iter(held.iter().filter(|at| holds(&body, &edits[**at])));
        if own.is_empty() {
            continue;
        }
        text.extend([&source[copied..body.start], "{\n"]);
        let mut line = next_line(&text);
        for at in own {
            let copy = format!(
                "if ({chosen} == {at}) {} else\n",
                edits[*at].applied_to(source, body.clone())
            );
            let end = line + next_line(&copy) - 1;
            owners.push((line..end, *at));
            (text, line) = (text + &copy, end);
        }
        text.extend([&source[body.clone()], "}"]);
        copied = body.end;
    }
    text += &source[copied..];
    if is_java {
        text += "\nclass JuizBatch { static final int EDIT = Integer.parseInt(\
                 System.getProperty(\"sun.java.command\").replaceAll(\".* \", \"\")); }\n";
    }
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
