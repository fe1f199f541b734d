//! The Python in a Jupyter notebook.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::lexer::{self, Syntax};
use crate::base::files::extension_of;
use crate::base::{Result, clip, decode, say};

pub fn is_notebook(path: &Path) -> bool {
    extension_of(path) == "ipynb"
}

#[derive(Deserialize)]
struct Saved {
    cells: Vec<SavedCell>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct SavedCell {
    cell_type: String,
    source: Lines,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
}

pub struct Notebook {
    cells: Vec<Cell>,
    /// The name and the text of each file that a `%%writefile` cell writes.
    pub files: Vec<(String, String)>,
}

struct Cell {
    code: String,
    reads: bool,
    prints: bool,
}

impl Notebook {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let saved: Saved =
            serde_json::from_str(&decode::text(bytes)).map_err(|_| say::not_a_notebook())?;
        let language = saved.metadata["kernelspec"]["language"].as_str();
        if let Some(other) = language.filter(|name| !name.eq_ignore_ascii_case("python")) {
            return Err(say::notebook_language(clip(other, 40)));
        }
        let mut notebook = Self {
            cells: Vec::new(),
            files: Vec::new(),
        };
        for cell in saved.cells.into_iter().filter(|it| it.cell_type == "code") {
            notebook.add(&match cell.source {
                Lines::Joined(text) => text,
                Lines::Apart(lines) => lines.concat(),
            });
        }
        Ok(notebook)
    }

    fn add(&mut self, text: &str) {
        let (first, rest) = text.trim_start().split_once('\n').unwrap_or((text, ""));
        match Vec::from_iter(first.split_whitespace())[..] {
            ["%%writefile" | "%%file", name] => self.files.push((name.into(), rest.into())),
            ["%%time"] => self.cells.push(Cell::of(rest)),
            // Any other such cell is not Python.
            [magic, ..] if magic.starts_with("%%") => {}
            _ => self.cells.push(Cell::of(text)),
        }
    }

    /// Whether it prints. A notebook also shows a cell's last value, which no program does.
    pub fn prints(&self) -> bool {
        self.cells.iter().any(|cell| cell.prints)
    }

    /// Its cells from top to bottom, as one program.
    pub fn whole(&self) -> String {
        self.cells.iter().map(|cell| cell.code.as_str()).collect()
    }

    /// A program for each exercise that it may hold. One ends where input is read again after
    /// something was printed. Each has the imports and definitions of the cells above it.
    pub fn exercises(&self) -> Vec<String> {
        let mut programs = Vec::new();
        let (mut shared, mut current) = (String::new(), String::new());
        let (mut has_read, mut has_printed) = (false, false);
        for cell in &self.cells {
            if cell.reads && has_printed {
                programs.push(std::mem::replace(&mut current, shared.clone()));
                (has_read, has_printed) = (false, false);
            }
            current += &cell.code;
            has_read |= cell.reads;
            has_printed |= cell.prints;
            if !has_read && !has_printed || cell.only_defines() {
                shared += &cell.code;
            }
        }
        programs.extend(has_printed.then_some(current));
        programs
    }
}

impl Cell {
    /// A line for the shell or for IPython, such as `!pip install x`, does nothing.
    fn of(text: &str) -> Self {
        let code = lexer::code_only(text, python());
        let mut depth = 0;
        let mut lines = String::new();
        for (line, only_code) in text.lines().zip(code.lines()) {
            let statement = only_code.trim_start();
            if depth == 0 && statement.starts_with(['!', '%']) {
                lines += &format!("{}pass\n", &line[..only_code.len() - statement.len()]);
                continue;
            }
            depth += only_code.matches(['(', '[', '{']).count();
            depth = depth.saturating_sub(only_code.matches([')', ']', '}']).count());
            lines += &format!("{line}\n");
        }
        let has = |names: [&str; 2]| lexer::words(&code).any(|word| names.contains(&word));
        Self {
            code: lines,
            reads: has(["input", "stdin"]),
            prints: has(["print", "stdout"]),
        }
    }

    fn only_defines(&self) -> bool {
        let code = lexer::code_only(&self.code, python());
        let mut statements = code
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic));
        statements.all(|line| {
            ["def ", "class ", "import ", "from "]
                .iter()
                .any(|it| line.starts_with(it))
        })
    }
}

fn python() -> &'static Syntax {
    Syntax::of_row("python").expect("Python is built in")
}
