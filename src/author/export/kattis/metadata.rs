//! `problem.yaml`, and the time limit that the legacy format keeps beside it.

use super::data::DataFolder;
use super::statements::Titles;
use super::{Version, yaml_string};
use crate::author::export::{Bundle, output_limit, title_of};
use crate::base::model::{Package, Size};

/// The last of `keys` must be `limits`, left open.
pub fn add(bundle: &mut Bundle, package: &Package, version: Version, keys: Vec<String>) {
    if version == Version::Legacy {
        let seconds = package.terms.limits.time.as_secs_f64();
        bundle.add_text(".timelimit", &format!("{seconds}\n"));
    }
    let lines = [keys, size_limits(package)].concat();
    bundle.add_text("problem.yaml", &(lines.join("\n") + "\n"));
}

pub fn legacy_keys(package: &Package, data: &DataFolder) -> Vec<String> {
    let mut lines = vec![
        format!("name: {}", yaml_string(title_of(package))),
        format!("uuid: {}", uuid(package)),
    ];
    if data.is_scored() {
        lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".into());
    }
    if package.is_interactive() {
        lines.push("validation: custom interactive".into());
    } else if data.output_validator.is_custom() {
        lines.push("validation: custom".into());
    }
    let words = data.output_validator.flags();
    if !words.is_empty() {
        let flags = yaml_string(&words.join(" "));
        lines.push(format!("validator_flags: {flags}"));
    }
    // problemtools derives a limit of its own. The usual multiplier of 5 would often make that
    // long enough for the solutions that are meant to be too slow.
    lines.push("limits:\n  time_multiplier: 2\n  time_safety_margin: 1".into());
    lines
}

pub fn current_keys(package: &Package, titles: &Titles) -> Vec<String> {
    let seconds = package.terms.limits.time.as_secs_f64();
    let mut lines = vec!["problem_format_version: 2025-09".to_owned()];
    if package.is_interactive() {
        lines.push("type: interactive".into());
    }
    lines.push("name:".into());
    for (language, title) in titles {
        lines.push(format!("  {language}: {}", yaml_string(title)));
    }
    lines.push(format!("uuid: {}", uuid(package)));
    lines.push(format!("limits:\n  time_limit: {seconds}"));
    if seconds.fract() != 0.0 {
        lines.push(format!("  time_resolution: {seconds}"));
    }
    // This version makes an error of a missed margin, and juiz asks for none.
    lines.push("  time_multipliers:\n    ac_to_time_limit: 1\n    time_limit_to_tle: 1".into());
    lines
}

fn size_limits(package: &Package) -> Vec<String> {
    let mib = |size: Size| size.0.div_ceil(Size::mib(1).0);
    let of_tools = package.tools.limits;
    let stated = [
        ("memory", Some(mib(package.terms.limits.memory))),
        ("output", Some(mib(output_limit(package)))),
        (
            "code",
            package.extras.code_limit.map(|size| size.0.div_ceil(1024)),
        ),
        (
            "validation_time",
            of_tools.time.map(|time| time.as_secs_f64().ceil() as u64),
        ),
        ("validation_memory", of_tools.memory.map(mib)),
    ];
    let line = |(key, value): (&str, Option<u64>)| Some(format!("  {key}: {}", value?));
    stated.into_iter().filter_map(line).collect()
}

/// A UUID of version 8 that depends only on the problem's name and title, so that a judge knows
/// a later export for the same problem.
fn uuid(package: &Package) -> String {
    let identity = format!("juiz\0{}\0{}", package.name, title_of(package));
    let hex = blake3::hash(identity.as_bytes()).to_hex();
    format!(
        "{}-{}-8{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[12..15],
        &hex[15..18],
        &hex[18..30]
    )
}
