//! Names of files that every judge and its shell commands leave as they are.

use std::collections::HashSet;

use crate::base::unaccented;

/// Longer names are cut, which leaves room for a number and an extension.
const LONGEST: usize = 100;

/// A name of ASCII letters, digits, `_` and `-` that does not start with `-`.
pub fn plain(name: &str) -> String {
    let name = unaccented(name);
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    match words.join("-") {
        nothing if nothing.is_empty() => "_".to_owned(),
        joined => joined.chars().take(LONGEST).collect(),
    }
}

/// Plain names that are judged in the order given. Judges go by lexicographical order, so they
/// are numbered if that would be another, or if two would be the same.
pub fn in_order<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<_> = names.map(plain).collect();
    // Some tools sort the names with their extensions, which can change the order of `a` and `a-b`.
    let ascends = |pair: &[String]| {
        pair[0] < pair[1]
            && format!("{}.", pair[0]) < format!("{}.", pair[1])
            && format!("{}/", pair[0]) < format!("{}/", pair[1])
    };
    let distinct: HashSet<_> = names.iter().map(|name| name.to_lowercase()).collect();
    if distinct.len() == names.len() && names.windows(2).all(ascends) {
        return names;
    }
    let width = names.len().to_string().len();
    (1..)
        .zip(names)
        .map(|(number, name)| format!("{number:0width$}-{name}"))
        .collect()
}

/// The names that are taken in one folder.
#[derive(Default)]
pub struct Taken(HashSet<String>);

impl Taken {
    /// Takes a plain name for a file or a folder, and keeps its extension.
    pub fn take(&mut self, wanted: &str) -> String {
        let (stem, extension) = match wanted.rsplit_once('.') {
            Some((stem, extension)) => (plain(stem), format!(".{}", plain(extension))),
            None => (plain(wanted), String::new()),
        };
        let mut name = format!("{stem}{extension}");
        let mut copy = 1;
        while !self.0.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}_{copy}{extension}");
        }
        name
    }
}

/// Whether Kattis's format allows a file this name as it is.
pub fn is_allowed(name: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    name.starts_with(is_word) && name.chars().all(|c| is_word(c) || c == '.' || c == '-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_numbered_only_where_the_order_would_change() {
        let ordered = |names: &[&str]| in_order(names.iter().copied()).join(" ");
        assert_eq!(ordered(&["01", "02", "ação 1.x"]), "01 02 acao-1-x");
        assert_eq!(ordered(&["2", "10"]), "1-2 2-10");
        assert_eq!(ordered(&["a", "a-b"]), "1-a 2-a-b");
        assert_eq!(ordered(&["a b", "a+b", "!"]), "1-a-b 2-a-b 3-_");
    }

    #[test]
    fn no_name_is_taken_twice() {
        let mut taken = Taken::default();
        let names = ["a b.c", "A-b.c", "-x"].map(|name| taken.take(name));
        assert_eq!(names, ["a-b.c", "A-b_2.c", "x"]);
    }
}
