//! A diff as the text that `diff -u` writes and `patch` reads.

use crate::base::model::{DiffLine, DiffRow, Hunk, LineDiff};

pub fn unified(diff: &LineDiff) -> String {
    let mut text = String::from("--- expected\n+++ got\n");
    for hunk in &diff.hunks {
        write_hunk(&mut text, hunk);
    }
    // This text is for scripts, so its remarks are in English in every locale.
    if let Some(cut) = diff.cut {
        text += &format!("# {}\n", cut.remark());
    }
    text
}

fn write_hunk(text: &mut String, hunk: &Hunk) {
    let expected = hunk.rows.iter().filter_map(DiffRow::expected).count();
    let got = hunk.rows.iter().filter_map(DiffRow::got).count();
    let expected = line_range(hunk.expected_start, expected);
    let got = line_range(hunk.got_start, got);
    *text += &format!("@@ -{expected} +{got} @@\n");
    for rows in hunk.rows.chunk_by(|a, b| a.is_change() == b.is_change()) {
        let expected = rows.iter().filter_map(DiffRow::expected);
        if rows[0].is_change() {
            write_lines(text, '-', expected);
            write_lines(text, '+', rows.iter().filter_map(DiffRow::got));
        } else {
            write_lines(text, ' ', expected);
        }
    }
}

/// An empty range is named by the line before it.
fn line_range(start: u64, count: usize) -> String {
    format!("{},{count}", if count == 0 { start - 1 } else { start })
}

fn write_lines<'a>(text: &mut String, sign: char, lines: impl Iterator<Item = &'a DiffLine>) {
    for line in lines {
        text.push(sign);
        text.push_str(&line.text);
        if !line.text.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
        }
    }
}
