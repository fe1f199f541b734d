//! The scripts that BOCA calls. Each is a few settings, followed by code that is the same for every
//! problem. juiz reads the settings back, in `package::boca::exported`.

use std::path::PathBuf;

use super::checkers::Checkers;
use super::shell;
use crate::author::export::protocol::{parameters, status_of};
use crate::author::export::{Bundle, output_limit};

use crate::base::Result;
use crate::base::model::{Package, Verdict};
use crate::package::BOCA_EXPORT_HEADER;
use crate::package::protocols::BOCA;

const SAFEEXEC: &str = include_str!("scripts/safeexec.sh");
const COMPILE: &str = include_str!("scripts/compile.sh");
const RUN: &str = include_str!("scripts/run.sh");
const COMPARE: &str = include_str!("scripts/compare.sh");
const TEST: &str = include_str!("scripts/test.sh");

/// The languages of BOCA's own template. Each has the name of its scripts, its name in juiz, and
/// the extension that its compiler wants.
pub const LANGUAGES: [[&str; 3]; 7] = [
    ["c", "c", "c"],
    ["cc", "cpp", "cpp"],
    ["cpp", "cpp", "cpp"],
    ["java", "java", "java"],
    ["kt", "kotlin", "kt"],
    ["py2", "python2", "py"],
    ["py3", "python", "py"],
];

pub fn add(package: &Package, checkers: &Checkers, bundle: &mut Bundle) -> Result<()> {
    let limits = limits(package);
    let compare = compare(package, checkers);
    for [name, language, extension] in LANGUAGES {
        let compile = compile(package, language, extension, checkers)?;
        bundle.add_script(format!("compile/{name}"), &compile);
        bundle.add_script(format!("run/{name}"), &run(package, language)?);
        bundle.add_script(format!("compare/{name}"), &compare);
        bundle.add_script(format!("limits/{name}"), &limits);
    }
    bundle.add_script("tests/checker", TEST);
    Ok(())
}

fn script(settings: &[String], parts: &[&str]) -> String {
    let settings = settings.join("\n");
    format!("{BOCA_EXPORT_HEADER}{settings}\n\n{}", parts.join("\n"))
}

fn compile(
    package: &Package,
    language: &str,
    extension: &str,
    checkers: &Checkers,
) -> Result<String> {
    let extras = &package.extras;
    let flags = extras.flags.get(language).into_iter().flatten();
    let code_limit = extras.code_limit.map(|limit| limit.0.to_string());
    let settings = [
        format!("language={language}"),
        format!("extension={extension}"),
        format!("languages=({})", shell::words(&extras.languages)?),
        format!("flags=({})", shell::words(flags)?),
        format!("code_limit={}", code_limit.unwrap_or_default()),
    ];
    Ok(script(&settings, &[&checkers.build(), SAFEEXEC, COMPILE]))
}

fn run(package: &Package, language: &str) -> Result<String> {
    let files = &package.terms.course.files;
    let name = |file: &Option<PathBuf>| shell::words(file.iter().map(|f| f.to_string_lossy()));
    let settings = [
        format!("language={language}"),
        format!("input_file={}", name(&files.input)?),
        format!("output_file={}", name(&files.output)?),
        format!("wrong_answer={}", status_of(Verdict::Wa, &BOCA)),
    ];
    Ok(script(&settings, &[SAFEEXEC, RUN]))
}

fn compare(package: &Package, checkers: &Checkers) -> String {
    let goes_on = package.terms.milder_failures.contains(&Verdict::Pe);
    let stops_at_pe = if goes_on { "no" } else { "yes" };
    let settings = [format!("stops_at_pe={stops_at_pe}")];
    let [accepted, presentation_error, wrong_answer] =
        [Verdict::Ac, Verdict::Pe, Verdict::Wa].map(|verdict| status_of(verdict, &BOCA));
    let protocol = format!(
        "{}accepted={accepted} presentation_error={presentation_error} wrong_answer={wrong_answer}\n",
        parameters(&BOCA)
    );
    script(&settings, &[&protocol, &checkers.check(), COMPARE])
}

/// BOCA only passes the seconds on, and `safeexec` takes a fraction. So a case runs once, where
/// BOCA's own run scripts would need repetitions to reach a whole number.
fn limits(package: &Package) -> String {
    let limits = package.terms.limits;
    let seconds = limits.time.as_secs_f64();
    let memory_mib = limits.memory.0.div_ceil(1 << 20);
    let output_kib = output_limit(package).0.div_ceil(1 << 10);
    format!(
        "#!/bin/sh\n\
         echo {seconds} # seconds of CPU time\n\
         echo 1 # repetitions\n\
         echo {memory_mib} # MiB of memory\n\
         echo {output_kib} # KiB of output\n"
    )
}
