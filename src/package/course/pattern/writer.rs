//! Writing an expression in the syntax of `regex_automata`, one piece at a time.

use crate::base::{Result, Text, say};

pub struct RegexWriter {
    text: String,
    /// Where the last piece starts, if it can be repeated.
    last_atom: Option<usize>,
    /// Where each open group starts.
    open_groups: Vec<usize>,
}

impl RegexWriter {
    pub fn new(flags: &str) -> Self {
        Self {
            text: flags.to_owned(),
            last_atom: None,
            open_groups: Vec::new(),
        }
    }

    pub fn atom(&mut self, atom: &str) {
        self.last_atom = Some(self.text.len());
        self.text.push_str(atom);
    }

    /// Writes an anchor or a `|`, which cannot be repeated.
    pub fn operator(&mut self, operator: &str) {
        self.last_atom = None;
        self.text.push_str(operator);
    }

    pub fn open_group(&mut self) {
        self.open_groups.push(self.text.len());
        self.operator("(?:");
    }

    pub fn is_in_group(&self) -> bool {
        !self.open_groups.is_empty()
    }

    pub fn close_group(&mut self) -> Result<()> {
        self.last_atom = Some(self.open_groups.pop().ok_or_else(|| malformed(")"))?);
        self.text.push(')');
        Ok(())
    }

    /// Repeats the last piece. It is put in a group, so that `a+?` means `(a+)?`.
    pub fn repeat(&mut self, quantifier: &str) -> Result<()> {
        let start = self.last_atom.ok_or_else(|| malformed(quantifier))?;
        self.text.insert_str(start, "(?:");
        self.text.push(')');
        self.text.push_str(quantifier);
        Ok(())
    }

    pub fn finish(self) -> Result<String> {
        if self.is_in_group() {
            return Err(malformed("("));
        }
        Ok(self.text)
    }
}

/// The quantifier for what stands between the braces of `{2}`, `{2,}`, `{,5}` or `{2,5}`.
pub fn counted(bounds: &str) -> Result<String> {
    let count = |digits: &str| match digits.parse::<u32>() {
        Ok(count) if !digits.starts_with('+') => Ok(count),
        _ => Err(malformed("{")),
    };
    let Some((least, most)) = bounds.split_once(',') else {
        return Ok(format!("{{{}}}", count(bounds)?));
    };
    let least = if least.is_empty() { 0 } else { count(least)? };
    if most.is_empty() {
        return Ok(format!("{{{least},}}"));
    }
    match count(most)? {
        most if most < least => Err(malformed("{")),
        most => Ok(format!("{{{least},{most}}}")),
    }
}

pub fn malformed(mark: &str) -> Text {
    say::pattern_malformed(mark)
}
