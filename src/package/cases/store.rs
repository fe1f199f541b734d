//! Adding a case without ever replacing one.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::data_folders::is_data_folder;
use super::naming::{self, Scheme};
use super::sides;
use crate::base::files::{self, Draft};
use crate::base::model::{ADDED_CASES, Case, Package, is_added_group};
use crate::base::{At, Result, say, shown};

/// Within the added cases, this folder holds inputs that a checker judges with no answer.
const FOR_CHECKER: &str = "checker";

/// Adds a case to a package, whole or not at all, and returns the path of its input.
pub fn add(
    package: &Package,
    name: Option<&str>,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf> {
    let group = package.location.added_group.as_deref();
    let name = name.map(|name| group.map_or(name.to_owned(), |group| format!("{group}/{name}")));
    store(
        package.store()?,
        group.unwrap_or(ADDED_CASES),
        name.as_deref(),
        &package.cases,
        input,
        answer,
    )
}

/// Adds an input that only a checker can judge.
pub fn add_for_checker(package: &Package, input: &[u8]) -> Result<PathBuf> {
    let added = package.location.added_group.as_deref();
    let group = format!("{}/{FOR_CHECKER}", added.unwrap_or(ADDED_CASES));
    store(package.store()?, &group, None, &package.cases, input, None)
}

pub fn is_for_checker(case: &Case) -> bool {
    let mut folders = case.name.rsplit('/').skip(1);
    case.answer.is_none()
        && folders.next() == Some(FOR_CHECKER)
        && folders.next().is_some_and(is_added_group)
}

/// A case with no name gets the next number in `group`.
fn store(
    folder: &Path,
    group: &str,
    name: Option<&str>,
    taken: &[Case],
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf> {
    let name = name.map(validated_name).transpose()?;
    fs::create_dir_all(folder).at(folder)?;
    // If the file system has no locks, two writers still overwrite nothing: one of them fails.
    let folder_lock = fs::File::open(folder).at(folder)?;
    let _ = folder_lock.lock();
    let name = name.map_or_else(|| next_name(folder, group, taken), str::to_owned);
    if taken.iter().any(|case| case.name == name) {
        return Err(say::already_exists(&name));
    }
    let path = folder.join(format!("{name}.in"));
    let stem = files::stem_of(&path);
    if let Some((other, _)) = case_files(files::folder_of(&path)).find(|(_, name)| *name == stem) {
        return Err(say::already_exists(shown(&other)));
    }
    write_case(&path, input, answer)?;
    Ok(path)
}

fn write_case(input_path: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<()> {
    let input = Draft::of(input_path, input)?;
    let Some(answer) = answer else {
        return input.create();
    };
    // The case exists as soon as its input does, so the answer is written first.
    let answer_path = input_path.with_extension("out");
    Draft::of(&answer_path, answer)?.create()?;
    input.create().inspect_err(|_| {
        let _ = fs::remove_file(&answer_path);
    })
}

/// Refuses a group in which cases would not be found again.
pub fn check_group_name(group: &str) -> Result<()> {
    validated_name(&format!("{group}/1")).map(drop)
}

/// Strips `.in` from a name, and refuses a name under which the case would not be found again.
fn validated_name(name: &str) -> Result<&str> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    let is_plain = |part: &str| {
        (1..=200).contains(&part.len())
            && !files::is_hidden(part.as_ref())
            && !part.contains(char::is_control)
    };
    if !name.split('/').all(is_plain) {
        return Err(say::bad_case_name(name.escape_debug()));
    }
    let mut groups = name.rsplit('/').skip(1);
    if let Some(group) = groups.clone().find(|group| is_data_folder(group.as_ref())) {
        return Err(say::group_holds_data(group));
    }
    match groups.find(|group| sides::is_side_folder(group)) {
        Some(group) => Err(say::reserved_group(group)),
        None => Ok(name),
    }
}

/// Returns the inputs and answers in one folder, each with the name of its case.
fn case_files(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> + use<> {
    files::children(folder)
        .into_iter()
        .filter(|path| !path.is_dir())
        .filter_map(|path| {
            let parsed = naming::parse(path.file_name()?.as_bytes(), Scheme::Any, |_| false)?;
            parsed.marking.stated?;
            Some((path, String::from_utf8(parsed.name).ok()?))
        })
}

/// Returns `group/N`, where N follows the highest number in use.
fn next_name(folder: &Path, group: &str, taken: &[Case]) -> String {
    let known = taken.iter().filter_map(|case| {
        case.name
            .strip_prefix(&format!("{group}/"))
            .map(str::to_owned)
    });
    let names = case_files(&folder.join(group))
        .map(|(_, name)| name)
        .chain(known);
    let last = names
        .filter_map(|name| name.parse::<u64>().ok())
        .max()
        .unwrap_or(0);
    format!("{group}/{}", u128::from(last) + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_added_at_once_each_get_a_number() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for byte in 0..6 {
                let folder = folder.path();
                scope.spawn(move || {
                    store(folder, ADDED_CASES, None, &[], &[byte], Some(&[byte])).unwrap()
                });
            }
        });
        let read = |name: String| fs::read(folder.path().join(name)).unwrap();
        for number in 1..=6 {
            assert_eq!(
                read(format!("custom/{number}.in")),
                read(format!("custom/{number}.out"))
            );
        }
    }

    #[test]
    fn a_name_that_is_taken_hidden_or_outside_writes_nothing() {
        let outer = tempfile::tempdir().unwrap();
        let folder = outer.path().join("cases");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("x.ANS"), "old").unwrap();
        let absolute = outer.path().join("y").display().to_string();
        for name in [
            "x",
            "x.in",
            "../y",
            &absolute,
            "",
            "a//b",
            "a/",
            ".y",
            "y~",
            "out/y",
            "x.files/y",
            "a\nb",
        ] {
            assert!(
                store(&folder, ADDED_CASES, Some(name), &[], b"1", Some(b"2")).is_err(),
                "{name}"
            );
        }
        assert_eq!(files::descendants(outer.path()).count(), 2);
        assert_eq!(
            store(&folder, ADDED_CASES, Some("g/v1.2"), &[], b"1", Some(b"2")).unwrap(),
            folder.join("g/v1.2.in")
        );
        assert!(folder.join("g/v1.2.out").exists());
    }
}
