//! `problem.yaml`, and the time limit that the legacy format keeps beside it.

use super::data::DataFolder;
use super::statements::Titles;
use super::{Version, yaml_string};
use crate::author::export::{Bundle, output_limit, title_of};
use crate::base::model::{Package, Size};

pub struct Metadata<'a> {
    pub package: &'a Package,
    pub data: &'a DataFolder<'a>,
    pub titles: Titles,
    pub has_output_validator: bool,
}

impl Metadata<'_> {
    pub fn add_to(&self, bundle: &mut Bundle, version: Version) {
        let seconds = self.package.terms.limits.time.as_secs_f64();
        let mut lines = match version {
            Version::Legacy => {
                bundle.add_text(".timelimit", &format!("{seconds}\n"));
                self.legacy_lines()
            }
            Version::Bapctools => self.current_lines(seconds),
        };
        lines.extend(self.size_limits());
        bundle.add_text("problem.yaml", &(lines.join("\n") + "\n"));
    }

    /// The keys of the legacy format. The last one is `limits`, which is left open.
    fn legacy_lines(&self) -> Vec<String> {
        let mut lines = vec![
            format!("name: {}", yaml_string(title_of(self.package))),
            format!("uuid: {}", uuid(self.package)),
        ];
        if self.data.is_scored() {
            lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".into());
        }
        if self.package.is_interactive() {
            lines.push("validation: custom interactive".into());
        } else if self.has_output_validator {
            lines.push("validation: custom".into());
        }
        if let Some(words) = &self.data.common_output_arguments
            && !words.is_empty()
        {
            let flags = yaml_string(&words.join(" "));
            lines.push(format!("validator_flags: {flags}"));
        }
        // problemtools derives a limit of its own. The usual multiplier of 5 would often make that
        // long enough for the solutions that are meant to be too slow.
        lines.push("limits:\n  time_multiplier: 2\n  time_safety_margin: 1".into());
        lines
    }

    /// The keys of 2025-09. The last one is `limits`, which is left open.
    fn current_lines(&self, seconds: f64) -> Vec<String> {
        let mut lines = vec!["problem_format_version: 2025-09".to_owned()];
        if self.package.is_interactive() {
            lines.push("type: interactive".into());
        }
        lines.push("name:".into());
        for (language, title) in &self.titles {
            lines.push(format!("  {language}: {}", yaml_string(title)));
        }
        lines.push(format!("uuid: {}", uuid(self.package)));
        lines.push(format!("limits:\n  time_limit: {seconds}"));
        if seconds.fract() != 0.0 {
            lines.push(format!("  time_resolution: {seconds}"));
        }
        // This version makes an error of a missed margin, and juiz asks for none.
        lines.push("  time_multipliers:\n    ac_to_time_limit: 1\n    time_limit_to_tle: 1".into());
        lines
    }

    fn size_limits(&self) -> Vec<String> {
        let package = self.package;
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
