//! LaTeX without its comments, and with the statement's own macros and constants filled in.

use std::collections::HashMap;

use super::cursor::{Cursor, VERBATIM};
use crate::base::model::Package;
use crate::report::statement::placeholders;

const DEEPEST: usize = 16;
/// All the uses of macros may add this many bytes, so that one which repeats itself comes to an end.
const MOST_ADDED: usize = 1 << 20;

struct Macro {
    arguments: usize,
    /// The value of the first argument, if that is optional.
    default: Option<String>,
    body: String,
}

struct Expander<'a> {
    package: &'a Package,
    macros: HashMap<String, Macro>,
    bytes_left: usize,
    result: String,
}

pub fn expanded(latex: &str, package: &Package) -> String {
    let mut expander = Expander {
        package,
        macros: HashMap::new(),
        bytes_left: MOST_ADDED,
        result: String::new(),
    };
    expander.expand(&without_comments(latex), 0);
    expander.result
}

/// Passes over the rest of a command whose text is taken as it is written, and says if it was one.
fn skip_verbatim(name: &str, cursor: &mut Cursor) -> bool {
    match name {
        "verb" | "lstinline" => drop(cursor.delimited()),
        "url" | "href" => drop(cursor.group()),
        "begin" => {
            let environment = cursor.group();
            if VERBATIM.contains(&environment) {
                cursor.until_end_of(environment);
            }
        }
        _ => return false,
    }
    true
}

fn without_comments(latex: &str) -> String {
    let (mut cursor, mut kept) = (Cursor::new(latex), String::new());
    loop {
        kept += cursor.take_while(|c| c != '%' && c != '\\');
        let start = cursor.at;
        match cursor.character() {
            "" => return kept,
            "%" => {
                cursor.until("\n");
                // A blank line after a comment still ends the paragraph.
                kept.extend(cursor.rest().starts_with('\n').then_some('\n'));
            }
            _ if cursor.eat("iffalse") => drop(cursor.until(r"\fi")),
            _ if cursor.eat("begin{comment}") => drop(cursor.until_end_of("comment")),
            _ => {
                skip_verbatim(cursor.name(), &mut cursor);
                kept += &latex[start..cursor.at];
            }
        }
    }
}

impl Expander<'_> {
    fn expand(&mut self, latex: &str, depth: usize) {
        let mut cursor = Cursor::new(latex);
        loop {
            self.result += cursor.take_while(|c| c != '\\');
            let start = cursor.at;
            if !cursor.eat("\\") {
                return;
            }
            match cursor.name() {
                "newcommand" | "renewcommand" | "providecommand" | "def" => {
                    self.define(&mut cursor)
                }
                "constant" => {
                    let name = cursor.group();
                    let value = placeholders::constant(self.package, &format!("{{{{{name}}}}}"));
                    self.result += value.as_deref().unwrap_or(name);
                }
                name if skip_verbatim(name, &mut cursor) => self.result += &latex[start..cursor.at],
                name => match self.use_of(name, &mut cursor).filter(|_| depth < DEEPEST) {
                    Some(body) => self.expand_after_command(&body, depth + 1),
                    None => self.result += &latex[start..cursor.at],
                },
            }
        }
    }

    /// `\le\maxn` must not become `\leN`, so a letter is kept apart from a command before it.
    fn expand_after_command(&mut self, body: &str, depth: usize) {
        let mut before = self.result.bytes().rev().take(40);
        let is_open = before.find(|b| !b.is_ascii_alphabetic()) == Some(b'\\');
        self.result.extend(is_open.then_some(' '));
        self.expand(body, depth);
    }

    fn define(&mut self, cursor: &mut Cursor) {
        cursor.eat("*");
        let name = match cursor.eat("\\") {
            true => cursor.name(),
            false => cursor.group().trim().trim_start_matches('\\'),
        };
        let listed = cursor.take_while(|c| c == '#' || c.is_ascii_digit());
        let count = cursor.option().and_then(|count| count.parse().ok());
        let definition = Macro {
            arguments: count.unwrap_or(listed.len() / 2).min(9),
            default: cursor.option().map(str::to_owned),
            body: cursor.group().to_owned(),
        };
        self.macros.insert(name.to_owned(), definition);
    }

    /// The body of a macro, with the arguments that follow in their places.
    fn use_of(&mut self, name: &str, cursor: &mut Cursor) -> Option<String> {
        let definition = self.macros.get(name)?;
        self.bytes_left = self.bytes_left.checked_sub(definition.body.len() + 1)?;
        let default = definition.default.as_deref();
        let mut arguments = Vec::from_iter(default.map(|it| cursor.option().unwrap_or(it)));
        arguments.resize_with(definition.arguments, || cursor.group());
        let mut pieces = definition.body.split('#');
        let mut body = pieces.next()?.to_owned();
        for piece in pieces {
            let number = piece.get(..1).and_then(|digit| digit.parse::<usize>().ok());
            match number.and_then(|number| arguments.get(number.checked_sub(1)?)) {
                Some(argument) => {
                    self.bytes_left = self.bytes_left.checked_sub(argument.len())?;
                    body.extend([argument, &piece[1..]]);
                }
                None => body.extend(["#", piece]),
            }
        }
        Some(body)
    }
}
