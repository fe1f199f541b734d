//! The input validator. DOMjudge takes only one, so it is a script that calls all of the problem's.

use super::Version;
use super::tool_folder::{PROGRAMS_BESIDE, ToolFolder, numbered};
use crate::author::export::Bundle;
use crate::author::export::protocol::status_of;
use crate::base::model::{Body, Case, Package, Problem, Source, Tool, Validator, Verdict};
use crate::base::{Result, say};
use crate::judge::Judge;
use crate::package::protocols::{KATTIS, TESTLIB};
use crate::problems;

const FOLDER: &str = "input_validators/validator";

pub fn add(bundle: &mut Bundle, package: &Package, version: Version, judge: &Judge) -> Result<()> {
    let mut programs = ToolFolder::new(package, judge);
    let mut calls = Vec::new();
    for validator in &package.tools.validators {
        let name = numbered("validator", calls.len());
        let (label, tool) = match validator {
            Validator::Program(tool) => (tool.source.label.as_str(), Some(tool.clone())),
            Validator::Module(module) => (module.name(), portable(*module)),
        };
        match tool {
            Some(tool) if programs.add(&name, &tool.source)? => {
                calls.push((name, tool.protocol.valid_status));
            }
            _ => bundle.warnings.push(say::kattis_validator_left_out(label)),
        }
    }
    if calls.is_empty() {
        // BAPCtools only warns of a missing validator, and fails one that accepts anything.
        if version == Version::Bapctools {
            return Ok(());
        }
        bundle.warnings.push(say::kattis_accepts_any_input());
    }
    programs.add_to(bundle, FOLDER, "");
    let script = format!(
        "#!/bin/sh\n# Accepts an input if all the problem's validators do.\n\n{PROGRAMS_BESIDE}{}\n{}",
        programs.functions,
        steps(&calls)
    );
    bundle.add_script(format!("{FOLDER}/run"), &script);
    Ok(())
}

/// The lines that call each validator, and hold it to the status by which it accepts.
fn steps(calls: &[(String, i32)]) -> String {
    let mut steps = String::new();
    let mut stdin = "";
    if calls.len() > 1 {
        steps += "copy=$(mktemp) || exit 1\ntrap 'rm -f \"$copy\"' EXIT\ncat > \"$copy\"\n";
        stdin = " < \"$copy\"";
    }
    let invalid = status_of(Verdict::Wa, &KATTIS);
    for (name, valid_status) in calls {
        steps += &format!("{name} \"$@\"{stdin}\n[ $? -eq {valid_status} ] || exit {invalid}\n");
    }
    steps + &format!("exit {}\n", KATTIS.valid_status)
}

/// The program that rules as a module does, if juiz carries one.
fn portable(module: &'static dyn Problem) -> Option<Tool> {
    let text = problems::portable_validator(module)?;
    Some(Tool {
        source: Source::new("validator.c", Body::Text(text.to_vec())),
        protocol: TESTLIB,
    })
}

/// The arguments that a case gives its validators, which must be the same for them all.
pub fn arguments(package: &Package, case: &Case) -> Result<Vec<String>> {
    let tools = package
        .tools
        .validators
        .iter()
        .filter_map(Validator::program);
    let mut lists = tools.map(|tool| case.validator_arguments(&tool.source.label));
    let first = lists.next().unwrap_or_default();
    if lists.any(|own| own != first) {
        return Err(say::kattis_arguments_by_validator(&case.name));
    }
    Ok(first.to_vec())
}
