//! Reading the errors and warnings of gcc, clang, their linkers, javac, Python and Node.

use super::code::Code;
use super::{Facts, tokens};
use crate::base::LazyRegex;
use crate::base::model::SourcePlace;
use crate::source::language::Language;

/// gcc, clang and javac start a diagnostic with its place and its message.
static HEADING: LazyRegex =
    LazyRegex::new(r"^(\S.*?):(\d+):(?:\d+:)? (?:fatal )?(error|warning): (.*)");
/// Python and Node give the place, then the line with a caret under it, and then the message.
static SCRIPT_PLACE: LazyRegex = LazyRegex::new(
    r#"(?m)^ *File "(.+)", line (\d+)|^Sorry: .* \((.+), line (\d+)\)|^(\S.*):(\d+)$"#,
);
static SCRIPT_MESSAGE: LazyRegex =
    LazyRegex::new(r"(?m)^(?:Sorry: )?((?:Syntax|Indentation|Tab)Error: .*)");
static UNDEFINED: LazyRegex = LazyRegex::new(
    r#"undefined reference to [`']([\w:]+)|undefined symbol: ([\w:]+)|"_?([\w:]+).*", referenced from"#,
);
static CARET: LazyRegex = LazyRegex::new(r"^[\s|~]*\^[\s~^]*$");

/// Warnings with these words are common in right programs, and are not even looked at.
const HARMLESS: [&str; 4] = [
    "-Wunused-var",
    "-Wunused-res",
    "-Wunused-par",
    "-Wsign-compare",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Default)]
pub struct Diagnostic {
    /// A linker gives none.
    pub place: Option<SourcePlace>,
    pub message: String,
    /// The lines under the message: the source with its caret, and any notes.
    pub details: Vec<String>,
}

/// The diagnostics of one severity in what a compiler said, in their order.
pub fn read(said: &str, severity: Severity) -> Vec<Diagnostic> {
    let mut diagnostics = with_headings(said, severity);
    if diagnostics.is_empty() && severity == Severity::Error {
        diagnostics.extend(of_script(said).or_else(|| of_linker(said)));
    }
    diagnostics
}

fn with_headings(said: &str, severity: Severity) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut is_wanted = false;
    for line in said.lines() {
        if let Some(heading) = HEADING.captures(line) {
            is_wanted = (&heading[3] == "error") == (severity == Severity::Error);
            if is_wanted {
                diagnostics.push(Diagnostic {
                    place: place(&heading[1], &heading[2]),
                    message: heading[4].replace(['‘', '’'], "'"),
                    details: Vec::new(),
                });
            }
        } else if is_wanted && let Some(last) = diagnostics.last_mut() {
            last.details.push(line.to_owned());
        }
    }
    diagnostics
}

fn of_script(said: &str) -> Option<Diagnostic> {
    let message = SCRIPT_MESSAGE.captures(said)?[1].to_owned();
    let found = SCRIPT_PLACE.captures(said)?;
    let mut parts = found.iter().skip(1).flatten();
    Some(Diagnostic {
        place: place(parts.next()?.as_str(), parts.next()?.as_str()),
        message,
        details: said.lines().map(str::to_owned).collect(),
    })
}

/// Every linker's message is put into the words of GNU's.
fn of_linker(said: &str) -> Option<Diagnostic> {
    let found = UNDEFINED.captures(said)?;
    let name = found.iter().skip(1).flatten().next()?.as_str();
    Some(Diagnostic {
        message: format!("undefined reference to '{name}'"),
        ..Diagnostic::default()
    })
}

fn place(file: &str, line: &str) -> Option<SourcePlace> {
    Some(SourcePlace {
        file: file.trim_start_matches("./").to_owned(),
        line: line.parse().ok()?,
    })
}

impl Diagnostic {
    pub fn is_harmless(&self) -> bool {
        HARMLESS.iter().any(|flag| self.message.contains(flag))
    }

    /// `message`, `details`, the code `before` and `after` the caret, and the tokens that meet there.
    pub fn facts(&self, language: &Language) -> Facts {
        let mut facts = Facts::new();
        facts.insert("message".into(), self.message.clone());
        let details = self.details.join("\n").replace(['‘', '’'], "'");
        facts.insert("details".into(), details);
        if let Some((line, column)) = self.caret() {
            let code = Code::of(line, language).text;
            facts.insert("before".into(), code.chars().take(column).collect());
            facts.insert("after".into(), code.chars().skip(column).collect());
            tokens::add_facts(line, &code, column, language, &mut facts);
        }
        facts
    }

    /// The quoted line, and the column of the caret under it. Compilers count the columns of tabs and
    /// accents differently, but all draw the caret in place.
    fn caret(&self) -> Option<(&str, usize)> {
        let mut pairs = self.details.windows(2);
        let [quoted, caret] = pairs.find(|pair| CARET.is_match(&pair[1]))? else {
            return None;
        };
        let margin = caret.find('|').map_or(0, |bar| bar + 1);
        let column = caret.find('^')?.checked_sub(margin)?;
        Some((quoted.get(margin..)?, column))
    }
}
