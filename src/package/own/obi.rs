//! The files `limits` and `points` of the Brazilian olympiad's folders of tests.

use std::path::Path;

use crate::base::model::{Group, Limits, Package, Size};
use crate::base::{At, Result, clip, decode, say, shown};

pub const FILES: [&str; 2] = [LIMITS, POINTS];
const LIMITS: &str = "limits";
const POINTS: &str = "points";

/// OBI limits only a program's data. juiz counts the whole process, and an interpreter alone takes
/// more than the 10 MiB that many problems state.
const LEAST_MEMORY: Size = Size::mib(64);

/// These keep a program from harming the machine, which the sandbox does in its own way.
const SAFEGUARDS: [&str; 4] = [
    "LIMIT_CORESIZE",
    "LIMIT_FILESIZE",
    "LIMIT_PROCESSES",
    "LIMIT_STACK_SIZE",
];

/// Applies those of the two files that are in `root` and are written as OBI writes them, and returns
/// their names.
pub fn apply(root: &Path, package: &mut Package) -> Result<Vec<&'static str>> {
    let mut applied = Vec::new();
    for name in FILES.into_iter().filter(|name| root.join(name).is_file()) {
        let path = root.join(name);
        let text = decode::read_text(&path)?;
        let is_applied = match name {
            LIMITS => apply_limits(&text, &path, package).at(&path)?,
            _ => apply_points(&text, package),
        };
        applied.extend(is_applied.then_some(name));
    }
    Ok(applied)
}

fn apply_limits(text: &str, path: &Path, package: &mut Package) -> Result<bool> {
    if !text.contains("LIMIT_") {
        return Ok(false);
    }
    let mut times = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let key = key.trim_start_matches("export ").trim();
        let figure = || {
            let figure = value.trim().trim_matches('"').parse::<f64>();
            figure.map_err(|_| say::not_a_quantity(clip(value, 40)))
        };
        let mut apply = || {
            match key {
                "LIMIT_CPUTIME" => times.push(Limits::time(figure()?)?),
                "LIMIT_EXECTIME" => times.push(Limits::time(figure()? / 1000.0)?),
                "LIMIT_DATASIZE" => {
                    let stated = Size::limit(figure()? / 1024.0)?;
                    package.terms.limits.memory = stated.max(LEAST_MEMORY);
                    if stated < LEAST_MEMORY {
                        let warning = say::obi_memory_raised(shown(path), stated, LEAST_MEMORY);
                        package.warnings.push(warning);
                    }
                }
                _ if key.is_empty() || SAFEGUARDS.contains(&key) => {}
                _ => return Err(say::unsupported_key(clip(key, 40))),
            }
            Ok(())
        };
        apply().map_err(|why| say::at_line(number, why))?;
    }
    if let Some(time) = times.into_iter().min() {
        package.terms.limits.time = time;
    }
    Ok(true)
}

/// The file has the points of every folder of cases, or of each in turn.
fn apply_points(text: &str, package: &mut Package) -> bool {
    let figure = |word: &str| {
        word.parse()
            .ok()
            .filter(|points| (0.0..=1e9).contains(points))
    };
    let stated: Option<Vec<f64>> = text.split_whitespace().map(figure).collect();
    let names = package
        .cases
        .iter()
        .map(|case| Some(case.name.split_once('/')?.0));
    let (Some(stated), Some(mut folders)) = (stated, names.collect::<Option<Vec<_>>>()) else {
        return false;
    };
    folders.retain(|folder| !["sample", "custom"].contains(folder));
    folders.dedup();
    if folders.is_empty() || ![1, folders.len()].contains(&stated.len()) {
        return false;
    }
    let groups = folders.iter().zip(stated.iter().cycle());
    let groups = groups.map(|(name, points)| Group::all_or_nothing(name, *points));
    package.terms.scoring = Some(Group::sum_of(groups.collect()));
    true
}
