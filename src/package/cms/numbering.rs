//! What a case and its files are called, by its number from 0.

use std::path::Path;

/// What CMS calls a case.
pub fn codename(number: usize) -> String {
    format!("{number:03}")
}

pub fn input_path(number: usize) -> String {
    format!("input/input{number}.txt")
}

pub fn output_path(number: usize) -> String {
    format!("output/output{number}.txt")
}

/// How many inputs there are before the first number that has none.
pub fn count_inputs(root: &Path) -> usize {
    (0..)
        .take_while(|number| root.join(input_path(*number)).exists())
        .count()
}
