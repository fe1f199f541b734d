//! Regular expressions in other tools' dialects, matched in time linear in the output.

mod javascript;
mod posix;
mod writer;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

pub use posix::Flags;

use super::excerpt;
use crate::base::{Result, say};

const LONGEST_SOURCE: usize = 64 << 10;

/// The size of the automaton bounds the time that each byte of output can take.
const LARGEST_AUTOMATON: usize = 256 << 10;

/// An expression in the syntax of `regex_automata`. It is compiled for each use, so that a file
/// of many expressions takes little memory.
#[derive(Debug, Hash)]
pub struct Pattern(String);

impl Pattern {
    /// An extended expression as glibc reads it in the C locale. It matches bytes.
    pub fn posix(source: &[u8], flags: Flags) -> Result<Self> {
        Self::translated(source, || posix::translate(source, flags))
    }

    /// An expression as JavaScript reads it with no flags. It matches UTF-8.
    pub fn javascript(source: &str) -> Result<Self> {
        Self::translated(source.as_bytes(), || javascript::translate(source))
    }

    fn translated(source: &[u8], translate: impl FnOnce() -> Result<String>) -> Result<Self> {
        let checked = || {
            if source.len() > LONGEST_SOURCE {
                return Err(say::pattern_too_large());
            }
            let pattern = Self(translate()?);
            pattern.compile().ok_or_else(say::pattern_too_large)?;
            Ok(pattern)
        };
        checked().map_err(|why| say::bad_pattern(excerpt(source), why))
    }

    /// A translation is well formed, so only its size or depth can make this fail.
    fn compile(&self) -> Option<Regex> {
        let config = Regex::config()
            .nfa_size_limit(Some(LARGEST_AUTOMATON))
            .utf8_empty(false);
        let mut builder = Regex::builder();
        builder
            .configure(config)
            .syntax(syntax::Config::new().utf8(false));
        builder.build(&self.0).ok()
    }

    pub fn is_found_in(&self, text: &[u8]) -> bool {
        self.compile().is_some_and(|regex| regex.is_match(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn posix(source: &str) -> Result<Pattern> {
        Pattern::posix(source.as_bytes(), Flags::default())
    }

    #[test]
    fn posix_expressions_mean_what_they_do_in_glibc() {
        for (source, matching, other) in [
            ("^a.b$", "a\nb", "a\nb\n"),
            (r"^[\d]+$", r"d\", "1"),
            (r"\d", "d", "1"),
            ("^[]a-]+$", "]-a", "b"),
            ("^[[:digit:]]{,2}x", "12x", "123x"),
            ("^a+?b)", "b)", "b"),
            (r"\<a\w\>", "-ab-", "abc"),
            ("^..$", "é", "e"),
        ] {
            let pattern = posix(source).unwrap();
            assert!(pattern.is_found_in(matching.as_bytes()), "{source}");
            assert!(!pattern.is_found_in(other.as_bytes()), "{source}");
        }
    }

    #[test]
    fn javascript_expressions_mean_what_they_do_in_node() {
        for (source, matching, other) in [
            ("^a.b$", "aéb", "a\nb"),
            (r"^\d+\s\w$", "12\u{a0}_", "12 é"),
            (r"a[^]b{x}\:", "a\nb{x}:", "ab{x}:"),
            (r"^[\w-.[]+?$", "a-.[", ","),
            (r"(?<n>\u00e9|\x41){2}\b", "éA", "éAb"),
        ] {
            let pattern = Pattern::javascript(source).unwrap();
            assert!(pattern.is_found_in(matching.as_bytes()), "{source}");
            assert!(!pattern.is_found_in(other.as_bytes()), "{source}");
        }
    }

    #[test]
    fn what_is_malformed_or_costly_is_refused() {
        for source in [
            "(",
            "*a",
            "a{2,1}",
            "[b-a]",
            "[a",
            "a\\",
            r"(a)\1",
            "(a{999}){999}",
        ] {
            assert!(posix(source).is_err(), "{source}");
            assert!(Pattern::javascript(source).is_err(), "{source}");
        }
        for source in ["(?=a)", "(?<!a)", "(?i)a", "a**", ")"] {
            assert!(Pattern::javascript(source).is_err(), "{source}");
        }
    }

    #[test]
    fn nested_repetition_does_not_backtrack() {
        assert!(
            !posix("^(a+)+$")
                .unwrap()
                .is_found_in(&[&[b'a'; 5000][..], b"!"].concat())
        );
    }
}
