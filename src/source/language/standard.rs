//! Which standards and flags of its language a compiler has, learnt from the table's own samples.

use std::process::Output;

use super::ask;
use super::row::{Feature, Language};
use super::toolchain::Toolchain;
use crate::base::cache::Cache;
use crate::base::digest::Digest;

/// What would make a source that uses a feature compile.
#[derive(Debug)]
pub enum Remedy<'a> {
    Flag(&'a str),
    NewerCompiler,
}

/// The first of the row's `standards` that the compiler takes.
pub(super) fn newest(language: &Language, toolchain: &Toolchain, cache: &Cache) -> String {
    let rules = &language.versions;
    let Some(preferred) = rules.standards.first() else {
        return String::new();
    };
    let key = Digest::of(
        "standard",
        (&toolchain.identity, &rules.standards, &rules.probe),
    );
    if let Some(kept) = ask::kept_answer(cache, key) {
        return kept;
    }
    for flag in &rules.standards {
        if compiles(language, toolchain, "", flag) == Some(true) {
            cache.put(key, flag.as_bytes());
            return flag.clone();
        }
    }
    // The compiler does not work at present, which the compile itself will show.
    preferred.clone()
}

/// Those of the row's `if_known` that the compiler refuses, or remarks on as clang does.
pub(super) fn unknown_flags(
    language: &Language,
    toolchain: &Toolchain,
    cache: &Cache,
) -> Vec<String> {
    let rules = &language.versions;
    if rules.if_known.is_empty() {
        return Vec::new();
    }
    let key = Digest::of(
        "flags",
        (&toolchain.identity, &rules.if_known, &rules.probe),
    );
    cache.load(key).unwrap_or_else(|| {
        let is_taken = |flag: &str| {
            let output = try_sample(language, toolchain, "", flag);
            output.is_some_and(|output| output.status.success() && output.stderr.is_empty())
        };
        let mut unknown = rules.if_known.clone();
        unknown.retain(|flag| !is_taken(flag));
        // A compiler that does not work at present may know them all.
        if unknown.is_empty() || compiles(language, toolchain, "", "") == Some(true) {
            cache.save(key, &unknown);
        }
        unknown
    })
}

/// The feature whose absence the compiler complains of, if it is really absent by default.
pub fn missing_feature<'a>(
    language: &'a Language,
    complaint: &str,
) -> Option<(&'a Feature, Remedy<'a>)> {
    let toolchain = language.toolchain.get()?;
    let features = language.versions.features.iter();
    features
        .filter(|feature| feature.error.is_match(complaint))
        .find_map(|feature| Some((feature, remedy(language, toolchain, feature)?)))
}

fn remedy<'a>(
    language: &Language,
    toolchain: &Toolchain,
    feature: &'a Feature,
) -> Option<Remedy<'a>> {
    let Some(sample) = &feature.sample else {
        return Some(Remedy::NewerCompiler);
    };
    // A feature that needs no flag and is there is not why the source failed.
    if feature.flags.is_empty() && compiles(language, toolchain, sample, &toolchain.standard)? {
        return None;
    }
    for flag in &feature.flags {
        if compiles(language, toolchain, sample, flag)? {
            return Some(Remedy::Flag(flag));
        }
    }
    Some(Remedy::NewerCompiler)
}

/// Whether a sample compiles with a flag, which may be empty. `None` if it could not be tried.
fn compiles(language: &Language, toolchain: &Toolchain, sample: &str, flag: &str) -> Option<bool> {
    Some(
        try_sample(language, toolchain, sample, flag)?
            .status
            .success(),
    )
}

fn try_sample(
    language: &Language,
    toolchain: &Toolchain,
    sample: &str,
    flag: &str,
) -> Option<Output> {
    let folder = tempfile::Builder::new().prefix("juiz-").tempdir().ok()?;
    let name = format!("sample.{}", language.sources.extensions.first()?);
    std::fs::write(folder.path().join(&name), format!("{sample}\n")).ok()?;
    let mut command = ask::command(&toolchain.tool);
    if !flag.is_empty() {
        command.arg(flag);
    }
    command.args(&language.versions.probe).arg(name);
    let variables = toolchain.variables.iter();
    command.envs(variables.filter_map(|pair| pair.split_once('=')));
    command.current_dir(&folder).output().ok()
}
