//! `problem.toml`. Every fault in it is reported with its line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::model::{
    Comparison, Group, Limits, Mode, Package, Protocol, Size, Tool, case_order, group_of, is_within,
};
use crate::problems::{BUILTINS, builtin};
use crate::words::{Result, Text, clip, say};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    title: Option<String>,
    builtin: Option<Spanned<String>>,
    time_limit: Option<Spanned<f64>>,
    memory_limit: Option<Spanned<f64>>,
    output_limit: Option<Spanned<f64>>,
    compare: Option<Mode>,
    #[serde(default)]
    ignore_case: bool,
    float_tolerance: Option<Spanned<f64>>,
    checker: Option<Program>,
    interactor: Option<Program>,
    validator: Option<Program>,
    generator: Option<Generator>,
    #[serde(default)]
    points: BTreeMap<String, Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "{ source = \"FILE\", protocol = \"NAME\" }"
)]
struct Program {
    source: Spanned<String>,
    protocol: Spanned<Protocol>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ source = \"FILE\" }")]
struct Generator {
    source: Spanned<String>,
}

struct Lines<'a>(&'a str);

impl Lines<'_> {
    fn number(&self, span: &Range<usize>) -> usize {
        1 + self
            .0
            .bytes()
            .take(span.start)
            .filter(|byte| *byte == b'\n')
            .count()
    }

    fn check<T, U>(&self, value: &Spanned<T>, check: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        check(value.get_ref()).map_err(|fault| say::at_line(self.number(&value.span()), fault))
    }

    fn figure<U>(
        &self,
        value: Option<Spanned<f64>>,
        check: fn(f64) -> Result<U>,
    ) -> Result<Option<U>> {
        value
            .map(|value| self.check(&value, |value| check(*value)))
            .transpose()
    }

    /// The parser's complaint, or a better one for the slips that people make most.
    fn explain(&self, error: &toml::de::Error) -> Text {
        let number = self.number(&error.span().unwrap_or_default());
        let line = self.0.lines().nth(number - 1).unwrap_or_default();
        let value = line.split_once('=').map_or("", |(_, value)| {
            value.split('#').next().unwrap_or("").trim()
        });
        let pointed = value.replacen(',', ".", 1);
        let unquoted = value.trim_matches(['"', '\'']);
        let unknown = error
            .message()
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.split_once('`'));
        let fault = match unknown {
            Some((key, known)) => {
                let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
                say::unknown_key(clip(key, 60), known.join(", "))
            }
            None if value.contains(',') && pointed.parse::<f64>().is_ok() => {
                say::decimal_comma(pointed)
            }
            None if line.contains(['“', '”', '‘', '’']) => say::curly_quotes(),
            None if line.contains('\u{a0}') => say::no_break_space(),
            None if value != unquoted && unquoted.parse::<f64>().is_ok() => {
                say::quoted_number(unquoted)
            }
            None => {
                let why = error.message().replace("expected f64", "expected a number");
                say::bad_setting(clip(line.trim(), 80), clip(&why, 300))
            }
        };
        say::at_line(number, fault)
    }
}

/// Applies the text of a `problem.toml` in the folder `root` to a package that has its cases.
pub fn apply(text: &str, root: &Path, package: &mut Package) -> Result<()> {
    let lines = Lines(text);
    let settings: Settings = toml::from_str(text).map_err(|error| lines.explain(&error))?;
    package.title = settings.title;
    if let Some(name) = &settings.builtin {
        let known = || {
            BUILTINS
                .iter()
                .map(|problem| problem.name())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let find = |name: &String| builtin(name).ok_or_else(|| say::unknown_builtin(name, known()));
        package.builtin = Some(lines.check(name, find)?);
    }
    if package.builtin.is_some() {
        package.limits = Limits {
            time: Limits::time(1.0)?,
            memory: Size::mib(256),
            output: None,
        };
        package.comparison = Comparison::new(Mode::Exact);
    }

    let limits = &mut package.limits;
    limits.time = lines
        .figure(settings.time_limit, Limits::time)?
        .unwrap_or(limits.time);
    limits.memory = lines
        .figure(settings.memory_limit, Size::limit)?
        .unwrap_or(limits.memory);
    limits.output = lines.figure(settings.output_limit, Size::limit)?;
    let tolerance = lines.figure(settings.float_tolerance, Comparison::tolerance)?;
    package.comparison = package
        .comparison
        .with(settings.compare, settings.ignore_case, tolerance);

    let source = |stated: &Spanned<String>| lines.check(stated, |path| super::required(root, path));
    let tool = |program: Program, checks_output: bool| {
        let protocol = lines.check(&program.protocol, |protocol| match protocol {
            Protocol::Boca | Protocol::Oj if !checks_output => Err(say::protocol_for_checkers()),
            _ => Ok(*protocol),
        })?;
        Result::<_>::Ok(Tool {
            source: source(&program.source)?,
            protocol,
        })
    };
    package.checkers.extend(
        settings
            .checker
            .map(|program| tool(program, true))
            .transpose()?,
    );
    package.interactor = settings
        .interactor
        .map(|program| tool(program, false))
        .transpose()?;
    package.validators.extend(
        settings
            .validator
            .map(|program| tool(program, false))
            .transpose()?,
    );
    package.generator = settings
        .generator
        .map(|generator| source(&generator.source))
        .transpose()?;

    let mut groups = Vec::new();
    for (name, points) in &settings.points {
        let outer = settings
            .points
            .keys()
            .find(|outer| *outer != name && is_within(name, outer));
        groups.push(lines.check(points, |points| match outer {
            Some(outer) => Err(say::nested_points(name, outer)),
            None => scored_group(name, *points, package),
        })?);
    }
    groups.sort_by(|a, b| case_order(&a.name, &b.name));
    package.scoring = (!groups.is_empty()).then(|| Group::sum_of(groups));
    Ok(())
}

fn scored_group(name: &str, points: f64, package: &Package) -> Result<Group> {
    let groups = || {
        package
            .cases
            .iter()
            .map(|case| group_of(&case.name))
            .filter(|group| !group.is_empty())
    };
    if !(0.0..=1e9).contains(&points) {
        return Err(say::bad_points(points));
    }
    if name.is_empty() || !groups().any(|group| is_within(group, name)) {
        let mut known: Vec<_> = groups().collect();
        known.dedup();
        let hint =
            (!known.is_empty()).then(|| say::groups_with_cases(clip(&known.join(", "), 200)));
        return Err(say::points_without_cases(name).then(hint));
    }
    Ok(Group::all_or_nothing(name, points))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Case, Content};

    fn read(text: &str) -> Result<Package> {
        let folder = tempfile::tempdir().unwrap();
        let mut package = Package::new("p", folder.path());
        for name in ["sample/1", "2/1", "10/deep/1"] {
            package
                .cases
                .push(Case::new(name.into(), Content::Embedded(b""), None));
        }
        apply(text, folder.path(), &mut package).map(|()| package)
    }

    #[test]
    fn settings_reach_the_package() {
        let text = "time_limit = 3\nmemory_limit = 64\nfloat_tolerance = 1e-6\n[points]\n10 = 70\n2 = 30.5";
        let package = read(text).unwrap();
        assert_eq!(
            (package.limits.time.as_millis(), package.limits.memory),
            (3000, Size::mib(64))
        );
        assert_eq!(
            (package.comparison.mode, package.comparison.absolute),
            (Mode::Tokens, Some(1e-6))
        );
        let scoring = package.scoring.unwrap();
        assert_eq!(
            (scoring.max, scoring.groups[0].name.as_str()),
            (Some(100.5), "2")
        );
    }

    #[test]
    fn every_fault_names_its_line() {
        for (line, expected) in [
            ("timelimit = 1", "unknown key timelimit"),
            ("time_limit = 1,5 # s", "write 1.5"),
            ("time_limit = '2'", "write 2"),
            ("time_limit =\u{a0}2", "no-break space"),
            ("time_limit = -1", "not a time limit"),
            ("time_limit = nan", "not a time limit"),
            ("memory_limit = \"256MB\"", "256MB"),
            ("compare = “exact”", "straight"),
            ("compare = \"fuzzy\"", "tokens"),
            ("builtin = \"nim\"", "nim"),
            ("checker = \"c.c\"", "protocol"),
            (
                "checker = { source = \"c.c\", protocol = \"oj\" }",
                "c.c is missing",
            ),
            (
                "checker = { source = \"../c.c\", protocol = \"oj\" }",
                "outside",
            ),
            (
                "validator = { source = \"v.c\", protocol = \"oj\" }",
                "only for checkers",
            ),
            ("points = { big = 1 }", "no cases"),
            ("points = { 2 = -1 }", "points"),
            ("points = { 10 = 1, \"10/deep\" = 1 }", "within"),
        ] {
            let error = read(&format!("# note\n\n{line}\n"))
                .err()
                .unwrap()
                .to_string();
            assert!(
                error.starts_with("line 3: ") && error.contains(expected),
                "{error}"
            );
        }
    }
}
