//! The lines of `vpl_evaluate.cases`, read as VPL's evaluators read them.

use std::time::Duration;

use super::{Evaluator, arguments, trim, without_returns};
use crate::base::model::Limits;
use crate::base::{Result, Text, clip, say};
use crate::package::course::{check_count, excerpt, quantity};

const MOST_WARNINGS: usize = 10;

/// A value, after the number of the line where it starts.
type AtLine<T> = (usize, T);

#[derive(Default)]
pub struct Document {
    pub evaluator: Evaluator,
    pub cases: Vec<WrittenCase>,
    pub warnings: Vec<Text>,
}

#[derive(Clone, Default)]
pub struct WrittenCase {
    /// The line of the key that started the case, or 0 until one has.
    pub line: usize,
    pub description: String,
    pub input: Vec<u8>,
    pub outputs: Vec<AtLine<Vec<u8>>>,
    pub reduction: Option<AtLine<Reduction>>,
    pub fail_message: Option<String>,
    pub program: Option<AtLine<String>>,
    pub arguments: Vec<String>,
    pub exit_code: Option<i32>,
    /// Whether the exit code and an output must both be right.
    pub needs_both: bool,
    pub time_limit: Option<Duration>,
    pub variation: Option<AtLine<String>>,
}

#[derive(Clone, Copy)]
pub enum Reduction {
    Marks(f64),
    Percent(f64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Case,
    Input,
    Output,
    InputEnd,
    OutputEnd,
    GradeReduction,
    FailMessage,
    ProgramToRun,
    ProgramArguments,
    ExpectedExitCode,
    Variation,
    // The rest are only GIOTES's.
    FailOutputMessage,
    MultilineEnd,
    TimeLimit,
    /// A message of VPL's own report, which may have several lines.
    ReportText,
    /// A title or a mark in that report.
    ReportLine,
}

impl Key {
    /// Only the letters of a key count, in any case.
    fn named(name: &[u8]) -> Option<Self> {
        let letters = name.iter().filter(|byte| byte.is_ascii_alphabetic());
        let letters: Vec<_> = letters.map(u8::to_ascii_lowercase).collect();
        Some(match &letters[..] {
            b"case" => Self::Case,
            b"input" => Self::Input,
            b"output" => Self::Output,
            b"inputend" => Self::InputEnd,
            b"outputend" => Self::OutputEnd,
            b"gradereduction" => Self::GradeReduction,
            b"failmessage" => Self::FailMessage,
            b"programtorun" => Self::ProgramToRun,
            b"programarguments" => Self::ProgramArguments,
            b"expectedexitcode" => Self::ExpectedExitCode,
            b"variation" => Self::Variation,
            b"failoutputmessage" => Self::FailOutputMessage,
            b"multilineend" => Self::MultilineEnd,
            b"timelimit" => Self::TimeLimit,
            b"passmessage" | b"timeoutmessage" | b"failexitcodemessage" | b"finalreportmessage" => {
                Self::ReportText
            }
            b"casetitleformat" | b"failmark" | b"passmark" | b"errormark" | b"timeoutmark" => {
                Self::ReportLine
            }
            _ => return None,
        })
    }

    /// The key that a line starts with. For GIOTES it has only letters and spaces.
    fn of_line(line: &[u8], evaluator: Evaluator) -> Option<Self> {
        let (name, _) = split_at_equals(line)?;
        let is_plain = |byte: &u8| byte.is_ascii_alphabetic() || byte.is_ascii_whitespace();
        let key = Self::named(name).filter(|key| key.is_known_to(evaluator))?;
        (evaluator == Evaluator::Biotes || name.iter().all(is_plain)).then_some(key)
    }

    fn is_known_to(self, evaluator: Evaluator) -> bool {
        match self {
            Self::InputEnd | Self::OutputEnd => evaluator == Evaluator::Biotes,
            Self::FailOutputMessage
            | Self::MultilineEnd
            | Self::TimeLimit
            | Self::ReportText
            | Self::ReportLine => evaluator == Evaluator::Giotes,
            _ => true,
        }
    }

    /// Whether this key ends an input or an output that has no end marker.
    fn ends(self, text: Self) -> bool {
        match self {
            Self::Case | Self::Output | Self::GradeReduction => true,
            Self::Input => text == Self::Output,
            _ => false,
        }
    }
}

pub fn parse(saved: &[u8]) -> Result<Document> {
    let text = without_returns(saved);
    let mut parser = Parser {
        rest: &text,
        ..Parser::default()
    };
    parser.document.evaluator = evaluator_of(&text);
    while let Some(line) = parser.next_line() {
        let number = parser.line;
        // Between keys, a line with no equals sign is a comment.
        let is_remark = parser.is_giotes() && trim(line).starts_with(b"#");
        if let Some((name, value)) = split_at_equals(line).filter(|_| !is_remark) {
            parser
                .statement(name, value)
                .map_err(|why| say::at_line(number, why))?;
        }
    }
    parser.finish_case()?;
    Ok(parser.document)
}

/// The file does not say which evaluator it is for. It is GIOTES's if it has anything that the older
/// one cannot make sense of, and none of that one's own keys.
fn evaluator_of(text: &[u8]) -> Evaluator {
    let lines = || text.split(|byte| *byte == b'\n');
    let is_older = |line| {
        Key::of_line(line, Evaluator::Biotes).is_some_and(|key| !key.is_known_to(Evaluator::Giotes))
    };
    // GIOTES makes no case but at a `case` line.
    let starts_case = |line| Key::of_line(line, Evaluator::Giotes) == Some(Key::Case);
    if lines().any(is_older) || !lines().any(starts_case) {
        return Evaluator::Biotes;
    }
    let mut keys = Vec::new();
    for line in lines() {
        let (Some(key), Some((_, value))) =
            (Key::of_line(line, Evaluator::Giotes), split_at_equals(line))
        else {
            continue;
        };
        let value = trim(value);
        let has_escape = || value.windows(2).any(|pair| matches!(pair, br"\n" | br"\t"));
        let is_newer = match (key, &keys[..]) {
            (Key::Output, _) => value.starts_with(b"/") && has_escape(),
            // The older one would make a case of a default, and text of any other key after a text.
            (Key::Case, [Key::GradeReduction]) => true,
            (Key::Case | Key::Input | Key::GradeReduction, _) => false,
            (_, [.., Key::Input | Key::Output]) => true,
            (Key::ExpectedExitCode, _) => value.starts_with(b"-"),
            _ => !key.is_known_to(Evaluator::Biotes),
        };
        if is_newer {
            return Evaluator::Giotes;
        }
        keys.push(key);
    }
    Evaluator::Biotes
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a [u8],
    /// The number of the last line taken.
    line: usize,
    /// An end marker holds for the rest of the file. An empty one is none.
    input_end: &'a [u8],
    output_end: &'a [u8],
    /// This one holds for the next text alone.
    multiline_end: &'a [u8],
    /// What GIOTES was given before the first case, which every case starts from.
    defaults: WrittenCase,
    case: WrittenCase,
    document: Document,
}

impl<'a> Parser<'a> {
    fn peek_line(&self) -> Option<&'a [u8]> {
        let length = memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len());
        (!self.rest.is_empty()).then(|| &self.rest[..length])
    }

    fn next_line(&mut self) -> Option<&'a [u8]> {
        let line = self.peek_line()?;
        self.rest = self.rest.get(line.len() + 1..).unwrap_or_default();
        self.line += 1;
        Some(line)
    }

    fn is_giotes(&self) -> bool {
        self.document.evaluator == Evaluator::Giotes
    }

    fn statement(&mut self, name: &[u8], value: &'a [u8]) -> Result<()> {
        let key = Key::named(name).filter(|key| key.is_known_to(self.document.evaluator));
        let key = key.ok_or_else(|| say::vpl_unknown_key(excerpt(trim(name))))?;
        if key == Key::Case {
            if self.is_giotes() && self.case.line == 0 {
                self.defaults = self.case.clone();
            }
            self.finish_case()?;
        }
        let starts_case = key == Key::Case
            || (!self.is_giotes() && matches!(key, Key::Input | Key::Output | Key::GradeReduction));
        if starts_case && self.case.line == 0 {
            self.case.line = self.line;
        }
        self.set(key, value)
    }

    fn set(&mut self, key: Key, value: &'a [u8]) -> Result<()> {
        let line = self.line;
        let word = String::from_utf8_lossy(trim(value)).into_owned();
        let stated = (!word.is_empty()).then(|| word.clone());
        match key {
            Key::Input if self.is_giotes() => {
                self.case.input = [self.text(key, value)?, b"\n".to_vec()].concat();
            }
            Key::Output if self.is_giotes() => {
                let text = self.text(key, value)?;
                self.case.outputs.push((line, text));
            }
            Key::FailMessage | Key::FailOutputMessage if self.is_giotes() => {
                let text = String::from_utf8_lossy(trim(&self.text(key, value)?)).into_owned();
                // One with placeholders only lays out what juiz's own report shows.
                self.case.fail_message =
                    (!text.is_empty() && !text.contains("<<<")).then_some(text);
            }
            Key::ExpectedExitCode if self.is_giotes() => {
                let code = exit_code(&word)?;
                self.case.needs_both = code < 0 || (code == 0 && self.case.needs_both);
                self.case.exit_code = Some(code.saturating_abs());
            }
            Key::ProgramArguments if self.is_giotes() && word.contains('\\') => {
                return Err(say::unsupported_feature(say::vpl_escaped_arguments()));
            }
            Key::MultilineEnd => self.multiline_end = trim(value),
            Key::TimeLimit => self.case.time_limit = Some(Limits::time(quantity(&word)?)?),
            Key::ReportText => drop(self.text(key, value)?),
            Key::ReportLine => {}
            Key::Input => self.input(value)?,
            Key::Output => self.output(value)?,
            Key::InputEnd => self.input_end = trim(value),
            Key::OutputEnd => self.output_end = trim(value),
            Key::Case => self.case.description = word,
            Key::GradeReduction => self.case.reduction = Some((line, reduction(&word)?)),
            Key::FailMessage | Key::FailOutputMessage => self.case.fail_message = stated,
            Key::ProgramToRun => self.case.program = stated.map(|name| (line, clip(&name, 80))),
            Key::ProgramArguments => self.case.arguments = arguments::split(&word),
            Key::ExpectedExitCode => self.case.exit_code = Some(exit_code(&word)?),
            Key::Variation => self.case.variation = stated.map(|name| (line, name)),
        }
        Ok(())
    }

    /// Keys that come before the first case are kept for it.
    fn finish_case(&mut self) -> Result<()> {
        if self.case.line > 0 {
            let mut case = std::mem::replace(&mut self.case, self.defaults.clone());
            if self.is_giotes() && case.outputs.is_empty() {
                case.outputs.push((case.line, Vec::new()));
            }
            self.document.cases.push(case);
        }
        check_count(self.document.cases.len())
    }

    /// A text as GIOTES reads it: up to any key, or to the line that ends in the marker.
    fn text(&mut self, key: Key, first: &'a [u8]) -> Result<Vec<u8>> {
        let mut line = first.strip_prefix(b" ").unwrap_or(first);
        let marker = std::mem::take(&mut self.multiline_end);
        if marker.is_empty() {
            return Ok(self.text_up_to_key(key, line));
        }
        let mut lines = Vec::new();
        loop {
            if let Some(last) = line.trim_ascii_end().strip_suffix(marker) {
                lines.push(last);
                return Ok(lines.join(&b'\n'));
            }
            lines.push(line);
            line = (self.next_line()).ok_or_else(|| say::vpl_marker_missing(excerpt(marker)))?;
        }
    }

    fn input(&mut self, first: &'a [u8]) -> Result<()> {
        let text = match self.input_end {
            [] => [self.text_up_to_key(Key::Input, first), b"\n".to_vec()].concat(),
            marker => self.text_up_to_marker(marker, first)?,
        };
        self.case.input.extend(text);
        Ok(())
    }

    fn output(&mut self, first: &'a [u8]) -> Result<()> {
        let line = self.line;
        let text = match self.output_end {
            [] => self.text_up_to_key(Key::Output, first),
            marker => self.text_up_to_marker(marker, first)?,
        };
        self.case.outputs.push((line, text));
        Ok(())
    }

    fn text_up_to_key(&mut self, own_key: Key, first: &'a [u8]) -> Vec<u8> {
        let mut lines = vec![first];
        while let Some(line) = self.peek_line() {
            match Key::of_line(line, self.document.evaluator) {
                Some(key) if self.is_giotes() || key.ends(own_key) => break,
                Some(_) => self.warn(self.line + 1, say::vpl_key_in_text(excerpt(line))),
                None => {}
            }
            lines.extend(self.next_line());
        }
        lines.join(&b'\n')
    }

    fn text_up_to_marker(&mut self, marker: &[u8], first: &'a [u8]) -> Result<Vec<u8>> {
        let finder = memchr::memmem::Finder::new(marker);
        let mut lines = Vec::new();
        let mut line = first;
        loop {
            if let Some(end) = finder.find(line) {
                lines.push(&line[..end]);
                return Ok(lines.join(&b'\n'));
            }
            lines.push(line);
            line = self
                .next_line()
                .ok_or_else(|| say::vpl_marker_missing(excerpt(marker)))?;
        }
    }

    fn warn(&mut self, line: usize, warning: Text) {
        if self.document.warnings.len() < MOST_WARNINGS {
            self.document.warnings.push(say::at_line(line, warning));
        }
    }
}

fn split_at_equals(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = memchr::memchr(b'=', line)?;
    Some((&line[..at], &line[at + 1..]))
}

fn reduction(word: &str) -> Result<Reduction> {
    match word.strip_suffix('%') {
        Some(percent) => quantity(percent).map(Reduction::Percent),
        None => quantity(word).map(Reduction::Marks),
    }
}

fn exit_code(word: &str) -> Result<i32> {
    word.parse()
        .map_err(|_| say::vpl_bad_exit_code(clip(word, 40)))
}
