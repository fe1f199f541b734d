//! The checker, the interactor and the validators.

use std::path::Path;

use roxmltree::Node;

use super::xml::{all, fault, first};
use crate::base::model::{Body, Interactor, Source, Tool, Tools, Validator};
use crate::base::{Result, clip, decode, say};
use crate::package::protocols::{TESTLIB, TESTLIB_IN_PERCENT};
use crate::package::{links, missing};

pub fn tools(root: &Path, problem: Node, judging: Node) -> Result<Tools> {
    let protocol = match judging.attribute("treat-points-from-checker-as-percent") {
        Some("true") => TESTLIB_IN_PERCENT,
        _ => TESTLIB,
    };
    let required = |node: Node| {
        let source = source(root, node)?;
        match source.body {
            Body::Missing(why) => Err(fault(node, why)),
            _ => Ok(Tool { source, protocol }),
        }
    };
    let mut tools = Tools::default();
    if let Some(checker) = first(problem, "assets/checker") {
        if let Some(other) = checker.attribute("type").filter(|kind| *kind != "testlib") {
            let key = format!("checker type=\"{}\"", clip(other, 40));
            return Err(fault(checker, say::unsupported_key(key)));
        }
        tools.checkers.push(required(checker)?);
    }
    if let Some(interactor) = first(problem, "assets/interactor") {
        tools.interactor = Some(Interactor::Program(required(interactor)?));
    }
    for path in ["assets/validators/validator", "assets/validator"] {
        for validator in all(problem, path) {
            let source = source(root, validator)?;
            tools
                .validators
                .push(Validator::Program(Tool { source, protocol }));
        }
    }
    Ok(tools)
}

/// Whether a checker takes `--testset` and `--group`. One that was written for an older testlib, or
/// for its Pascal or Java versions, fails when it is given them.
pub fn takes_group(root: &Path, checker: &Tool) -> bool {
    let Body::Path(path) = &checker.source.body else {
        return false;
    };
    let source = decode::read_text(path).unwrap_or_default();
    let has_new_testlib = || {
        let header = decode::read_text(&root.join("files/testlib.h"));
        header.is_ok_and(|header| header.contains("checker.setGroup"))
    };
    ["--group", "--testset", "checker.group", "checker.testset"]
        .iter()
        .any(|sign| source.contains(sign))
        || (source.contains("#include") && source.contains("testlib.h") && has_new_testlib())
}

/// The `source` of an asset, or the copy of it at the package's top.
pub fn source(root: &Path, asset: Node) -> Result<Source> {
    let source =
        first(asset, "source").ok_or_else(|| fault(asset, say::element_missing("source")))?;
    let stated = source
        .attribute("path")
        .ok_or_else(|| fault(source, say::element_missing("path")))?;
    let copy = first(asset, "copy").and_then(|copy| copy.attribute("path"));
    for candidate in [stated].into_iter().chain(copy) {
        let path = links::stated(root, candidate).map_err(|what| fault(source, what))?;
        if path.is_file() {
            return Ok(Source {
                language: source
                    .attribute("type")
                    .and_then(language)
                    .map(str::to_owned),
                ..Source::within(root, &path)
            });
        }
    }
    Ok(missing(stated))
}

/// For other types, such as `cpp.g++17` or `java21`, the file's extension says enough.
fn language(kind: &str) -> Option<&'static str> {
    if kind.starts_with("csharp.") {
        return Some("csharp");
    }
    match kind.strip_prefix("python.")? {
        version if version.starts_with("pypy3") => Some("pypy3"),
        version if version.trim_start_matches("pypy").starts_with('2') => Some("python2"),
        _ => Some("python"),
    }
}
