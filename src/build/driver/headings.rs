//! A C function whose heading is not the one that the driver declares. It would link all the same.
//!
//! The lexer finds the headings, and the compiler says whether two of them are of one type: it is
//! given the source again, with the driver's prototypes after it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::blob::Blob;
use crate::base::files::name_of;
use crate::base::{Result, Text, clip, say};
use crate::build::attempts::Compiler;
use crate::build::stage::Staged;
use crate::source::lexer::{self, words};

/// The compiler's messages on the prototypes name this file.
const PROTOTYPES: &str = "juiz-prototypes";
/// How gcc and clang say that two headings differ, in C and then in C++.
const CONFLICTS: [&str; 3] = [
    "conflicting type",
    "ambiguating new declaration",
    "only in their return type",
];

/// What a source has outside any braces, with single spaces between words.
#[derive(Default)]
struct TopLevel {
    /// Each ended in a semicolon.
    declarations: Vec<String>,
    /// Each was followed by a brace.
    headings: Vec<String>,
    /// The lines that include a header of the system.
    includes: Vec<String>,
}

impl TopLevel {
    fn of(code: &str) -> Self {
        let mut found = Self::default();
        let (mut depth, mut piece) = (0usize, String::new());
        for line in code.replace("\\\n", " ").lines().map(str::trim) {
            if line.starts_with('#') {
                found
                    .includes
                    .extend((line.contains("include") && line.ends_with('>')).then(|| line.into()));
                continue;
            }
            for character in line.chars().chain([' ']) {
                if !"{};".contains(character) {
                    piece.extend((depth == 0).then_some(character));
                    continue;
                }
                let text = Vec::from_iter(piece.split_whitespace()).join(" ");
                if depth == 0 {
                    piece.clear();
                }
                match character {
                    '}' => depth = depth.saturating_sub(1),
                    _ if depth > 0 => depth += usize::from(character == '{'),
                    // The type keeps its name and loses its members, and so clashes with no other.
                    '{' if text.starts_with("typedef struct")
                        || text.starts_with("typedef union") =>
                    {
                        let own_tag = format!("juiz_tag{}", found.declarations.len());
                        let tag = if words(&text).count() > 2 {
                            ""
                        } else {
                            &own_tag
                        };
                        piece = format!("{text} {tag} ");
                        depth += 1;
                    }
                    // What `extern "C"` encloses is still at the top level.
                    '{' if text.ends_with('"') => {}
                    '{' => {
                        found.headings.push(text);
                        depth += 1;
                    }
                    _ => found.declarations.push(text),
                }
            }
        }
        found
    }

    /// The lines that give a solution the driver's types which it does not name itself.
    fn prelude_for(&self, solution: &str) -> String {
        let names = |name: &str| words(solution).any(|word| word == name);
        // That header's macro would take the place of the solution's own `bool`.
        let includes = self
            .includes
            .iter()
            .filter(|line| !(line.contains("stdbool") && names("bool")));
        let typedefs = self
            .declarations
            .iter()
            .filter(|line| line.starts_with("typedef ") && !words(line).last().is_some_and(names));
        let typedefs = typedefs.map(|typedef| format!("{typedef};\n"));
        includes
            .map(|line| format!("{line}\n"))
            .chain(typedefs)
            .collect()
    }
}

/// The name in a heading of a function that other files can call.
fn function_of(heading: &str) -> Option<&str> {
    let (before, _) = heading.split_once('(').filter(|_| heading.ends_with(')'))?;
    let is_linked =
        !before.contains('=') && !words(before).any(|word| ["static", "typedef"].contains(&word));
    words(before).last().filter(|_| is_linked)
}

/// Both headings of the first function that the solution defines otherwise than the driver declares.
pub fn other_heading(compiler: &Compiler, staged: &Staged) -> Result<Option<Text>> {
    let (Some(driver), true) = (&staged.info.driver, staged.language.has_headers()) else {
        return Ok(None);
    };
    let drivers_code = lexer::code_only(&driver.text, staged.language.syntax());
    let drivers = TopLevel::of(&drivers_code);
    let mut prototypes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for declaration in &drivers.declarations {
        prototypes
            .entry(function_of(declaration))
            .or_default()
            .push(declaration);
    }
    for source in &staged.sources {
        let path = staged.folder.join(source);
        let saved = staged
            .files
            .get(&path)
            .map_or(Ok(Vec::new()), Blob::to_vec)?;
        let code = lexer::code_only(&String::from_utf8_lossy(&saved), staged.language.syntax());
        let own = TopLevel::of(&code);
        let is_called = |name| words(&drivers_code).filter(|word| *word == name).count() > 1;
        let with_prototypes = own.headings.iter().filter_map(|heading| {
            let name = function_of(heading).filter(|name| is_called(*name))?;
            Some((
                prototypes
                    .get(&Some(name))
                    .filter(|all| !all.contains(&heading))?,
                heading,
            ))
        });
        let mut suspects = Vec::from_iter(with_prototypes);
        let prelude = drivers.prelude_for(&code);
        // Of several prototypes for a name, only the preprocessor knows which holds. So all must differ.
        let rounds = suspects.iter().map(|(all, _)| all.len()).max();
        for round in 0..rounds.unwrap_or(0) {
            let lines = suspects
                .iter()
                .map(|(all, _)| format!("{};\n", all[round % all.len()]));
            let text = format!(
                "\n\n{prelude}#line 1 \"{PROTOTYPES}\"\n{}",
                String::from_iter(lines)
            );
            let mut trial = staged.clone();
            trial.sources = vec![source.clone()];
            trial
                .files
                .insert(path.clone(), [&saved, text.as_bytes()].concat().into());
            let only_checks = [&staged.language.versions.probe[..], &["-w".into()]].concat();
            let printed = compiler
                .attempt(&trial, &compiler.preferences_and(&only_checks), None)?
                .printed;
            let mut lines = 1..;
            suspects.retain(|_| {
                lines
                    .next()
                    .is_some_and(|line| conflicts_at(line, &printed))
            });
        }
        if let Some((all, heading)) = suspects.first() {
            let file = staged.info.rename(name_of(Path::new(source)));
            return Ok(Some(say::other_signature(
                clip(all[0], 200),
                file,
                clip(heading, 200),
            )));
        }
    }
    Ok(None)
}

/// A prototype with any other error names something that the solution lacks, and so proves nothing.
fn conflicts_at(line: usize, printed: &str) -> bool {
    let place = format!("{PROTOTYPES}:{line}:");
    let is_its_error = |said: &&str| said.starts_with(&place) && said.contains(" error: ");
    let errors = Vec::from_iter(printed.lines().filter(is_its_error));
    let is_conflict = |error: &&str| CONFLICTS.iter().any(|words| error.contains(words));
    !errors.is_empty() && errors.iter().all(is_conflict)
}
