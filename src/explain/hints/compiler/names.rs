//! What the source and the standard library know of the name that a diagnostic is about.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Facts;
use super::code::Code;
use crate::base::LazyRegex;
use crate::source::language::Language;
use crate::source::lexer::words;

/// For each language, the names in each header or package.
type Library = BTreeMap<String, BTreeMap<String, String>>;

static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| toml::from_str(include_str!("library.toml")).expect("the table is valid"));
static NAME: LazyRegex = LazyRegex::new(concat!(
    r"^([\w/+.]+): No such file|^'([\w/+.]+)' file not found|^package (\w+) does not",
    r"|symbol: +\w+ (\S+?)(?:\(|\n|$)|^[^'\n]*'(?:std::)?([^\s'(]+)[^']*'",
));
static SUGGESTED_NAME: LazyRegex = LazyRegex::new(r"did you mean '(\w+)'");
static SUGGESTED_HEADER: LazyRegex = LazyRegex::new(r"is defined in header '<([\w.]+)>'");

/// The key, among a language's headers, of the names that need none.
const BUILT_IN: &str = "built-in";
const TYPE: &str = r"\b(?:int|long|short|float|double|char|bool|boolean|void|auto|var|string|[A-Z]\w*|\w+<[\w<>, ]*>)";
/// Shorter names are one letter away from too many others.
const SHORTEST_MISSPELLING: usize = 4;
const MOST_CANDIDATES: usize = 5;

/// Adds `name`, and those of `header`, `included`, `similar`, `similar_here`, `declared`, `declared_line`,
/// `mention_line`, `first_use` and `used_result` that are known.
pub fn add_facts(code: &Code, language: &Language, line: Option<usize>, facts: &mut Facts) {
    if let Some(name) = subject(facts) {
        let headers = headers_of(language);
        let holds_it = |(_, names): &&(&str, &str)| words(names).any(|word| word == name);
        let listed = headers.iter().find(holds_it);
        let listed = listed.map(|(header, _)| header.to_string());
        if let Some(header) = listed.or_else(|| suggested(&SUGGESTED_HEADER, "details", facts)) {
            facts.insert("header".into(), header.to_string());
            if code.text.contains(&format!("<{header}>")) || code.text.contains("<bits/stdc++.h>") {
                facts.insert("included".into(), header.to_string());
            }
        }
        // A compiler also suggests names from the depths of its headers, which no beginner meant.
        let similar = suggested(&SUGGESTED_NAME, "message", facts)
            .filter(|word| declaration(code, word).is_some())
            .or_else(|| similar(code, &headers, &name));
        // A name of the same function that is nearly it is likelier than one of another function.
        let above = Vec::from_iter(code.text.lines().take(line.unwrap_or(0)));
        let function = above.iter().rev().take_while(|text| !text.starts_with('}'));
        let mut names_here = function.flat_map(|text| words(text));
        if similar
            .as_ref()
            .is_some_and(|word| names_here.any(|own| own == word))
        {
            facts.insert("similar_here".into(), "yes".into());
        }
        facts.extend(similar.map(|word| ("similar".into(), word)));
        add_uses(code, &name, line, facts);
        facts.insert("name".into(), name);
    }
    if let Some(call) = line.and_then(|line| use_of_result(code, line)) {
        facts.insert("used_result".into(), call);
    }
}

/// What the compiler itself proposes in a fact.
fn suggested(pattern: &LazyRegex, fact: &str, facts: &Facts) -> Option<String> {
    Some(pattern.captures(facts.get(fact)?)?[1].to_owned())
}

/// The name that a diagnostic is about. javac gives it under the message.
fn subject(facts: &Facts) -> Option<String> {
    let found = ["message", "details"]
        .into_iter()
        .find_map(|fact| NAME.captures(facts.get(fact)?))?;
    let name = found.iter().skip(1).flatten().next()?;
    Some(name.as_str().to_owned())
}

/// C++ has C's headers after its own.
fn headers_of(language: &Language) -> Vec<(&'static str, &'static str)> {
    let has = |key: &str| language.is_a(key) || (key == "c" && language.is_a("cpp"));
    let tables = LIBRARY.iter().rev().filter(|(key, _)| has(key));
    let headers = tables.flat_map(|(_, headers)| headers);
    headers.map(|(key, names)| (&key[..], &names[..])).collect()
}

/// A name of the source or the library that differs from `name` by case, or by one slip.
fn similar(code: &Code, headers: &[(&str, &str)], name: &str) -> Option<String> {
    let is_alike = |word: &&str| is_misspelling(name, word);
    let in_source: BTreeSet<_> = words(&code.text).filter(is_alike).collect();
    let mut in_source = in_source.into_iter().take(MOST_CANDIDATES);
    let declared = in_source.find(|word| declaration(code, word).is_some());
    let files = headers.iter().map(|(header, _)| *header);
    let in_library = headers.iter().flat_map(|(_, names)| words(names));
    let mut in_library = in_library.chain(files.filter(|header| *header != BUILT_IN));
    declared
        .or_else(|| in_library.find(is_alike))
        .map(Into::into)
}

/// `nota3` is no misspelling of `nota2`.
fn is_misspelling(name: &str, word: &str) -> bool {
    if name == word || name.len().abs_diff(word.len()) > 1 {
        return false;
    }
    let letters = |text: &str| text.replace(char::is_numeric, "");
    name.eq_ignore_ascii_case(word)
        || (name.len().min(word.len()) >= SHORTEST_MISSPELLING
            && letters(name) != letters(word)
            && strsim::osa_distance(name, word) == 1)
}

/// Where the first declaration of a variable or function ends.
fn declaration(code: &Code, name: &str) -> Option<usize> {
    declarations(code, name)?.first().copied()
}

fn declarations(code: &Code, name: &str) -> Option<Vec<usize>> {
    let others = r"(?:\w+(?:\[\w*\])*(?:\s*=[^,;(){}]*)?\s*,[\s*]*)*";
    let name = regex_lite::escape(name);
    let declares = Regex::new(&format!(r"{TYPE}(?:\[\])*[ \t*&]+{others}{name}\b")).ok()?;
    let ends = declares.find_iter(&code.text).map(|found| found.end());
    Some(ends.collect())
}

/// Whether a declaration is in a block or a list of parameters that opens below `line`. It then
/// declares another variable than the one that `line` uses.
fn is_in_later_block(code: &Code, line: usize, declared: usize) -> bool {
    let between = code.text[..declared].lines().skip(line);
    let depth = between
        .flat_map(str::chars)
        .fold(0_usize, |depth, sign| match sign {
            '{' | '(' => depth + 1,
            '}' | ')' => depth.saturating_sub(1),
            _ => depth,
        });
    depth > 0
}

fn add_uses(code: &Code, name: &str, line: Option<usize>, facts: &mut Facts) {
    let Ok(mention) = Regex::new(&format!(r"\b{}\b", regex_lite::escape(name))) else {
        return;
    };
    if let Some(first) = mention.find(&code.text) {
        let line = code.line_of(first.start());
        facts.insert("mention_line".into(), line.to_string());
    }
    let is_meant = |&end: &usize| !line.is_some_and(|line| is_in_later_block(code, line, end));
    let Some(declared) = declarations(code, name)
        .into_iter()
        .flatten()
        .find(is_meant)
    else {
        return;
    };
    let declared_line = code.line_of(declared);
    facts.insert("declared_line".into(), declared_line.to_string());
    match line {
        Some(line) if declared_line < line => facts.insert("declared".into(), "above".into()),
        Some(line) if declared_line > line => facts.insert("declared".into(), "below".into()),
        _ => None,
    };
    // The statement that first uses it, with `@` in the name's place.
    let mut statements = code.text[declared..].split([';', '{', '}']);
    if let Some(first) = statements.find(|statement| mention.is_match(statement)) {
        facts.insert("first_use".into(), mention.replace_all(first, "@").into());
    }
}

/// The name of the function that holds `line`, if some call uses what it returns.
fn use_of_result(code: &Code, line: usize) -> Option<String> {
    static HEADING: LazyRegex = LazyRegex::new(r"^\w[\w<>,:*& ]*[ *&](\w+) *\(");
    let above = code.text.lines().take(line);
    let heading = above.filter_map(|text| HEADING.captures(text)).last()?;
    let name = &heading[1];
    let call = Regex::new(&format!(r"(?:[=,(+*/<!-]|return)\s*{name}\s*\(")).ok()?;
    call.is_match(&code.text).then(|| name.to_owned())
}
