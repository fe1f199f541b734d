//! The solutions under `tests`, which `dmoj-cli test` runs, and what must become of them.

use std::path::Path;

use super::tools::language;
use crate::base::Result;
use crate::base::model::Verdict::{self, Ac, Ce, Je, Mle, Ole, Re, Tle, Wa};
use crate::base::model::{Case, Example, Requirement, Rule, Source};
use crate::package::yaml::Node;
use crate::package::{example, links, missing};

/// Each of the sources of one test gets a copy of its rules.
const MOST_SOURCES: usize = 100;

pub fn read(tests: &Node, root: &Path, cases: &[Case]) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for test in tests.list()? {
        let is_skipped = test.read("skip", Node::boolean)? == Some(true);
        let Some(names) = test.get("source").filter(|_| !is_skipped) else {
            continue;
        };
        let rules = rules(&test, cases)?;
        let passes = |rule: &Rule| rule.requirement == Requirement::Permitted(vec![Ac]);
        let accepted = matches!(&rules[..], [rule] if rule.scope.is_none() && passes(rule));
        let expected = match (test.get("cases"), test.get("expect")) {
            (Some(_), _) => "cases",
            (None, Some(codes)) => codes.value.as_str().unwrap_or("expect"),
            (None, None) => "AC",
        };
        let names = names.one_or_more();
        if names.len() > MOST_SOURCES {
            return Err(names[MOST_SOURCES].unsupported());
        }
        for name in names {
            let mut source = source(root, name.text()?)?;
            source.language = test.read("language", Node::text)?.map(language);
            examples.push(example(source, expected, accepted, rules.clone()));
        }
    }
    Ok(examples)
}

fn source(root: &Path, name: &str) -> Result<Source> {
    let path = links::stated(root, name)?;
    Ok(if path.is_file() {
        Source::within(root, &path)
    } else {
        missing(name)
    })
}

/// The codes that `cases` gives to single cases, or else those that `expect` gives to all.
fn rules(test: &Node, cases: &[Case]) -> Result<Vec<Rule>> {
    let permitted = |mut verdicts: Vec<Verdict>| {
        // DMOJ accepts an output that earns part of the points, and juiz calls that a `WA`.
        let is_scored = test.get("score").or(test.get("score_cases")).is_some();
        if is_scored && verdicts == [Ac] {
            verdicts.push(Wa);
        }
        Requirement::Permitted(verdicts)
    };
    let Some(listed) = test.get("cases") else {
        return Ok(
            match test.read("expect", verdicts)?.unwrap_or(Some(vec![Ac])) {
                None => Vec::new(),
                Some(verdicts) if verdicts == [Ce] => vec![Requirement::Verdict(Ce).into()],
                Some(verdicts) => vec![permitted(verdicts).into()],
            },
        );
    };
    let numbered: Vec<(usize, Node)> = match listed.entries() {
        Ok(entries) => entries
            .into_iter()
            .filter_map(|(number, codes)| Some((number.parse().ok()?, codes)))
            .collect(),
        Err(_) => (1..).zip(listed.list()?).collect(),
    };
    let mut rules = Vec::new();
    for (number, codes) in numbered {
        let case = number
            .checked_sub(1)
            .and_then(|position| cases.get(position));
        if let (Some(case), Some(verdicts)) = (case, verdicts(&codes)?) {
            rules.push(Rule {
                scope: Some(case.name.clone()),
                requirement: permitted(verdicts),
            });
        }
    }
    Ok(rules)
}

/// The verdicts that some of DMOJ's codes allow, or `None` for any. `verify` runs a case that DMOJ
/// short-circuits, so anything may become of it.
fn verdicts(codes: &Node) -> Result<Option<Vec<Verdict>>> {
    let mut verdicts = Vec::new();
    for code in codes.one_or_more() {
        verdicts.push(match code.text()? {
            "*" | "SC" => return Ok(None),
            "AC" => Ac,
            "WA" => Wa,
            "TLE" => Tle,
            "MLE" => Mle,
            "OLE" => Ole,
            "RTE" | "IR" => Re,
            "CE" => Ce,
            "IE" => Je,
            _ => return Err(code.unknown_value()),
        });
    }
    Ok(Some(verdicts))
}
