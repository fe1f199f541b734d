//! The package's own output validators: where they are, and when their scores count.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::{METADATA, Version, domjudge};
use crate::base::model::{Interactor, Package, Protocol, ScoreFiles};
use crate::base::{At, Result, files, say, shown};
use crate::package::cases::is_executable;
use crate::package::leftovers;
use crate::package::programs::tool;
use crate::package::protocols::KATTIS;

const FOLDER: &str = "output_validator";
const LEGACY_FOLDER: &str = "output_validators";

/// Gives the package its checkers or its interactor.
pub fn read(
    root: &Path,
    metadata: &Metadata,
    version: Version,
    package: &mut Package,
) -> Result<()> {
    let is_interactive = metadata.says("interactive");
    let is_declared = is_interactive || metadata.says("custom");
    let mut found = find(root);
    if version == Version::Legacy
        && !is_declared
        && let Some(first) = found.first()
        && (metadata.says("default") || needs_declaring(root, first))
    {
        package
            .warnings
            .push(say::validator_not_declared(shown(first)));
        found.clear();
    }
    let score_files = match version {
        Version::Legacy | Version::Draft => ScoreFiles::IfAccepted,
        Version::Current => ScoreFiles::Strictly,
    };
    let protocol = Protocol {
        score_files: package.terms.scored.then_some(score_files),
        ..KATTIS
    };
    let mut tools: Vec<_> = found
        .iter()
        .map(|path| tool(root, path, protocol))
        .collect();
    match tools.len() {
        0 if is_declared => {
            let folder = if version == Version::Legacy {
                LEGACY_FOLDER
            } else {
                FOLDER
            };
            return Err(say::program_missing(shown(&root.join(folder))));
        }
        2.. if is_interactive => {
            return Err(say::unsupported_feature(say::several_interactors())).at(root);
        }
        _ if is_interactive => package.tools.interactor = tools.pop().map(Interactor::Program),
        _ => package.tools.checkers = tools,
    }
    Ok(())
}

/// Kattis uses a legacy validator only with `validation: custom`. DOMjudge uses any that it finds.
fn needs_declaring(root: &Path, validator: &Path) -> bool {
    validator.starts_with(root.join(LEGACY_FOLDER))
        && root.join(METADATA).exists()
        && !domjudge::is_in(root)
}

fn find(root: &Path) -> Vec<PathBuf> {
    let folder = root.join(FOLDER);
    match &leftovers::tools(&folder)[..] {
        [] => find_legacy(root),
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![folder],
    }
}

/// To Kattis each thing in the folder is a validator, and to DOMjudge all its files make up one.
fn find_legacy(root: &Path) -> Vec<PathBuf> {
    let folder = root.join(LEGACY_FOLDER);
    let each = leftovers::tools(&folder);
    let has_script = ["build", "run"]
        .iter()
        .any(|name| folder.join(name).is_file());
    let has_several_files =
        each.iter().all(|path| path.is_file()) && files::children(&folder).len() > 1;
    let is_one_program = match each.len() {
        0 => false,
        1 => has_several_files && !is_executable(&each[0]),
        _ => has_several_files && domjudge::is_in(root),
    };
    if has_script || is_one_program {
        vec![folder]
    } else {
        each
    }
}
