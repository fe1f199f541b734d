//! Translating JavaScript's expressions, as `new RegExp(source)` reads them.

use super::writer::{RegexWriter, counted, malformed};
use crate::base::{Result, say};

const DIGITS: &str = "0-9";
const WORD: &str = "0-9A-Za-z_";
const SPACES: &str = r"\t-\r \xA0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF";
const NOT_A_LINE_END: &str = r"[^\n\r\u2028\u2029]";
const EVERYTHING: &str = r"\x00-\x{10FFFF}";

pub fn translate(source: &str) -> Result<String> {
    let mut translator = Translator {
        rest: source,
        writer: RegexWriter::new(""),
    };
    while let Some(character) = translator.next() {
        translator.piece(character)?;
    }
    translator.writer.finish()
}

/// What a character or an escape stands for.
enum Item {
    Character(char),
    Class(String),
}

impl Item {
    fn written(&self) -> String {
        match self {
            Self::Character(character) => format!("\\x{{{:X}}}", u32::from(*character)),
            Self::Class(class) => class.clone(),
        }
    }
}

struct Translator<'a> {
    rest: &'a str,
    writer: RegexWriter,
}

impl Translator<'_> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn skip(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn piece(&mut self, character: char) -> Result<()> {
        match character {
            '^' | '$' | '|' => self.writer.operator(&character.to_string()),
            '*' | '+' | '?' => self.repeat(&character.to_string())?,
            '.' => self.writer.atom(NOT_A_LINE_END),
            '(' => self.open_group()?,
            ')' => self.writer.close_group()?,
            '{' => self.brace()?,
            '[' => self.class()?,
            '\\' if self.skip("b") => self.writer.operator(r"(?-u:\b)"),
            '\\' if self.skip("B") => self.writer.operator(r"(?-u:\B)"),
            _ => {
                let item = self.item(character)?;
                self.writer.atom(&item.written());
            }
        }
        Ok(())
    }

    /// Laziness does not change whether there is a match. No other quantifier may follow.
    fn repeat(&mut self, quantifier: &str) -> Result<()> {
        self.writer.repeat(quantifier)?;
        self.skip("?");
        self.writer.operator("");
        Ok(())
    }

    /// A brace that starts no count stands for itself.
    fn brace(&mut self) -> Result<()> {
        match self.rest.split_once('}') {
            Some((bounds, rest)) if is_count(bounds) => {
                self.rest = rest;
                self.repeat(&counted(bounds)?)
            }
            _ => {
                self.writer.atom(r"\{");
                Ok(())
            }
        }
    }

    fn open_group(&mut self) -> Result<()> {
        let look_around = ["?=", "?!", "?<=", "?<!"];
        if let Some(mark) = look_around
            .iter()
            .find(|mark| self.rest.starts_with(**mark))
        {
            return Err(say::pattern_needs_backtracking(mark));
        }
        if self.skip("?<") {
            let (_name, rest) = self.rest.split_once('>').ok_or_else(|| malformed("(?<"))?;
            self.rest = rest;
        } else {
            self.skip("?:");
        }
        self.writer.open_group();
        Ok(())
    }

    fn class(&mut self) -> Result<()> {
        let is_negated = self.skip("^");
        let mut members = String::new();
        while !self.skip("]") {
            members += &self.class_member()?;
        }
        self.writer.atom(&match (is_negated, members.is_empty()) {
            (false, false) => format!("[{members}]"),
            (true, false) => format!("[^{members}]"),
            (false, true) => format!("[^{EVERYTHING}]"),
            (true, true) => format!("[{EVERYTHING}]"),
        });
        Ok(())
    }

    fn class_member(&mut self) -> Result<String> {
        let first = self.class_item()?;
        if self.rest.starts_with("-]") || !self.skip("-") {
            return Ok(first.written());
        }
        let last = self.class_item()?;
        let dash = match (&first, &last) {
            (Item::Character(from), Item::Character(to)) if to < from => {
                return Err(malformed("-"));
            }
            (Item::Character(_), Item::Character(_)) => "-",
            _ => r"\-",
        };
        Ok(format!("{}{dash}{}", first.written(), last.written()))
    }

    fn class_item(&mut self) -> Result<Item> {
        let character = self.next().ok_or_else(|| malformed("["))?;
        self.item(character)
    }

    fn item(&mut self, character: char) -> Result<Item> {
        if character != '\\' {
            return Ok(Item::Character(character));
        }
        let escaped = self.next().ok_or_else(|| malformed("\\"))?;
        let members = match escaped.to_ascii_lowercase() {
            'd' => DIGITS,
            'w' => WORD,
            's' => SPACES,
            _ => return self.escaped_character(escaped).map(Item::Character),
        };
        let negation = if escaped.is_ascii_uppercase() {
            "^"
        } else {
            ""
        };
        Ok(Item::Class(format!("[{negation}{members}]")))
    }

    fn escaped_character(&mut self, escaped: char) -> Result<char> {
        let is_reference =
            matches!(escaped, '1'..='9') || (escaped == 'k' && self.rest.starts_with('<'));
        if is_reference {
            return Err(say::pattern_needs_backtracking(format!("\\{escaped}")));
        }
        Ok(match escaped {
            '0' if !self.rest.starts_with(|next: char| next.is_ascii_digit()) => '\0',
            // Octal and control escapes are not translated.
            '0' | 'c' => return Err(malformed(&format!("\\{escaped}"))),
            'b' => '\x08',
            't' => '\t',
            'n' => '\n',
            'v' => '\x0B',
            'f' => '\x0C',
            'r' => '\r',
            'x' => self.hexadecimal(2)?.unwrap_or('x'),
            'u' => self.hexadecimal(4)?.unwrap_or('u'),
            _ => escaped,
        })
    }

    /// Takes the character that the next `length` digits spell, if they are digits.
    fn hexadecimal(&mut self, length: usize) -> Result<Option<char>> {
        let Some((digits, rest)) = self.rest.split_at_checked(length) else {
            return Ok(None);
        };
        if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Ok(None);
        }
        self.rest = rest;
        let character = u32::from_str_radix(digits, 16)
            .ok()
            .and_then(char::from_u32);
        character.map(Some).ok_or_else(|| malformed(digits))
    }
}

fn is_count(bounds: &str) -> bool {
    let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
    !least.is_empty()
        && least
            .bytes()
            .chain(most.bytes())
            .all(|byte| byte.is_ascii_digit())
}
