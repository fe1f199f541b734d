//! A folder of C or C++ that brings its own Makefile.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::recipe::Flavour;
use super::source_info::{FileName, SourceInfo};
use super::stage::Staged;
use super::tools::{LanguageTools, SOURCE_FOLDER};
use super::{habits, leaks};
use crate::base::files::{extension_of, folder_of, name_of, stem_of};
use crate::base::fileset::Files;
use crate::base::{Result, Text, decode, quoted, say};
use crate::run::execution::Execution;
use crate::source::file::{SOURCE_LIMIT, SourceFile, is_binary_executable};
use crate::source::language::Language;

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

/// The compilers that `make` finds first are scripts in this folder, which add juiz's flags.
const WRAPPERS: &str = "wrappers";

/// The Makefile among `paths` that lies nearest above `start`.
pub fn makefile_above<'a>(start: &Path, paths: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let in_folder = |folder: &Path| {
        MAKEFILES
            .iter()
            .find_map(|name| paths.iter().find(|path| **path == folder.join(name)))
    };
    start.ancestors().find_map(in_folder)
}

/// Stages those of `paths` that lie with the Makefile. What an earlier build left is not among
/// them, since `make` would take it to be up to date.
pub fn stage(
    language: &Arc<Language>,
    makefile: &Path,
    paths: &[PathBuf],
    main: &SourceFile,
) -> Result<Staged> {
    let top = folder_of(makefile);
    let mut staged = Staged {
        language: language.clone(),
        main: name_of(&main.path),
        uses_make: true,
        info: SourceInfo {
            language: Some(language.clone()),
            text: main.text.clone(),
            files_read: paths.to_vec(),
            ..SourceInfo::default()
        },
        ..Staged::default()
    };
    for path in paths {
        // A file that is too large for a source is no part of the build.
        let (Ok(name), Ok(saved)) = (
            path.strip_prefix(top),
            decode::read_file(path, SOURCE_LIMIT),
        ) else {
            continue;
        };
        if is_binary_executable(&saved)
            || ["o", "obj", "exe", "d"].contains(&extension_of(path).as_str())
        {
            continue;
        }
        let is_code = language.is_code(path);
        if is_code {
            staged.info.names.push(FileName {
                compiled: name_of(path),
                original: name_of(path),
            });
        }
        let bytes = if is_code || path == makefile {
            decode::clean(&saved)
        } else {
            saved
        };
        staged.files.insert(name.to_owned(), bytes.into());
    }
    Ok(staged)
}

/// An execution of `make`, whose compilers get juiz's flags after the Makefile's own.
pub fn execution(staged: &Staged, tools: &LanguageTools, flavour: Flavour) -> Execution<'static> {
    let script =
        format!(r#"PATH="$HOME/{WRAPPERS}:$PATH" exec make --no-print-directory --silent"#);
    let words = ["/bin/sh", "-c", &script].map(String::from);
    let mut execution = tools.compilation(words.into(), &staged.files, &staged.folder);
    let checks = match flavour {
        Flavour::Sanitized => flavour.flags(&tools.language),
        Flavour::Debug => &tools.language.debug.flags,
        Flavour::Plain | Flavour::Faster => &[],
    };
    let flags = tools.flags.words.iter().chain(checks);
    let mut flags = Vec::from_iter(flags.map(|flag| quoted(flag)));
    if leaks::wraps_main(&tools.language, flavour) {
        flags.extend(leaks::flags(r#""$HOME"/"#));
        execution.files_in.extend([leaks::header()]);
    }
    if habits::has_stand_ins(staged) {
        let top = format!(r#"-idirafter "$HOME"/{SOURCE_FOLDER}"#);
        flags.extend([top, format!("-include{}", habits::HEADER)]);
    }
    let tool = quoted(&tools.toolchain.fill("{tool}"));
    let wrapper = format!(
        "#!/bin/sh\nexec {tool} \"$@\" -DONLINE_JUDGE {}\n",
        flags.join(" ")
    );
    for name in &tools.language.tools.programs {
        execution.files_in.insert(
            Path::new(WRAPPERS).join(name_of(name.as_ref())),
            wrapper.clone().into_bytes().into(),
        );
    }
    execution
}

/// Whether a `make` that failed had made a program, and no compiler or linker found fault.
pub fn may_have_failed_in_program(made: &Files, printed: &str) -> bool {
    let faults = [": error: ", ": fatal error: ", "No rule to make target"];
    // An indented line quotes the source.
    let mut messages = printed.lines().filter(|line| !line.starts_with(' '));
    made.keys().any(|path| is_program(made, path))
        && !messages.any(|line| faults.iter().any(|fault| line.contains(fault)))
}

fn is_program(made: &Files, path: &Path) -> bool {
    let start = made[path].slice(0, 4).unwrap_or_default();
    is_binary_executable(&start) && !["o", "so"].contains(&extension_of(path).as_str())
}

/// Whether `make`, confined as a compiler is, stopped at running a program that it had made.
pub fn failed_only_to_run(made: &Files, printed: &str) -> bool {
    let was_refused =
        |path: &PathBuf| printed.contains(&format!("{}: Permission denied", path.display()));
    let last_line = printed.lines().last().unwrap_or_default();
    (last_line.ends_with("Error 126") || last_line.ends_with("Error 127"))
        && made.keys().any(was_refused)
}

/// The program among the files that `make` made, as the one file `a.out`.
pub fn program_among(made: &Files, staged: &Staged) -> Result<Files, Text> {
    let programs: Vec<_> = made.keys().filter(|path| is_program(made, path)).collect();
    let tests: [&dyn Fn(&Path) -> bool; 3] = [
        &|_| true,
        &|path| stem_of(path) == stem_of(staged.main.as_ref()),
        &|path| !stem_of(path).to_lowercase().contains("test"),
    ];
    for test in tests {
        if let [only] = programs
            .iter()
            .filter(|path| test(path))
            .collect::<Vec<_>>()[..]
        {
            return Ok(Files::from([("a.out".into(), made[*only].clone())]));
        }
    }
    let names: Vec<_> = programs
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    Err(if names.is_empty() {
        say::make_built_nothing()
    } else {
        say::make_built_several(names.join(", "))
    })
}
