//! `lenient`: building the C and C++ that was written for Windows.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::stage::Staged;
use crate::base::blob::Blob;
use crate::base::decode::ascii_in_place;
use crate::base::model::Habit;
use crate::base::splice;
use crate::base::{LazyRegex, Result};
use crate::source::lexer::{self, Token};

/// Every source of a program that has a stand-in starts with this file.
pub const HEADER: &str = "juiz_windows.h";

/// The headers that only Windows has, and the stand-ins for what each declares.
const STAND_INS: [(Habit, &[&str], &str); 3] = [
    (
        Habit::Conio,
        &["conio.h", "conio.c", "conio2.h"],
        include_str!("habits/conio.h"),
    ),
    (
        Habit::WindowsConsole,
        &["windows.h"],
        include_str!("habits/windows.h"),
    ),
    (Habit::ScanfS, &[], include_str!("habits/scanf_s.h")),
];

const PREAMBLE: &str = "#pragma GCC system_header\n#include <stdio.h>\n";

/// The name of the function that a line of a stand-in defines.
static DEFINITION: LazyRegex = LazyRegex::new(r"^#define (\w+)\(");

/// The path and the text of each of a program's own files of code.
fn code_files(staged: &Staged) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let language = &staged.language;
    let is_c = staged.info.language.is_some() && (language.is_a("c") || language.is_a("cpp"));
    let code = (staged.files.iter()).filter(|(path, _)| is_c && language.is_code(path));
    code.map(|(path, blob)| Ok((path.clone(), blob.to_vec()?)))
        .collect()
}

/// Makes a `void main` a function that a proper `main` calls, so that its exit status is 0.
pub fn wrap_void_main(staged: &mut Staged) -> Result<()> {
    static MAIN: LazyRegex = LazyRegex::new(r"(\w*)\s*\b(main)\s*\(([^()]*)\)\s*\{");
    if staged.info.driver.is_some() {
        return Ok(());
    }
    for (path, bytes) in code_files(staged)? {
        let code = lexer::code_only(&ascii_in_place(&bytes), staged.language.syntax());
        // Where there are several, the preprocessor chooses.
        let [main] = &Vec::from_iter(MAIN.captures_iter(&code))[..] else {
            continue;
        };
        let is_void =
            |name: &regex_lite::Match| &main[1] == "void" || returns_nothing(&code[name.end()..]);
        let Some(name) = main.get(2).filter(is_void) else {
            continue;
        };
        let call = match main[3].contains(',') {
            true => "int argc, char **argv) { void_main(argc, argv)",
            false => "void) { void_main()",
        };
        let wrapper = format!("\nint main({call}; return 0; }}\n");
        let end = bytes.len()..bytes.len();
        let changes = vec![(name.range(), "void_main"), (end, &wrapper)];
        staged.files.insert(path, splice(&bytes, changes).into());
        staged.info.habits.insert(Habit::VoidMain);
    }
    Ok(())
}

/// Whether the first body in some code has a `return` with no value, as one of a `void` function may.
fn returns_nothing(code: &str) -> bool {
    static BARE_RETURN: LazyRegex = LazyRegex::new(r"\breturn\s*;");
    let mut depth = 0;
    let end = code.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == '}' && depth == 0
    });
    BARE_RETURN.is_match(&code[..end.unwrap_or(0)])
}

/// The program with stand-ins for what it takes from Windows, if it takes anything.
pub fn with_stand_ins(mut staged: Staged) -> Result<Option<Staged>> {
    let files = code_files(&staged)?;
    let texts = Vec::from_iter(files.iter().map(|(_, bytes)| ascii_in_place(bytes)));
    let syntax = staged.language.syntax();
    let tokens = Vec::from_iter(texts.iter().flat_map(|text| lexer::tokens(text, syntax)));
    let uses = Uses::of(&tokens);
    let mut header = String::new();
    for (habit, names, text) in STAND_INS {
        let is_its_header = |name: &&&str| names.contains(&name.to_lowercase().as_str());
        let included = Vec::from_iter(uses.included.iter().filter(is_its_header));
        let mut defined = text.lines().filter_map(defined_in);
        if included.is_empty() && !defined.any(|name| uses.lacks(name)) {
            continue;
        }
        for name in included {
            let path = staged.folder.join(name);
            staged.files.entry(path).or_insert(Blob::EMPTY);
        }
        // A function that the program defines for itself needs no stand-in.
        let is_needed = |line: &&str| defined_in(line).is_none_or(|name| uses.lacks(name));
        header.extend(text.lines().filter(is_needed).flat_map(|line| [line, "\n"]));
        staged.info.habits.insert(habit);
    }
    if header.is_empty() {
        return Ok(None);
    }
    let keys = format!("#define JUIZ_READS_KEYS {}\n", u8::from(uses.reads_keys));
    let header = [PREAMBLE, &keys, &header].concat().into_bytes();
    staged.add_beside_main([(HEADER.into(), header.into())].into());
    Ok(Some(staged))
}

pub fn has_stand_ins(staged: &Staged) -> bool {
    staged.files.contains_key(&staged.folder.join(HEADER))
}

fn defined_in(line: &str) -> Option<&str> {
    Some(DEFINITION.captures(line)?.get(1)?.as_str())
}

/// What a program's code names.
#[derive(Default)]
struct Uses<'a> {
    included: BTreeSet<&'a str>,
    called: BTreeSet<&'a str>,
    defined: BTreeSet<&'a str>,
    /// Whether it uses the key that `getch` returns, rather than only waiting for one.
    reads_keys: bool,
    /// Whether the last function that was defined is `main`, whose `return getch()` only waits.
    is_in_main: bool,
}

impl<'a> Uses<'a> {
    fn of(tokens: &[Token<'a>]) -> Self {
        let mut uses = Self::default();
        // For each bracket that is open, the position of the token before it.
        let mut open = Vec::new();
        for (position, token) in tokens.iter().enumerate() {
            match token {
                Token::Include(name) => drop(uses.included.insert(name)),
                Token::Symbol('(') => open.push(position.saturating_sub(1)),
                Token::Symbol(')') => {
                    if let Some(at) = open.pop() {
                        uses.add(&tokens[..=at], tokens.get(position + 1));
                    }
                }
                _ => {}
            }
        }
        uses
    }

    /// Takes in a name with brackets, which ends `before` and is followed by `after`.
    fn add(&mut self, before: &[Token<'a>], after: Option<&Token>) {
        let [.., previous, Token::Word(name)] = before else {
            return;
        };
        if after == Some(&Token::Symbol('{')) {
            self.defined.insert(name);
            if !["if", "for", "while", "switch", "catch"].contains(name) {
                self.is_in_main = *name == "main";
            }
            return;
        }
        self.called.insert(name);
        let is_statement = (matches!(previous, Token::Symbol(';' | '{' | '}' | ')' | ':'))
            || (self.is_in_main && *previous == Token::Word("return")))
            && after == Some(&Token::Symbol(';'));
        self.reads_keys |= name.trim_start_matches('_').starts_with("getch")
            && *name != "getchar"
            && !is_statement;
    }

    fn lacks(&self, name: &str) -> bool {
        self.called.contains(name) && !self.defined.contains(name)
    }
}
