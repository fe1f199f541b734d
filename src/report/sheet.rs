//! Styled text that is laid out once, and then written for a terminal, a file or a page.
//! All text is made printable as it is put on a sheet.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use unicode_normalization::char::is_combining_mark;

use crate::base::model::Verdict;
use crate::base::{Locale, Text};

/// Makes visible every character that could steer a terminal, except newlines.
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

/// Makes text printable, and its newlines visible too.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "␊")
}

pub fn code_point(c: char) -> String {
    format!("<U+{:04X}>", c as u32)
}

pub fn width(text: &str) -> usize {
    text.chars().filter(|c| !is_combining_mark(*c)).count()
}

/// Formats words in a language. They must format in Portuguese under `{:#}`, as a `Text` does.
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

    pub fn tone(&self) -> Tone {
        self.tone
    }

    pub fn width(&self) -> usize {
        width(&self.text)
    }

    fn is_padding(&self) -> bool {
        self.text.bytes().all(|byte| byte == b' ')
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::new(Tone::of(verdict), &verdict.to_string())
    }
}

/// Where a sheet will be read.
#[derive(Clone, Copy)]
pub enum Medium {
    /// A terminal or a text file.
    Text,
    /// An HTML page, which can show two texts side by side.
    Page,
}

/// The hunks of a diff as rows of two cells. A cell is `None` where its text has no such line.
#[derive(Serialize)]
pub struct SideBySide {
    pub titles: [String; 2],
    pub hunks: Vec<Vec<[Option<SideCell>; 2]>>,
}

#[derive(Serialize)]
pub struct SideCell {
    pub number: u64,
    /// Only a line that differs has a sign.
    pub sign: Option<char>,
    pub spans: Vec<Span>,
}

/// A sheet of styled lines.
#[derive(Serialize)]
pub struct Sheet {
    #[serde(skip)]
    pub locale: Locale,
    #[serde(skip)]
    pub medium: Medium,
    /// Sentences are wrapped at this many columns.
    #[serde(skip)]
    pub columns: usize,
    lines: Vec<Vec<Span>>,
    /// The diffs of a page, each with the index of the line that it follows.
    diffs: Vec<(usize, SideBySide)>,
}

impl Sheet {
    pub fn new(locale: Locale) -> Self {
        Self {
            locale,
            medium: Medium::Text,
            columns: usize::MAX,
            lines: Vec::new(),
            diffs: Vec::new(),
        }
    }

    pub fn for_page(locale: Locale) -> Self {
        Self {
            medium: Medium::Page,
            ..Self::new(locale)
        }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Adds a diff under the last line, which is its heading.
    pub fn side_by_side(&mut self, diff: SideBySide) {
        self.diffs.push((self.lines.len().saturating_sub(1), diff));
    }

    pub fn words(&self, words: impl Display) -> String {
        localised(words, self.locale)
    }

    pub fn span(&self, tone: Tone, words: impl Display) -> Span {
        Span::new(tone, &self.words(words))
    }

    /// The first row of a table.
    pub fn titles(&self, titles: impl IntoIterator<Item = Text>) -> Vec<Span> {
        Vec::from_iter(titles.into_iter().map(|title| self.span(Tone::Dim, title)))
    }

    /// Adds a line. Padding at its end is dropped.
    pub fn line(&mut self, indent: usize, spans: impl IntoIterator<Item = Span>) {
        let mut line: Vec<_> = [Span::gap(indent)].into_iter().chain(spans).collect();
        line.retain(|span| !span.text.is_empty());
        while line.pop_if(|span| span.is_padding()).is_some() {}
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
            self.prose(indent, [Span::new(tone, &line.replace('\t', "    "))]);
        }
    }

    /// Adds a phrase, which is wrapped at its words and goes on further in.
    pub fn prose(&mut self, mut indent: usize, spans: impl IntoIterator<Item = Span>) {
        let (hanging, mut line, mut used) = (indent + 2, Vec::<Span>::new(), indent);
        for span in spans {
            let mut own: Option<String> = None;
            for word in span.text.split(' ') {
                if used > indent && used + width(word) > self.columns && !word.is_empty() {
                    line.extend(own.take().map(|text| Span {
                        tone: span.tone,
                        text,
                    }));
                    self.phrase(indent, std::mem::take(&mut line));
                    (indent, used) = (hanging, hanging);
                }
                used += width(word) + 1;
                own = Some(own.map_or(word.to_owned(), |text| text + " " + word));
            }
            line.extend(own.map(|text| Span {
                tone: span.tone,
                text,
            }));
        }
        self.phrase(indent, line);
    }

    /// An empty sheet that is laid out as this one is.
    pub fn draft(&self) -> Self {
        Self {
            medium: self.medium,
            columns: self.columns,
            ..Self::new(self.locale)
        }
    }

    /// Starts a new paragraph.
    pub fn blank(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(Vec::new());
        }
    }

    /// Adds a table. The columns in `figures` are aligned to the right.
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
