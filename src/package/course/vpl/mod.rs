//! `vpl_evaluate.cases`, of Moodle's Virtual Programming Lab.

mod activity;
mod arguments;
mod numbers;
mod output;
mod rule;
mod syntax;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use self::activity::Activity;
use self::output::Output;
use self::rule::VplCheck;
use self::syntax::{Reduction, WrittenCase};
use super::names::CaseNames;
use super::{CasesFile, check_count, new_case, saved_text};
use crate::base::fileset::{self, Links};
use crate::base::model::{Accept, Case, CaseOptions, Content, Fold, Group, Package, seconds};
use crate::base::{At, Result, Text, files, number, say, shown, some_names};
use crate::package::cases;
use crate::package::programs::is_code;
use crate::package::text::{is_space, trim};

/// VPL has two programs that read this file, and each has its own rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Evaluator {
    #[default]
    Biotes,
    /// The one that came with VPL 4.4.
    Giotes,
}

/// Files with these extensions are for people, or may hold the answers.
const NOT_DATA: [&str; 7] = ["cases", "class", "md", "o", "pdf", "toml", "zip"];

/// A file with one of these in its name is kept from solutions, unless the cases name it.
const ANSWER_WORDS: [&str; 7] = [
    "answer", "esperad", "expected", "gabarito", "resposta", "solucao", "solution",
];

pub fn read(file: &CasesFile, package: &mut Package) -> Result<()> {
    let activity = Activity::read(file, &mut package.warnings)?;
    let text = saved_text::read_bytes(&file.path)?;
    let mut document = syntax::parse(&text).at(&file.path)?;
    let written = of_variation(document.cases, &activity).at(&file.path)?;
    package.cases = cases(&written, document.evaluator, activity.marks()).at(&file.path)?;
    apply_time_limits(&written, file, package);
    if file.own_name().is_none() {
        add_data(file, &text, package);
    }
    package.terms.scoring = Some(Group {
        fold: Fold::Deduction,
        accept: Accept::Always,
        max: Some(activity.marks()),
        ..Group::default()
    });
    document
        .warnings
        .extend(assumed_maximum(&written, &activity));
    let in_file = |warning| Text::join([Text::verbatim(shown(&file.path)), warning], ": ");
    package
        .warnings
        .extend(document.warnings.into_iter().map(in_file));
    Ok(())
}

/// A problem has one time limit, which is the longest that any case has.
fn apply_time_limits(cases: &[WrittenCase], file: &CasesFile, package: &mut Package) {
    let limit = &mut package.terms.limits.time;
    let limits = BTreeSet::from_iter(cases.iter().map(|case| case.time_limit.unwrap_or(*limit)));
    *limit = limits.last().copied().unwrap_or(*limit);
    if limits.len() > 1 {
        let warning = say::timeouts_differ(shown(&file.path), seconds(*limit));
        package.warnings.push(warning);
    }
}

/// In VPL a program runs among the activity's files. Here the folder may hold solutions and a class's
/// work too, so no program is taken, and a folder only if the `text` of the cases names it.
fn add_data(file: &CasesFile, text: &[u8], package: &mut Package) {
    let is_data = |path: &Path| {
        !is_code(path)
            && !cases::is_answer(path)
            && !files::name_of(path).starts_with("vpl_")
            && !NOT_DATA.contains(&files::extension_of(path).as_str())
            && !cases::is_executable(path)
    };
    let is_named = |name: &str| memchr::memmem::find(text, name.as_bytes()).is_some();
    let mut withheld = Vec::new();
    for child in files::children(&file.root) {
        let name = files::name_of(&child);
        let paths = if child.is_file() {
            vec![child]
        } else if ["dados", "data", "files"].contains(&name.as_str())
            || is_named(&format!("{name}/"))
        {
            fileset::paths_below(&child, Links::Followed)
        } else {
            continue;
        };
        for path in paths.into_iter().filter(|path| is_data(path)) {
            let name = files::name_of(&path);
            let lower = name.to_lowercase();
            if ANSWER_WORDS.iter().any(|word| lower.contains(word)) && !is_named(&name) {
                withheld.push(name);
                continue;
            }
            let place = path.strip_prefix(&file.root).unwrap_or(&path).to_owned();
            package.extras.data.insert(place, path);
        }
    }
    if !withheld.is_empty() {
        let warning = say::vpl_answers_withheld(some_names(&withheld, 5), shown(&file.path));
        package.warnings.push(warning);
    }
}

/// Keeps the cases that are for all variations or for the chosen one.
fn of_variation(cases: Vec<WrittenCase>, activity: &Activity) -> Result<Vec<WrittenCase>> {
    let mut kept = Vec::new();
    for case in cases {
        match (&case.variation, &activity.variation) {
            (Some((line, name)), None) => {
                let unchosen = say::vpl_variation_unchosen(name, shown(&activity.path));
                return Err(say::at_line(line, unchosen));
            }
            (Some((_, name)), Some(chosen)) if !name.eq_ignore_ascii_case(chosen) => {}
            _ => kept.push(case),
        }
    }
    Ok(kept)
}

/// A reduction in marks means little unless the maximum is known, which the file does not say.
fn assumed_maximum(cases: &[WrittenCase], activity: &Activity) -> Option<Text> {
    if activity.maximum.is_some() {
        return None;
    }
    let line = cases.iter().find_map(|case| match case.reduction {
        Some((line, Reduction::Marks(marks))) if marks > 0.0 => Some(line),
        _ => None,
    })?;
    let assumed = say::vpl_maximum_assumed(number(activity.marks()), shown(&activity.path));
    Some(say::at_line(line, assumed))
}

fn cases(written: &[WrittenCase], evaluator: Evaluator, marks: f64) -> Result<Vec<Case>> {
    check_count(written.iter().map(|case| case.outputs.len()).sum())?;
    let mut names = CaseNames::default();
    let mut cases = Vec::new();
    for (number, case) in (1..).zip(written) {
        let points = match case.reduction {
            Some((_, Reduction::Marks(reduction))) => reduction,
            Some((_, Reduction::Percent(percent))) => marks * percent / 100.0,
            None => marks / written.len() as f64,
        };
        let rule = rule(case, evaluator)?;
        let answer = rule.outputs.first().map(Output::as_answer);
        let options = CaseOptions {
            expectation: Some(Arc::new(rule)),
            arguments: case.arguments.clone(),
            points: Some(points),
            ..CaseOptions::default()
        };
        let name = names.name(number, &case.description);
        let input = Content::Memory(case.input[..].into());
        cases.push(new_case(name, input, &answer.unwrap_or_default(), options));
    }
    Ok(cases)
}

fn rule(case: &WrittenCase, evaluator: Evaluator) -> Result<VplCheck> {
    if let Some((line, program)) = &case.program {
        let refusal = say::unsupported_feature(say::vpl_program_to_run(program));
        return Err(say::at_line(line, refusal));
    }
    if case.outputs.is_empty() && case.exit_code.is_none() {
        return Err(say::at_line(case.line, say::vpl_nothing_expected()));
    }
    let outputs = case
        .outputs
        .iter()
        .map(|(line, text)| Output::parse(text, evaluator).map_err(|why| say::at_line(line, why)));
    Ok(VplCheck {
        outputs: outputs.collect::<Result<_>>()?,
        exit_code: case.exit_code,
        needs_both: case.needs_both,
        fail_message: case.fail_message.clone(),
    })
}

/// VPL drops every CR from a text, unless CR is what ends its lines.
fn without_returns(text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    if text.contains(&b'\n') {
        text.retain(|byte| *byte != b'\r');
    } else {
        crate::base::decode::returns_to_newlines(&mut text);
    }
    text
}
