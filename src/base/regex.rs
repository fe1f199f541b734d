//! Regular expressions that are part of juiz's own code, and so are known to be valid.

use std::ops::Deref;
use std::sync::OnceLock;

use regex_lite::Regex;

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// One that is compiled when it is first used.
pub struct LazyRegex(&'static str, OnceLock<Regex>);

impl LazyRegex {
    pub const fn new(pattern: &'static str) -> Self {
        Self(pattern, OnceLock::new())
    }
}

impl Deref for LazyRegex {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| regex(self.0))
    }
}
