//! Full packages from Codeforces' Polygon, as `problem.xml` describes them.

mod assets;
mod resources;
mod solutions;
mod testset;
mod xml;

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::keys::UnreadKeys;
use super::{add_statement, file_name, links, locale_of};
use crate::base::model::{Comparison, Limits, Mode, NamedFiles, Package, Size};
use crate::base::{At, Result, clip, decode, say, shown};
use xml::{all, fault, figure, first};

const SETTINGS: &str = "problem.xml";

pub fn is_in(folder: &Path) -> bool {
    folder.join(SETTINGS).symlink_metadata().is_ok()
}

pub fn read(name: &str, root: &Path) -> Result<Package> {
    let path = root.join(SETTINGS);
    let text = decode::read_text(&path)?;
    let document = xml::parse(&text).at(&path)?;
    let problem = document.root_element();
    let mut package = describe(name, root, problem).at(&path)?;
    let unknown = UnreadKeys::from_iter(
        [xml::unknown_keys(problem), solutions::unknown_tags(problem)].concat(),
    );
    package.warnings.extend(unknown.warnings(&path, &[]));
    Ok(package)
}

fn describe(name: &str, root: &Path, problem: Node) -> Result<Package> {
    let mut package = Package::new(problem.attribute("short-name").unwrap_or(name), root);
    package.terms.comparison = Comparison::new(Mode::Tokens);
    add_description(root, problem, &mut package)?;

    let testset = judged_testset(root, problem, &mut package)?;
    let judging = testset.parent().unwrap_or(problem);
    refuse_unsupported(problem, judging)?;
    set_limits(testset, &mut package.terms.limits)?;
    package.tools = assets::tools(root, problem, judging)?;
    package.terms.course.files = named_files(judging, &package)?;
    package.extras.includes = resources::includes(root, problem)?;
    package.cases = testset::cases(root, testset, &package)?;
    package.terms.scoring = testset::scoring(testset, &package.cases)?;
    package.examples = solutions::examples(root, problem, testset, &package.cases)?;
    Ok(package)
}

fn add_description(root: &Path, problem: Node, package: &mut Package) -> Result<()> {
    let mut names = all(problem, "names/name");
    names.sort_by_key(|name| name.attribute("language").and_then(locale_of).is_none());
    let title = names.first().and_then(|name| name.attribute("value"));
    package.description.title = title.map(str::to_owned);
    let mut statements = all(problem, "statements/statement");
    statements.sort_by_key(|statement| statement.attribute("type") != Some("application/x-tex"));
    for statement in statements {
        let path = links::stated(root, statement.attribute("path").unwrap_or_default())?;
        let locale = statement.attribute("language").and_then(locale_of);
        add_statement(package, locale, path);
    }
    Ok(())
}

/// The testset called `tests`, else the first. Pretests repeat some of its tests, and any other
/// testset gets a warning.
fn judged_testset<'a>(
    root: &Path,
    problem: Node<'a, 'a>,
    package: &mut Package,
) -> Result<Node<'a, 'a>> {
    let mut testsets = all(problem, "judging/testset");
    testsets.sort_by_key(|testset| testset::name(*testset) != "tests");
    let Some((judged, others)) = testsets.split_first() else {
        return Err(fault(problem, say::element_missing("judging/testset")));
    };
    let mut left_out: Vec<_> = others.iter().map(|other| testset::name(*other)).collect();
    left_out.retain(|name| *name != "pretests");
    if !left_out.is_empty() {
        package.warnings.push(say::testsets_left_out(
            shown(&root.join(SETTINGS)),
            clip(testset::name(*judged), 40),
            clip(&left_out.join(", "), 100),
        ));
    }
    Ok(*judged)
}

fn refuse_unsupported(problem: Node, judging: Node) -> Result<()> {
    if !matches!(judging.attribute("run-count"), None | Some("1")) {
        let feature = say::several_passes().then(say::by_key("run-count"));
        return Err(fault(judging, say::unsupported_feature(feature)));
    }
    match first(problem, "assets/scorer") {
        Some(scorer) => Err(fault(scorer, say::unsupported_key("scorer"))),
        None => Ok(()),
    }
}

fn set_limits(testset: Node, limits: &mut Limits) -> Result<()> {
    if let Some(time) = figure(testset, "time-limit", |ms| Limits::time(ms / 1000.0))? {
        limits.time = time;
    }
    if let Some(memory) = figure(testset, "memory-limit", |bytes| {
        Size::limit(bytes / 1_048_576.0)
    })? {
        limits.memory = memory;
    }
    Ok(())
}

fn named_files(judging: Node, package: &Package) -> Result<NamedFiles> {
    // rbx spells the attributes in the second way.
    let named = |attributes: [&str; 2], stream: &str| -> Result<Option<PathBuf>> {
        let name = attributes
            .iter()
            .find_map(|attribute| xml::stated(judging, attribute));
        match name {
            Some(name) if name != stream && package.is_interactive() => {
                Err(say::not_with_interactor(attributes[0]))
            }
            Some(name) if name != stream => file_name(name).map(Some),
            _ => Ok(None),
        }
    };
    let at_its_line = |what| fault(judging, what);
    Ok(NamedFiles {
        input: named(["input-file", "inputFile"], "stdin").map_err(at_its_line)?,
        output: named(["output-file", "outputFile"], "stdout").map_err(at_its_line)?,
    })
}
