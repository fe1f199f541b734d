//! Digests that tell whether two pieces of work are the same, wherever their files lie.

use std::path::Path;

use crate::model::{Body, Content, Package, Source};
use crate::support::blob::Blob;
use crate::support::files::descendants;

fn add_content(hasher: &mut blake3::Hasher, content: &Content) {
    // A file that cannot be read is reported where it is judged.
    if let Ok(blob) = Blob::open(content) {
        let _ = blob.copy_to(hasher.update(&blob.len().to_le_bytes()));
    }
}

/// Of a problem's cases: by their names and sizes, or by all that they hold.
pub fn cases(package: &Package, contents: bool) -> String {
    let mut hasher = blake3::Hasher::new();
    for case in &package.cases {
        hasher.update(format!("{:?} {}", case.name, case.size).as_bytes());
        for content in [&case.input]
            .into_iter()
            .chain(&case.answer)
            .filter(|_| contents)
        {
            add_content(&mut hasher, content);
        }
    }
    hasher.finalize().to_string()
}

pub fn source(source: &Source) -> String {
    let mut hasher = blake3::Hasher::new();
    let file = |hasher: &mut _, path: &Path| add_content(hasher, &Content::File(path.to_owned()));
    match &source.body {
        Body::Path(folder) if folder.is_dir() => {
            descendants(folder).for_each(|entry| file(&mut hasher, entry.path()))
        }
        Body::Path(path) => file(&mut hasher, path),
        Body::Missing(_) => {}
        other => drop(hasher.update(format!("{other:?}").as_bytes())),
    }
    hasher.finalize().to_string()
}
