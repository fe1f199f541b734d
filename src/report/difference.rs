//! The first difference between an answer and an output, marked so that it reads without colour.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_normalization::char::is_combining_mark;

use super::sheet::{Sheet, Span, Tone, code_point, one_line, width};
use crate::model::{Difference, Excerpt};
use crate::words::{clip, say};

/// Excerpts come clipped; this bounds the work on one from a report that was edited.
const LONGEST: usize = 400;

pub fn show(sheet: &mut Sheet, Difference { expected, got }: &Difference) {
    sheet.text(2, Tone::Dim, say::first_difference_at(got.line, got.column));
    let labels = [say::label_expected(), say::label_got()].map(|label| sheet.words(label));
    let last = |side: &Excerpt| side.line.saturating_add(side.after.len() as u64);
    let margin = Margin {
        label: width(&labels[0]),
        number: last(expected).max(last(got)).to_string().len(),
    };
    margin.context(
        sheet,
        got.line.saturating_sub(got.before.len() as u64),
        &got.before,
    );
    let same_sequel = expected.after == got.after;
    let [missing, surplus] = marked(expected, got);
    margin.differing(sheet, &labels[0], Tone::Good, expected, &missing);
    if !same_sequel {
        margin.context(sheet, expected.line.saturating_add(1), &expected.after);
    }
    margin.differing(sheet, &labels[1], Tone::Bad, got, &surplus);
    margin.context(sheet, got.line.saturating_add(1), &got.after);
}

/// A line of an input or an output, with what cannot be seen made visible.
pub fn revealed(line: &str) -> String {
    let line = line.strip_suffix('\n').unwrap_or(line);
    let (body, trailing) = line.split_at(line.trim_end().len());
    let body = body.chars().map(|c| visible(c, false));
    body.chain(trailing.chars().map(|c| visible(c, true)))
        .collect()
}

/// Spaces and loose accents are spelt out only where they `matter`.
fn visible(c: char, matter: bool) -> String {
    match c {
        ' ' if matter => "·".into(),
        ' ' => " ".into(),
        '\t' => "→".into(),
        '\n' => "↵".into(),
        '\r' => "␍".into(),
        '\u{a0}' => "⍽".into(),
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => code_point(c),
        _ if (c.is_whitespace() && !c.is_control()) || (matter && is_combining_mark(c)) => {
            code_point(c)
        }
        _ => one_line(c.encode_utf8(&mut [0; 4])),
    }
}

/// The characters of the two lines, each with whether the other line lacks it.
fn marked(expected: &Excerpt, got: &Excerpt) -> [Vec<(char, bool)>; 2] {
    let sides = [expected, got];
    let lines = sides.map(|side| {
        side.at
            .iter()
            .flat_map(|at| at.chars())
            .take(LONGEST)
            .collect::<Vec<_>>()
    });
    // What stands before the column passed the comparison, even where it is not the same text.
    let clipped = lines.iter().any(|line| line.first() == Some(&'…'));
    let start =
        |side: usize| (sides[side].column.saturating_sub(1) as usize).min(lines[side].len());
    let [old, new] = if clipped {
        [0, 0]
    } else {
        [start(0), start(1)]
    };
    let mut marked = lines
        .each_ref()
        .map(|line| line.iter().map(|c| (*c, false)).collect::<Vec<_>>());
    for change in capture_diff_slices(Algorithm::Myers, &lines[0][old..], &lines[1][new..]) {
        if change.tag() != DiffTag::Equal {
            change
                .old_range()
                .for_each(|at| marked[0][old + at].1 = true);
            change
                .new_range()
                .for_each(|at| marked[1][new + at].1 = true);
        }
    }
    marked
}

/// The widths of what stands left of the text.
struct Margin {
    label: usize,
    number: usize,
}

impl Margin {
    fn row(
        &self,
        sheet: &mut Sheet,
        label: &str,
        number: &str,
        text: impl IntoIterator<Item = Span>,
    ) {
        let label = Span::new(Tone::Plain, &format!("{label:>0$}", self.label));
        let number = Span::new(Tone::Dim, &format!(" {number:>0$} │", self.number));
        sheet.line(4, [label, number, Span::gap(1)].into_iter().chain(text));
    }

    fn context(&self, sheet: &mut Sheet, first: u64, lines: &[String]) {
        for (offset, line) in (0..).zip(lines) {
            let text = Span::new(Tone::Dim, &revealed(&clip(line, LONGEST)));
            self.row(sheet, "", &first.saturating_add(offset).to_string(), [text]);
        }
    }

    fn differing(
        &self,
        sheet: &mut Sheet,
        label: &str,
        tone: Tone,
        side: &Excerpt,
        line: &[(char, bool)],
    ) {
        let number = side.line.to_string();
        if side.at.is_none() {
            let ended = sheet.span(tone, say::text_has_ended());
            return self.row(sheet, label, &number, [ended]);
        }
        let blank_end = line
            .iter()
            .rev()
            .take_while(|(c, _)| c.is_whitespace())
            .count();
        let pieces: Vec<_> = (line.iter().enumerate())
            .map(|(at, &(c, differs))| {
                (visible(c, differs || at >= line.len() - blank_end), differs)
            })
            .collect();
        let mut carets = String::new();
        let mut spans = Vec::new();
        for stretch in pieces.chunk_by(|a, b| a.1 == b.1) {
            let text: String = stretch.iter().map(|(piece, _)| piece.as_str()).collect();
            let (tone, under) = if stretch[0].1 {
                (tone, "^")
            } else {
                (Tone::Plain, " ")
            };
            carets += &under.repeat(width(&text));
            spans.push(Span::new(tone, &text));
        }
        self.row(sheet, label, &number, spans);
        if carets.contains('^') {
            self.row(sheet, "", "", [Span::new(tone, carets.trim_end())]);
        }
    }
}
