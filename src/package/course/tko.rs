//! `tests.toml`, as tko reads it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::names::CaseNames;
use super::saved_text::SavedText;
use super::{CasesFile, check_count};
use crate::base::model::{Case, Comparison, Content, Mode, Package};
use crate::base::{At, Result, clip, files, paths, say, shown};
use crate::package::toml_text::TomlText;

const MOST_LOADS: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    /// Another file, whose tests come before these.
    load: Option<String>,
    #[serde(default)]
    tests: Vec<WrittenTest>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTest {
    label: Option<Scalar>,
    input: Scalar,
    output: Scalar,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text in quotes")]
enum Scalar {
    Text(String),
    Integer(i64),
}

impl Scalar {
    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Integer(number) => number.to_string(),
        }
    }
}

struct Test {
    label: String,
    input: Vec<u8>,
    output: Vec<u8>,
}

impl Test {
    fn new(written: WrittenTest, saved: &SavedText) -> Self {
        let lines = |value: Scalar| {
            let mut bytes = saved.bytes_of(&value.into_text());
            if bytes.last().is_some_and(|last| *last != b'\n') {
                bytes.push(b'\n');
            }
            bytes
        };
        Self {
            label: written.label.map(Scalar::into_text).unwrap_or_default(),
            input: lines(written.input),
            output: lines(written.output),
        }
    }
}

pub fn read(file: &CasesFile, package: &mut Package) -> Result<()> {
    let mut loader = Loader {
        collection: files::folder_of(&file.root.canonicalize().at(&file.root)?).to_owned(),
        loaded: Vec::new(),
    };
    let tests = loader.load(&file.path)?;
    let other_folders = loader.loaded.iter().skip(1);
    let other_folders = other_folders.map(|path| files::folder_of(path).to_owned());
    package.location.folders.extend(other_folders);
    package.terms.comparison = Comparison::new(Mode::Exact);
    add_cases(&file.path, &tests, package);
    Ok(())
}

/// tko leaves out a test that is empty, and one whose input an earlier test has.
fn add_cases(path: &Path, tests: &[Test], package: &mut Package) {
    let mut names = CaseNames::default();
    let mut first_with_input = HashMap::new();
    for (number, test) in (1..).zip(tests) {
        if test.input.is_empty() && test.output.is_empty() {
            continue;
        }
        let (first, output) = *first_with_input
            .entry(&test.input)
            .or_insert((number, &test.output));
        if first == number {
            package.cases.push(Case::new(
                names.name(number, &test.label),
                Content::Memory(test.input[..].into()),
                Some(Content::Memory(test.output[..].into())),
            ));
        } else if *output != test.output {
            let warning = say::repeated_input(shown(path), number, first);
            package.warnings.push(warning);
        }
    }
}

struct Loader {
    /// The folder that holds the problem and its neighbours. No `load` may lead out of it.
    collection: PathBuf,
    loaded: Vec<PathBuf>,
}

impl Loader {
    /// A file that has been loaded already adds nothing.
    fn load(&mut self, path: &Path) -> Result<Vec<Test>> {
        let real = path.canonicalize().at(path)?;
        if self.loaded.contains(&real) {
            return Ok(Vec::new());
        }
        if self.loaded.len() == MOST_LOADS {
            return Err(say::too_many_loads(MOST_LOADS));
        }
        self.loaded.push(real);
        let saved = SavedText::read(path)?;
        let document: Document = TomlText(saved.as_str()).parse().at(path)?;
        let mut tests = match &document.load {
            Some(other) => self.load_from(path, other).at(path)?,
            None => Vec::new(),
        };
        let own = document.tests.into_iter();
        tests.extend(own.map(|test| Test::new(test, &saved)));
        check_count(tests.len()).at(path)?;
        Ok(tests)
    }

    fn load_from(&mut self, path: &Path, other: &str) -> Result<Vec<Test>> {
        let target = files::folder_of(path).join(other);
        let real = target.canonicalize().unwrap_or_else(|_| target.clone());
        if paths::leaves(&self.collection, &target) || files::extension_of(&real) != "toml" {
            return Err(say::load_leads_outside(clip(other, 100)));
        }
        self.load(&target)
    }
}
