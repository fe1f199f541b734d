//! Reads LaTeX piece by piece. What is never closed runs to the end, so nothing is read twice.

/// The environments whose text is set as it is written.
pub const VERBATIM: [&str; 4] = ["verbatim", "Verbatim", "lstlisting", "minted"];
const LONGEST_OPTION: usize = 200;

pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    /// The next character, or nothing at the end.
    pub fn character(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    pub fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.at += if is_there { start.len() } else { 0 };
        is_there
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        self.take(rest.find(|c| !belongs(c)).unwrap_or(rest.len()))
    }

    pub fn skip_spaces(&mut self) {
        self.take_while(|c| c == ' ' || c == '\t');
    }

    /// The text before `end`, which is passed over too.
    pub fn until(&mut self, end: &str) -> &'a str {
        let text = self.take(self.rest().find(end).unwrap_or(self.rest().len()));
        self.eat(end);
        text
    }

    pub fn until_end_of(&mut self, environment: &str) -> &'a str {
        self.until(&format!("\\end{{{environment}}}"))
    }

    /// The name of the command whose backslash has just been read.
    pub fn name(&mut self) -> &'a str {
        match self.take_while(|c| c.is_ascii_alphabetic()) {
            "" => self.character(),
            word => word,
        }
    }

    /// Passes over the brace that opens an argument, if one comes next.
    pub fn opens_group(&mut self) -> bool {
        let start = self.at;
        self.skip_spaces();
        self.eat("\n");
        self.skip_spaces();
        let opens = self.eat("{");
        self.at = if opens { self.at } else { start };
        opens
    }

    /// What the argument in braces holds, if one comes next.
    pub fn group(&mut self) -> &'a str {
        if !self.opens_group() {
            return "";
        }
        let (start, mut depth) = (self.at, 1);
        loop {
            match self.character() {
                "" => return &self.text[start..],
                "\\" => drop(self.character()),
                "{" => depth += 1,
                "}" if depth == 1 => return &self.text[start..self.at - 1],
                "}" => depth -= 1,
                _ => {}
            }
        }
    }

    /// What the argument in brackets holds, if one comes next.
    pub fn option(&mut self) -> Option<&'a str> {
        let inner = self.rest().strip_prefix('[')?;
        let length = inner.bytes().take(LONGEST_OPTION).position(|b| b == b']')?;
        self.at += length + 2;
        Some(&inner[..length])
    }

    /// The text of a `\verb`, which stands between two of any character.
    pub fn delimited(&mut self) -> &'a str {
        self.eat("*");
        match self.character() {
            "{" => self.until("}"),
            delimiter => self.until(delimiter),
        }
    }
}
