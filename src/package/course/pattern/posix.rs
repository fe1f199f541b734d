//! Translating POSIX extended expressions, with the escapes that glibc adds.

use super::writer::{RegexWriter, counted, malformed};
use crate::base::{Result, say};

const CLASS_NAMES: [&str; 12] = [
    "alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space",
    "upper", "xdigit",
];

const NO_BYTE: &str = r"[^\x00-\xFF]";

#[derive(Clone, Copy, Default)]
pub struct Flags {
    /// This is `REG_ICASE`.
    pub ignores_case: bool,
    /// This is `REG_NEWLINE`: `^` and `$` match at each line, and `.` and `[^a]` stay within one.
    pub by_lines: bool,
}

pub fn translate(source: &[u8], flags: Flags) -> Result<String> {
    let case = if flags.ignores_case { "i" } else { "" };
    let lines = if flags.by_lines { "m" } else { "s" };
    let mut translator = Translator {
        rest: source,
        flags,
        writer: RegexWriter::new(&format!("(?{case}{lines}-u)")),
    };
    while let Some(byte) = translator.next() {
        translator.piece(byte)?;
    }
    translator.writer.finish()
}

struct Translator<'a> {
    rest: &'a [u8],
    flags: Flags,
    writer: RegexWriter,
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn skip(&mut self, prefix: &[u8]) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Takes all that comes before `end`, and skips that too.
    fn until(&mut self, end: &[u8]) -> Option<&'a [u8]> {
        let (taken, rest) = self.rest.split_at(memchr::memmem::find(self.rest, end)?);
        self.rest = &rest[end.len()..];
        Some(taken)
    }

    fn piece(&mut self, byte: u8) -> Result<()> {
        let mark = char::from(byte).to_string();
        match byte {
            b'^' | b'$' | b'|' => self.writer.operator(&mark),
            b'*' | b'+' | b'?' => self.writer.repeat(&mark)?,
            b'.' => self.writer.atom("."),
            b'(' => self.writer.open_group(),
            b')' if self.writer.is_in_group() => self.writer.close_group()?,
            b'{' => self.count()?,
            b'[' => self.bracket()?,
            b'\\' => self.escape()?,
            _ => self.writer.atom(&literal(byte)),
        }
        Ok(())
    }

    fn count(&mut self) -> Result<()> {
        let bounds = self.until(b"}").ok_or_else(|| malformed("{"))?;
        self.writer
            .repeat(&counted(&String::from_utf8_lossy(bounds))?)
    }

    fn escape(&mut self) -> Result<()> {
        let byte = self.next().ok_or_else(|| malformed("\\"))?;
        let escape = format!("\\{}", char::from(byte));
        match byte {
            b'1'..=b'9' => return Err(say::pattern_needs_backtracking(escape)),
            b'w' | b'W' | b's' | b'S' => self.writer.atom(&escape),
            b'b' | b'B' | b'<' | b'>' => self.writer.operator(&escape),
            b'`' => self.writer.operator(r"\A"),
            b'\'' => self.writer.operator(r"\z"),
            // glibc ignores case by raising the text and the pattern, but forgets escaped letters.
            b'a'..=b'z' if self.flags.ignores_case => self.writer.atom(NO_BYTE),
            _ => self.writer.atom(&literal(byte)),
        }
        Ok(())
    }

    /// Within brackets a backslash stands for itself, and so does a `]` that comes first.
    fn bracket(&mut self) -> Result<()> {
        let mut class = String::from(match self.skip(b"^") {
            true if self.flags.by_lines => r"[^\n",
            true => "[^",
            false => "[",
        });
        loop {
            class += &self.bracket_item()?;
            if self.skip(b"]") {
                self.writer.atom(&(class + "]"));
                return Ok(());
            }
            if self.is_at_range() {
                return Err(malformed("-"));
            }
        }
    }

    fn bracket_item(&mut self) -> Result<String> {
        if self.skip(b"[:") {
            let name = self.until(b":]").unwrap_or_default();
            let known = CLASS_NAMES.iter().find(|known| known.as_bytes() == name);
            return Ok(format!("[:{}:]", known.ok_or_else(|| malformed("[:"))?));
        }
        let first = self.bracket_byte()?;
        if !self.is_at_range() {
            return Ok(literal(first));
        }
        self.skip(b"-");
        match self.bracket_byte()? {
            last if last < first => Err(malformed("-")),
            last => Ok(format!("{}-{}", literal(first), literal(last))),
        }
    }

    fn is_at_range(&self) -> bool {
        self.rest.starts_with(b"-") && !self.rest.starts_with(b"-]")
    }

    /// In the C locale, `[.a.]` and `[=a=]` both stand for `a`.
    fn bracket_byte(&mut self) -> Result<u8> {
        for (start, end) in [("[.", ".]"), ("[=", "=]")] {
            if self.skip(start.as_bytes()) {
                return match self.until(end.as_bytes()) {
                    Some(&[byte]) => Ok(byte),
                    _ => Err(malformed(start)),
                };
            }
        }
        self.next().ok_or_else(|| malformed("["))
    }
}

fn literal(byte: u8) -> String {
    format!("\\x{byte:02X}")
}
