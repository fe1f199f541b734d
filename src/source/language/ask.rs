//! Asking a tool about itself. It runs unconfined, so it never sees a stranger's files or text.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::base::cache::Cache;
use crate::base::digest::Digest;

/// A command that runs in the root folder, where no project's settings can steer a shim.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir("/").stdin(Stdio::null());
    command
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The answer that an earlier run kept. Asking again can take longer than judging does.
pub fn kept_answer(cache: &Cache, key: Digest) -> Option<String> {
    String::from_utf8(cache.get(key)?).ok()
}

/// A text that changes when the file does, or when a link on the way leads elsewhere.
pub fn stamp(path: &Path) -> String {
    let Ok(file) = path.metadata() else {
        return String::new();
    };
    let modified = (file.mtime(), file.mtime_nsec());
    format!("{path:?} {} {} {modified:?}", file.ino(), file.len())
}
