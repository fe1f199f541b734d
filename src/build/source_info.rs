//! What explanations need to know about a program's source.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::tools::SOURCE_FOLDER;
use crate::base::model::Habit;
use crate::base::{LazyRegex, Text, regex};
use crate::source::language::Language;
use crate::source::lexer::{self, Syntax};

#[derive(Clone, Debug, Default)]
pub struct SourceInfo {
    pub language: Option<Arc<Language>>,
    /// The text of the main file.
    pub text: String,
    pub names: Vec<FileName>,
    /// The class that a Java program starts from.
    pub class: Option<String>,
    /// Whether the source names a file that exists but was not copied with it.
    pub names_outside_file: bool,
    /// The first file and line in which a byte that is not UTF-8 had to be replaced.
    pub replaced_bytes: Option<(String, usize)>,
    /// The driver that it was built with, if it is a module.
    pub driver: Option<DriverInfo>,
    /// What the compiler printed of a source that it compiled.
    pub warnings: String,
    /// Whether there are any, and the user asked for them.
    pub shows_warnings: bool,
    /// Whether it compiled only without its language's preferred flags.
    pub is_plain: bool,
    /// What the user should know of how it was built.
    pub remarks: Vec<Text>,
    /// Those that its build forgave.
    pub habits: BTreeSet<Habit>,
    /// The real paths that the user let its compiler read.
    pub compiler_reads: Vec<PathBuf>,
    /// The user's files that the build read, or looked for and did not find.
    pub files_read: Vec<PathBuf>,
    /// Whether the compiler vouches that those are all.
    pub lists_all_files_read: bool,
    /// The folder that holds the main file of the built program.
    pub folder: PathBuf,
}

#[derive(Clone, Debug, Hash)]
pub struct FileName {
    /// The name under which the file was compiled.
    pub compiled: String,
    /// The name by which the user knows it.
    pub original: String,
}

#[derive(Clone, Debug)]
pub struct DriverInfo {
    /// The text of the driver's program and headers.
    pub text: String,
    /// The file that the driver takes the module from.
    pub module_file: String,
    /// The name by which the user knows that module.
    pub solution_file: String,
}

impl SourceInfo {
    /// The name by which the user knows the main file.
    pub fn main_name(&self) -> &str {
        match &self.driver {
            Some(driver) => &driver.solution_file,
            None => self.names.first().map_or("", |name| &name.original),
        }
    }

    /// The main file's text with spaces for its comments.
    pub fn without_comments(&self) -> String {
        self.read_by(lexer::without_comments)
    }

    /// The same, with spaces for the insides of its strings too.
    pub fn code_only(&self) -> String {
        self.read_by(lexer::code_only)
    }

    fn read_by(&self, read: fn(&str, &Syntax) -> String) -> String {
        let language = self.language.as_ref();
        language.map_or_else(String::new, |language| read(&self.text, language.syntax()))
    }

    /// What the program printed, with the user's own file names in it.
    pub fn with_original_names(&self, printed: &[u8]) -> String {
        let text = without_folder(&self.folder, printed);
        self.rename(without_compile_folder(&text))
    }

    pub(super) fn rename(&self, mut text: String) -> String {
        for FileName { compiled, original } in &self.names {
            if compiled != original {
                text = text.replace(compiled, original);
            }
        }
        text
    }
}

/// What was printed, with the paths of the files in `folder` made relative to it.
pub(super) fn without_folder(folder: &Path, printed: &[u8]) -> String {
    let text = String::from_utf8_lossy(printed);
    if !folder.is_absolute() {
        return text.into_owned();
    }
    without_objects(text.replace(&format!("{}/", folder.display()), ""))
}

/// A program may name the folder in which it was compiled, as Go's panics do. That may have been
/// in an earlier run of the judge, so the folder is known only by its form.
fn without_compile_folder(text: &str) -> String {
    static FOLDER: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r"/(?:\S*/)?juiz-\w+/\d+/{SOURCE_FOLDER}/")));
    if !text.contains("/juiz-") {
        return text.to_owned();
    }
    FOLDER.replace_all(text, "").into_owned()
}

/// The linker names the compiler's temporary object files, which mean nothing to the user.
fn without_objects(text: String) -> String {
    static OBJECT: LazyRegex =
        LazyRegex::new(r"(?m)(^| )(?:\.?/\S*)?\b(?:cc\w{6}|[\w.]+-[0-9a-f]{6})\.o: ?");
    if !text.contains(".o:") {
        return text;
    }
    OBJECT.replace_all(&text, "$1").into_owned()
}
