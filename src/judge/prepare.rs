//! Getting a problem ready to judge with: its cases chosen, its tools built, its limits known.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use rayon::prelude::*;

use super::checker::{Helper, tool_limits};
use super::execute::Input;
use super::{Entry, Judge, Settings};
use crate::language::cache::Key;
use crate::language::{Built, Flavour, Program, Recipe};
use crate::model::{
    Body, Case, Comparison, Limits, Package, Size, Source, TimeLimit, Tool, Variant, Verdict,
    seconds,
};
use crate::sandbox::End;
use crate::support::blob::Blob;
use crate::words::{Result, Text, say};

pub struct Prepared {
    pub package: Package,
    /// The positions of the cases to judge.
    pub(super) selected: Vec<usize>,
    /// How many cases all shards have together.
    pub total: usize,
    pub(super) checkers: Vec<Helper>,
    pub(super) interactor: Option<Helper>,
    /// Real paths that no solution should be able to read.
    pub secrets: Vec<PathBuf>,
    variants: Vec<OnceLock<Result<Terms>>>,
}

/// What holds for the solutions in one language.
pub(super) struct Terms {
    pub limits: Limits,
    pub checker: Option<Helper>,
}

impl Prepared {
    pub(super) fn comparison(&self, case: Option<&Case>, settings: &Settings) -> Comparison {
        let stated = case
            .and_then(|case| case.options().comparison)
            .unwrap_or(self.package.comparison);
        stated.with(settings.mode, settings.ignore_case, settings.tolerance)
    }
}

impl Judge<'_> {
    /// Fails if the problem has no cases or a tool that does not build.
    pub fn prepare(&self, package: Package) -> Result<Prepared> {
        if package.cases.is_empty() {
            package
                .warnings
                .iter()
                .for_each(|warning| self.warn(warning.clone()));
            return Err(say::no_cases(&package.name, &package.origin));
        }
        self.prepare_tools(package)
    }

    pub fn prepare_tools(&self, package: Package) -> Result<Prepared> {
        package
            .warnings
            .iter()
            .for_each(|warning| self.warn(warning.clone()));
        let checkers = if self.settings.compares() {
            &[]
        } else {
            &package.checkers[..]
        };
        if self.settings.ignore_case && !checkers.is_empty() {
            self.warn(say::checker_decides());
        }
        let tools: Vec<_> = checkers.iter().chain(&package.interactor).collect();
        let build = |tool: &&Tool| self.helper(&package, tool);
        let mut checkers: Vec<_> = self
            .pool
            .install(|| tools.par_iter().map(build).collect::<Result<_>>())?;
        let interactor = package.interactor.as_ref().and_then(|_| checkers.pop());
        let mut prepared = Prepared {
            selected: (0..package.cases.len()).collect(),
            total: package.cases.len(),
            checkers,
            interactor,
            secrets: package
                .folders
                .iter()
                .filter_map(|folder| folder.canonicalize().ok())
                .collect(),
            variants: package.variants.iter().map(|_| OnceLock::new()).collect(),
            package,
        };
        if let (TimeLimit::Derived { multiplier, step }, None) =
            (prepared.package.time_limit, self.settings.time)
        {
            prepared.package.limits.time =
                self.derive_time_limit(&mut prepared, multiplier, step)?;
        }

        if let Some(filter) = &self.settings.filter {
            let cases = &prepared.package.cases;
            prepared.selected.retain(|at| cases[*at].matches(filter));
            prepared.total = prepared.selected.len();
        }
        if let Some(shard) = &self.settings.shard {
            let mut position = 0..;
            prepared.selected.retain(|_| {
                position
                    .next()
                    .is_some_and(|position| shard.holds(position))
            });
        }
        Ok(prepared)
    }

    pub(super) fn build(
        &self,
        package: &Package,
        source: &Source,
        tool: bool,
        flavour: Flavour,
    ) -> Result<Built> {
        let inside = |path: &PathBuf| {
            let real = path.canonicalize().unwrap_or_default();
            package.folders.iter().any(|folder| {
                folder
                    .canonicalize()
                    .is_ok_and(|folder| real.starts_with(folder))
            })
        };
        let own = tool
            || source
                .root
                .as_ref()
                .is_some_and(|root| package.folders.contains(root))
            || (!package.extras.constants.is_empty()
                && matches!(&source.body, Body::Path(path) if inside(path)));
        self.shared(|| {
            self.builder.build(
                source,
                Recipe {
                    extras: &package.extras,
                    own,
                    tool,
                    flavour,
                },
            )
        })
    }

    /// Builds a program that judging cannot do without.
    pub(super) fn require(
        &self,
        package: &Package,
        source: &Source,
        tool: bool,
    ) -> Result<Program> {
        match self.build(package, source, tool, Flavour::Faster)? {
            Built::Ready(program) => Ok(program),
            Built::Rejected(_, words) => Err(say::does_not_compile(&source.label, words)),
            Built::Unavailable(why) => Err(Text::join([Text::verbatim(&source.label), why], ": ")),
        }
    }

    fn helper(&self, package: &Package, tool: &Tool) -> Result<Helper> {
        Ok(Helper::new(
            tool,
            self.require(package, &tool.source, true)?,
        ))
    }

    /// The terms that the package sets for a language, or for the first it names if not for that.
    pub(super) fn terms<'p>(
        &self,
        prepared: &'p Prepared,
        language: Option<&str>,
    ) -> Result<Option<&'p Terms>> {
        let variants = &prepared.package.variants;
        let own = variants
            .iter()
            .position(|variant| Some(variant.language.as_str()) == language);
        let Some(at) = own.or((!variants.is_empty()).then_some(0)) else {
            return Ok(None);
        };
        if let (None, Some(language)) = (own, language) {
            self.warn(say::borrowed_limits(
                &prepared.package.name,
                language,
                &variants[0].language,
            ));
        }
        let terms =
            prepared.variants[at].get_or_init(|| self.read_terms(&prepared.package, &variants[at]));
        terms.as_ref().map(Some).map_err(Clone::clone)
    }

    fn read_terms(&self, package: &Package, variant: &Variant) -> Result<Terms> {
        let checker = variant
            .checker
            .as_ref()
            .filter(|_| !self.settings.compares());
        let checker = checker.map(|tool| self.helper(package, tool)).transpose()?;
        let Some(script) = &variant.limits_script else {
            return Ok(Terms {
                limits: package.limits,
                checker,
            });
        };
        let program = self.require(package, script, true)?;
        let nothing = Input::of(Blob::Static(b""));
        let (outcome, printed) =
            self.capture(&program, &tool_limits(&package.limits), &[], &nothing, None)?;
        let printed = crate::support::decode::text(&printed.slice(0, 4096)?);
        let numbers: Vec<f64> = printed
            .split_whitespace()
            .map_while(|word| word.parse().ok())
            .collect();
        let read = || {
            let total = numbers.first().filter(|_| outcome.end == End::Exited(0))?;
            // The seconds are for all the repetitions together.
            let time =
                Limits::time(total / numbers.get(1).map_or(1.0, |count| count.max(1.0))).ok()?;
            let memory = numbers
                .get(2)
                .map_or(Ok(package.limits.memory), |mib| Size::limit(*mib))
                .ok()?;
            let output = numbers
                .get(3)
                .map(|kib| Size::limit(kib / 1024.0))
                .transpose()
                .ok()?;
            Some(Limits {
                time,
                memory,
                output,
            })
        };
        Ok(Terms {
            limits: read().ok_or_else(|| say::bad_limits_script(&script.label))?,
            checker,
        })
    }

    /// Times the examples that must be in time. The result is kept, so that it holds from run to run.
    fn derive_time_limit(
        &self,
        prepared: &mut Prepared,
        multiplier: f64,
        step: Duration,
    ) -> Result<Duration> {
        let fallback =
            std::mem::replace(&mut prepared.package.limits.time, Duration::from_secs(60));
        let package = &prepared.package;
        let examples: Vec<_> = package
            .examples
            .iter()
            .filter(|example| example.bounds_time)
            .collect();
        let key = Key::new("time limit").and(crate::judge::fingerprint::cases(package, false));
        let key = examples
            .iter()
            .map(|example| crate::judge::fingerprint::source(&example.source))
            .fold(key, Key::and);
        let kept = self.builder.cache.get(&key).and_then(|bytes| {
            Some(Duration::from_micros(u64::from_le_bytes(
                bytes.try_into().ok()?,
            )))
        });
        let slowest = match kept {
            Some(slowest) => slowest,
            None => {
                let entries: Vec<_> = examples
                    .iter()
                    .map(|example| Entry::timing(prepared, example.source.clone()))
                    .collect();
                let runs = self.judge(&entries);
                self.sandbox.cancel.check()?;
                let cases = runs.iter().flat_map(|judged| &judged.run.cases);
                let finished = cases.filter(|case| {
                    !matches!(case.verdict, Verdict::Tle | Verdict::Je | Verdict::Skip)
                });
                let Some(slowest) = finished.map(|case| case.cpu).max() else {
                    self.warn(say::no_time_limit(&package.name, seconds(fallback)));
                    return Ok(fallback);
                };
                self.builder
                    .cache
                    .put(&key, &(slowest.as_micros() as u64).to_le_bytes());
                slowest
            }
        };
        Ok(step.mul_f64(
            (slowest.as_secs_f64() * multiplier / step.as_secs_f64())
                .ceil()
                .clamp(1.0, 1e6),
        ))
    }
}
