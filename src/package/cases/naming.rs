//! What a file's name says: whether it is an input or an answer, and of which case.
//!
//! Names are bytes here, since they need not be UTF-8.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::sides::{Folder, SIDE_WORDS, file_name_start, folders, is_answer_word};

const INPUT_EXTENSIONS: [&str; 2] = [".in", ".inp"];

/// The extensions of an answer, in order of preference.
const ANSWER_EXTENSIONS: [&str; 4] = [".ans", ".sol", ".out", ".res"];

/// Which namings count as cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Any,
    /// Only `.in` and `.ans` count, because a Kattis package uses `.out` for illustrations.
    Kattis,
}

/// What a file is to its case. Inputs sort first, then answers in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    /// A file such as `input.txt` is an input only if its answer is there too.
    PossibleInput,
    /// The answer with the lowest rank is used.
    Answer(u8),
}

/// Tells apart files that share a key, such as `in1` and `input1.txt`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    /// The index in [`SIDE_WORDS`] of the word that starts the name, or 0 if none does.
    word: u8,
    has_txt: bool,
}

pub struct ParsedName {
    /// An input and its answers have equal keys.
    pub key: Vec<u8>,
    /// The name of the case, if the file is an input.
    pub name: Vec<u8>,
    pub role: Role,
    pub style: Style,
}

/// Parses a path that is relative to the cases folder. An `out/` folder holds answers only if
/// `has_inputs` is true of its parent.
pub fn parse(
    path: &[u8],
    scheme: Scheme,
    has_inputs: impl Fn(&[u8]) -> bool,
) -> Option<ParsedName> {
    if scheme == Scheme::Kattis {
        return parse_kattis(path);
    }
    for folder in folders(path) {
        let side = if folder.holds_inputs() {
            Role::Input
        } else if is_answer_word(folder.name) && has_inputs(folder.parent) {
            Role::Answer(0)
        } else {
            continue;
        };
        return parse_any(&[folder.parent, folder.rest].concat(), Some(side));
    }
    parse_any(path, None)
}

fn parse_kattis(path: &[u8]) -> Option<ParsedName> {
    let (stem, role) = match without_suffix(path, ".in") {
        Some(stem) => (stem, Role::Input),
        None => (without_suffix(path, ".ans")?, Role::Answer(0)),
    };
    Some(ParsedName {
        key: stem.to_vec(),
        name: stem.to_vec(),
        role,
        style: Style::default(),
    })
}

/// Parses a path from which the side folder has been removed. `side` is that folder's role.
fn parse_any(path: &[u8], side: Option<Role>) -> Option<ParsedName> {
    let (group, file) = path.split_at(file_name_start(path));
    let bare = without_txt(file);
    let found = match_extension(bare)
        .or_else(|| match_word(bare))
        .or_else(|| match_initial(bare))
        .or_else(|| match side {
            Some(role) => match_in_side_folder(file, role),
            None => match_ans(bare)
                .or_else(|| match_after_problem(bare))
                .or_else(|| match_number(group, file)),
        })?;
    let role = match (side, found.role) {
        (Some(Role::Answer(_)), Role::Input | Role::PossibleInput) => Role::Answer(0),
        (Some(Role::Input), Role::PossibleInput) => Role::Input,
        (_, role) => role,
    };
    // No name holds a zero byte, so the tag keeps the keys of different namings apart.
    let tag = [0, u8::from(side.is_none()), found.pattern as u8];
    Some(ParsedName {
        key: [group, found.problem, found.id, &tag].concat(),
        name: [group, found.stem].concat(),
        role,
        style: Style {
            word: found.word,
            has_txt: bare.len() < file.len(),
        },
    })
}

/// How a file's name marks its role. Only files of one pattern are paired.
#[derive(Clone, Copy)]
enum Pattern {
    /// `x.in` goes with `x.out`.
    Extension,
    /// `01` goes with `01.a`.
    Number,
    /// `in1` goes with `out1`.
    Word,
    /// `I.1` goes with `O.1`.
    Initial,
    /// `A_input0` goes with `A_output0`, and `a.in1` with `a.out1`.
    AfterProblem,
}

/// A file name that matched a [`Pattern`].
struct Match<'a> {
    pattern: Pattern,
    role: Role,
    /// The part that names the case.
    stem: &'a [u8],
    /// The part that an input has in common with its answer.
    id: &'a [u8],
    /// What comes before the word for the role, which they also have in common.
    problem: &'a [u8],
    word: u8,
}

impl<'a> Match<'a> {
    fn new(pattern: Pattern, role: Role, stem: &'a [u8]) -> Self {
        Self {
            pattern,
            role,
            stem,
            id: stem,
            problem: &[],
            word: 0,
        }
    }
}

fn match_extension(name: &[u8]) -> Option<Match<'_>> {
    if let Some(stem) = without_input_extension(name) {
        return Some(Match::new(Pattern::Extension, Role::Input, stem));
    }
    (1..).zip(ANSWER_EXTENSIONS).find_map(|(rank, extension)| {
        let stem = without_suffix(name, extension)?;
        Some(Match::new(Pattern::Extension, Role::Answer(rank), stem))
    })
}

fn match_word(name: &[u8]) -> Option<Match<'_>> {
    (0..).zip(SIDE_WORDS).find_map(|(word, (input, answers))| {
        let (role, id) = match after_word(name, input) {
            Some(id @ []) => (Role::PossibleInput, id),
            Some(id) => (Role::Input, id),
            None => {
                let id = answers.iter().find_map(|answer| after_word(name, answer))?;
                (Role::Answer(0), id)
            }
        };
        Some(Match {
            pattern: Pattern::Word,
            role,
            stem: name,
            id,
            problem: &[],
            word,
        })
    })
}

/// cf-tool saves the answer of `in1.txt` as `ans1.txt`.
fn match_ans(name: &[u8]) -> Option<Match<'_>> {
    let id = after_word(name, "ans").filter(|id| !id.is_empty())?;
    Some(Match {
        id,
        word: match_word(b"in")?.word,
        ..Match::new(Pattern::Word, Role::Answer(1), name)
    })
}

fn match_after_problem(name: &[u8]) -> Option<Match<'_>> {
    (2..name.len()).find_map(|start| {
        let (problem, rest) = name.split_at(start);
        if !matches!(problem.last(), Some(b'_' | b'-' | b'.')) {
            return None;
        }
        let found = match_word(rest).or_else(|| match_ans(rest))?;
        (!found.id.is_empty()).then_some(Match {
            pattern: Pattern::AfterProblem,
            stem: name,
            problem,
            ..found
        })
    })
}

fn match_initial(name: &[u8]) -> Option<Match<'_>> {
    let (role, number) = match name {
        [b'I' | b'i', b'.', number @ ..] => (Role::Input, number),
        [b'O' | b'o', b'.', number @ ..] => (Role::Answer(0), number),
        _ => return None,
    };
    is_number(number).then(|| Match {
        id: number,
        ..Match::new(Pattern::Initial, role, name)
    })
}

/// In a side folder, every file but a Markdown note belongs to a case.
fn match_in_side_folder(file: &[u8], side: Role) -> Option<Match<'_>> {
    if let Some(number) = answer_number(file) {
        return Some(Match::new(Pattern::Extension, Role::Answer(0), number));
    }
    if without_suffix(file, ".md").is_some() {
        return None;
    }
    Some(Match::new(Pattern::Extension, side, without_txt(file)))
}

fn match_number<'a>(group: &[u8], file: &'a [u8]) -> Option<Match<'a>> {
    if let Some(number) = answer_number(file) {
        return Some(Match::new(Pattern::Number, Role::Answer(0), number));
    }
    if !is_number(file) {
        return None;
    }
    // Outside `tests/`, a file called `1383` is more often a compiled solution.
    let role = if group.ends_with(b"tests/") {
        Role::Input
    } else {
        Role::PossibleInput
    };
    Some(Match::new(Pattern::Number, role, file))
}

/// Returns the `01` of Polygon's `01.a`.
fn answer_number(file: &[u8]) -> Option<&[u8]> {
    without_suffix(file, ".a").filter(|stem| is_number(stem))
}

/// Returns where the missing answer of an input belongs, in the input's own naming.
pub fn answer_path(input: &Path) -> PathBuf {
    let path = input.as_os_str().as_bytes();
    let file = input.file_name().unwrap_or_default().as_bytes();
    let renamed = answer_file_name(file);
    let with_name = |path: &Path, name: &[u8]| path.with_file_name(OsStr::from_bytes(name));

    if let Some(folder) = folders(path).find(Folder::holds_inputs) {
        let moved = folder.moved_to_answers();
        let use_answer_folder = if folder.rest == file {
            // The answer of `in/x.in` goes beside it, unless `out/` exists.
            let has_extension = without_input_extension(without_txt(file)).is_some();
            !has_extension || moved.parent().is_some_and(Path::is_dir)
        } else {
            // An `in/` folder further up may lie above the cases folder, so it is the last resort.
            renamed.is_none() && !is_number(file)
        };
        if use_answer_folder {
            return with_name(&moved, renamed.as_deref().unwrap_or(file));
        }
    }
    let renamed = renamed.or_else(|| {
        let problem = match_after_problem(without_txt(file))?.problem;
        Some([problem, &answer_file_name(&file[problem.len()..])?].concat())
    });
    with_name(input, &renamed.unwrap_or_else(|| [file, b".a"].concat()))
}

/// Turns `x.in` into `x.out`, `I.1` into `O.1`, and `input1.txt` into `output1.txt`.
fn answer_file_name(input: &[u8]) -> Option<Vec<u8>> {
    let bare = without_txt(input);
    let txt = &input[bare.len()..];
    if let Some(stem) = without_input_extension(bare) {
        return Some([stem, b".out", txt].concat());
    }
    if let Some(found) = match_initial(bare) {
        return Some([b"O.", found.id, txt].concat());
    }
    SIDE_WORDS.iter().find_map(|(word, answers)| {
        Some([answers[0].as_bytes(), after_word(bare, word)?, txt].concat())
    })
}

/// Returns what follows `word` in `in`, `in1`, `in_1b` or `in1.2`, but not in `index` or `in1.cpp`.
fn after_word<'a>(name: &'a [u8], word: &str) -> Option<&'a [u8]> {
    let (start, rest) = name.split_at_checked(word.len())?;
    if !start.eq_ignore_ascii_case(word.as_bytes()) {
        return None;
    }
    let numbering = match rest {
        [] => return Some(rest),
        [b'_' | b'-' | b'.' | b' ', numbering @ ..] => numbering,
        _ => rest,
    };
    let is_numbered = numbering
        .split(|byte| *byte == b'.')
        .all(|piece| piece.first().is_some_and(u8::is_ascii_digit));
    is_numbered.then_some(rest)
}

/// Strips a suffix in any letter case. Returns `None` if nothing would be left.
fn without_suffix<'a>(name: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    (!stem.is_empty() && end.eq_ignore_ascii_case(suffix.as_bytes())).then_some(stem)
}

fn without_input_extension(name: &[u8]) -> Option<&[u8]> {
    INPUT_EXTENSIONS
        .iter()
        .find_map(|extension| without_suffix(name, extension))
}

fn without_txt(name: &[u8]) -> &[u8] {
    without_suffix(name, ".txt").unwrap_or(name)
}

fn is_number(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(u8::is_ascii_digit)
}
