//! From the settings of each case to its files and its checker.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::checkers::Checker;
use super::data::DataFiles;
use super::layout::ListedCase;
use super::rule::StandardCheck;
use super::tools::{self, ToolCall};
use crate::base::blob::Blob;
use crate::base::model::{
    Case, CaseOptions, Content, Interactor, Package, Size, Unbuffered, Validator,
};
use crate::base::{Result, say};
use crate::package::file_name;
use crate::package::yaml::Node;

const USUAL_OUTPUT_LIMIT: Size = Size::mib(24);

/// What decides a case.
#[derive(Clone)]
enum Grading {
    Standard(Arc<Checker>),
    /// The package's checker or interactor, with these arguments.
    Program(Vec<String>),
}

pub struct CaseBuilder<'r, 'a, 's> {
    data: &'r mut DataFiles<'a, 's>,
    package: &'r mut Package,
    validator: Option<Node<'r>>,
    /// The interactor's arguments, if there is one. It decides every case.
    interaction: Option<Vec<String>>,
    unbuffered: Unbuffered,
    /// The settings of the one bridged checker that the problem may have, and its arguments.
    bridged: Option<(&'r Value, Vec<String>)>,
    /// The checkers that were read, by their keys, since many cases inherit one.
    gradings: HashMap<String, Grading>,
}

impl<'r, 'a, 's> CaseBuilder<'r, 'a, 's> {
    /// Also gives the package the interactor and the validator that all its cases share.
    pub fn new(
        top: &Node<'r>,
        data: &'r mut DataFiles<'a, 's>,
        package: &'r mut Package,
    ) -> Result<Self> {
        let tools = &mut package.tools;
        let mut interaction = None;
        let mut unbuffered = Unbuffered::default();
        // DMOJ takes no notice of an interactor beside a signature grader.
        if let (Some(settings), None) = (top.get("interactive"), top.get("signature_grader")) {
            let ToolCall { tool, arguments } = tools::interactor(&settings, data)?;
            tools::raise_limits(&settings, &mut tools.limits)?;
            tools.interactor = Some(Interactor::Program(tool));
            interaction = Some(arguments);
            unbuffered = Unbuffered {
                solution: top.read("unbuffered", Node::boolean)?.unwrap_or(false),
                interactor: settings.read("unbuffered", Node::boolean)?.unwrap_or(true),
            };
        }
        let validator = top.get("validator");
        if let Some(settings) = &validator {
            let tool = tools::validator(settings, data)?;
            tools::raise_limits(settings, &mut tools.limits)?;
            tools.validators.push(Validator::Program(tool));
        }
        Ok(Self {
            data,
            package,
            validator,
            interaction,
            unbuffered,
            bridged: None,
            gradings: HashMap::new(),
        })
    }

    pub fn add(&mut self, listed: &ListedCase<'r>) -> Result<()> {
        let settings = &listed.settings;
        let file = |key| {
            settings
                .get_set(key)
                .map(|name| self.data.file(&name))
                .transpose()
        };
        let (mut input, mut answer) = (file("in")?, file("out")?);
        if let Some(generator) = settings.get_set("generator")
            && (input.is_none() || answer.is_none())
        {
            return Err(generator.unsupported());
        }
        let is_binary = settings
            .get("binary_data")
            .map_or(Ok(false), |node| node.boolean())?;
        let mut options = CaseOptions {
            points: Some(listed.points),
            unbuffered: self.unbuffered,
            ..CaseOptions::default()
        };
        let mut given_to_programs = vec![&mut input];
        match self.grading(listed)? {
            Grading::Standard(checker) => {
                options.expectation = Some(Arc::new(StandardCheck {
                    checker,
                    is_binary,
                    failure_stops_others: listed.failure_stops_others,
                }));
            }
            Grading::Program(arguments) => {
                options.checker_arguments = arguments;
                given_to_programs.push(&mut answer);
            }
        }
        for path in given_to_programs.into_iter().flatten() {
            if is_binary {
                self.data.check_binary(path)?;
            } else {
                *path = self.data.normalised(path)?;
            }
        }
        let [input, answer] =
            [input, answer].map(|path| path.map_or(Content::Embedded(b""), Content::File));
        if let Some(validator) = &self.validator {
            let position = self.package.cases.len();
            let arguments = tools::validator_arguments(validator, listed.batch, position)?;
            options.validator_arguments.insert(String::new(), arguments);
        }
        if let Some(links) = settings.get_set("symlinks") {
            options.files = Some(self.copies_of_input(&links, &input)?);
        }
        self.limit_output(listed)?;
        self.package.cases.push(Case {
            options: Some(Arc::new(options)),
            ..Case::new(listed.name.clone(), input, Some(answer))
        });
        Ok(())
    }

    fn grading(&mut self, listed: &ListedCase<'r>) -> Result<Grading> {
        if let Some(arguments) = &self.interaction {
            return Ok(Grading::Program(arguments.clone()));
        }
        let Some(checker) = listed.settings.get_set("checker") else {
            return Ok(Grading::Standard(Arc::new(Checker::Standard)));
        };
        if let Some(known) = self.gradings.get(&checker.key) {
            return Ok(known.clone());
        }
        let name = checker.get("name").unwrap_or(checker.clone());
        let grading = if name.text()? == "bridged" {
            Grading::Program(self.bridged(&checker.required("args")?)?)
        } else {
            let arguments = checker.get("args").unwrap_or(Node::top(&Value::Null));
            Grading::Standard(Arc::new(Checker::named(&name, &arguments)?))
        };
        self.gradings.insert(checker.key, grading.clone());
        Ok(grading)
    }

    /// Gives the package its checker, and returns that checker's arguments.
    fn bridged(&mut self, settings: &Node<'r>) -> Result<Vec<String>> {
        match &self.bridged {
            Some((known, arguments)) if *known == settings.value => Ok(arguments.clone()),
            Some(_) => Err(say::unsupported_feature(say::differing_by_case(
                "checker: bridged",
            ))),
            None => {
                let ToolCall { tool, arguments } = tools::checker(settings, self.data)?;
                tools::raise_limits(settings, &mut self.package.tools.limits)?;
                self.package.tools.checkers.push(tool);
                self.bridged = Some((settings.value, arguments.clone()));
                Ok(arguments)
            }
        }
    }

    /// A folder with the input under the name of each link to stdin. No other link can be made.
    fn copies_of_input(&mut self, links: &Node, input: &Content) -> Result<PathBuf> {
        let folder = self
            .data
            .copies
            .join(format!("links-{}", self.package.cases.len()));
        let input = Blob::open(input)?.clean()?;
        for (name, target) in links.entries()? {
            let is_stdin = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"].contains(&target.text()?);
            if !is_stdin || file_name(name).is_err() || self.interaction.is_some() {
                return Err(target.unsupported());
            }
            self.data.staging.write(&folder.join(name), &input)?;
        }
        Ok(folder)
    }

    /// DMOJ does not limit what a solution says to an interactor.
    fn limit_output(&mut self, listed: &ListedCase) -> Result<()> {
        const KEY: &str = "output_limit_length";
        if self.interaction.is_some() {
            return Ok(());
        }
        let limit = match listed.settings.get(KEY) {
            Some(bytes) => {
                Size::limit(bytes.quantity()? / 1_048_576.0).map_err(|_| bytes.unsupported())?
            }
            None => USUAL_OUTPUT_LIMIT,
        };
        if *self.package.terms.limits.output.get_or_insert(limit) != limit {
            return Err(say::unsupported_feature(say::differing_by_case(KEY)));
        }
        Ok(())
    }
}
