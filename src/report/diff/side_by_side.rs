//! A diff for a page: the answer on the left and the output on the right.

use super::line;
use crate::base::model::{DiffLine, DiffRow, Hunk};
use crate::base::say;
use crate::report::sheet::{Sheet, SideBySide, SideCell, Tone};

/// A page wraps long lines, so this bounds only the work on a report that was edited.
const WIDTH: usize = 4000;

pub fn show(sheet: &mut Sheet, hunks: &[Hunk]) {
    let titles = [say::label_expected(), say::label_got()].map(|title| sheet.words(title));
    let rows = |hunk: &Hunk| hunk.rows.iter().map(cells).collect();
    sheet.side_by_side(SideBySide {
        titles,
        hunks: hunks.iter().map(rows).collect(),
    });
}

fn cells(row: &DiffRow) -> [Option<SideCell>; 2] {
    let cell = |line: Option<&DiffLine>, sign, tone| {
        let line = line?;
        let (sign, spans) = if row.is_change() {
            (Some(sign), line::marked(line, tone, WIDTH))
        } else {
            (None, vec![line::context(line, WIDTH)])
        };
        Some(SideCell {
            number: line.number,
            sign,
            spans,
        })
    };
    [
        cell(row.expected(), '−', Tone::Good),
        cell(row.got(), '+', Tone::Bad),
    ]
}
