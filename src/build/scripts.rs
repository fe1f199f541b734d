//! A program that is built and run by its own scripts.

use std::io;
use std::path::Path;

use super::stage::{Staged, fill_in};
use crate::base::blob::Blob;
use crate::base::fileset::Files;
use crate::base::model::Scripted;
use crate::base::{Result, decode, say};
use crate::source::file::is_binary_executable;

/// Stages the files of a scripted program. Its scripts run however they were saved.
pub fn stage(mut files: Files, scripted: &Scripted) -> Result<Staged> {
    for (name, blob) in &mut files {
        let is_named = |script: &String| Path::new(script) == name;
        if is_named(&scripted.run) || scripted.build.iter().any(is_named) {
            make_runnable(blob)?;
        } else {
            clean_if_script(blob)?;
        }
    }
    let mut staged = Staged::as_it_is(files, &scripted.build, "./{main}", &scripted.run);
    staged.is_scripted = true;
    Ok(staged)
}

/// The files of a scripted program once it is built. It runs among a copy of them.
pub fn working_files(staged: &Staged, made: Files) -> Result<Files> {
    let mut files = staged.data.clone();
    files.extend(staged.files.clone());
    files.extend(made);
    let run = files.get_mut(Path::new(&staged.main));
    make_runnable(run.ok_or_else(|| say::build_left_no_program(&staged.main))?)?;
    Ok(files)
}

/// A build may write its folder's path into the scripts that it makes. They run in another folder.
pub fn relocate(made: &mut Files, build_folder: &Path) -> io::Result<()> {
    fill_in(&[(build_folder.display().to_string(), ".".into())], made)
}

/// Makes a file runnable if it has a `#!` line.
pub fn clean_if_script(blob: &mut Blob) -> io::Result<()> {
    if decode::clean(&blob.slice(0, 8)?).starts_with(b"#!") {
        make_runnable(blob)?;
    }
    Ok(())
}

/// A script loses its byte-order mark and its CRs. Without a `#!` line it is for `/bin/sh`, as a
/// shell would have it. A binary, or a script with an archive at its end, stays as it is.
fn make_runnable(blob: &mut Blob) -> io::Result<()> {
    if is_binary_executable(&blob.slice(0, 4)?) {
        return Ok(());
    }
    let mut script = decode::clean(&blob.to_vec()?);
    if script.contains(&0) {
        return Ok(());
    }
    if !script.starts_with(b"#!") {
        script.splice(..0, *b"#!/bin/sh\n");
    }
    *blob = script.into();
    Ok(())
}
