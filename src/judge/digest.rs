//! The digests of a problem's cases.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::OnceLock;

use crate::base::blob::Blob;
use crate::base::digest::Digest;
use crate::base::fileset::{self, Links};
use crate::base::model::Case;
use crate::run::scheduler::Scheduler;

/// Each is worked out when it is first needed, and is `None` if its case cannot be read.
#[derive(Default)]
pub struct CaseDigests(OnceLock<Vec<OnceLock<Option<CaseVersion>>>>);

struct CaseVersion {
    digest: Digest,
    /// The stamps that the case's files had before they were read for the digest.
    stamps: [Option<FileStamp>; 2],
}

/// A file's length, and the time of its last change.
type FileStamp = (u64, i64, i64);

impl CaseDigests {
    pub fn of(&self, cases: &[Case], index: usize) -> Option<Digest> {
        Some(self.version(cases, index)?.digest)
    }

    pub fn of_all(&self, cases: &[Case], scheduler: &Scheduler) -> Vec<Option<Digest>> {
        scheduler.map_in_process(&Vec::from_iter(0..cases.len()), |index| {
            self.of(cases, *index)
        })
    }

    /// A case that was edited while it was being judged has a result that belongs to no digest.
    pub fn if_unchanged(&self, cases: &[Case], index: usize) -> Option<Digest> {
        let version = self.version(cases, index)?;
        (version.stamps == stamps(&cases[index])).then_some(version.digest)
    }

    fn version(&self, cases: &[Case], index: usize) -> Option<&CaseVersion> {
        let versions = self
            .0
            .get_or_init(|| Vec::from_iter(cases.iter().map(|_| OnceLock::new())));
        let read = || {
            let stamps = stamps(&cases[index]);
            let digest = digest(&cases[index])?;
            Some(CaseVersion { digest, stamps })
        };
        versions[index].get_or_init(read).as_ref()
    }
}

/// The files count as they were saved, since an output that equals the answer byte for byte passes.
fn digest(case: &Case) -> Option<Digest> {
    let Case {
        name,
        input,
        answer,
        size: _,
        fault: None,
        options: _,
    } = case
    else {
        return None;
    };
    let contents = [input].into_iter().chain(answer).map(Blob::open);
    let contents = contents.collect::<Result<Vec<_>, _>>().ok()?;
    let folder = case.options().files.as_ref();
    let files = folder.map(|folder| fileset::open_below(folder, Links::Followed));
    Some(Digest::of(
        "case",
        (name, contents, case.options(), files.transpose().ok()?),
    ))
}

fn stamps(case: &Case) -> [Option<FileStamp>; 2] {
    let stamp = |path: &Path| {
        let metadata = path.metadata().ok()?;
        Some((metadata.len(), metadata.ctime(), metadata.ctime_nsec()))
    };
    [Some(&case.input), case.answer.as_ref()].map(|content| stamp(content?.path()?))
}
