//! Each case is noted here before its files are written, so that a run which is killed before it has
//! written the record still leaves word of them.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use super::case_files::CaseFiles;
use super::record::{JOURNAL, Record, RecordedCase};
use crate::base::{At, Result};
use crate::package::cases;

/// Takes in the cases that a run which was killed had written.
pub fn recover(record: &mut Record, folder: &Path) -> Result<()> {
    let Ok(journal) = std::fs::read(folder.join(JOURNAL)) else {
        return Ok(());
    };
    let mut versions = BTreeMap::<String, Vec<RecordedCase>>::new();
    // The last line may have been cut short, and then its files were not written.
    let lines = journal.split(|byte| *byte == b'\n');
    for (name, case) in lines.flat_map(serde_json::from_slice::<(String, RecordedCase)>) {
        cases::check_group_name(&name)?;
        let recorded = Vec::from_iter(record.cases.get(&name).cloned());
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
        record.cases.insert(name, case);
    }
    Ok(())
}

pub fn note(folder: &Path, name: &str, case: &RecordedCase) -> Result<()> {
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
