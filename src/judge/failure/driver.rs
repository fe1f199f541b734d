//! A function that a driver calls and the solution does not define as it should.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::{Text, regex, say};
use crate::build::SourceInfo;
use crate::source::lexer::words;

/// How linkers, compilers and interpreters say that a name is missing. Each captures the name.
const MISSING: [&str; 7] = [
    r"undefined reference to [`'‘](?:\w+::)*(\w+)",
    r"implicit declaration of function [‘'](\w+)",
    r"[‘'](\w+)[’'] was not declared",
    r"symbol:\s+method (\w+)",
    r"(?:cannot import name|has no attribute|NameError: name) '(\w+)'",
    r"(\w+) is not a function",
    r"undefined: (\w+)",
];

/// A name that is at least this like the missing one is taken for a misspelling of it.
const LEAST_LIKENESS: f64 = 0.8;

/// A note on the first function of the driver's that `printed` says is missing.
pub fn missing_function(info: &SourceInfo, printed: &str) -> Option<Text> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| regex(&MISSING.join("|")));
    let driver = info.driver.as_ref()?;
    let mut missing = PATTERN
        .captures_iter(printed)
        .filter_map(|captures| captures.iter().skip(1).flatten().next());
    let name = missing
        .find(|name| words(&driver.text).any(|word| word == name.as_str()))?
        .as_str();
    let file = &driver.solution_file;
    let code = info.code_only();
    if words(&code).any(|word| word == name) {
        return Some(say::function_unusable(name, file));
    }
    let likeness = |word: &str| strsim::jaro_winkler(&word.to_lowercase(), &name.to_lowercase());
    let alike = words(&code).filter(|word| likeness(word) >= LEAST_LIKENESS);
    let nearest = alike
        .filter(|word| !words(&driver.text).any(|known| known == *word))
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Some(
        say::function_missing(name, file)
            .then(nearest.map(|word| say::function_misspelt(word, name))),
    )
}
