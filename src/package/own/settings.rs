//! `problem.toml`. Every fault in it is reported with its line.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::groups::{GroupKeys, Groups};
use super::{SETTINGS, examples};
use crate::base::model::{
    Comparison, ComparisonChanges, Folding, HintLevel, Include, Interactor, Limits, Mode, Package,
    Size, Terms, Tool, Validator,
};
use crate::base::{Result, clip, files, say, shown};
use crate::package::modules::{self, Modules};
use crate::package::programs::required;
use crate::package::protocols::ProtocolName;
use crate::package::toml_text::TomlText;
use crate::package::{file_name, interactive, links};

/// This starts the comment by which `listen` marks the settings of a problem from a web page.
pub const SOURCE_COMMENT: &str = "# Received: ";

/// This line marks the settings of a students' kit. It is no key, so that any release opens a kit.
pub const KIT_COMMENT: &str = "# A kit for students: it has only the samples.";

/// This starts the line of a kit's `Terms::counting_words`, which a `|` parts.
pub const WORDS_COMMENT: &str = "# The words that count:";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProblemKeys {
    title: Option<String>,
    #[serde(default)]
    aliases: Vec<Spanned<String>>,
    builtin: Option<Spanned<String>>,
    time_limit: Option<Spanned<f64>>,
    memory_limit: Option<Spanned<f64>>,
    output_limit: Option<Spanned<f64>>,
    compare: Option<Mode>,
    #[serde(default)]
    ignore_case: bool,
    #[serde(default)]
    ignore_accents: bool,
    float_tolerance: Option<Spanned<f64>>,
    checker: Option<ToolKeys>,
    interactive: Option<Spanned<bool>>,
    interactor: Option<ToolKeys>,
    validator: Option<ToolKeys>,
    generator: Option<GeneratorKeys>,
    reference: Option<Spanned<String>>,
    #[serde(default)]
    ignore_prompts: bool,
    #[serde(default)]
    lenient: bool,
    hints: Option<HintLevel>,
    #[serde(default)]
    partial_credit: bool,
    pe_credit: Option<Spanned<f64>>,
    input_file: Option<Spanned<String>>,
    output_file: Option<Spanned<String>>,
    check_memory: Option<Spanned<bool>>,
    driver: Option<DriverKeys>,
    languages: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    flags: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    points: BTreeMap<String, Spanned<f64>>,
    #[serde(default)]
    groups: BTreeMap<Spanned<String>, GroupKeys>,
    #[serde(default)]
    expected_scores: BTreeMap<String, Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "{ source = \"FILE\", protocol = \"NAME\" }"
)]
struct ToolKeys {
    source: Spanned<String>,
    protocol: Spanned<ProtocolName>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ source = \"FILE\" }")]
struct GeneratorKeys {
    source: Spanned<String>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "{ source = \"FOLDER\", module = \"NAME\" }"
)]
struct DriverKeys {
    source: Spanned<String>,
    module: Spanned<String>,
}

/// Applies the text of a `problem.toml` in the folder `root` to a package that has its cases and
/// its example solutions.
pub fn apply(text: &str, root: &Path, modules: &Modules, package: &mut Package) -> Result<()> {
    let file = TomlText(text);
    let settings: ProblemKeys = file.parse()?;
    package.location.has_own_settings = true;
    package.location.is_plain = false;
    package.unused.clear();
    package.terms.samples_only = text.lines().any(|line| line == KIT_COMMENT);
    let words = (text.lines()).find_map(|line| line.strip_prefix(WORDS_COMMENT)?.split_once('|'));
    package.terms.counting_words = words.map(|lists| {
        [lists.0, lists.1].map(|list| list.split_whitespace().map(String::from).collect())
    });
    package.location.stated_keys = file.parse::<toml::Table>()?.keys().cloned().collect();
    apply_keys(&settings, file, root, modules, package)
}

/// Gives a package those keys of an assignment's `[settings]` that it does not set itself. `text` is
/// the whole assignment, whose paths start from `root`.
pub fn apply_defaults(
    text: &str,
    root: &Path,
    modules: &Modules,
    package: &mut Package,
) -> Result<()> {
    let file = TomlText(text);
    let settings = file.parse_table("settings", |key| !sets(package, key))?;
    apply_keys(&settings, file, root, modules, package)
}

/// Whether a package has a setting of its own. Another judge's has it in that judge's words.
fn sets(package: &Package, key: &str) -> bool {
    let (terms, usual) = (&package.terms, Terms::default());
    let is_stated = package.location.stated_keys.iter().any(|own| own == key);
    is_stated
        || match key {
            "title" => package.description.title.is_some(),
            "time_limit" => {
                terms.limits.time != usual.limits.time || terms.time_limit != usual.time_limit
            }
            "memory_limit" => terms.limits.memory != usual.limits.memory,
            "output_limit" => terms.limits.output.is_some(),
            "compare" => !package.location.has_own_settings && terms.comparison != usual.comparison,
            "float_tolerance" => terms
                .comparison
                .absolute
                .or(terms.comparison.relative)
                .is_some(),
            "checker" => !package.tools.checkers.is_empty(),
            "interactor" | "interactive" => package.is_interactive(),
            "points" => terms.scoring.is_some(),
            "languages" => !package.extras.languages.is_empty(),
            "driver" => !package.extras.includes.is_empty(),
            _ => false,
        }
}

/// Sets what the keys state, and nothing else.
fn apply_keys(
    settings: &ProblemKeys,
    file: TomlText,
    root: &Path,
    modules: &Modules,
    package: &mut Package,
) -> Result<()> {
    let description = &mut package.description;
    description.title = settings.title.clone().or(description.title.take());
    for stated in &settings.aliases {
        let alias = file.check(stated, |name| alias(name))?;
        package.description.aliases.push(alias);
    }
    if let Some(name) = &settings.builtin {
        let unknown = |name: &str| say::unknown_builtin(name, modules.names().join(", "));
        let problem = file.check(name, |name| {
            modules.named(name).ok_or_else(|| unknown(name))
        })?;
        modules::attach(problem, package);
    }
    package.terms.hints = settings.hints.unwrap_or(package.terms.hints);
    settings.apply_limits(&file, package)?;
    settings.apply_tools(&file, root, package)?;
    settings.require_interactor(&file, root, package)?;
    settings.apply_course_terms(&file, package)?;
    settings.apply_build_rules(&file, root, package)?;
    let groups = Groups {
        file: &file,
        root,
        points: &settings.points,
        settings: &settings.groups,
    };
    groups.apply(package)?;
    if let Some(stated) = &settings.reference {
        file.check(stated, |path| examples::set_reference(path, root, package))?;
    }
    examples::expect_scores(&settings.expected_scores, &file, root, package)
}

impl ProblemKeys {
    fn apply_limits(&self, file: &TomlText, package: &mut Package) -> Result<()> {
        let terms = &mut package.terms;
        if let Some(time) = file.figure(&self.time_limit, Limits::time)? {
            terms.limits.time = time;
        }
        if let Some(memory) = file.figure(&self.memory_limit, Size::limit)? {
            terms.limits.memory = memory;
        }
        terms.limits.output =
            (file.figure(&self.output_limit, Size::limit)?).or(terms.limits.output);
        let tolerance = file.figure(&self.float_tolerance, Comparison::tolerance)?;
        // A new mode starts afresh, so what was forgiven before is said again.
        let before = self
            .compare
            .map_or(Comparison::new(Mode::Lines), |_| terms.comparison);
        terms.comparison = terms.comparison.with(ComparisonChanges {
            mode: self.compare,
            ignore_case: self.ignore_case || before.folding == Folding::Unicode,
            ignore_accents: self.ignore_accents || before.ignores_accents,
            tolerance: tolerance.or(before.absolute),
        });
        Ok(())
    }

    fn apply_tools(&self, file: &TomlText, root: &Path, package: &mut Package) -> Result<()> {
        let source = |stated: &Spanned<String>| file.check(stated, |path| required(root, path));
        let checker = |keys: &ToolKeys| -> Result<Tool> {
            let protocol = keys.protocol.get_ref().protocol();
            Ok(Tool {
                source: source(&keys.source)?,
                protocol,
            })
        };
        let other_tool = |keys: &ToolKeys| {
            file.check(&keys.protocol, |protocol| match protocol {
                ProtocolName::Boca | ProtocolName::Oj => Err(say::protocol_for_checkers()),
                ProtocolName::Testlib | ProtocolName::Kattis => Ok(()),
            })?;
            checker(keys)
        };
        let tools = &mut package.tools;
        if let Some(keys) = &self.checker {
            tools.checkers.push(checker(keys)?);
        }
        if let Some(keys) = &self.interactor {
            tools.interactor = Some(Interactor::Program(other_tool(keys)?));
        }
        if let Some(keys) = &self.validator {
            tools.validators.push(Validator::Program(other_tool(keys)?));
        }
        if let Some(generator) = &self.generator {
            tools.generator = Some(source(&generator.source)?);
        }
        Ok(())
    }

    /// Keeps an interactive problem that has no interactor from being judged against its samples.
    fn require_interactor(
        &self,
        file: &TomlText,
        root: &Path,
        package: &mut Package,
    ) -> Result<()> {
        let is_stated = self.interactive.as_ref().map(|stated| *stated.get_ref());
        if package.is_interactive() {
            return match &self.interactive {
                Some(stated) if !stated.get_ref() => {
                    file.check(stated, |_| Err(say::not_interactive_with_interactor()))
                }
                _ => Ok(()),
            };
        }
        // Not every page says that its problem is interactive, and `listen` did not always store it.
        let seems_so = || {
            file.0.lines().any(|line| line.starts_with(SOURCE_COMMENT))
                && package.tools.checkers.is_empty()
                && package
                    .cases
                    .first()
                    .is_some_and(interactive::is_transcript)
        };
        let advice = say::needs_interactor(shown(&root.join(SETTINGS)));
        match is_stated {
            Some(true) => interactive::refuse_cases(package, &advice),
            None if seems_so() => {
                interactive::refuse_cases(package, &advice.then(say::unless_not_interactive()));
            }
            Some(false) | None => {}
        }
        Ok(())
    }

    fn apply_course_terms(&self, file: &TomlText, package: &mut Package) -> Result<()> {
        let is_interactive = package.is_interactive();
        let unless_interactive = |key| {
            if is_interactive {
                Err(say::not_with_interactor(key))
            } else {
                Ok(())
            }
        };
        let named = |key, stated: &Option<Spanned<String>>| {
            let check = |stated: &Spanned<String>| {
                file.check(stated, |name| {
                    unless_interactive(key).and_then(|()| file_name(name))
                })
            };
            stated.as_ref().map(check).transpose()
        };
        let course = &mut package.terms.course;
        course.ignore_prompts |= self.ignore_prompts;
        course.partial_credit |= self.partial_credit;
        course.pe_credit = file
            .figure(&self.pe_credit, share)?
            .unwrap_or(course.pe_credit);
        let files = &mut course.files;
        files.input = named("input_file", &self.input_file)?.or(files.input.take());
        files.output = named("output_file", &self.output_file)?.or(files.output.take());
        if let Some(stated) = &self.check_memory
            && *stated.get_ref()
        {
            file.check(stated, |_| unless_interactive("check_memory"))?;
            course.check_memory = true;
        }
        Ok(())
    }

    fn apply_build_rules(&self, file: &TomlText, root: &Path, package: &mut Package) -> Result<()> {
        let extras = &mut package.extras;
        extras.lenient |= self.lenient;
        for (language, flags) in &self.flags {
            extras
                .flags
                .entry(language.clone())
                .or_default()
                .extend_from_slice(flags);
        }
        if let Some(languages) = &self.languages {
            extras.languages = file.check(languages, |names| match names[..] {
                [] => Err(say::no_languages()),
                _ => Ok(names.clone()),
            })?;
        }
        if let Some(driver) = &self.driver {
            extras.includes = file.check(&driver.source, |stated| driver_folders(root, stated))?;
            extras.module = Some(file.check(&driver.module, |name| module_name(name))?);
        }
        Ok(())
    }
}

pub fn share(value: f64) -> Result<f64> {
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Err(say::bad_share(value))
    }
}

/// An alias is compared with names that have lost their folder and extension.
fn alias(name: &str) -> Result<String> {
    let has_extension = name
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    if has_extension || name.contains(['/', '*', '?']) || !name.contains(char::is_alphanumeric) {
        return Err(say::bad_alias(clip(name, 60).escape_debug()));
    }
    Ok(name.to_owned())
}

fn module_name(name: &str) -> Result<String> {
    let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_identifier || name.eq_ignore_ascii_case("main") || name.len() > 100 {
        return Err(say::bad_module_name(clip(name, 60).escape_debug()));
    }
    Ok(name.to_owned())
}

/// A driver's folder serves every language, and each folder in it the language that it is named
/// after.
fn driver_folders(root: &Path, stated: &str) -> Result<Vec<Include>> {
    let folder = links::stated(root, stated)?;
    if !folder.is_dir() {
        return Err(say::driver_is_no_folder(shown(&folder)));
    }
    let inner = files::children(&folder)
        .into_iter()
        .filter(|path| path.is_dir());
    let by_language = inner.map(|path| Include::folder(&files::name_of(&path), path));
    Ok(by_language.chain([Include::folder("", folder)]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::model::{Case, Content};

    fn read(text: &str) -> Result<Package> {
        let folder = tempfile::tempdir().unwrap();
        let mut package = Package::new("p", folder.path());
        for name in ["sample/1", "2/1", "10/deep/1"] {
            package
                .cases
                .push(Case::new(name.into(), Content::Embedded(b""), None));
        }
        apply(text, folder.path(), &Modules::with(&[]), &mut package).map(|()| package)
    }

    #[test]
    fn settings_reach_the_package() {
        let text = "time_limit = 3\nmemory_limit = 64\nfloat_tolerance = 1e-6\n[points]\n10 = 70\n2 = 30.5";
        let package = read(text).unwrap();
        assert_eq!(
            (
                package.terms.limits.time.as_millis(),
                package.terms.limits.memory
            ),
            (3000, Size::mib(64))
        );
        assert_eq!(
            (
                package.terms.comparison.mode,
                package.terms.comparison.absolute
            ),
            (Mode::Tokens, Some(1e-6))
        );
        let scoring = package.terms.scoring.unwrap();
        assert_eq!(
            (scoring.max, scoring.groups[0].name.as_str()),
            (Some(100.5), "2")
        );
    }

    #[test]
    fn every_fault_names_its_line() {
        for (line, expected) in [
            ("timelimit = 1", "unknown key timelimit"),
            ("time_limit = 1,5 # s", "write 1.5"),
            ("time_limit = '2'", "write 2"),
            ("time_limit =\u{a0}2", "no-break space"),
            ("time_limit = -1", "not a time limit"),
            ("time_limit = nan", "not a time limit"),
            ("memory_limit = \"256MB\"", "256MB"),
            ("compare = “exact”", "straight"),
            ("compare = \"fuzzy\"", "tokens"),
            ("builtin = \"nim\"", "nim"),
            ("checker = \"c.c\"", "protocol"),
            (
                "checker = { source = \"c.c\", protocol = \"oj\" }",
                "c.c is missing",
            ),
            (
                "checker = { source = \"../c.c\", protocol = \"oj\" }",
                "outside",
            ),
            (
                "validator = { source = \"v.c\", protocol = \"oj\" }",
                "only for checkers",
            ),
            ("pe_credit = 1.5", "from 0 to 1"),
            ("input_file = \"../x\"", "no folder"),
            ("aliases = [\"ex01.py\"]", "no extension"),
            ("aliases = [\"\"]", "not an alias"),
            ("languages = []", "at least one"),
            (
                "driver = { source = \"nowhere\", module = \"f\" }",
                "must be a folder",
            ),
            (
                "driver = { source = \".\", module = \"f.c\" }",
                "no extension",
            ),
            ("reference = \"model.py\"", "model.py is missing"),
            ("expected_scores = { \"a.py\" = 30 }", "solutions/"),
            ("expected_scores = { \"a.py\" = 101 }", "from 0 to 100"),
            ("groups.2.generate = [\"python3 g.py\"]", "no interpreter"),
            ("groups.2.generat = []", "unknown key generat"),
            ("groups.\"../up\".validator_args = []", "../up"),
            ("groups.2.requires = [\"10\"]", "[points]"),
            ("groups.2.requires = [\"3\"]\npoints.2 = 1", "no group"),
            ("groups.2.requires = [\"2\"]\npoints.2 = 1", "circle"),
            ("points = { 2 = -1 }", "points"),
            ("points = { 10 = 1, \"10/deep\" = 1 }", "within"),
        ] {
            let error = read(&format!("# note\n\n{line}\n"))
                .err()
                .unwrap()
                .to_string();
            assert!(
                error.starts_with("line 3: ") && error.contains(expected),
                "{error}"
            );
        }
    }
}
