//! A diff for a terminal: each expected line above the one printed, with `^` under what differs.

use super::line;
use crate::base::model::{DiffRow, Hunk};
use crate::base::{Text, say};
use crate::report::sheet::{Sheet, Span, Tone, width};

/// This many characters of a line are shown.
const WIDTH: usize = 90;

/// In a short one, an expected line has no marks of its own if the printed one has any.
pub fn show(sheet: &mut Sheet, hunks: &[Hunk], is_short: bool) {
    let margin = Margin::new(sheet, hunks);
    for (index, hunk) in hunks.iter().enumerate() {
        if index > 0 {
            margin.fold(sheet);
        }
        for row in &hunk.rows {
            show_row(sheet, &margin, row, is_short);
        }
    }
}

fn show_row(sheet: &mut Sheet, margin: &Margin, row: &DiffRow, is_short: bool) {
    let (expected_label, got_label) = match row {
        DiffRow::Same { expected, got } => {
            let numbers = [Some(expected.number), Some(got.number)];
            return margin.line(sheet, Text::default(), numbers, [line::context(got, WIDTH)]);
        }
        DiffRow::Changed { .. } => (say::label_expected(), say::label_got()),
        DiffRow::Missing(_) | DiffRow::Extra(_) => (say::label_missing(), say::label_extra()),
    };
    let mut show_marked = |line, tone, label, numbers| {
        let spans = line::marked(line, tone, WIDTH);
        let underline =
            |span: &Span| if span.tone() == tone { "^" } else { " " }.repeat(span.width());
        let carets: String = spans.iter().map(underline).collect();
        margin.line(sheet, label, numbers, spans);
        let has_got_marks = || {
            row.got()
                .is_some_and(|got| got.marks.iter().any(|mark| !mark.is_empty()))
        };
        if carets.contains('^') && !(is_short && tone == Tone::Good && has_got_marks()) {
            let carets = Span::new(tone, carets.trim_end());
            margin.line(sheet, Text::default(), [None, None], [carets]);
        }
    };
    if let Some(line) = row.expected() {
        show_marked(line, Tone::Good, expected_label, [Some(line.number), None]);
    }
    if let Some(line) = row.got() {
        show_marked(line, Tone::Bad, got_label, [None, Some(line.number)]);
    }
}

/// What stands to the left of the text: a label, and the line's number in the answer and the output.
struct Margin {
    label_width: usize,
    number_width: usize,
    /// One column of numbers is enough while every line has the same number in both texts.
    has_two_columns: bool,
}

impl Margin {
    fn new(sheet: &Sheet, hunks: &[Hunk]) -> Self {
        let rows = || hunks.iter().flat_map(|hunk| &hunk.rows);
        let numbers = |row: &DiffRow| [row.expected(), row.got()].map(|line| Some(line?.number));
        let highest = rows().flat_map(numbers).flatten().max().unwrap_or(0);
        Self {
            label_width: width(&sheet.words(say::label_expected())),
            number_width: highest.to_string().len(),
            has_two_columns: rows().map(numbers).any(|[expected, got]| expected != got),
        }
    }

    fn line(
        &self,
        sheet: &mut Sheet,
        label: Text,
        [expected, got]: [Option<u64>; 2],
        text: impl IntoIterator<Item = Span>,
    ) {
        let column = |number: Option<u64>| {
            let number = number.map(|number| number.to_string()).unwrap_or_default();
            format!(" {number:>0$}", self.number_width)
        };
        let numbers = if self.has_two_columns {
            column(expected) + &column(got)
        } else {
            column(expected.or(got))
        };
        let label = format!("{:>1$}", sheet.words(label), self.label_width);
        let margin = [
            Span::new(Tone::Plain, &label),
            Span::new(Tone::Dim, &format!("{numbers} │")),
            Span::gap(1),
        ];
        sheet.line(4, margin.into_iter().chain(text));
    }

    /// Stands for the equal lines between two hunks.
    fn fold(&self, sheet: &mut Sheet) {
        let columns = if self.has_two_columns { 2 } else { 1 };
        let indent = 4 + self.label_width + columns * (self.number_width + 1) + 1;
        sheet.line(indent, [Span::new(Tone::Dim, "⋮")]);
    }
}
