//! A row per run, as Excel and LibreOffice expect it in each locale.

use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};

use super::grade::{group_points, scored_groups};
use super::phrases::reason;
use super::sheet::{localised, one_line};
use crate::model::{Kind, Report};
use crate::words::{Locale, Text, number, some_names};

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
const MOST_NAMES: usize = 20;

pub fn write(report: &Report, locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    let (delimiter, other) = if locale == Locale::Pt {
        (b';', ',')
    } else {
        (b',', ';')
    };
    let mut table = WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    let groups = scored_groups(&report.runs);
    let own_columns: &[_] = match report.command {
        Kind::Grade => &["check", "identical_to"],
        Kind::Verify => &["expected", "as_expected"],
        Kind::Test | Kind::Submit => &[],
    };
    let text = |words: &str| inert(words, other);
    let figure = |value: Option<Text>| localised(value.unwrap_or_default(), locale);

    let mut titles = [
        "student",
        "problem",
        "verdict",
        "passed",
        "total",
        "score",
        "max_score",
    ]
    .map(text)
    .to_vec();
    titles.extend(groups.iter().map(|name| text(&format!("points:{name}"))));
    titles.extend(
        ["solution", "language", "reason"]
            .iter()
            .chain(own_columns)
            .map(|title| text(title)),
    );
    table.write_record(&titles)?;

    for run in &report.runs {
        let marking = run.marking.clone().unwrap_or_default();
        let mut row = vec![
            text(&marking.student),
            text(&run.problem),
            run.verdict.to_string(),
        ];
        row.extend([run.passed, run.total].map(|count| count.to_string()));
        row.extend([run.score, run.max_score].map(|score| figure(score.map(number))));
        row.extend(groups.iter().map(|name| figure(group_points(run, name))));
        row.extend(
            [
                &run.solution,
                run.language.as_deref().unwrap_or(""),
                &reason(run, locale),
            ]
            .map(text),
        );
        match report.command {
            Kind::Grade => row.extend(
                [
                    Text::join(marking.check, "; "),
                    some_names(&marking.identical_to, MOST_NAMES),
                ]
                .map(|words| text(words.get(locale))),
            ),
            Kind::Verify => row.extend([
                text(run.expected.as_deref().unwrap_or("")),
                run.as_expected
                    .map(|met| met.to_string())
                    .unwrap_or_default(),
            ]),
            Kind::Test | Kind::Submit => {}
        }
        table.write_record(&row)?;
    }
    out.write_all(&table.into_inner().map_err(|error| error.into_error())?)
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at the `other`
/// locale's delimiter.
fn inert(words: &str, other: char) -> String {
    let guarded =
        |piece: &str| match piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"') {
            start if start.starts_with(FORMULA_STARTS) => format!("'{piece}"),
            _ => piece.to_owned(),
        };
    let words = one_line(words);
    let mut pieces = words.split_inclusive(other);
    let first = pieces.next().map(guarded);
    // After a space, as in "1, -2", a later piece is text already.
    let later = pieces.map(|piece| {
        if piece.starts_with(' ') {
            piece.to_owned()
        } else {
            guarded(piece)
        }
    });
    first.into_iter().chain(later).collect()
}
