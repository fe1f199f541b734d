//! Files that a solution uses in place of stdin and stdout.

use std::path::Path;

use crate::base::blob::Blob;
use crate::base::model::NamedFiles;
use crate::base::{Text, say};
use crate::build::Program;
use crate::run::execution::{Execution, FilesOut, Finished, Input, Stdin, WorkingFolder};

/// Moves an execution's input into the named file, and asks for the named output.
pub fn apply(files: &NamedFiles, execution: &mut Execution) {
    if let Some(name) = &files.input
        && let Stdin::File(input) = &mut execution.stdin
    {
        let input = std::mem::replace(input, Input::of(Blob::EMPTY)).blob;
        execution.files_in.insert(name.clone(), input);
    }
    if let Some(name) = &files.output {
        execution.files_in.remove(name);
        execution.files_out = FilesOut::Named(vec![name.clone()]);
        execution.limits.disk.0 += execution.limits.output.0;
    }

    let uses_files = !execution.files_in.is_empty() || files.output.is_some();
    if uses_files && matches!(execution.working_folder, WorkingFolder::Users) {
        move_out_of_users_folder(execution);
    }
}

/// The user's own command must run where the files are, and still find the files that it names.
fn move_out_of_users_folder(execution: &mut Execution) {
    execution.working_folder = WorkingFolder::Own;
    for word in &mut execution.program.command {
        let path = Path::new(word);
        if path.exists()
            && !execution.files_in.contains_key(path)
            && let Ok(absolute) = std::path::absolute(path)
        {
            *word = absolute.into();
        }
    }
}

/// A program's output: the named file if there is one, else `stdout`. The error says that the
/// program did not write that file.
pub fn output(files: &NamedFiles, finished: &Finished, stdout: Blob) -> Result<Blob, Text> {
    let Some(name) = &files.output else {
        return Ok(stdout);
    };
    finished.files.get(name).cloned().ok_or_else(|| {
        let printed = (stdout.len() > 0).then(say::printed_instead_of_writing);
        say::output_file_missing(name.display()).then(printed)
    })
}

/// A note for a failed program whose source never names the input file.
pub fn note(files: &NamedFiles, program: &Program) -> Option<Text> {
    let name = files.input.as_ref()?.display().to_string();
    // A program may join the name from its stem and its extension.
    let stem = format!("\"{}\"", name.split('.').next().unwrap_or_default());
    let text = program.info.without_comments();
    let is_unaware = program.info.language.is_some()
        && program.info.driver.is_none()
        && !text.contains(&name)
        && !text.contains(&stem);
    is_unaware.then(|| say::input_is_in_file(name))
}
