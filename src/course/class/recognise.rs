//! What reading a class needs to know about programming languages.

use crate::source::language::Languages;

pub trait Recognise {
    /// Returns the language that a file's extension stands for, in any letter case.
    fn language_of(&self, file_name: &str) -> Option<String>;
    /// Whether the file is one that programs include, such as a header.
    fn is_companion(&self, file_name: &str) -> bool;
    /// Guesses the language that a text is written in, and returns its extension.
    fn extension_for(&self, text: &str) -> Option<String>;
    /// Whether the source has a main function. A script always counts as having one.
    fn is_program(&self, file_name: &str, text: &str) -> bool;
}

impl Recognise for Languages {
    fn language_of(&self, file_name: &str) -> Option<String> {
        self.by_extension(file_name.as_ref())
            .map(|language| language.name.clone())
    }

    fn is_companion(&self, file_name: &str) -> bool {
        Self::is_companion(self, file_name.as_ref())
    }

    fn extension_for(&self, text: &str) -> Option<String> {
        self.of_text(text)
            .map(|language| language.sources.extensions[0].clone())
    }

    fn is_program(&self, file_name: &str, text: &str) -> bool {
        self.of_file(file_name.as_ref(), text)
            .is_some_and(|language| language.is_program(text))
    }
}
