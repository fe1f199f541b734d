//! Compiling a program again, for the compiler's warnings alone.

use super::compile::Compiler;
use super::stage::Staged;
use crate::base::Result;
use crate::source::language::Language;

/// The flags that ask for warnings, in the languages whose warnings can be explained. Every release
/// of gcc and clang knows these two, and refuses or mentions a flag that it does not know.
pub(super) fn flags(language: &Language) -> Option<&'static [&'static str]> {
    if language.is_a("c") || language.is_a("cpp") {
        Some(&["-Wall", "-Wextra"])
    } else if language.is_a("java") {
        Some(&["-Xlint:fallthrough,empty,divzero"])
    } else {
        None
    }
}

/// What the compiler prints with `flags` added, under the user's own file names.
pub(super) fn printed(compiler: &Compiler, staged: &Staged, flags: &[&str]) -> Result<String> {
    let flags: Vec<_> = flags.iter().map(ToString::to_string).collect();
    Ok(staged.info.rename(compiler.printed_with(staged, &flags)?))
}
