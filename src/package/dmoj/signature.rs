//! Signature graders: a program in C or C++ that calls the solution's functions.

use super::data::DataFiles;
use crate::base::Result;
use crate::base::model::{Extras, Grader, Include};
use crate::package::yaml::Node;

/// The solution is built through a file of the second name, which includes it under the first.
const SOLUTION: &str = "submission";
const WRAPPER: &str = "submission_with_header";

pub fn add_grader(settings: &Node, data: &mut DataFiles, extras: &mut Extras) -> Result<()> {
    let entry = data.file(&settings.required("entry")?)?;
    let header = settings.required("header")?;
    let header_name = header.file_name()?;
    let mut prefix = format!("#include \"{header_name}\"\n");
    if settings.read("allow_main", Node::boolean)? != Some(true) {
        prefix += "#define main main_set_aside\n";
    }
    // The entry is compiled in the solution's language, whatever its own extension is.
    for language in ["c", "cpp"] {
        let folder = data.staging.folder()?;
        let wrapper = format!("{WRAPPER}.{language}");
        let text = format!("{prefix}#include \"{SOLUTION}.{language}\"\n");
        data.staging
            .write(&folder.join(&wrapper), &text.into_bytes().into())?;
        data.staging
            .copy(&entry, &folder.join(format!("grader.{language}")))?;
        data.staging
            .copy(&data.file(&header)?, &folder.join(header_name))?;
        extras.includes.push(Include {
            grader: Some(Grader {
                program: wrapper.into(),
                solution_name: SOLUTION.to_owned(),
            }),
            ..Include::folder(language, folder)
        });
        let flags = vec!["-DSIGNATURE_GRADER".to_owned()];
        extras.flags.insert(language.to_owned(), flags);
    }
    Ok(())
}
