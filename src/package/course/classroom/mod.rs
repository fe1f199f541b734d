//! GitHub Classroom's `autograding.json`. None of its commands is ever run.

mod command;
mod rule;
mod shell;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use self::command::Invocation;
use self::rule::ClassroomCheck;
use super::names::CaseNames;
use super::saved_text::SavedText;
use super::{CasesFile, check_count, excerpt, new_case, quantity};
use crate::base::model::{Accept, Case, CaseOptions, Content, Group, Limits, Package, seconds};
use crate::base::{At, Result, Text, clip, say, shown, some_names};
use crate::package::links;

const DEFAULT_MINUTES: f64 = 1.0;

#[derive(Deserialize)]
struct Document {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    name: Option<String>,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    #[serde(default)]
    timeout: Value,
    #[serde(default)]
    points: Value,
}

pub fn read(file: &CasesFile, package: &mut Package) -> Result<()> {
    let saved = SavedText::read(&file.path)?;
    let document: Document = serde_json::from_str(saved.as_str())
        .map_err(|error| say::bad_json(Text::complaint(clip(&error.to_string(), 300))))
        .at(&file.path)?;
    check_count(document.tests.len()).at(&file.path)?;
    let mut builder = CaseBuilder {
        file,
        saved: &saved,
        names: CaseNames::default(),
        program: None,
        timeouts: BTreeSet::new(),
        commands_not_run: BTreeSet::new(),
    };
    for (number, test) in (1..).zip(&document.tests) {
        let name = clip(text(&test.name), 80);
        let case = builder.case(number, test);
        let case = case.map_err(|why| say::in_test(number, name, why));
        package.cases.push(case.at(&file.path)?);
    }
    package.terms.scoring = scoring(&package.cases);
    builder.finish(package);
    Ok(())
}

/// Where no test has points, the score is the share of the tests that pass.
fn scoring(cases: &[Case]) -> Option<Group> {
    let total: f64 = cases.iter().filter_map(|case| case.options().points).sum();
    (total > 0.0).then(|| Group {
        accept: Accept::Always,
        max: Some(total),
        ..Group::default()
    })
}

struct CaseBuilder<'a> {
    file: &'a CasesFile,
    saved: &'a SavedText,
    names: CaseNames,
    /// The program that the first test runs.
    program: Option<String>,
    timeouts: BTreeSet<std::time::Duration>,
    commands_not_run: BTreeSet<String>,
}

impl CaseBuilder<'_> {
    fn case(&mut self, number: usize, test: &Test) -> Result<Case> {
        let is_silent = text(&test.input).is_empty() && text(&test.output).is_empty();
        if is_silent && command::only_builds(&test.run) {
            self.note_steps([text(&test.setup), &test.run]);
            let options = CaseOptions {
                only_compiles: true,
                points: figure(&test.points)?,
                ..CaseOptions::default()
            };
            let name = self.names.name(number, text(&test.name));
            return Ok(new_case(name, Content::Embedded(b""), b"", options));
        } else if is_silent {
            return Err(say::only_runs_a_command(excerpt(test.run.as_bytes())));
        }
        let invocation = self.invocation(test)?;
        let minutes = figure(&test.timeout)?.unwrap_or(DEFAULT_MINUTES);
        self.timeouts.insert(Limits::time(60.0 * minutes)?);
        let name = self.names.name(number, text(&test.name));
        self.check_files_named(&invocation.arguments, &name)?;
        let input = self.input(test, &invocation)?;
        let answer = self.saved.bytes_of(text(&test.output));
        let options = CaseOptions {
            expectation: Some(Arc::new(ClassroomCheck::new(
                text(&test.comparison),
                &answer,
            )?)),
            arguments: invocation.arguments,
            points: figure(&test.points)?,
            ..CaseOptions::default()
        };
        Ok(new_case(name, input, &answer, options))
    }

    fn invocation(&mut self, test: &Test) -> Result<Invocation> {
        let run = excerpt(test.run.as_bytes());
        let invocation =
            Invocation::parse(&test.run).ok_or_else(|| say::command_not_understood(run))?;
        let first = self
            .program
            .get_or_insert_with(|| invocation.program.clone());
        if *first != invocation.program {
            return Err(say::runs_another_program(
                clip(&invocation.program, 80),
                clip(first, 80),
            ));
        }
        self.note_steps([text(&test.setup), &invocation.preparation]);
        Ok(invocation)
    }

    /// Notes the commands that do more than juiz's own build.
    fn note_steps(&mut self, steps: [&str; 2]) {
        for step in steps
            .into_iter()
            .filter(|step| !command::only_compiles(step))
        {
            self.commands_not_run
                .insert(format!("`{}`", excerpt(step.trim().as_bytes())));
        }
    }

    fn input(&self, test: &Test, invocation: &Invocation) -> Result<Content> {
        let Some(name) = &invocation.input_file else {
            return Ok(Content::Memory(
                self.saved.bytes_of(text(&test.input)).into(),
            ));
        };
        let path = links::stated(&self.file.root, name)?;
        path.metadata().at(&path)?;
        Ok(Content::File(path))
    }

    /// In Classroom a program runs in the repository. Here it finds only its case's own files.
    fn check_files_named(&self, arguments: &[String], case: &str) -> Result<()> {
        let folder = self.file.data_folder(case);
        let is_out_of_reach = |argument: &&String| {
            self.file.root.join(argument).is_file() && !folder.join(argument).is_file()
        };
        match arguments.iter().find(is_out_of_reach) {
            Some(file) => Err(say::argument_names_a_file(file, shown(&folder))),
            None => Ok(()),
        }
    }

    fn finish(self, package: &mut Package) {
        let path = shown(&self.file.path);
        if let Some(&longest) = self.timeouts.last() {
            package.terms.limits.time = longest;
            if self.timeouts.len() > 1 {
                package
                    .warnings
                    .push(say::timeouts_differ(&path, seconds(longest)));
            }
        }
        let commands = Vec::from_iter(self.commands_not_run);
        if !commands.is_empty() {
            package
                .warnings
                .push(say::setup_not_run(&path, some_names(&commands, 3)));
        }
    }
}

fn text(value: &Option<String>) -> &str {
    value.as_deref().unwrap_or_default()
}

/// A number, with or without quotes. As in Classroom, 0 is the same as none.
fn figure(value: &Value) -> Result<Option<f64>> {
    let figure = match value {
        Value::Null => 0.0,
        Value::String(text) if text.is_empty() => 0.0,
        Value::String(text) => quantity(text)?,
        other => quantity(&other.to_string())?,
    };
    Ok((figure > 0.0).then_some(figure))
}
