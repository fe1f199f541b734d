//! The tests of a testset, and the points of their groups.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use roxmltree::Node;

use super::assets::takes_group;
use super::xml::{all, fault, figure, first, number, stated};
use crate::base::model::{Accept, Case, CaseOptions, Content, Group, Package, group_of};
use crate::base::{Result, clip, say};
use crate::package::links;

pub fn name<'a>(testset: Node<'a, 'a>) -> &'a str {
    testset.attribute("name").unwrap_or("tests")
}

/// A group as a folder of cases.
pub fn group_name(stated: &str) -> String {
    stated.replace('/', "-")
}

/// The tests, in their order, of a package that has its tools.
pub fn cases(root: &Path, testset: Node, package: &Package) -> Result<Vec<Case>> {
    let listed = all(testset, "tests/test");
    let stated_count = figure(testset, "test-count", |count| Ok(count as usize))?;
    let checker_takes_group = package
        .tools
        .checkers
        .iter()
        .any(|checker| takes_group(root, checker));
    let inputs = PathPattern::of(testset, "input-path-pattern", "tests/%02d")?;
    let answers = PathPattern::of(testset, "answer-path-pattern", "tests/%02d.a")?;
    let mut cases = Vec::new();
    for index in 0..stated_count.unwrap_or(0).max(listed.len()) {
        let test = listed.get(index).copied();
        let input = inputs
            .file(root, index)?
            .ok_or_else(|| say::tests_not_generated(inputs.path(index)))?;
        let answer = answers.file(root, index)?;
        // A package with no answers at all was not generated; one that lacks some is damaged.
        if answer.is_none() && index == 0 && !package.is_interactive() {
            return Err(say::tests_not_generated(answers.path(index)));
        }
        let attribute = |name| test.and_then(|test| stated(test, name));
        let mut arguments = vec!["--testset".to_owned(), name(testset).to_owned()];
        let group = match attribute("group") {
            Some(group) => {
                arguments.extend(["--group".to_owned(), group.to_owned()]);
                group_name(group)
            }
            None if attribute("sample") == Some("true") => "sample".to_owned(),
            None => "tests".to_owned(),
        };
        let options = CaseOptions {
            points: test.map_or(Ok(None), points)?,
            checker_arguments: if checker_takes_group {
                arguments.clone()
            } else {
                Vec::new()
            },
            validator_arguments: [(String::new(), arguments)].into(),
            ..CaseOptions::default()
        };
        cases.push(Case {
            options: Some(Arc::new(options)),
            ..Case::new(format!("{group}/{:02}", index + 1), input, answer)
        });
    }
    Ok(cases)
}

fn points(node: Node) -> Result<Option<f64>> {
    stated(node, "points")
        .map(|points| number(node, points))
        .transpose()
}

/// A path with a `%d` or `%02d` for the test's number.
struct PathPattern<'a> {
    before: &'a str,
    width: u8,
    after: &'a str,
}

impl<'a> PathPattern<'a> {
    fn of(testset: Node<'a, 'a>, tag: &str, usual: &'a str) -> Result<Self> {
        let text = first(testset, tag)
            .and_then(|node| node.text())
            .unwrap_or(usual)
            .trim();
        Self::parse(text).ok_or_else(|| fault(testset, say::bad_path_pattern(clip(text, 80))))
    }

    fn parse(text: &'a str) -> Option<Self> {
        let (before, rest) = text.split_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let width = if digits.is_empty() {
            0
        } else {
            digits.parse().ok()?
        };
        Some(Self {
            before,
            width,
            after,
        })
    }

    fn path(&self, index: usize) -> String {
        let width = usize::from(self.width);
        format!("{}{:0width$}{}", self.before, index + 1, self.after)
    }

    fn file(&self, root: &Path, index: usize) -> Result<Option<Content>> {
        let path = links::stated(root, &self.path(index))?;
        Ok(path
            .symlink_metadata()
            .is_ok()
            .then_some(Content::File(path)))
    }
}

pub fn scoring(testset: Node, cases: &[Case]) -> Result<Option<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut positions = HashMap::new();
    for case in cases {
        let name = group_of(&case.name);
        let position = *positions.entry(name).or_insert_with(|| {
            groups.push(Group {
                name: name.to_owned(),
                accept: Accept::Always,
                ..Group::default()
            });
            groups.len() - 1
        });
        *groups[position].max.get_or_insert(0.0) += case.options().points.unwrap_or(0.0);
    }
    for node in all(testset, "groups/group") {
        let name = group_name(node.attribute("name").unwrap_or_default());
        if let Some(position) = positions.get(name.as_str()) {
            apply_policy(node, &mut groups[*position])?;
        }
    }
    Ok(Some(Group::sum_of(groups)).filter(|root| root.max > Some(0.0)))
}

fn apply_policy(node: Node, group: &mut Group) -> Result<()> {
    match stated(node, "points-policy") {
        None | Some("each-test") => {}
        Some("complete-group") => {
            *group = Group::all_or_nothing(&group.name, points(node)?.or(group.max).unwrap_or(0.0));
        }
        Some(other) => {
            return Err(fault(
                node,
                say::unknown_value("points-policy", clip(other, 40)),
            ));
        }
    }
    let dependencies = all(node, "dependencies/dependency");
    let required = dependencies
        .iter()
        .filter_map(|node| node.attribute("group"));
    group.requires = required.map(group_name).collect();
    Ok(())
}
