//! The `limits` of `problem.yaml`, and the time limit that DOMjudge's files add.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use super::{METADATA, Version, domjudge};

use crate::base::model::{Example, Limits, Package, Size, TimeLimit, ToolLimits, seconds};
use crate::base::{At, Result, Text, say, shown};
use crate::package::ini::Ini;

/// The room that the judge gives a validator for its output and its files, in MiB.
const VALIDATION_OUTPUT: f64 = 256.0;
/// The least time that the judge gives a compiler, in seconds.
const COMPILATION_TIME: f64 = 30.0;
/// The memory that the judge gives a compiler, in MiB.
const COMPILATION_MEMORY: f64 = 2048.0;

/// Times are in seconds, `code` is in KiB, and other sizes are in MiB.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct StatedLimits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    code: Option<f64>,
    compilation_time: Option<f64>,
    compilation_memory: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_output: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

/// Gives the package its limits. It must have its examples, from which the time may be derived.
pub fn apply(
    root: &Path,
    stated: StatedLimits,
    version: Version,
    ini: &Ini,
    package: &mut Package,
) -> Result<()> {
    let path = root.join(METADATA);

    stated.apply_all_but_time(package).at(&path)?;

    let times = [
        (METADATA, time(stated.time_limit).at(&path)?),
        (domjudge::TIME_FILE, domjudge::time_in_its_own_file(root)?),
        (domjudge::FILE, domjudge::time_in_ini(ini)?),
    ];
    if let Some(time) = first_stated(root, &times, &mut package.warnings) {
        package.terms.limits.time = time;
    } else if package.examples.iter().any(Example::bounds_time) {
        package.terms.time_limit = stated.derived_time(version).at(&path)?;
    } else {
        package
            .warnings
            .push(say::no_time_limit_stated(shown(root)));
    }
    Ok(())
}

impl StatedLimits {
    /// How many times the limit a too-slow submission must take, if that is stated.
    pub fn margin(&self) -> Option<f64> {
        let current = self.time_multipliers.and_then(|all| all.time_limit_to_tle);
        current.or(self.time_safety_margin)
    }

    /// The keys that ask for more than the judge gives.
    pub fn unenforced_keys(&self) -> impl Iterator<Item = &'static str> {
        let time = self.compilation_time > Some(COMPILATION_TIME);
        let memory = self.compilation_memory > Some(COMPILATION_MEMORY);
        let keys = [
            time.then_some("limits.compilation_time"),
            memory.then_some("limits.compilation_memory"),
        ];
        keys.into_iter().flatten()
    }

    fn apply_all_but_time(&self, package: &mut Package) -> Result<()> {
        if self.validation_output > Some(VALIDATION_OUTPUT) {
            return Err(say::unsupported_key("limits.validation_output"));
        }
        let limits = &mut package.terms.limits;
        limits.memory = size(self.memory)?.unwrap_or(limits.memory);
        limits.output = size(self.output)?;
        package.extras.code_limit = size(self.code.map(|kib| kib / 1024.0))?;
        package.tools.limits = ToolLimits {
            time: time(self.validation_time)?,
            memory: size(self.validation_memory)?,
        };
        Ok(())
    }

    fn derived_time(&self, version: Version) -> Result<TimeLimit> {
        let usual = if version == Version::Legacy { 5.0 } else { 2.0 };
        let multiplier = self
            .time_multipliers
            .and_then(|all| all.ac_to_time_limit)
            .or(self.time_multiplier)
            .unwrap_or(usual);
        if !(1.0..=1000.0).contains(&multiplier) {
            return Err(say::bad_multiplier(multiplier));
        }
        let step = Limits::time(self.time_resolution.unwrap_or(1.0))?;
        Ok(TimeLimit::Derived { multiplier, step })
    }
}

/// The time limit of the first file that states one, with a warning for each that disagrees.
fn first_stated(
    root: &Path,
    times: &[(&str, Option<Duration>)],
    warnings: &mut Vec<Text>,
) -> Option<Duration> {
    let mut stated = times
        .iter()
        .filter_map(|(file, time)| Some((file, (*time)?)));
    let (first_file, first) = stated.next()?;
    for (file, time) in stated.filter(|(_, time)| *time != first) {
        let path = shown(&root.join(file));
        warnings.push(say::time_limits_differ(
            path,
            seconds(time),
            first_file,
            seconds(first),
        ));
    }
    Some(first)
}

fn time(seconds: Option<f64>) -> Result<Option<Duration>> {
    seconds.map(Limits::time).transpose()
}

fn size(mib: Option<f64>) -> Result<Option<Size>> {
    mib.map(Size::limit).transpose()
}
