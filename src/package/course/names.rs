//! Naming cases after their descriptions.

use std::collections::HashSet;

use crate::base::clip;

/// This keeps `<case>.files` within the length of a file's name.
const LONGEST: usize = 56;

/// The names given so far.
#[derive(Default)]
pub struct CaseNames(HashSet<String>);

impl CaseNames {
    /// Returns a name that is unique and can be given to `--case`. `number` is the case's
    /// position in its file.
    pub fn name(&mut self, number: usize, description: &str) -> String {
        let plain = plain(description);
        let mut name = match plain.chars().next() {
            None => number.to_string(),
            // Such a name would be taken for a flag, or for a hidden file.
            Some('-' | '.') => format!("{number}: {plain}"),
            Some(_) => plain,
        };
        while !self.0.insert(name.clone()) {
            name = format!("{name} ({number})");
        }
        name
    }
}

/// A slash would make a group, and a backslash would be an escape in `--case`.
fn plain(description: &str) -> String {
    let words: Vec<_> = description
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    clip(&words.join(" ").replace(['/', '\\'], "_"), LONGEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_unique_and_plain() {
        let mut names = CaseNames::default();
        let descriptions = ["", " a \t b", "a b", "1", "1/2", "-5", ".."];
        let given: Vec<_> = (1..)
            .zip(descriptions)
            .map(|(number, description)| names.name(number, description))
            .collect();
        assert_eq!(
            given,
            ["1", "a b", "a b (3)", "1 (4)", "1_2", "6: -5", "7: .."]
        );
    }
}
