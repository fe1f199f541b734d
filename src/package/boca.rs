//! BOCA packages, whose limits and comparison are programs, one for each language.

use std::path::Path;

use super::{ini_value, links, tool};
use crate::cases::{self, Scheme};
use crate::model::{Comparison, Content, Mode, Package, Protocol, Source, Variant};
use crate::support::{decode, files};
use crate::words::{At, Result, say};

/// BOCA's file names and juiz's languages. The first that a package has stands in for the rest.
const LANGUAGES: [(&str, &str); 9] = [
    ("c", "c"),
    ("cc", "cpp"),
    ("cpp", "cpp"),
    ("java", "java"),
    ("py3", "python"),
    ("py", "python"),
    ("py2", "python2"),
    ("kt", "kotlin"),
    ("pas", "pascal"),
];

pub fn read(name: &str, root: &Path) -> Result<Package> {
    refuse_interaction(root)?;
    let suite = cases::find(root, Scheme::Any, |inner| {
        inner.starts_with("input") || inner.starts_with("output")
    })?;
    let mut package = Package {
        cases: suite.cases,
        warnings: suite.warnings,
        ..Package::new(name, root)
    };
    package.cases.retain(|case| {
        case.input
            .path()
            .is_none_or(|path| path.starts_with(root.join("input")))
    });
    package.comparison = Comparison::new(Mode::Exact);

    let path = root.join("description/problem.info");
    if path.exists() {
        let info = decode::read_text(&path)?;
        package.name = ini_value(&info, "basename").unwrap_or(name).to_owned();
        package.title = ini_value(&info, "fullname").map(str::to_owned);
        if let Some(file) = ini_value(&info, "descfile") {
            let statement = links::stated(root, &format!("description/{file}")).at(&path)?;
            package.statements.extend(
                statement
                    .is_file()
                    .then_some((None, Content::File(statement))),
            );
        }
    }

    let script =
        |folder: &str, file: &str| Some(root.join(folder).join(file)).filter(|path| path.exists());
    let any_script = |folder: &str| {
        let known = LANGUAGES.iter().find_map(|(file, _)| script(folder, file));
        known.or_else(|| super::programs(&root.join(folder)).next())
    };
    let (any_limits, any_compare) = (any_script("limits"), any_script("compare"));
    for (file, language) in LANGUAGES {
        let (limits, compare) = (script("limits", file), script("compare", file));
        let stands_in = language == "c" && (any_limits.is_some() || any_compare.is_some());
        let is_new = package
            .variants
            .iter()
            .all(|variant| variant.language != language);
        if is_new && (stands_in || limits.is_some() || compare.is_some()) {
            package.variants.push(Variant {
                language: language.to_owned(),
                limits_script: limits
                    .or(any_limits.clone())
                    .map(|path| Source::within(root, &path)),
                checker: compare
                    .or(any_compare.clone())
                    .map(|path| tool(root, &path, Protocol::Boca)),
            });
        }
    }
    Ok(package)
}

/// BOCA has no interactive problems of its own: packages make them by rewriting its run scripts.
fn refuse_interaction(root: &Path) -> Result<()> {
    for script in files::children(&root.join("run")) {
        let text = decode::read_text(&script)
            .unwrap_or_default()
            .to_lowercase();
        if text
            .lines()
            .any(|line| !line.trim_start().starts_with('#') && line.contains("interactor"))
        {
            return Err(say::unsupported_feature(say::boca_interactor())).at(&script);
        }
    }
    Ok(())
}
