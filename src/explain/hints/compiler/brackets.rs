//! Finding the bracket that has no partner.

use super::Facts;
use super::code::Code;

#[derive(Clone, Copy)]
struct Bracket {
    sign: char,
    line: usize,
    /// The indentation of its line.
    indent: usize,
}

/// Adds `bracket` and `bracket_line` for a bracket with no partner, if it may have caused an error
/// at `line`.
pub fn add_facts(code: &Code, line: usize, facts: &mut Facts) {
    // Brackets need not pair up in a regular expression, or across the branches of an `#if`.
    if ["\\(", "\\)", "\\[", "\\]", "\\{", "\\}", "#else"]
        .iter()
        .any(|sign| code.text.contains(sign))
    {
        return;
    }
    let brackets = all_in(code);
    let found = [('(', ')'), ('[', ']'), ('{', '}')]
        .into_iter()
        .filter_map(|(open, close)| unmatched(&brackets, open, close))
        .find(|bracket| bracket.line <= line || bracket.sign == '}');
    if let Some(bracket) = found {
        facts.insert("bracket".into(), bracket.sign.into());
        facts.insert("bracket_line".into(), bracket.line.to_string());
    }
}

fn all_in(code: &Code) -> Vec<Bracket> {
    let mut brackets = Vec::new();
    for (line, text) in (1..).zip(code.text.lines()) {
        let margin = text.chars().take_while(|sign| sign.is_whitespace());
        let indent = margin.map(|sign| if sign == '\t' { 4 } else { 1 }).sum();
        let signs = text.chars().filter(|sign| "()[]{}".contains(*sign));
        brackets.extend(signs.map(|sign| Bracket { sign, line, indent }));
    }
    brackets
}

/// Counting says whether a bracket lacks its partner. Among braces, the indentation says which: it
/// is the first whose supposed partner is indented differently.
fn unmatched(brackets: &[Bracket], open: char, close: char) -> Option<Bracket> {
    let mut opened = Vec::new();
    let (mut closed_too_far_left, mut closed_too_far_right) = (None, None);
    for &bracket in brackets {
        if bracket.sign == open {
            opened.push(bracket);
        } else if bracket.sign == close {
            let Some(partner) = opened.pop() else {
                return closed_too_far_right.or(Some(bracket));
            };
            if open == '{' && bracket.indent < partner.indent {
                closed_too_far_left.get_or_insert(partner);
            } else if open == '{' && bracket.indent > partner.indent {
                closed_too_far_right.get_or_insert(bracket);
            }
        }
    }
    // A block may hold another that is closed, but the first parenthesis to stay open is the slip.
    let unclosed = if open == '{' {
        opened.last()
    } else {
        opened.first()
    };
    closed_too_far_left.or(Some(*unclosed?))
}
