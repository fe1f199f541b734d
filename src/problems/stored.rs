//! Checks that the files under `cases/` are the ones that each suite generates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::base::files::{self, name_of};
use crate::base::model::{Problem, group_of};

pub struct GeneratedCase {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: String,
}

/// Returns what the reference solution prints for `input`, or its error.
pub fn solved(problem: &dyn Problem, mut input: &[u8]) -> Result<String, String> {
    let mut output = Vec::new();
    problem
        .solve(&mut input, &mut output)
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

/// Asserts that the files under `cases/` are exactly `cases`, in the groups that those fill.
/// With `JUIZ_WRITE_CASES=1` it rewrites those groups first.
pub fn assert_stored(problem: &dyn Problem, cases: &[GeneratedCase]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("cases")
        .join(problem.name());
    let groups: BTreeSet<_> = cases.iter().map(|case| group_of(&case.name)).collect();
    let mut expected = Files::new();
    for case in cases {
        let name = &case.name;
        assert_eq!(problem.validate(&case.input), Ok(()), "{name}");
        assert!(
            solved(problem, &case.input).as_ref() == Ok(&case.answer),
            "the reference fails {name}"
        );
        expected.insert(format!("{name}.in"), &case.input);
        expected.insert(format!("{name}.out"), case.answer.as_bytes());
    }
    let bytes: usize = expected.values().map(|bytes| bytes.len()).sum();
    assert!(
        cases.len() < 99 && bytes < 1_900_000,
        "too large: {} cases, {bytes} bytes",
        cases.len()
    );

    if std::env::var_os("JUIZ_WRITE_CASES").is_some_and(|value| value == "1") {
        rewrite(&folder, &groups, &expected);
    }
    assert_files(&folder, &groups, &expected);
}

/// The content of each file, by its path below the problem's folder.
type Files<'a> = BTreeMap<String, &'a [u8]>;

fn rewrite(folder: &Path, groups: &BTreeSet<&str>, expected: &Files) {
    for group in groups {
        files::remove(&folder.join(group));
    }
    for (name, bytes) in expected {
        fs::create_dir_all(folder.join(group_of(name))).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}

fn assert_files(folder: &Path, groups: &BTreeSet<&str>, expected: &Files) {
    let advice = "to rewrite the suite, run `JUIZ_WRITE_CASES=1 cargo test --lib suite`";
    for (name, bytes) in expected {
        assert!(
            fs::read(folder.join(name)).is_ok_and(|stored| stored == *bytes),
            "{name} differs: {advice}"
        );
    }
    for group in groups {
        for path in files::children(&folder.join(group)) {
            let name = format!("{group}/{}", name_of(&path));
            assert!(
                expected.contains_key(&name),
                "{name} is not generated: move it to custom/"
            );
        }
    }
}
