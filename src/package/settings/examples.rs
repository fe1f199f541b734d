//! `reference` and `[expected_scores]`: what the settings say of single example solutions.

use std::collections::BTreeMap;
use std::path::Path;

use toml::Spanned;

use crate::base::model::{Body, Example, Package, Requirement, Source, Verdict};
use crate::base::words::{Result, clip, number, say};
use crate::package::own::{self, PARTIALLY_ACCEPTED, SOLUTIONS};
use crate::package::programs::required;
use crate::package::toml_text::SettingsText;

/// Makes the program at `path` the reference. `verify` holds it to `AC`, wherever it lies.
pub fn set_reference(path: &str, root: &Path, package: &mut Package) -> Result<()> {
    let source = required(root, path)?;
    let source = match example_of(&source, package) {
        Some(example) if example.accepted => example.source.clone(),
        Some(example) => return Err(say::reference_is_not_right(path, &example.expected)),
        None => {
            let example = own::example(source.clone(), "accepted", Verdict::Ac);
            package.examples.insert(0, example);
            source
        }
    };
    package.tools.reference = Some(source);
    Ok(())
}

pub fn expect_scores(
    scores: &BTreeMap<String, Spanned<f64>>,
    file: &SettingsText,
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
        None => package.examples.push(Example {
            rules: vec![rule],
            ..own::partial_example(Source {
                label: label.to_owned(),
                ..source
            })
        }),
    }
}

/// The example that is the same file or folder as `source`.
fn example_of<'p>(source: &Source, package: &'p mut Package) -> Option<&'p mut Example> {
    let real_path = |source: &Source| match &source.body {
        Body::Path(path) => path.canonicalize().ok(),
        Body::Scripted(scripted) => scripted.folder.canonicalize().ok(),
        _ => None,
    };
    let wanted = real_path(source)?;
    let mut examples = package.examples.iter_mut();
    examples.find(|example| real_path(&example.source).as_ref() == Some(&wanted))
}
