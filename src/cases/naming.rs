//! What a file's name says about it: input or answer, and of which case. Names are bytes here,
//! since they need not be UTF-8.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The words for an input and its answer, as folders and as prefixes. Longer words come first.
const WORDS: [(&str, &str); 4] = [
    ("input", "output"),
    ("in", "out"),
    ("entrada", "saida"),
    ("entrada", "saída"),
];

/// In order of preference.
const ANSWER_EXTENSIONS: [&str; 3] = [".ans", ".sol", ".out"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Any,
    /// Only `.in` and `.ans`: there, `.out` is an illustration.
    Kattis,
}

/// Sorts inputs first, then answers in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    /// A name such as `input.txt`, which is a case only if its answer is there too.
    PossibleInput,
    Answer(u8),
}

pub struct Reading {
    /// Equal for an input and its answers.
    pub key: Vec<u8>,
    pub name: Vec<u8>,
    pub role: Role,
    /// Tells apart namings that share a key, such as `in1` and `input1.txt`.
    pub style: u8,
}

fn without_suffix<'a>(name: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    (!stem.is_empty() && end.eq_ignore_ascii_case(suffix.as_bytes())).then_some(stem)
}

fn is_number(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(u8::is_ascii_digit)
}

/// What follows `word` in `in`, `in1`, `in_1b` or `in1.2`, but not in `index` or `in1.cpp`.
fn after_word<'a>(stem: &'a [u8], word: &str) -> Option<&'a [u8]> {
    let (start, rest) = stem.split_at_checked(word.len())?;
    let numbered = || match rest {
        [b'_' | b'-' | b'.' | b' ', rest @ ..] | rest => rest
            .split(|byte| *byte == b'.')
            .all(|piece| piece.first().is_some_and(u8::is_ascii_digit)),
    };
    (start.eq_ignore_ascii_case(word.as_bytes()) && (rest.is_empty() || numbered())).then_some(rest)
}

/// The word for the answers that go with a folder of inputs.
fn answer_folder(folder: &[u8]) -> Option<&'static str> {
    WORDS
        .iter()
        .find(|(input, _)| folder.eq_ignore_ascii_case(input.as_bytes()))
        .map(|words| words.1)
}

fn is_answer_folder(folder: &[u8]) -> bool {
    WORDS
        .iter()
        .any(|(_, answer)| folder.eq_ignore_ascii_case(answer.as_bytes()))
}

/// Whether a folder of this name holds one side of the cases, rather than a group.
pub fn is_side_folder(name: &str) -> bool {
    answer_folder(name.as_bytes()).is_some() || is_answer_folder(name.as_bytes())
}

/// Each folder of a relative path, innermost first, with what precedes and follows it.
fn folders(path: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], &[u8])> {
    memchr::memrchr_iter(b'/', path).map(|end| {
        let start = memchr::memrchr(b'/', &path[..end]).map_or(0, |slash| slash + 1);
        (&path[..start], &path[start..end], &path[end + 1..])
    })
}

/// The place of the `in/` folder that a file lies below, if it does.
pub fn input_folder_place(path: &[u8]) -> Option<&[u8]> {
    folders(path)
        .find(|(_, folder, _)| answer_folder(folder).is_some())
        .map(|(before, ..)| before)
}

/// Reads a path under the cases folder. An `out/` folder counts only at a place that `has_inputs`.
pub fn read(path: &[u8], scheme: Scheme, has_inputs: impl Fn(&[u8]) -> bool) -> Option<Reading> {
    if scheme == Scheme::Kattis {
        let input = without_suffix(path, ".in").map(|stem| (stem, Role::Input));
        let (stem, role) =
            input.or_else(|| Some((without_suffix(path, ".ans")?, Role::Answer(0))))?;
        return Some(Reading {
            key: stem.to_vec(),
            name: stem.to_vec(),
            role,
            style: 0,
        });
    }
    let side = folders(path).find_map(|(before, folder, after)| match answer_folder(folder) {
        Some(_) => Some((Role::Input, [before, after].concat())),
        None if is_answer_folder(folder) && has_inputs(before) => {
            Some((Role::Answer(0), [before, after].concat()))
        }
        None => None,
    });
    let (side, path) = side
        .as_ref()
        .map_or((None, path), |(role, path)| (Some(*role), path));
    let (group, file) = path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1));
    let bare = without_suffix(file, ".txt").unwrap_or(file);
    let reading = |stem: &[u8], family: u8, shared: &[u8], role: Role, word: usize| Reading {
        key: [
            group,
            shared,
            &[
                0,
                if side.is_some() {
                    family.to_ascii_uppercase()
                } else {
                    family
                },
            ],
        ]
        .concat(),
        name: [group, stem].concat(),
        role: match (side, role) {
            (Some(Role::Answer(_)), Role::Input | Role::PossibleInput) => Role::Answer(0),
            (Some(Role::Input), Role::PossibleInput) => Role::Input,
            _ => role,
        },
        style: (word as u8) << 1 | u8::from(bare.len() < file.len()),
    };

    if let Some(stem) = without_suffix(bare, ".in") {
        return Some(reading(stem, b'e', stem, Role::Input, 0));
    }
    for (rank, extension) in (1..).zip(ANSWER_EXTENSIONS) {
        if let Some(stem) = without_suffix(bare, extension) {
            return Some(reading(stem, b'e', stem, Role::Answer(rank), 0));
        }
    }
    for (index, (input, answer)) in WORDS.into_iter().enumerate() {
        let word = index.min(2);
        if let Some(rest) = after_word(bare, input) {
            let role = if rest.is_empty() {
                Role::PossibleInput
            } else {
                Role::Input
            };
            return Some(reading(bare, b'w', rest, role, word));
        } else if let Some(rest) = after_word(bare, answer) {
            return Some(reading(bare, b'w', rest, Role::Answer(0), word));
        }
    }
    let numbered_answer = without_suffix(file, ".a").filter(|stem| is_number(stem));
    match (side, numbered_answer) {
        (Some(_), Some(stem)) => Some(reading(stem, b'e', stem, Role::Answer(0), 0)),
        (Some(_), None) if without_suffix(file, ".md").is_some() => None,
        (Some(role), None) => Some(reading(bare, b'e', bare, role, 0)),
        (None, Some(stem)) => Some(reading(stem, b'n', stem, Role::Answer(0), 0)),
        // Elsewhere than in `tests/`, a file called `1383` is more often a compiled solution.
        (None, None) if is_number(file) => {
            let role = if group.ends_with(b"tests/") {
                Role::Input
            } else {
                Role::PossibleInput
            };
            Some(reading(file, b'n', file, role, 0))
        }
        (None, None) => None,
    }
}

/// Where the missing answer of an input belongs, in the input's own naming.
pub fn answer_path(input: &Path) -> PathBuf {
    let path = input.as_os_str().as_bytes();
    let file = input.file_name().unwrap_or_default().as_bytes();
    let bare = without_suffix(file, ".txt").unwrap_or(file);
    let txt = &file[bare.len()..];
    let across = folders(path).find_map(|(before, folder, after)| {
        let moved = [before, answer_folder(folder)?.as_bytes(), b"/", after].concat();
        Some((PathBuf::from(OsStr::from_bytes(&moved)), after == file))
    });
    let by_extension = without_suffix(bare, ".in").map(|stem| [stem, b".out", txt].concat());
    let by_word = || {
        WORDS
            .iter()
            .find_map(|(i, a)| Some([a.as_bytes(), after_word(bare, i)?, txt].concat()))
    };
    let has_extension = by_extension.is_some();
    let renamed = by_extension.or_else(by_word);
    // An `in/` folder further up may lie above the cases folder, so it is the last resort.
    let (place, file) = match (across, renamed) {
        (Some((moved, true)), renamed)
            if !has_extension || moved.parent().is_some_and(Path::is_dir) =>
        {
            (moved, renamed.unwrap_or_else(|| file.to_vec()))
        }
        (_, Some(renamed)) => (input.to_owned(), renamed),
        (Some((moved, _)), None) if !is_number(file) => (moved, file.to_vec()),
        _ => (input.to_owned(), [file, b".a"].concat()),
    };
    place.with_file_name(OsStr::from_bytes(&file))
}
