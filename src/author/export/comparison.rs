//! A comparison as a checker, for the judges that do not compare as juiz does.

use std::collections::BTreeSet;
use std::fmt::Write;

use unicode_normalization::char::decompose_canonical;

use crate::base::model::{Case, Clause, Comparison, Folding, Mode, Package, Protocol, Verdict};
use crate::compare::wording::{self, Wording};

#[cfg(test)]
mod tests;

/// The parts of the checker, each of which uses only those before it.
const PARTS: [&str; 5] = [
    include_str!("comparison/text.c"),
    include_str!("comparison/fold.c"),
    include_str!("comparison/numbers.c"),
    include_str!("comparison/words.c"),
    include_str!("comparison/main.c"),
];

/// The checker takes these apart by arithmetic, so its table leaves them out.
const HANGUL_SYLLABLES: std::ops::RangeInclusive<char> = '\u{AC00}'..='\u{D7A3}';

/// How the checker is called. It gives its reason on stderr.
pub const PROTOCOL: Protocol = Protocol::new(
    &[Protocol::INPUT, Protocol::OUTPUT, Protocol::ANSWER],
    &[
        Clause::verdict(&[0], Verdict::Ac),
        Clause::verdict(&[1], Verdict::Wa),
        Clause::verdict(&[2], Verdict::Pe),
    ],
);

/// The comparison that judges a case, if no checker does.
pub fn of(package: &Package, case: &Case) -> Comparison {
    let own = case.options().comparison;
    own.unwrap_or(package.terms.comparison)
}

/// The source of a checker that rules as `comparison` does. Every comparison has one.
///
/// It is one file that compiles as C99 and as C++, and needs only the standard library. The answer
/// may be as it was saved, but not in UTF-16.
pub fn checker_source(mut comparison: Comparison, wording: &Wording) -> String {
    if comparison.mode == Mode::Numbers {
        comparison.folding = wording::FOLDING.folding;
        comparison.ignores_accents = wording::FOLDING.ignores_accents;
    }
    let mut source = settings(comparison);
    source += &tables(comparison);
    source += "/* The words in which the answers differ. The last of each list only fills it. */\n";
    source += &word_table("BESIDE_NUMBERS", &wording.beside_numbers);
    source += &word_table("WITHOUT_NUMBERS", &wording.without_numbers);
    for part in PARTS {
        source += "\n";
        source += part;
    }
    source
}

fn settings(comparison: Comparison) -> String {
    let mode = match comparison.mode {
        Mode::Exact => "EXACT",
        Mode::Lines => "LINES",
        Mode::LineTokens => "LINE_TOKENS",
        Mode::Tokens => "TOKENS",
        Mode::Numbers => "NUMBERS",
    };
    let folding = match comparison.folding {
        Folding::None => "KEEP_CASE",
        Folding::Ascii => "FOLD_ASCII",
        Folding::Unicode => "FOLD_UNICODE",
    };
    let ignores_accents = u8::from(comparison.ignores_accents);
    let [absolute, relative] = [comparison.absolute, comparison.relative]
        .map(|tolerance| tolerance.map_or(-1.0, |tolerance| tolerance.min(f64::MAX)));
    format!(
        "/* A checker written by juiz. Usage: checker input output answer */\n\
         \n\
         enum Mode {{ EXACT, LINES, LINE_TOKENS, TOKENS, NUMBERS }};\n\
         enum Folding {{ KEEP_CASE, FOLD_ASCII, FOLD_UNICODE }};\n\
         \n\
         static const enum Mode MODE = {mode};\n\
         static const enum Folding FOLDING = {folding};\n\
         static const int IGNORES_ACCENTS = {ignores_accents};\n\
         /* A negative tolerance stands for none. */\n\
         static const double ABSOLUTE_TOLERANCE = {absolute:e};\n\
         static const double RELATIVE_TOLERANCE = {relative:e};\n"
    )
}

/// The facts of Unicode that the comparison needs, from the same tables that juiz compares with.
fn tables(comparison: Comparison) -> String {
    let mut letters = Vec::new();
    let mut lowercase = Vec::new();
    let mut decompositions = Vec::new();
    if comparison.folding == Folding::Unicode {
        lowercase = replacements(|character| character.to_lowercase().collect());
    }
    if comparison.ignores_accents {
        letters = letter_ranges();
        decompositions = replacements(decomposition);
    }
    [
        "\n/* The first and the last character of each run of letters. */\n",
        &table("LETTERS[][2]", &letters),
        "/* A character, and the characters that replace it. */\n",
        &table("LOWERCASE[][5]", &lowercase),
        &table("DECOMPOSITIONS[][5]", &decompositions),
    ]
    .concat()
}

fn word_table(name: &str, words: &BTreeSet<String>) -> String {
    let mut text = format!("static const char *const {name}[] = {{\n");
    for word in words {
        let bytes = word.bytes().map(|byte| match byte {
            0..0x80 => char::from(byte).to_string(),
            _ => format!("\\{byte:o}"),
        });
        let _ = writeln!(text, "\"{}\",", String::from_iter(bytes));
    }
    text + "\"\"};\n"
}

fn letter_ranges() -> Vec<Vec<char>> {
    let letters: Vec<char> = ('\0'..=char::MAX).filter(|c| c.is_alphabetic()).collect();
    letters
        .chunk_by(|a, b| u32::from(*a) + 1 == u32::from(*b))
        .map(|run| vec![run[0], run[run.len() - 1]])
        .collect()
}

fn decomposition(character: char) -> Vec<char> {
    if HANGUL_SYLLABLES.contains(&character) {
        return vec![character];
    }
    let mut parts = Vec::new();
    decompose_canonical(character, |part| parts.push(part));
    parts
}

/// Each character beyond ASCII that `replace` changes, followed by what it becomes.
fn replacements(replace: impl Fn(char) -> Vec<char>) -> Vec<Vec<char>> {
    // The planes after the third hold no character that has a case or a decomposition.
    ('\u{80}'..='\u{2FFFF}')
        .map(|character| (character, replace(character)))
        .filter(|(character, replacement)| *replacement != [*character])
        .map(|(character, replacement)| [vec![character], replacement].concat())
        .collect()
}

/// A C array. Its last row matches no character, and is there because an array cannot be empty.
fn table(declarator: &str, rows: &[Vec<char>]) -> String {
    let mut text = format!("static const long {declarator} = {{\n");
    for line in rows.chunks(6) {
        for row in line {
            let codes: Vec<_> = row.iter().map(|c| u32::from(*c).to_string()).collect();
            let _ = write!(text, "{{{}}},", codes.join(","));
        }
        text += "\n";
    }
    text + "{0x110000}};\n"
}
