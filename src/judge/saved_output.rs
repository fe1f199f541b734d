//! Keeping all that a solution printed on a case that it failed.

use std::fs::{self, File};
use std::path::Path;

use crate::base::files::{folder_of, plain_path};
use crate::base::{At, Result, overwriting};
use crate::run::execution::Recording;

/// Writes `<case>.stdout` and `<case>.stderr` below `folder`, in place of any that are there.
pub fn save(folder: &Path, case: &str, recording: &Recording) -> Result<()> {
    for (extension, blob) in [("stdout", &recording.stdout), ("stderr", &recording.stderr)] {
        let path = folder.join(plain_path(&format!("{case}.{extension}")));
        overwriting::check(&path)?;
        let write = || {
            fs::create_dir_all(folder_of(&path))?;
            // What is there may be a link, which must not be written through.
            let _ = fs::remove_file(&path);
            blob.copy_to(&mut File::create_new(&path)?)
        };
        write().at(&path)?;
    }
    Ok(())
}
