//! What a program printed on a terminal, cut at each moment when it waited for input.

use crate::base::LazyRegex;

/// How a program asks a terminal where its cursor is.
pub const CURSOR_QUESTION: &[u8] = b"\x1b[6n";
/// This much of the end of the screen is kept for a report.
const SHOWN_BYTES: usize = 4096;

#[derive(Default)]
pub struct Screen {
    /// The stdout before each wait.
    before_waits: Vec<Vec<u8>>,
    /// The stdout since the last wait.
    latest: Vec<u8>,
    /// What a program that echoes by itself is about to repeat.
    echo: Vec<u8>,
    /// The end of all that a person would have seen, with stderr and the typing in their places.
    shown: Vec<u8>,
    /// Whether the program draws the screen by itself, as Pascal's `crt` does.
    pub is_drawn: bool,
    /// Whether colour codes are left out, and whether there were any.
    pub drops_colours: bool,
    pub had_colours: bool,
}

impl Screen {
    pub fn add_stdout(&mut self, bytes: &[u8]) {
        if self.is_drawn {
            let mut text = without_escapes(bytes);
            text.retain(|byte| *byte != b'\r');
            self.add_text(&text);
        } else if self.drops_colours && bytes.contains(&0x1b) {
            self.had_colours = true;
            self.add_text(&without_escapes(bytes));
        } else {
            self.add_text(bytes);
        }
    }

    fn add_text(&mut self, bytes: &[u8]) {
        let echoed = bytes
            .iter()
            .zip(&self.echo)
            .take_while(|(a, b)| a == b)
            .count();
        let is_echo = echoed == bytes.len().min(self.echo.len());
        let bytes = if is_echo {
            self.echo.drain(..echoed);
            &bytes[echoed..]
        } else {
            self.echo.clear();
            bytes
        };
        self.latest.extend_from_slice(bytes);
        self.show(bytes);
    }

    pub fn show(&mut self, bytes: &[u8]) {
        self.shown.extend_from_slice(bytes);
        if self.shown.len() > 2 * SHOWN_BYTES {
            self.shown.drain(..self.shown.len() - SHOWN_BYTES);
        }
    }

    /// Notes that the program waited, and that `typed` was typed.
    pub fn add_typing(&mut self, typed: &[u8]) {
        self.before_waits.push(std::mem::take(&mut self.latest));
        self.show(typed);
    }

    /// A line editor, such as Node's, repeats what it is sent and ends the line with CRLF.
    pub fn expect_echo(&mut self, typed: &[u8]) {
        self.echo = match typed.strip_suffix(b"\n") {
            Some(line) if !self.is_drawn => [line, b"\r\n"].concat(),
            _ => typed.to_vec(),
        };
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.shown).into_owned()
    }

    pub fn shows_prompt(&self) -> bool {
        prompt_start(&self.latest).is_some()
    }

    pub fn prompt_count(&self) -> usize {
        self.before_waits
            .iter()
            .filter(|printed| prompt_start(printed).is_some())
            .count()
    }

    pub fn last_prompt(&self) -> &[u8] {
        let mut latest_first = self.before_waits.iter().rev();
        latest_first
            .find_map(|printed| Some(&printed[prompt_start(printed)?..]))
            .unwrap_or_default()
    }

    /// The stdout without its prompts. A prompt is what has been printed when the program waits:
    /// an unfinished line, or a last line that ends in `:` or `?`.
    ///
    /// Such a last line, and the blank lines round a prompt, stay where the answer has that very
    /// line. An unfinished line never does, or a program could offer both answers.
    pub fn without_prompts(&self, answer: &[u8]) -> Vec<u8> {
        let mut output = Output {
            bytes: Vec::new(),
            lines: 0,
            answer: answer.split(|byte| *byte == b'\n').collect(),
        };
        let mut follows_prompt = false;
        for printed in &self.before_waits {
            let start = prompt_start(printed);
            let (kept, prompt) = printed.split_at(start.unwrap_or(printed.len()));
            output.add_after(follows_prompt, kept);
            for line in prompt
                .split_inclusive(|byte| *byte == b'\n')
                .filter(|line| line.ends_with(b"\n"))
            {
                output.add_if_expected(line);
            }
            follows_prompt = start.is_some() || (follows_prompt && kept.is_empty());
        }
        output.add_after(follows_prompt, &self.latest);
        output.bytes
    }
}

/// Leaves out the sequences that move the cursor or set colours.
pub fn without_escapes(bytes: &[u8]) -> Vec<u8> {
    static DRAWING: LazyRegex = LazyRegex::new(r"\x1b\[[0-?]*[@-~]");
    let mut text = Vec::new();
    for chunk in bytes.utf8_chunks() {
        text.extend(DRAWING.replace_all(chunk.valid(), "").bytes());
        text.extend(chunk.invalid());
    }
    text
}

/// Where the prompt starts in what was printed before a wait, with the blank lines that lead to it.
pub fn prompt_start(printed: &[u8]) -> Option<usize> {
    let asks = |line: &[u8]| matches!(line.trim_ascii_end().last(), Some(b':' | b'?'));
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
    let mut lines = printed
        .split_inclusive(|byte| *byte == b'\n')
        .rev()
        .peekable();
    let mut length = 0;
    let mut is_prompt = false;
    if let Some(unfinished) = lines.next_if(|line| !line.ends_with(b"\n")) {
        length += unfinished.len();
        is_prompt = true;
    }
    while let Some(blank) = lines.next_if(|line| is_blank(line)) {
        length += blank.len();
    }
    if let Some(question) = lines.next_if(|line| asks(line)) {
        length += question.len();
        is_prompt = true;
    }
    length += lines
        .take_while(|line| is_blank(line))
        .map(<[u8]>::len)
        .sum::<usize>();
    is_prompt.then(|| printed.len() - length)
}

/// An output in the making, and the answer that it is meant to be.
struct Output<'a> {
    bytes: Vec<u8>,
    lines: usize,
    answer: Vec<&'a [u8]>,
}

impl Output<'_> {
    fn add(&mut self, bytes: &[u8]) {
        self.lines += memchr::memchr_iter(b'\n', bytes).count();
        self.bytes.extend_from_slice(bytes);
    }

    fn add_if_expected(&mut self, line: &[u8]) {
        // The piece after the answer's last newline is no line.
        let is_a_line = self.lines + 1 < self.answer.len();
        if is_a_line && self.answer[self.lines].trim_ascii_end() == line.trim_ascii_end() {
            self.add(line);
        }
    }

    /// A newline that comes straight after a prompt only ends the prompt's line.
    fn add_after(&mut self, follows_prompt: bool, bytes: &[u8]) {
        match bytes.strip_prefix(b"\n") {
            Some(rest) if follows_prompt => {
                self.add_if_expected(b"\n");
                self.add(rest);
            }
            _ => self.add(bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `|` in `printed` is a wait for input.
    fn without_prompts(printed: &str, answer: &str) -> String {
        let mut screen = Screen::default();
        for (position, piece) in printed.split('|').enumerate() {
            if position > 0 {
                screen.add_typing(b"1\n");
            }
            screen.add_stdout(piece.as_bytes());
        }
        String::from_utf8(screen.without_prompts(answer.as_bytes())).unwrap()
    }

    #[test]
    fn only_what_is_there_at_a_wait_is_a_prompt() {
        for (printed, answer, expected) in [
            ("Nota 1: |Nota 2: |7\n", "7\n", "7\n"),
            ("Qual?\n|5\nOutro: \n|6\n", "5\n6\n", "5\n6\n"),
            ("\nDigite: |\n5\n\nDigite:\n> |\n6\n", "5\n6\n", "5\n6\n"),
            ("n: |5\n\nn: |6\n\n", "5\n\n6\n\n", "5\n\n6\n\n"),
            ("n: |Caso 1:\n|5\n", "Caso 1:\n5\n", "Caso 1:\n5\n"),
            ("Bem-vindo\n|5\n", "5\n", "Bem-vindo\n5\n"),
            ("Menu:\nEscolha:\n|5\n", "5\n", "Menu:\n5\n"),
            ("|Resultado:\n5\n", "5\n", "Resultado:\n5\n"),
            ("|SIM|NAO|\n", "SIM\n", ""),
        ] {
            assert_eq!(without_prompts(printed, answer), expected, "{printed:?}");
        }
    }

    #[test]
    fn a_line_editors_echo_is_not_output() {
        let mut screen = Screen::default();
        screen.add_stdout(b"n: ");
        screen.add_typing(b"12\n");
        screen.expect_echo(b"12\n");
        for piece in ["1", "2\r", "\n24\n"] {
            screen.add_stdout(piece.as_bytes());
        }
        assert_eq!(screen.without_prompts(b""), b"24\n");
        assert_eq!(screen.text(), "n: 12\n24\n");
    }
}
