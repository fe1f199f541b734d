//! A compiler's warnings: those that the user asks for, or else those that hints explain.

use super::stage::Staged;
use super::tools::LanguageTools;

/// How the flags start by which compilers are asked for warnings, and those that only look alike.
const ASKING: [&str; 8] = [
    "-W",
    "-pedantic",
    "-fanalyzer",
    "-Xlint",
    "-deprecation",
    "--warn",
    "-warn:",
    "-vw",
];
const NOT_ASKING: [&str; 5] = ["-Wl,", "-Wa,", "-Wp,", "-Wno-", "-warn:0"];

pub fn are_asked_for(tools: &LanguageTools) -> bool {
    let starts_as =
        |word: &str, starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    let mut words = tools
        .flags
        .words
        .iter()
        .chain(&tools.language.commands.compile);
    words.any(|word| starts_as(word, &ASKING) && !starts_as(word, &NOT_ASKING))
}

/// The flags that juiz adds. Beside the user's own they could become errors, or be shown unasked.
pub fn flags(tools: &LanguageTools) -> &[String] {
    match are_asked_for(tools) {
        true => &[],
        false => &tools.language.commands.warnings,
    }
}

/// Keeps what the compiler printed of the user's own files.
pub fn note(staged: &mut Staged, tools: &LanguageTools, printed: &str) {
    let info = &mut staged.info;
    // Messages on a driver would quote it to the student. An indented line continues the one above.
    let mut is_own = true;
    let lines = printed.lines().filter(|line| {
        if info.driver.is_some() && !line.starts_with(' ') {
            let mut own_files = info
                .names
                .iter()
                .filter(|name| !name.original.starts_with("driver/"));
            is_own = own_files.any(|name| line.starts_with(&format!("{}:", name.compiled)));
        }
        is_own
    });
    info.warnings = info.rename(Vec::from_iter(lines).join("\n"));
    info.shows_warnings = are_asked_for(tools) && !info.warnings.trim().is_empty();
}
