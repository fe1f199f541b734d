//! Holds the files under `cases/` to the design of a suite.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::model::group_of;
use crate::problem::Problem;
use crate::support::files::{self, name_of};

pub struct Designed {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: String,
}

pub fn solved(problem: &dyn Problem, mut input: &[u8]) -> Result<String, String> {
    let mut output = Vec::new();
    problem
        .solve(&mut input, &mut output)
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

/// Checks the groups that `cases` fill, and leaves the others alone. With `JUIZ_WRITE_CASES=1`
/// it writes them afresh first.
pub fn assert_stored(problem: &dyn Problem, cases: &[Designed]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("cases")
        .join(problem.name());
    let groups: BTreeSet<_> = cases.iter().map(|case| group_of(&case.name)).collect();
    let mut designed = Vec::new();
    for Designed {
        name,
        input,
        answer,
    } in cases
    {
        assert_eq!(problem.validate(input), Ok(()), "{name}");
        assert!(
            solved(problem, input).as_ref() == Ok(answer),
            "the reference fails {name}"
        );
        designed.extend([
            (format!("{name}.in"), &input[..]),
            (format!("{name}.out"), answer.as_bytes()),
        ]);
    }
    let bytes: usize = designed.iter().map(|(_, bytes)| bytes.len()).sum();
    assert!(
        cases.len() < 99 && bytes < 1_900_000,
        "too large: {} cases, {bytes} bytes",
        cases.len()
    );

    if std::env::var_os("JUIZ_WRITE_CASES").is_some_and(|value| value == "1") {
        groups
            .iter()
            .for_each(|group| files::remove(&folder.join(group)));
        for (name, bytes) in &designed {
            fs::create_dir_all(folder.join(group_of(name))).unwrap();
            fs::write(folder.join(name), bytes).unwrap();
        }
    }
    let advice = "to rewrite the suite, run `JUIZ_WRITE_CASES=1 cargo test --lib suite`";
    for (name, bytes) in &designed {
        assert!(
            fs::read(folder.join(name)).is_ok_and(|stored| stored == *bytes),
            "{name} differs: {advice}"
        );
    }
    for group in groups {
        for path in files::children(&folder.join(group)) {
            let name = format!("{group}/{}", name_of(&path));
            assert!(
                designed.iter().any(|file| file.0 == name),
                "{name} is not designed: move it to custom/"
            );
        }
    }
}
