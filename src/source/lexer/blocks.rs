//! Python's statements and blocks, from its lines and their indentation.

use super::Token;

/// The statements whose colon opens a block.
const COMPOUND: [&str; 11] = [
    "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with",
];

/// Replaces the width at the start of each line by the depth at the start of each statement.
pub fn by_depth<'a>(scanned: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(scanned.len());
    let mut open_widths: Vec<usize> = Vec::new();
    for (width, line) in logical_lines(scanned) {
        while open_widths.last().is_some_and(|open| *open >= width) {
            open_widths.pop();
        }
        let mut depth = open_widths.len();
        open_widths.push(width);
        let (heading, body) = line.split_at(heading_length(&line));
        if !heading.is_empty() {
            tokens.push(Token::Statement(depth));
            tokens.extend(heading);
            depth += 1;
        }
        for statement in body.split(|token| *token == Token::Symbol(';')) {
            // A string that stands alone is a comment.
            if !matches!(statement, [] | [Token::Literal(_)]) {
                tokens.push(Token::Statement(depth));
                tokens.extend(statement);
            }
        }
    }
    tokens
}

/// The lines that are not blank, with their indentation. A line goes on while a bracket is open.
fn logical_lines<'a>(scanned: &[Token<'a>]) -> Vec<(usize, Vec<Token<'a>>)> {
    let mut lines: Vec<(usize, Vec<Token>)> = Vec::new();
    let mut brackets = 0;
    for token in scanned {
        brackets = brackets_after(token, brackets);
        match (token, lines.last_mut()) {
            (Token::Statement(width), _) if brackets == 0 => lines.push((*width, Vec::new())),
            (Token::Statement(_), _) | (_, None) => {}
            (_, Some((_, line))) => line.push(*token),
        }
    }
    lines.retain(|(_, line)| !line.is_empty());
    lines
}

/// How many tokens there are up to and with the colon of a compound statement. Any other has none.
fn heading_length(line: &[Token]) -> usize {
    if !matches!(line.first(), Some(Token::Word(word)) if COMPOUND.contains(word)) {
        return 0;
    }
    let mut brackets = 0;
    let colon = line.iter().position(|token| {
        brackets = brackets_after(token, brackets);
        brackets == 0 && *token == Token::Symbol(':')
    });
    colon.map_or(0, |colon| colon + 1)
}

fn brackets_after(token: &Token, open: usize) -> usize {
    match token {
        Token::Symbol('(' | '[' | '{') => open + 1,
        Token::Symbol(')' | ']' | '}') => open.saturating_sub(1),
        _ => open,
    }
}
