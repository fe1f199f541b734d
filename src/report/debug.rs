//! What `--debug` adds to a report: a line of the heading, and the stderr of passing cases.

use super::evidence::{quote_lines, with_colon};
use super::sheet::{Sheet, Span, Tone};
use crate::base::model::{Run, Verdict};
use crate::base::{Text, say};

const MOST_CASES: usize = 10;
const MOST_LINES: usize = 40;

/// The label and the text of the heading's line.
pub fn term(runs: &[&Run]) -> Option<(Text, Text)> {
    let is_debug = runs.iter().any(|run| run.setup.debug);
    is_debug.then(|| (say::label_debug(), say::debug_terms()))
}

pub fn show_passing_stderr(sheet: &mut Sheet, run: &Run) {
    let passing = run.cases.iter().filter(|case| case.verdict == Verdict::Ac);
    let mut written =
        passing.filter_map(|case| Some((&case.name, case.detail.as_ref()?.stderr.as_ref()?)));
    for (name, stderr) in written.by_ref().take(MOST_CASES) {
        sheet.blank();
        sheet.phrase(
            0,
            [Span::verdict(Verdict::Ac), Span::new(Tone::Strong, name)],
        );
        sheet.text(2, Tone::Dim, with_colon(say::label_stderr()));
        show_last_lines(sheet, stderr);
    }
    let others = written.count();
    if others > 0 {
        sheet.text(0, Tone::Dim, say::more_passing_stderr(others));
    }
}

fn show_last_lines(sheet: &mut Sheet, text: &str) {
    let lines: Vec<_> = text.lines().collect();
    let earlier = lines.len().saturating_sub(MOST_LINES);
    if earlier > 0 {
        sheet.line(4, [Span::new(Tone::Dim, "⋮")]);
    }
    quote_lines(sheet, &lines[earlier..]);
}
