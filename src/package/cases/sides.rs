//! Side folders, such as `in/` and `out/`. Each holds one side of the cases: inputs or answers.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// Each name of a folder of inputs, with the names of its folder of answers.
const SIDE_WORDS: [(&str, &[&str]); 3] = [
    ("input", &["output"]),
    ("in", &["out"]),
    ("entrada", &["saida", "saída"]),
];

/// One folder of a path. In `a/in/b/x`, the folder `in` has the parent `a/` and the rest `b/x`.
pub struct Folder<'a> {
    pub parent: &'a [u8],
    pub name: &'a [u8],
    pub rest: &'a [u8],
}

impl Folder<'_> {
    pub fn holds_inputs(&self) -> bool {
        answer_word_for(self.name).is_some()
    }

    /// Returns the whole path, with this folder of inputs replaced by its folder of answers.
    pub fn moved_to_answers(&self) -> PathBuf {
        let name = answer_word_for(self.name).map_or(self.name, str::as_bytes);
        OsStr::from_bytes(&[self.parent, name, b"/", self.rest].concat()).into()
    }
}

/// Returns the folders of a path, innermost first.
pub fn folders(path: &[u8]) -> impl Iterator<Item = Folder<'_>> {
    memchr::memrchr_iter(b'/', path).map(|end| {
        let (parent, name) = path[..end].split_at(file_name_start(&path[..end]));
        Folder {
            parent,
            name,
            rest: &path[end + 1..],
        }
    })
}

/// Returns the parent of the `in/` folder that a file lies below, if there is one.
pub fn input_folder_parent(path: &[u8]) -> Option<&[u8]> {
    Some(folders(path).find(Folder::holds_inputs)?.parent)
}

/// Whether a folder of this name holds inputs or answers, rather than a group of cases.
pub fn is_side_folder(name: &str) -> bool {
    answer_word_for(name.as_bytes()).is_some() || is_answer_word(name.as_bytes())
}

fn answer_word_for(input_word: &[u8]) -> Option<&'static str> {
    SIDE_WORDS
        .iter()
        .find(|(word, _)| input_word.eq_ignore_ascii_case(word.as_bytes()))
        .map(|(_, answers)| answers[0])
}

pub fn is_answer_word(name: &[u8]) -> bool {
    let mut words = SIDE_WORDS.iter().flat_map(|(_, answers)| *answers);
    words.any(|word| name.eq_ignore_ascii_case(word.as_bytes()))
}

pub fn file_name_start(path: &[u8]) -> usize {
    memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)
}
