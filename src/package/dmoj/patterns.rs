//! Cases that `init.yml` does not list, which are found by the names of their files.

use std::collections::BTreeMap;

use regex_lite::{Regex, RegexBuilder};
use serde_json::{Map, Value, json};

use super::keys::CaseKeys;
use crate::base::{Result, say};
use crate::package::yaml::Node;

/// The size of an expression bounds the time that each name can take.
const LARGEST_EXPRESSION: usize = 32 << 10;

/// What follows the look-ahead in DMOJ's default patterns.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// The list of cases and batches that the files stand for, as `test_cases` would write it.
pub fn list_cases(settings: &CaseKeys, names: &[String]) -> Result<Value> {
    let mut items: BTreeMap<Label, Item> = BTreeMap::new();
    for (side, key) in [("in", "input_format"), ("out", "output_format")] {
        let pattern = Pattern::stated(settings.get_set(key), side)?;
        for name in names {
            let Some((batch, case)) = pattern.position(name) else {
                continue;
            };
            let is_batched = batch.is_some();
            let item = items.entry(batch.unwrap_or(case.clone())).or_default();
            item.is_batch |= is_batched;
            let files = item.cases.entry(case).or_default();
            if let Some(Value::String(other)) = files.insert(side.into(), name.as_str().into()) {
                return Err(say::files_are_one_case(other, name));
            }
        }
    }
    if items.is_empty() {
        return Err(say::no_file_is_a_case());
    }
    let mut list: Vec<_> = items.into_values().map(Item::into_value).collect();
    if let Some(stated) = settings.get_set("case_points") {
        let points = stated.list()?;
        if points.len() < list.len() {
            return Err(say::too_few_case_points(list.len()));
        }
        for (item, points) in list.iter_mut().zip(points) {
            item["points"] = points.quantity()?.into();
        }
    }
    Ok(list.into())
}

/// A batch, or a case outside the batches.
#[derive(Default)]
struct Item {
    is_batch: bool,
    /// The `in` and `out` of each case.
    cases: BTreeMap<Label, Map<String, Value>>,
}

impl Item {
    fn into_value(self) -> Value {
        let mut cases = self.cases.into_values();
        if self.is_batch {
            json!({"batched": cases.collect::<Vec<_>>()})
        } else {
            cases.next().unwrap_or_default().into()
        }
    }
}

/// What a name calls its batch or its case. Words sort before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(i128),
}

impl Label {
    fn of(found: regex_lite::Match) -> Self {
        let text = found.as_str();
        text.parse()
            .map_or_else(|_| Self::Word(text.to_owned()), Self::Number)
    }
}

/// A Python expression that matches from the start of a name, in either letter case. It may open
/// with a look-ahead, as the default ones do.
struct Pattern {
    look_ahead: Option<LookAhead>,
    body: Regex,
}

enum LookAhead {
    Positive(Regex),
    Negative(Regex),
}

impl Pattern {
    fn stated(node: Option<Node>, side: &str) -> Result<Self> {
        let Some(node) = node else {
            let default = Self::new(&format!(r"^(?=.*?\.{side}|{side}){NUMBERS}"));
            return Ok(default.expect("the pattern is valid"));
        };
        Self::new(node.text()?).ok_or_else(|| node.must_be(say::kind_case_pattern()))
    }

    fn new(source: &str) -> Option<Self> {
        let mut body = source.strip_prefix('^').unwrap_or(source);
        let mut look_ahead = None;
        if let Some(opening @ ("(?=" | "(?!")) = body.get(..3) {
            let rest = &body[opening.len()..];
            let end = find_outside_groups(rest, ')')?;
            let condition = anchored(&rest[..end])?;
            look_ahead = Some(match opening {
                "(?=" => LookAhead::Positive(condition),
                _ => LookAhead::Negative(condition),
            });
            body = &rest[end + 1..];
            // The look-ahead would hold for the first alternative alone.
            if find_outside_groups(body, '|').is_some() {
                return None;
            }
        }
        let body = anchored(body)?;
        let has_case = body.capture_names().any(|name| name == Some("case"));
        has_case.then_some(Self { look_ahead, body })
    }

    /// The batch, if any, and the case that a file's name stands for.
    fn position(&self, name: &str) -> Option<(Option<Label>, Label)> {
        match &self.look_ahead {
            Some(LookAhead::Positive(condition)) if !condition.is_match(name) => return None,
            Some(LookAhead::Negative(condition)) if condition.is_match(name) => return None,
            _ => {}
        }
        let found = self.body.captures(name)?;
        let batch = found.name("batch").map(Label::of);
        Some((batch, Label::of(found.name("case")?)))
    }
}

fn anchored(source: &str) -> Option<Regex> {
    RegexBuilder::new(&format!("^(?:{source})"))
        .case_insensitive(true)
        .size_limit(LARGEST_EXPRESSION)
        .build()
        .ok()
}

/// The position of the first `wanted` that is not escaped, in a class or in a group.
fn find_outside_groups(source: &str, wanted: char) -> Option<usize> {
    let mut depth = 0_usize;
    let mut in_class = false;
    let mut characters = source.char_indices();
    while let Some((position, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            ']' => in_class = false,
            _ if in_class => {}
            _ if character == wanted && depth == 0 => return Some(position),
            '[' => in_class = true,
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}
