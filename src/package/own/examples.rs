//! The example solutions in `solutions/`, and what `reference` and `[expected_scores]` say of them.

use std::collections::BTreeMap;
use std::path::Path;

use toml::Spanned;

use super::SOLUTIONS;
use crate::base::model::{Body, Example, Package, Requirement, Source, Verdict};
use crate::base::{Result, clip, files, number, say, shown};
use crate::package::programs::{is_companion, place_of, required};
use crate::package::toml_text::TomlText;
use crate::package::{example, leftovers};

/// The folder of the solutions that earn some of the points, with any verdict.
const PARTIALLY_ACCEPTED: &str = "partially_accepted";

/// Each folder of `solutions/`, and the verdict that it asks for.
const FOLDERS: [(&str, Option<Verdict>); 9] = [
    ("accepted", Some(Verdict::Ac)),
    ("wrong_answer", Some(Verdict::Wa)),
    ("presentation_error", Some(Verdict::Pe)),
    ("time_limit_exceeded", Some(Verdict::Tle)),
    ("memory_limit_exceeded", Some(Verdict::Mle)),
    ("output_limit_exceeded", Some(Verdict::Ole)),
    ("run_time_error", Some(Verdict::Re)),
    ("compile_error", Some(Verdict::Ce)),
    (PARTIALLY_ACCEPTED, None),
];

fn example_in(folder: &str, verdict: Option<Verdict>, source: Source) -> Example {
    let rule = verdict
        .map_or(Requirement::Partial, Requirement::Verdict)
        .into();
    example(source, folder, verdict == Some(Verdict::Ac), vec![rule])
}

pub fn add_from_folders(package: &mut Package, root: &Path) {
    for (folder, verdict) in FOLDERS {
        for path in leftovers::solutions(&root.join(SOLUTIONS).join(folder)) {
            let source = Source {
                label: format!("{folder}/{}", files::name_of(&path)),
                ..Source::within(root, &path)
            };
            package.examples.push(example_in(folder, verdict, source));
        }
    }
}

/// Adds the solutions among the files that the binary carries for a built-in problem.
pub fn add_embedded(package: &mut Package, carried: &[(&str, &[u8])]) {
    for (folder, verdict) in FOLDERS {
        for (name, bytes) in carried {
            let path = Path::new(name);
            if path.parent() == Some(&Path::new(SOLUTIONS).join(folder)) && !is_companion(path) {
                let source = Source::new(*name, Body::Text(bytes.to_vec()));
                package.examples.push(example_in(folder, verdict, source));
            }
        }
    }
}

/// Warns of what lies in `solutions/` and is neither a known folder nor named by the settings.
pub fn warn_of_strays(package: &mut Package, root: &Path) {
    let known = FOLDERS.map(|(folder, _)| folder);

    let is_example = |path: &Path| {
        let mut examples = package.examples.iter();
        examples
            .any(|example| matches!(&example.source.body, Body::Path(own) if own.starts_with(path)))
    };
    let mut strays = leftovers::solutions(&root.join(SOLUTIONS));
    strays.retain(|path| !known.contains(&files::name_of(path).as_str()) && !is_example(path));
    for stray in strays {
        let warning = say::stray_solution(shown(&stray), known.join(", "));
        package.warnings.push(warning);
    }
}

/// Makes the source at `path` the reference. `verify` holds it to `AC`, wherever it lies.
pub fn set_reference(path: &str, root: &Path, package: &mut Package) -> Result<()> {
    let source = required(root, path)?;
    let source = match example_of(&source, package) {
        Some(example) if example.accepted => example.source.clone(),
        Some(example) => return Err(say::reference_is_not_right(path, &example.expected)),
        None => {
            let example = example_in("accepted", Some(Verdict::Ac), source.clone());
            package.examples.insert(0, example);
            source
        }
    };
    package.tools.reference = Some(source);
    Ok(())
}

pub fn expect_scores(
    scores: &BTreeMap<String, Spanned<f64>>,
    file: &TomlText,
    root: &Path,
    package: &mut Package,
) -> Result<()> {
    let scoring = package.terms.scoring.as_ref();
    let best = scoring.and_then(|root| root.max).unwrap_or(100.0);
    for (name, score) in scores {
        file.check(score, |&score| {
            if !(0.0..=best).contains(&score) {
                return Err(say::score_out_of_reach(number(score), number(best)));
            }
            let source = required(root, &format!("{SOLUTIONS}/{name}"))
                .map_err(|_| say::no_such_example(clip(name, 100)))?;
            expect_score(name, source, score, package);
            Ok(())
        })?;
    }
    Ok(())
}

fn expect_score(label: &str, source: Source, score: f64, package: &mut Package) {
    let rule = Requirement::Score(score, score).into();
    match example_of(&source, package) {
        // The stated score takes the place of that folder's looser rule.
        Some(example) if example.expected == PARTIALLY_ACCEPTED => example.rules = vec![rule],
        Some(example) => example.rules.push(rule),
        None => {
            let source = Source {
                label: label.to_owned(),
                ..source
            };
            package
                .examples
                .push(example(source, PARTIALLY_ACCEPTED, false, vec![rule]));
        }
    }
}

/// The example that is the same file or folder as `source`.
fn example_of<'p>(source: &Source, package: &'p mut Package) -> Option<&'p mut Example> {
    let real_path = |source: &Source| place_of(source)?.canonicalize().ok();
    let wanted = real_path(source)?;
    let mut examples = package.examples.iter_mut();
    examples.find(|example| real_path(&example.source).as_ref() == Some(&wanted))
}
