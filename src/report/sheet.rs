//! Lines of toned text, laid out once and then written for a terminal, a file or a page.
//! Everything put on a sheet is made printable on the way.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use unicode_normalization::char::is_combining_mark;

use crate::model::Verdict;
use crate::words::Locale;

/// `text` with every character that could steer a terminal made visible. Newlines stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => shown.push(c),
            '\0'..' ' => shown.extend(char::from_u32(0x2400 + c as u32)),
            '\x7f' => shown.push('␡'),
            '\u{80}'..='\u{9f}'
            | '\u{61c}'
            | '\u{200e}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'..='\u{ffff}' => shown.push_str(&code_point(c)),
            _ => shown.push(c),
        }
    }
    shown
}

/// The same, kept to one line.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "␊")
}

pub fn code_point(c: char) -> String {
    format!("<U+{:04X}>", c as u32)
}

pub fn width(text: &str) -> usize {
    text.chars().filter(|c| !is_combining_mark(*c)).count()
}

/// Anything that formats in Portuguese under `{:#}`, in the given language.
pub fn localised(words: impl Display, locale: Locale) -> String {
    match locale {
        Locale::En => format!("{words}"),
        Locale::Pt => format!("{words:#}"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Strong,
    Dim,
    Good,
    Bad,
    Warn,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Good,
            Verdict::Je | Verdict::Skip => Self::Warn,
            _ => Self::Bad,
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Dim => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Warn => AnsiColor::Yellow.on_default().bold(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Span {
    tone: Tone,
    text: String,
}

impl Span {
    pub fn new(tone: Tone, text: &str) -> Self {
        Self {
            tone,
            text: one_line(text),
        }
    }

    pub fn gap(width: usize) -> Self {
        Self {
            tone: Tone::Plain,
            text: " ".repeat(width),
        }
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::new(Tone::of(verdict), &verdict.to_string())
    }
}

pub struct Sheet {
    pub locale: Locale,
    lines: Vec<Vec<Span>>,
}

impl Sheet {
    pub fn new(locale: Locale) -> Self {
        Self {
            locale,
            lines: Vec::new(),
        }
    }

    pub fn lines(&self) -> &[Vec<Span>] {
        &self.lines
    }

    pub fn words(&self, words: impl Display) -> String {
        localised(words, self.locale)
    }

    pub fn span(&self, tone: Tone, words: impl Display) -> Span {
        Span::new(tone, &self.words(words))
    }

    /// Adds a line. Padding at its end is dropped.
    pub fn line(&mut self, indent: usize, spans: impl IntoIterator<Item = Span>) {
        let mut line: Vec<_> = [Span::gap(indent)].into_iter().chain(spans).collect();
        line.retain(|span| !span.text.is_empty());
        while line
            .pop_if(|span| span.text.bytes().all(|byte| byte == b' '))
            .is_some()
        {}
        self.lines.push(line);
    }

    /// Adds a line of spans with a space between each two.
    pub fn phrase(&mut self, indent: usize, spans: impl IntoIterator<Item = Span>) {
        self.line(
            indent,
            spans.into_iter().flat_map(|span| [span, Span::gap(1)]),
        );
    }

    pub fn text(&mut self, indent: usize, tone: Tone, words: impl Display) {
        for line in self.words(words).lines() {
            self.line(indent, [Span::new(tone, &line.replace('\t', "    "))]);
        }
    }

    /// Starts a new paragraph.
    pub fn blank(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(Vec::new());
        }
    }

    /// Adds rows in columns, of which `figures` are set to the right.
    pub fn table(&mut self, indent: usize, figures: Range<usize>, rows: Vec<Vec<Span>>) {
        for line in aligned(figures, rows) {
            self.line(indent, line);
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for line in &self.lines {
            for Span { tone, text } in line {
                write!(out, "{0}{text}{0:#}", tone.style())?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub fn plain(&self) -> String {
        let lines = self.lines.iter();
        lines
            .flat_map(|line| line.iter().map(|span| span.text.as_str()).chain(["\n"]))
            .collect()
    }
}

/// Pads cells into columns. A cell that is far too wide pushes its own row out, not every row.
pub fn aligned(figures: Range<usize>, rows: Vec<Vec<Span>>) -> Vec<Vec<Span>> {
    const WIDEST: usize = 60;
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(width(&cell.text).min(WIDEST));
    }
    let pad = |(column, cell): (usize, Span)| {
        let padding = Span::gap(widths[column].saturating_sub(width(&cell.text)));
        let gutter = Span::gap(if widths[column] == 0 { 0 } else { 2 });
        if figures.contains(&column) {
            [padding, cell, gutter]
        } else {
            [cell, padding, gutter]
        }
    };
    rows.into_iter()
        .map(|row| row.into_iter().enumerate().flat_map(pad).collect())
        .collect()
}
