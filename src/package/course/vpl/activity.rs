//! What the files beside the cases say about their activity. None of them is ever run.

use std::path::PathBuf;

use crate::base::{At, Result, Text, decode, say, shown};
use crate::package::course::{CasesFile, quantity};

const ENVIRONMENT: &str = "vpl_environment.sh";

/// VPL's evaluator takes this as the maximum grade when it is told none.
const DEFAULT_MAXIMUM: f64 = 10.0;

pub struct Activity {
    /// Where the settings are, or would be.
    pub path: PathBuf,
    minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub variation: Option<String>,
}

impl Activity {
    pub fn read(file: &CasesFile, warnings: &mut Vec<Text>) -> Result<Self> {
        if has_commands(&script(file, "vpl_evaluate.sh")?) {
            return Err(say::vpl_own_evaluator()).at(&file.root.join("vpl_evaluate.sh"));
        }
        if has_commands(&script(file, "vpl_run.sh")?) {
            warnings.push(say::vpl_run_script_unused(shown(
                &file.root.join("vpl_run.sh"),
            )));
        }
        let path = file.root.join(ENVIRONMENT);
        let environment = script(file, ENVIRONMENT)?;
        let grade = |name| variable(&environment, name).map(quantity).transpose();
        Ok(Self {
            minimum: grade("VPL_GRADEMIN").at(&path)?,
            maximum: grade("VPL_GRADEMAX").at(&path)?,
            variation: variable(&environment, "VPL_VARIATION").map(str::to_owned),
            path,
        })
    }

    /// The marks that the cases can take away.
    pub fn marks(&self) -> f64 {
        (self.maximum.unwrap_or(DEFAULT_MAXIMUM) - self.minimum.unwrap_or(0.0)).max(0.0)
    }
}

/// A script that is missing reads as an empty one.
fn script(file: &CasesFile, name: &str) -> Result<String> {
    let text = file.beside(name)?.map(|path| decode::read_text(&path));
    Ok(text.transpose()?.unwrap_or_default())
}

fn has_commands(script: &str) -> bool {
    let mut lines = script.lines().map(str::trim);
    lines.any(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The value that a script last gives to a variable.
fn variable<'a>(script: &'a str, name: &str) -> Option<&'a str> {
    let mut lines = script.lines().rev();
    lines.find_map(|line| {
        let (key, value) = line
            .trim_start()
            .trim_start_matches("export ")
            .split_once('=')?;
        let value = value.trim().trim_matches(['"', '\'']);
        (key.trim() == name && !value.is_empty()).then_some(value)
    })
}
