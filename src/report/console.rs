//! The terminal: progress, warnings and errors on stderr, reports on stdout.

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::sheet::{Sheet, Tone, printable};
use crate::base::model::Event;
use crate::base::{Locale, Result, Text, lock, say};

pub struct Console {
    locale: Locale,
    shows_progress: bool,
    bar: Mutex<Option<ProgressBar>>,
    warned: Mutex<HashSet<String>>,
}

impl Console {
    pub fn new(locale: Locale) -> Self {
        Self {
            locale,
            shows_progress: io::stderr().is_terminal(),
            bar: Mutex::default(),
            warned: Mutex::default(),
        }
    }

    pub fn event(&self, event: Event) {
        match event {
            Event::Warning(text) => self.warn(&text),
            Event::Error(text) => self.error(&text),
            Event::Built { .. } => {}
            _ if !self.shows_progress => {}
            Event::Progress(text) => self.status(&text),
            Event::Planned { cases } => lock(&self.bar)
                .get_or_insert_with(new_bar)
                .inc_length(cases as u64),
            Event::CaseDone { run, case } => self.advance(1, &format!("{run} {case}")),
            Event::RunAbandoned { run, cases } => self.advance(cases, run),
        }
    }

    fn advance(&self, cases: usize, latest: &str) {
        if let Some(bar) = &*lock(&self.bar) {
            bar.set_message(printable(latest).replace('\n', " "));
            bar.inc(cases as u64);
        }
    }

    /// Takes the progress bar away. The next work starts a new one.
    pub fn clear(&self) {
        if let Some(bar) = lock(&self.bar).take() {
            bar.finish_and_clear();
        }
    }

    /// Empties the screen, if stdout is one, for work that takes the place of the last.
    pub fn start_afresh(&self) {
        if io::stdout().is_terminal() {
            lock(&self.warned).clear();
            let _ = self.print_raw(|out| out.write_all(b"\x1b[H\x1b[2J"));
        }
    }

    /// Gives a warning, unless it was given before.
    pub fn warn(&self, text: &Text) {
        if lock(&self.warned).insert(text.to_string()) {
            self.tell(Tone::Warn, &say::warning_line(text));
        }
    }

    pub fn error(&self, text: &Text) {
        self.clear();
        self.tell(Tone::Bad, &say::error_line(text));
    }

    pub fn status(&self, text: &Text) {
        self.tell(Tone::Plain, text);
    }

    /// Prints for a person: colour is kept on a terminal only.
    pub fn print(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.print_to(anstream::stdout().lock(), fill)
    }

    /// Prints bytes as they are.
    pub fn print_raw(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.print_to(io::stdout().lock(), fill)
    }

    fn print_to(
        &self,
        out: impl Write,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.clear();
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match fill(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Err(error) if error.raw_os_error().is_some() => {
                Err(say::stdout_failed(Text::from(error)))
            }
            result => Ok(result?),
        }
    }

    fn tell(&self, tone: Tone, text: &Text) {
        let mut sheet = Sheet::new(self.locale);
        let words = text.get(self.locale);
        let (first, rest) = words.split_once('\n').unwrap_or((words, ""));
        let (label, first) = first.split_at(first.find(':').unwrap_or(0));
        sheet.line(0, [sheet.span(tone, label), sheet.span(Tone::Plain, first)]);
        sheet.text(0, Tone::Plain, rest);
        // With stderr closed there is nowhere left to complain.
        let write = || drop(sheet.write(&mut BufWriter::new(anstream::stderr().lock())));
        match &*lock(&self.bar) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len}  {elapsed}  {wide_msg}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    ProgressBar::new(0)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
