//! What `generate` wrote, and from what. It lies beside the cases, so that it travels with them.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::case_files::CaseFiles;
use crate::base::files::Draft;
use crate::base::{At, Result, Text, clip, decode, say};
use crate::package::cases;

const FILE: &str = ".generated.json";
/// Each case is noted here before its files are written, so that a run which is killed before it has
/// written the record still leaves word of them.
const JOURNAL: &str = ".generated.journal";
const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// The cases by name.
    pub cases: BTreeMap<String, RecordedCase>,
}

/// Every string is a digest that is the same on any machine and in any release.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedCase {
    pub input: String,
    /// An interactive problem has no answers.
    pub answer: Option<String>,
    #[serde(flatten)]
    pub made_from: Ingredients,
    /// Whether the generator printed something else when it was run again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub varies: bool,
}

/// The digests of the programs that a case depends on, each with its arguments or settings.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ingredients {
    pub generator: String,
    pub validators: String,
    pub reference: Option<String>,
}

impl Record {
    /// The record in a folder of cases. It is empty if there is none.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if path.symlink_metadata().is_err() {
            return Ok(Self {
                version: VERSION,
                cases: BTreeMap::new(),
            });
        }
        Self::parse(&decode::read_text(&path)?)
            .map_err(|why| say::record_unreadable(clip(&why.to_string(), 200)))
            .at(&path)
    }

    fn parse(text: &str) -> Result<Self> {
        let record: Self = serde_json::from_str(text).map_err(Text::verbatim)?;
        if record.version != VERSION {
            return Err(Text::verbatim(format!("version {}", record.version)));
        }
        // The names become paths of files to remove, so none may lead out of the folder.
        for name in record.cases.keys() {
            cases::check_group_name(name)?;
        }
        Ok(record)
    }

    /// Takes in the cases that a run which was killed had written.
    pub fn recover(&mut self, folder: &Path) -> Result<()> {
        let Ok(journal) = std::fs::read(folder.join(JOURNAL)) else {
            return Ok(());
        };
        let mut versions = BTreeMap::<String, Vec<RecordedCase>>::new();
        // The last line may have been cut short, and then its files were not written.
        let lines = journal.split(|byte| *byte == b'\n');
        for (name, case) in lines.flat_map(serde_json::from_slice::<(String, RecordedCase)>) {
            cases::check_group_name(&name)?;
            let recorded = Vec::from_iter(self.cases.get(&name).cloned());
            versions.entry(name).or_insert(recorded).push(case);
        }
        for (name, versions) in versions {
            let files = CaseFiles::look(folder, &name, None)?;
            let of_input = versions.iter().rfind(|case| files.has_input_of(case));
            let of_answer = versions.iter().rfind(|case| files.has_answer_of(case));
            let Some(mut case) = of_input.or(of_answer).cloned() else {
                continue;
            };
            // The run may have ended between the two files. The answer is then stale.
            if let Some(other) = of_answer.filter(|other| other.answer != case.answer) {
                case.answer.clone_from(&other.answer);
                case.made_from.reference = None;
            }
            self.cases.insert(name, case);
        }
        Ok(())
    }

    pub fn note_in_journal(folder: &Path, name: &str, case: &RecordedCase) -> Result<()> {
        let path = folder.join(JOURNAL);
        let append = || {
            let mut options = std::fs::File::options();
            let mut file = options
                .create(true)
                .append(true)
                .custom_flags(libc::O_NOFOLLOW)
                .open(&path)?;
            file.write_all(&[b"\n", &serde_json::to_vec(&(name, case))?[..]].concat())
        };
        append().at(&path)
    }

    /// Writes the record if it has changed, which leaves the journal with nothing to add.
    pub fn write(&self, folder: &Path) -> Result<()> {
        if *self != Self::read(folder)? {
            self.replace_file(&folder.join(FILE))?;
        }
        let _ = std::fs::remove_file(folder.join(JOURNAL));
        Ok(())
    }

    fn replace_file(&self, path: &Path) -> Result<()> {
        if self.cases.is_empty() {
            return std::fs::remove_file(path).at(path);
        }
        let draft = Draft::write(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        });
        draft?.update()
    }
}
