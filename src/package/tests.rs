//! Damaged packages of every format. A reader gives a problem that stays within its folder, or an
//! error that says where the damage is; it never panics.

use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::locate::{Contests, Locator};
use super::modules::Modules;
use crate::base::Result;
use crate::base::archive::{self, Budget};
use crate::base::files::{self, Scratch};
use crate::base::model::{Package, Size};
use crate::base::testing::seeded;

/// Small sound packages. A line `=== format` starts one, and a line `--- path` starts a file.
const SEEDS: &str = include_str!("../../tests/fixtures/seed-packages.txt");

/// What an edit may put into a file.
const WORDS: [&str; 30] = [
    "",
    "0",
    "-1",
    "1e999",
    "nan",
    ".inf",
    "18446744073709551616",
    "0.0000001",
    "null",
    "true",
    "[]",
    "{}",
    "[[1]]",
    "&a [*a]",
    "\"",
    ":",
    "\n",
    "\r\n",
    "\t",
    "#",
    "<",
    "%",
    "%300d",
    "*",
    "{",
    "é",
    "\u{feff}",
    "../outside",
    "/etc/passwd",
    "\0",
];

type Files = Vec<(String, String)>;

fn seeds() -> Vec<(String, Files)> {
    let file = |text: &str| {
        let (path, body) = text.split_once('\n').unwrap_or((text, ""));
        (path.to_owned(), format!("{}\n", body.trim_end()))
    };
    let package = |text: &str| {
        let mut parts = text.split("\n--- ");
        (parts.next().unwrap().to_owned(), parts.map(file).collect())
    };
    SEEDS.split("=== ").skip(1).map(package).collect()
}

#[derive(Clone, Debug)]
enum Edit {
    ReplaceWord(Index, &'static str),
    Insert(Index, &'static str),
    RepeatLine(Index),
    DropLine(Index),
    Truncate(Index),
    RemoveFile,
}

fn edits() -> impl Strategy<Value = Vec<(Index, Edit)>> {
    let word = || (any::<Index>(), select(&WORDS[..]));
    let edit = prop_oneof![
        6 => word().prop_map(|(at, word)| Edit::ReplaceWord(at, word)),
        1 => word().prop_map(|(at, word)| Edit::Insert(at, word)),
        1 => any::<Index>().prop_map(Edit::RepeatLine),
        2 => any::<Index>().prop_map(Edit::DropLine),
        1 => any::<Index>().prop_map(Edit::Truncate),
        1 => Just(Edit::RemoveFile),
    ];
    prop::collection::vec((any::<Index>(), edit), 1..4)
}

/// Applies an edit to a file that is drawn by its length, so that most edits fall on settings.
fn apply(files: &mut Files, which: Index, edit: &Edit) {
    let weights = files
        .iter()
        .enumerate()
        .flat_map(|(at, (_, text))| vec![at; text.len() + 1]);
    let position = *which.get(&weights.collect::<Vec<_>>());
    let text = &mut files[position].1;
    let place = |at: &Index| text.floor_char_boundary(at.index(text.len() + 1));
    let mut lines: Vec<_> = text.split_inclusive('\n').chain([""]).collect();
    *text = match edit {
        Edit::ReplaceWord(at, word) => {
            let is_in_word = |c: char| c.is_alphanumeric() || "._-/".contains(c);
            let (before, after) = text.split_at(place(at));
            [
                before.trim_end_matches(is_in_word),
                word,
                after.trim_start_matches(is_in_word),
            ]
            .concat()
        }
        Edit::Insert(at, word) => [&text[..place(at)], word, &text[place(at)..]].concat(),
        Edit::RepeatLine(at) => {
            lines.insert(at.index(lines.len()), *at.get(&lines));
            lines.concat()
        }
        Edit::DropLine(at) => {
            lines.remove(at.index(lines.len()));
            lines.concat()
        }
        Edit::Truncate(at) => text[..place(at)].to_owned(),
        Edit::RemoveFile => return drop(files.remove(position)),
    };
}

fn write_folder(root: &Path, files: &Files) {
    for (name, text) in files {
        let path = root.join(name);
        std::fs::create_dir_all(files::folder_of(&path)).unwrap();
        std::fs::write(path, text).unwrap();
    }
}

fn zip_of(files: &Files) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, text) in files {
        writer.start_file(name, options).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.add_symlink("link", &files[0].0, options).unwrap();
    writer.finish().unwrap().into_inner()
}

fn read(path: &Path, scratch: &Scratch) -> Result<Package> {
    let modules = Modules::with(&[]);
    Locator::new(scratch, &modules, Contests::Refused)
        .read(path)?
        .swap_remove(0)
}

#[test]
fn the_seeds_are_sound_as_folders_and_as_zips() {
    for (format, files) in seeds() {
        let folder = tempfile::tempdir().unwrap();
        write_folder(&folder.path().join("p"), &files);
        std::fs::write(folder.path().join("p.zip"), zip_of(&files)).unwrap();
        for name in ["p", "p.zip"] {
            let package = read(&folder.path().join(name), &Scratch::default());
            let package = package.unwrap_or_else(|why| panic!("{format}: {why}"));
            assert_eq!(package.cases.len(), 2, "{format}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_package_is_read_or_refused(seed in any::<Index>(), edits in edits()) {
        let (_, mut files) = seed.get(&seeds()).clone();
        for (which, edit) in &edits {
            apply(&mut files, *which, edit);
        }
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("package");
        write_folder(&root, &files);
        std::fs::write(folder.path().join("outside"), "1\n").unwrap();
        let scratch = Scratch::default();
match read(&root, &scratch) {
            Ok(package) => {
                let limits = package.terms.limits;
                prop_assert!(!limits.time.is_zero() && limits.memory > Size(0));
                let max = package.terms.scoring.as_ref().and_then(|group| group.max);
                prop_assert!(max.is_none_or(f64::is_finite));
                for path in super::own_files::judged_with(&package).flat_map(|path| path.canonicalize()) {
                    let is_staged = path.starts_with(scratch.root().unwrap());
                    prop_assert!(path.starts_with(&root) || is_staged, "{path:?}");
                }
            }
            Err(why) => prop_assert!(why.to_string().contains("package"), "{why}"),
        }
    }

    #[test]
    fn a_damaged_zip_is_unpacked_within_its_folder_and_budget_or_not_at_all(
        seed in any::<Index>(),
        changes in prop::collection::vec((any::<Index>(), any::<u8>()), 1..6),
    ) {
        const BUDGET: Size = Size::kib(16);
        let mut zip = zip_of(&seed.get(&seeds()).1);
        for (at, byte) in changes {
            *at.get_mut(&mut zip) = byte;
        }
        let folder = tempfile::tempdir().unwrap();
        let (path, into) = (folder.path().join("p.zip"), folder.path().join("into"));
        std::fs::write(&path, zip).unwrap();
        let unpacked = archive::unpack(&path, &into, &mut Budget::new(BUDGET, 100));
        let written = walkdir::WalkDir::new(folder.path()).into_iter().flatten();
        let written: Vec<_> = written.filter(|entry| !entry.file_type().is_dir() && entry.path() != path).collect();
        prop_assert!(unpacked.is_ok() || written.is_empty());
        prop_assert!(written.iter().all(|entry| entry.path().starts_with(&into)));
        let size: u64 = written.iter().map(|entry| entry.metadata().unwrap().len()).sum();
        prop_assert!(size <= BUDGET.0);
    }
}
