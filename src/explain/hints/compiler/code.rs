//! A source with its comments and the insides of its strings blanked, so that patterns see only code.

use super::Facts;
use crate::base::LazyRegex;
use crate::source::language::Language;
use crate::source::lexer;

static IF: LazyRegex = LazyRegex::new(r"\bif\b");
static EMPTY_IF: LazyRegex = LazyRegex::new(r"\bif\s*\(([^()]|\([^()]*\))*\)\s*;");

pub struct Code {
    /// Every character of the source is on the same line and in the same column here.
    pub text: String,
}

impl Code {
    pub fn of(source: &str, language: &Language) -> Self {
        // Compilers count columns in characters, and the lexer gives a space for each byte.
        let blanked = lexer::code_only(source, language.syntax());
        let kept = |(at, _): (usize, char)| blanked[at..].chars().next();
        Self {
            text: source.char_indices().filter_map(kept).collect(),
        }
    }

    /// The number of the line that holds a byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    /// Adds `code` for a line, and what the code around it shows.
    pub fn add_facts(&self, line: usize, facts: &mut Facts) {
        let lines = (1..).zip(self.text.lines());
        let lines: Vec<_> = lines.filter(|(_, code)| !code.trim().is_empty()).collect();
        let (above, rest) = lines.split_at(lines.partition_point(|(number, _)| *number < line));
        let mut add = |fact: &str, text: &str| facts.insert(fact.into(), text.into());
        if let Some((number, previous)) = above.last() {
            add("previous", previous);
            add("previous_line", &number.to_string());
        }
        let last_if = above.iter().rev().find(|(_, code)| IF.is_match(code));
        if let Some((number, _)) = last_if.filter(|(_, code)| EMPTY_IF.is_match(code)) {
            add("empty_if_line", &number.to_string());
        }
        let [(number, code), below @ ..] = rest else {
            return;
        };
        if *number != line {
            return;
        }
        add("code", code);
        add("statement", &statement(above, code));
        if let Some((_, next)) = below.first() {
            add("next", next);
        }
        if let [(_, first), (_, second), ..] = below
            && margin(first) == margin(second)
            && margin(first).len() > margin(code).len()
            && margin(first).starts_with(margin(code))
        {
            add("indented", second);
        }
    }
}

/// A line with the lines above it that belong to the same statement.
fn statement(above: &[(usize, &str)], code: &str) -> String {
    let is_open = |line: &&str| !line.trim_end().ends_with([';', '{', '}', ')']);
    let earlier = above.iter().rev().map(|(_, line)| *line);
    let mut lines: Vec<_> = earlier.take_while(is_open).collect();
    lines.reverse();
    lines.push(code);
    lines.join(" ")
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
