//! The lines of `vpl_evaluate.cases`, read as VPL's evaluator reads them.

use super::{arguments, trim, without_returns};
use crate::base::{Result, Text, clip, say};
use crate::package::course::{check_count, excerpt, quantity};

const MOST_WARNINGS: usize = 10;

/// A value, after the number of the line where it starts.
type AtLine<T> = (usize, T);

#[derive(Default)]
pub struct Document {
    pub cases: Vec<WrittenCase>,
    pub warnings: Vec<Text>,
}

#[derive(Default)]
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
            _ => return None,
        })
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
    while let Some(line) = parser.next_line() {
        let number = parser.line;
        // Between keys, a line with no equals sign is a comment.
        if let Some((name, value)) = split_at_equals(line) {
            parser
                .statement(name, value)
                .map_err(|why| say::at_line(number, why))?;
        }
    }
    parser.finish_case()?;
    Ok(parser.document)
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a [u8],
    /// The number of the last line taken.
    line: usize,
    /// An end marker holds for the rest of the file. An empty one is none.
    input_end: &'a [u8],
    output_end: &'a [u8],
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

    fn statement(&mut self, name: &[u8], value: &'a [u8]) -> Result<()> {
        let key = Key::named(name).ok_or_else(|| say::vpl_unknown_key(excerpt(trim(name))))?;
        if key == Key::Case {
            self.finish_case()?;
        }
        let starts_case = matches!(
            key,
            Key::Case | Key::Input | Key::Output | Key::GradeReduction
        );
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
            Key::Input => self.input(value)?,
            Key::Output => self.output(value)?,
            Key::InputEnd => self.input_end = trim(value),
            Key::OutputEnd => self.output_end = trim(value),
            Key::Case => self.case.description = word,
            Key::GradeReduction => self.case.reduction = Some((line, reduction(&word)?)),
            Key::FailMessage => self.case.fail_message = stated,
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
            self.document.cases.push(std::mem::take(&mut self.case));
        }
        check_count(self.document.cases.len())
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
            let name = split_at_equals(line).map_or(&[][..], |(name, _)| name);
            match Key::named(name) {
                Some(key) if key.ends(own_key) => break,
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
