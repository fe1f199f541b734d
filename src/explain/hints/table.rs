//! A table of mistakes, and finding the rows that the facts of a failure bear out.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex_lite::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::{Text, clip, regex};
use crate::source::language::Language;

/// A sentence quotes at most this many characters of a fact.
const LONGEST_QUOTE: usize = 60;
const BLANK: &str = r"\{\w+\}";

/// What is known of a failure, as texts by name.
pub type Facts = BTreeMap<String, String>;

/// `T` is the trial that a row may ask for before its hint is given.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table<T = ()> {
    #[serde(rename = "hint")]
    pub rows: Vec<Row<T>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row<T> {
    pub name: String,
    /// With none it holds for every language.
    #[serde(default)]
    languages: Vec<String>,
    /// Each of these facts must be known, and hold a match of its pattern.
    when: BTreeMap<String, Pattern>,
    /// None of these may.
    #[serde(default)]
    unless: BTreeMap<String, Pattern>,
    /// The cause and the fix. `{name}` stands for a fact, or for a named group of a pattern.
    en: String,
    pt: String,
    pub trial: Option<T>,
    /// A pattern for the code at fault, or for its first group. It counts if only one line has it.
    pub at: Option<Pattern>,
    /// For a mistake in reading, a pattern whose first group is the line of the input to show.
    pub input_line: Option<Pattern>,
}

/// A regular expression, compiled when it is first needed.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| regex(&self.text))
    }
}

/// A row that the facts bear out.
pub struct MatchedRow<'a, T> {
    pub row: &'a Row<T>,
    pub sentence: Text,
    /// What the named groups of its patterns matched.
    pub groups: Facts,
}

impl<T: DeserializeOwned> Table<T> {
    pub fn parse(text: &str) -> Self {
        toml::from_str(text).expect("a test reads every table")
    }

    /// The rows that hold, in their order.
    pub fn matching_rows<'a>(
        &'a self,
        language: &Language,
        facts: &Facts,
    ) -> impl Iterator<Item = MatchedRow<'a, T>> {
        let is_for_it = |row: &&Row<T>| {
            row.languages.is_empty() || row.languages.iter().any(|name| language.is_a(name))
        };
        self.rows
            .iter()
            .filter(is_for_it)
            .filter_map(|row| row.matched(facts))
    }
}

impl<T> Row<T> {
    /// Whether the sentence has a blank, which is filled from the facts.
    pub fn has_blank(&self) -> bool {
        regex(BLANK).is_match(&self.en)
    }

    fn matched(&self, facts: &Facts) -> Option<MatchedRow<'_, T>> {
        let mut groups = Facts::new();
        for (fact, pattern) in &self.when {
            let captures = pattern.regex().captures(facts.get(fact)?)?;
            for name in pattern.regex().capture_names().flatten() {
                if let Some(group) = captures.name(name) {
                    groups.insert(name.to_owned(), group.as_str().to_owned());
                }
            }
        }
        let rules_it_out = |(fact, pattern): (&String, &Pattern)| {
            facts
                .get(fact)
                .is_some_and(|text| pattern.regex().is_match(text))
        };
        if self.unless.iter().any(rules_it_out) {
            return None;
        }
        let value = |name: &str| groups.get(name).or(facts.get(name));
        let sentence = Text::new(filled(&self.en, value), filled(&self.pt, value));
        Some(MatchedRow {
            row: self,
            sentence,
            groups,
        })
    }
}

/// Braces around anything but a known name are the sentence's own.
fn filled<'a>(sentence: &str, value: impl Fn(&str) -> Option<&'a String>) -> String {
    let mut pieces = sentence.split('{');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((value(name)?, rest)))
        {
            Some((value, rest)) => result += &(clip(value, LONGEST_QUOTE) + rest),
            None => result += &format!("{{{piece}"),
        }
    }
    result
}

#[cfg(test)]
impl<T> Table<T> {
    /// Panics unless every pattern compiles, and every row is translated with the same blanks.
    pub fn assert_sound(&self) {
        let blank = regex(BLANK);
        let blanks = |text| {
            std::collections::BTreeSet::from_iter(blank.find_iter(text).map(|found| found.as_str()))
        };
        for row in &self.rows {
            let conditions = row.when.values().chain(row.unless.values());
            for pattern in conditions.chain(&row.at).chain(&row.input_line) {
                pattern.regex();
            }
            assert_ne!(row.en, row.pt, "{}", row.name);
            assert_eq!(blanks(&row.en), blanks(&row.pt), "{}", row.name);
        }
    }
}
