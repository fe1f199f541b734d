//! Tasks in the Italian format of CMS, and of task-maker, which prepares tasks for it.

mod cases;
mod checker;
mod examples;

mod listing;
mod numbering;
mod parameters;
mod plan;
mod settings;
mod sources;

use std::path::Path;

use self::plan::Plan;
use self::settings::Task;
use super::locale_of;
use crate::base::Result;
use crate::base::files::{children, extension_of, stem_of};
use crate::base::model::{Comparison, Content, Mode, Package};

pub use self::settings::is_in;

/// Both tools define `EVAL` when they compile a solution.
const COMPILER_FLAGS: [(&str, &str); 5] = [
    ("c", "-DEVAL"),
    ("cpp", "-DEVAL"),
    ("csharp", "-define:EVAL"),
    ("pascal", "-dEVAL"),
    ("rust", "--cfg=EVAL"),
];

/// The kinds of statement, from the one that reads best in a terminal.
const STATEMENT_EXTENSIONS: [&str; 4] = ["md", "tex", "typ", "pdf"];

/// The tool whose defaults hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Cms,
    TaskMaker,
}

pub fn read(name: &str, root: &Path) -> Result<Package> {
    let mut package = Package::new(name, root);
    let task = Task::read(name, root, &mut package.warnings)?;
    task.refuse_other_types()?;
    sources::refuse_other_types(root)?;

    package.description.title.clone_from(&task.settings.title);
    add_statements(&task, &mut package);
    package.terms.limits = task.limits(&mut package.warnings)?;
    package.terms.course.files = task.named_files()?;
    package.terms.comparison = Comparison::new(Mode::LineTokens);

    let plan = Plan::of(&task, &mut package.warnings)?;
    package.cases = cases::read(&task, &plan, &mut package.warnings)?;
    package.terms.scoring = Some(plan.scoring());
    match checker::find(&task, &plan)? {
        Some(checker) => package.tools.checkers.push(checker),
        None => package.warnings.extend(checker::misplaced(root)),
    }

    package.extras.includes = sources::graders(root, &task.name);
    for (language, flag) in COMPILER_FLAGS {
        let flags = &mut package.extras.flags;
        flags.insert(language.to_owned(), vec![flag.to_owned()]);
    }
    package.examples = examples::read(root, &plan, &mut package.warnings);
    Ok(package)
}

/// A statement is named after its language, or after its folder if it is in the primary language.
fn add_statements(task: &Task, package: &mut Package) {
    let primary_locale = task
        .settings
        .primary_language
        .as_deref()
        .and_then(locale_of);
    let folders = ["statement", "testo"];
    let mut ranked = Vec::new();
    for path in folders
        .iter()
        .flat_map(|folder| children(&task.root.join(folder)))
    {
        let extension = extension_of(&path);
        let Some(rank) = STATEMENT_EXTENSIONS
            .iter()
            .position(|known| *known == extension)
        else {
            continue;
        };
        let stem = stem_of(&path);
        let is_primary = folders.contains(&stem.as_str());
        let locale = if is_primary {
            primary_locale
        } else {
            locale_of(&stem)
        };
        // Any other file may be a figure, so it is only the last resort.
        let is_doubtful = !is_primary && locale.is_none();
        ranked.push(((is_doubtful, rank), (locale, Content::File(path))));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    package.description.statements = ranked.into_iter().map(|(_, statement)| statement).collect();
}
