//! Which source files a compiler's messages find fault with.

use crate::base::files::name_of;

/// The files among `sources` in which the compiler or the linker reports an error.
pub fn blamed<'a>(printed: &str, sources: &'a [String]) -> Vec<&'a String> {
    let is_remark = |line: &&str| {
        ["warning", "Warning", "note:"]
            .iter()
            .any(|word| line.contains(word))
    };
    let is_context = |line: &&str| {
        line.starts_with("In file included") || line.trim_start().starts_with("from ")
    };
    // An indented line continues the one above, except for rustc's, which gives the error's place.
    let is_continuation = |line: &&str| line.starts_with([' ', '\t']) && !line.contains("--> ");
    let errors = printed
        .lines()
        .filter(|line| !is_remark(line) && !is_context(line) && !is_continuation(line));
    let mut files: Vec<_> = errors
        .filter_map(|line| first_named(line, sources))
        .collect();
    // An error in a header is laid to the files that include it.
    if files.is_empty() {
        let mut includers = Vec::new();
        for line in printed.lines() {
            if is_context(&line) {
                includers.extend(first_named(line, sources));
            } else if line.contains(": warning: ") {
                includers.clear();
            } else if line.contains("error") {
                files.append(&mut includers);
            }
        }
    }
    files.sort();
    files.dedup();
    files
}

/// Whether the compiler itself, rather than the linker, reports an error in one of `sources`.
pub fn blames_a_line(printed: &str, sources: &[String]) -> bool {
    let from_compiler: Vec<_> = printed
        .lines()
        .filter(|line| !line.contains(":(."))
        .collect();
    !blamed(&from_compiler.join("\n"), sources).is_empty()
}

/// The source that a line names first, with a place in it. A linker gives only the file's name. Of
/// several with that name the last is taken, since a second definition is the one that it reports.
fn first_named<'a>(line: &str, sources: &'a [String]) -> Option<&'a String> {
    let place = |source: &String| {
        position_of(source.trim_start_matches("./"), line).or_else(|| {
            let at = position_of(&name_of(source.as_ref()), line)?;
            line[at..].contains(":(.").then_some(at)
        })
    };
    let named = sources
        .iter()
        .rev()
        .filter_map(|source| Some((place(source)?, source)));
    named.min_by_key(|(at, _)| *at).map(|(_, source)| source)
}

/// Where a line has `path` followed by a place: `a.c:3`, `a.cs(3,1)` or `a.c:(.text+0x5)`.
fn position_of(path: &str, line: &str) -> Option<usize> {
    line.match_indices(path).map(|(at, _)| at).find(|at| {
        let before = line[..*at].strip_suffix("./").unwrap_or(&line[..*at]);
        let after = &line.as_bytes()[at + path.len()..];
        let starts_here = before.is_empty() || before.ends_with([' ', ':']);
        starts_here && matches!(after, [b':' | b'(', b'0'..=b'9', ..] | [b':', b'(', ..])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_way_of_naming_a_file_is_read() {
        let sources = ["main.c", "a.c", "lib/a.c", "data.c", "x.go", "X.cs"].map(String::from);
        for (printed, expected) in [
            (
                "a.c: In function 'f':\na.c:1:2: warning: unused\ndata.c:3:1: error: expected ';'",
                "data.c",
            ),
            ("lib/a.c:1:1: error: no", "lib/a.c"),
            (
                "ld: data.c:(.text+0x0): multiple definition of `f'; /t/c.o:main.c:(.text+0x0): first defined here",
                "data.c",
            ),
            (
                "a.c:(.text+0x0): multiple definition of `f'; /t/c.o:a.c:(.text+0x0): first defined here",
                "lib/a.c",
            ),
            ("In file included from a.c:1:\na.h:2:1: error: no", "a.c"),
            (
                "./x.go:3:6: f redeclared\n\t./main.c:1:6: other declaration",
                "x.go",
            ),
            ("X.cs(3,1): error CS1525: no", "X.cs"),
        ] {
            assert_eq!(blamed(printed, &sources), [expected], "{printed}");
        }
        let unlinked =
            "In file included from a.c:1:\na.h:2:1: warning: unused\nld: error: cannot find -lm";
        assert!(blamed(unlinked, &sources).is_empty());
    }
}
