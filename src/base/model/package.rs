//! The one model of a problem, whichever format it was read from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use educe::Educe;

use super::case::{Case, Content};
use super::example::Example;
use super::generation::CasePlan;
use super::limits::{Comparison, Limits, Mode, Size};
use super::scoring::Group;
use super::source::Source;
use super::tool::{Tool, Tools};
use super::verdict::Verdict;
use super::verification::ValidatorTest;
use crate::base::digest::hash_float;
use crate::base::paths::shown;
use crate::base::words::{Locale, Result, Text, say};

#[derive(Clone)]
pub struct Package {
    pub name: String,
    pub description: Description,
    pub location: Location,
    pub cases: Vec<Case>,
    pub terms: Terms,
    pub tools: Tools,
    pub examples: Vec<Example>,
    pub validator_tests: Vec<ValidatorTest>,
    pub extras: Extras,
    pub plan: CasePlan,
    /// Why it cannot be judged yet, although cases can be added to it.
    pub incomplete: Option<Text>,
    /// Whether its cases have their faults only because it is interactive, and has no interactor.
    pub lacks_interactor: bool,
    /// The files that seem to bear on judging, and that nothing says how to use.
    pub unused: Vec<UnusedFile>,
    pub warnings: Vec<Text>,
}

#[derive(Clone)]
pub struct UnusedFile {
    pub path: PathBuf,
    pub looks_like: UnusedKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnusedKind {
    Checker,
    Interactor,
    Settings,
}

impl UnusedFile {
    /// Why the problem cannot be judged, and what to do.
    pub fn refusal(&self) -> Text {
        let path = shown(&self.path);
        match self.looks_like {
            UnusedKind::Checker => say::unused_checker(path),
            UnusedKind::Interactor => say::unused_interactor(path),
            UnusedKind::Settings => say::unused_settings(path),
        }
    }
}

impl Package {
    pub fn new(name: &str, folder: &Path) -> Self {
        Self {
            name: name.to_owned(),
            description: Description::default(),
            location: Location {
                argument: name.to_owned(),
                origin: Text::verbatim(shown(folder)),
                folders: vec![folder.to_owned()],
                store: None,
                added_group: None,
                is_of_source: false,
                has_own_settings: false,
                stated_keys: Vec::new(),
                is_plain: false,
            },
            cases: Vec::new(),
            terms: Terms::default(),
            tools: Tools::default(),
            examples: Vec::new(),
            validator_tests: Vec::new(),
            extras: Extras::default(),
            plan: CasePlan::default(),
            incomplete: None,
            lacks_interactor: false,
            unused: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Stands for the problem where a program is only run.
    pub fn none() -> Self {
        let mut package = Self::new("", "".as_ref());
        package.location.folders.clear();
        package
    }

    pub fn is_interactive(&self) -> bool {
        self.tools.interactor.is_some()
    }

    /// The points that depend on a case, if it has any.
    pub fn worth_of(&self, case: &Case) -> Option<f64> {
        let scoring = self.terms.scoring.as_ref()?;
        scoring.worth_of(&case.name, case.options().points)
    }

    /// Where a case is added to it.
    pub fn store(&self) -> Result<&Path> {
        let store = self.location.store.as_deref();
        store.ok_or_else(|| say::cannot_add(&self.name))
    }

    /// The solution that the package names as its reference, else its first accepted one.
    pub fn reference(&self) -> Option<&Source> {
        let accepted = self.examples.iter().find(|example| example.accepted);
        let accepted = accepted.map(|example| &example.source);
        self.tools.reference.as_ref().or(accepted)
    }
}

/// What people read about a problem.
#[derive(Clone, Default)]
pub struct Description {
    pub title: Option<String>,
    /// The other names that students give their files for it.
    pub aliases: Vec<String>,
    pub statements: Vec<(Option<Locale>, Content)>,
}

#[derive(Clone)]
pub struct Location {
    /// How to name the problem in a command.
    pub argument: String,
    /// Where the cases come from, in words.
    pub origin: Text,
    /// The folders that hold its cases and settings.
    pub folders: Vec<PathBuf>,
    /// Where `juiz add` stores a case, if it may.
    pub store: Option<PathBuf>,
    /// The group within the store that an added case goes to, where that is one source's alone.
    pub added_group: Option<String>,
    /// Whether the cases are a source's own, and not a problem's or a package's.
    pub is_of_source: bool,
    /// Whether a `problem.toml` sets its terms.
    pub has_own_settings: bool,
    /// The keys that it has.
    pub stated_keys: Vec<String>,
    /// Whether it is a folder that holds cases and defines nothing else.
    pub is_plain: bool,
}

/// The terms on which solutions are judged.
#[derive(Clone, Debug, Hash)]
pub struct Terms {
    pub limits: Limits,
    pub time_limit: TimeLimit,
    pub comparison: Comparison,
    pub scoring: Option<Group>,
    /// Whether a score is reported from `scoring`, which may only say where judging stops.
    pub scored: bool,
    /// Whether it is a students' kit, which lacks the cases that decide a mark.
    pub samples_only: bool,
    /// In a kit that compares numbers, the words that count beside numbers and without them. The
    /// samples alone would not show which those are.
    pub counting_words: Option<[BTreeSet<String>; 2]>,
    /// The failures that give way to any other as a run's verdict, from the mildest.
    pub milder_failures: Vec<Verdict>,
    /// Where there are any, the first stands in for the languages that have none.
    pub variants: Vec<Variant>,
    pub course: CourseTerms,
    pub hints: super::HintLevel,
}

/// The terms that courses set and contests mostly do not.
#[derive(Clone, Debug, Default, Educe)]
#[educe(Hash)]
pub struct CourseTerms {
    pub ignore_prompts: bool,
    pub partial_credit: bool,
    /// The share that a case earns when it is `PE`.
    #[educe(Hash(method(hash_float)))]
    pub pe_credit: f64,
    pub files: NamedFiles,
    /// Whether a leak or a bad access fails a case.
    pub check_memory: bool,
}

/// The files that a solution uses in place of stdin and stdout.
#[derive(Clone, Debug, Default, Hash)]
pub struct NamedFiles {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            time_limit: TimeLimit::Stated,
            comparison: Comparison::new(Mode::Lines),
            scoring: None,
            scored: true,
            samples_only: false,
            counting_words: None,
            hints: super::HintLevel::default(),
            milder_failures: Vec::new(),
            variants: Vec::new(),
            course: CourseTerms::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Educe)]
#[educe(Hash)]
pub enum TimeLimit {
    Stated,
    /// The time of the slowest example that must be in time, times `multiplier`, rounded up to a
    /// whole `step`.
    Derived {
        #[educe(Hash(method(hash_float)))]
        multiplier: f64,
        step: Duration,
    },
}

/// Settings that hold for the solutions in one language.
#[derive(Clone, Debug, Hash)]
pub struct Variant {
    /// Its name, or one of its extensions.
    pub language: String,
    pub limits_script: Option<LimitsScript>,
    pub checker: Option<Tool>,
    pub exit_statuses: ExitStatuses,
}

/// The exit statuses after which a solution's output is judged. Any other is a run-time error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExitStatuses {
    OnlyZero,
    Any,
}

/// A program that prints limits.
#[derive(Clone, Debug, Educe)]
#[educe(Hash)]
pub struct LimitsScript {
    #[educe(Hash(ignore))]
    pub source: Source,
    /// Reads what the script printed. The limits given stand for any that it leaves out.
    #[educe(Hash(ignore))]
    pub read: fn(&str, Limits) -> Result<Limits>,
}

/// What a package puts into the programs that are built for it.
#[derive(Clone, Debug, Default, PartialEq, Educe)]
#[educe(Hash)]
pub struct Extras {
    /// The files to add to a solution, by language. The digest of a solution takes them in.
    #[educe(Hash(ignore))]
    pub includes: Vec<Include>,
    /// The files that every run of a solution finds in its working folder, by their names there.
    #[educe(Hash(ignore))]
    pub data: BTreeMap<PathBuf, PathBuf>,
    /// The module that a solution becomes, where one of those files is a program that calls it.
    pub module: Option<String>,
    /// The only languages that solutions may be in. With none, they may be in any.
    pub languages: Vec<String>,
    /// Whether the package's own examples are judged whatever `languages` says.
    pub examples_in_any_language: bool,
    /// The most that the files of a solution may add up to, without those that the package adds.
    pub code_limit: Option<Size>,
    /// Compiler flags for solutions, by language.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Text to replace in the package's own programs, and its replacement.
    pub constants: Vec<(String, String)>,
    /// Whether each [`Habit`](super::Habit) is forgiven, in the build and on the cases.
    pub lenient: bool,
    /// Whether a solution's bytes that are not UTF-8 are read as Windows-1252.
    pub takes_windows_1252: bool,
}

/// Files that a package adds to the solutions in one language.
#[derive(Clone, Debug, PartialEq)]
pub struct Include {
    /// The empty name is for all other languages.
    pub language: String,
    pub folder: PathBuf,
    /// The files within the folder to add, if not all.
    pub files: Option<Vec<PathBuf>>,
    pub grader: Option<Grader>,
}

impl Include {
    /// All the files of a folder.
    pub fn folder(language: &str, folder: PathBuf) -> Self {
        Self {
            language: language.to_owned(),
            folder,
            files: None,
            grader: None,
        }
    }
}

/// An included source that is the program, and calls the solution's functions.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Grader {
    /// Its path within the folder.
    pub program: PathBuf,
    /// The name, without an extension, by which it imports or includes the solution.
    pub solution_name: String,
}
