//! What `generate` wrote, and from what. It lies beside the cases, so that it travels with them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::files::Draft;
use crate::base::{At, Result, Text, decode, say};
use crate::package::cases;

const FILE: &str = ".generated.json";
pub const JOURNAL: &str = ".generated.journal";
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
            .map_err(|why| say::record_unreadable(why.clipped(200)))
            .at(&path)
    }

    fn parse(text: &str) -> Result<Self> {
        let record: Self = serde_json::from_str(text).map_err(Text::complaint)?;
        if record.version != VERSION {
            return Err(say::version_numbered(record.version));
        }
        // The names become paths of files to remove, so none may lead out of the folder.
        for name in record.cases.keys() {
            cases::check_group_name(name)?;
        }
        Ok(record)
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
