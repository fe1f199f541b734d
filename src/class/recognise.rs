//! What reading a class needs to know about programming languages.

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
