//! Recognising a test's `run` as the start of the solution, which juiz then starts its own way.

use super::shell;
use crate::base::files;

const COMPILERS: [&str; 11] = [
    "cc", "gcc", "clang", "c++", "g++", "clang++", "javac", "kotlinc", "rustc", "fpc", "ghc",
];

/// These may come before the solution in `run`, as compilers may.
const BUILD_TOOLS: [&str; 3] = ["make", "cmake", "chmod"];

/// These are named without their versions, so `python` stands for `python3.12` too.
const INTERPRETERS: [&str; 7] = ["python", "pypy", "node", "ruby", "php", "bash", "sh"];

/// These build and test a project, though they are run from its folder as a solution is.
const WRAPPERS: [&str; 2] = ["gradlew", "mvnw"];

/// How a test starts the solution.
pub struct Invocation {
    /// The commands that build it first.
    pub preparation: String,
    /// The file or class that is run.
    pub program: String,
    pub arguments: Vec<String>,
    pub input_file: Option<String>,
}

impl Invocation {
    /// Returns `None` if `run` does anything but build and start one program.
    pub fn parse(run: &str) -> Option<Self> {
        let commands = shell::commands(run)?;
        let (last, earlier) = commands.split_last()?;
        let builds = |command: &&str| {
            starts_with_any(command, &COMPILERS) || starts_with_any(command, &BUILD_TOOLS)
        };
        let (words, input_file) = shell::words_and_input(last)?;
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let (program, arguments) = program_and_arguments(&words)?;
        (earlier.iter().all(builds) && !is_test_runner(program)).then(|| Self {
            preparation: earlier.join("&&"),
            program: program.trim_start_matches("./").to_owned(),
            arguments: arguments.iter().map(|&word| word.to_owned()).collect(),
            input_file,
        })
    }
}

/// Whether juiz's own build does all that these commands would do.
pub fn only_compiles(line: &str) -> bool {
    let changes_result = |word: &str| {
        word.starts_with("-D") || word.starts_with("-Werror") || word.starts_with("-fsanitize")
    };
    let is_plain = |command: &&str| {
        starts_with_any(command, &COMPILERS) && !command.split_whitespace().any(changes_result)
    };
    shell::commands(line).is_some_and(|commands| commands.iter().all(is_plain))
}

/// Whether these commands pass for any solution that juiz can build.
pub fn only_builds(line: &str) -> bool {
    let builds = |command: &&str| match command.split_whitespace().collect::<Vec<_>>()[..] {
        ["make"] | ["make", "all" | "build" | "clean"] | ["cargo" | "go", "build", ..] => true,
        [tool, "-m", "py_compile", ..] | [tool, "--check", ..] => is_interpreter(tool),
        _ => only_compiles(command),
    };
    let commands = shell::commands(line).unwrap_or_default();
    !line.trim().is_empty() && !commands.is_empty() && commands.iter().all(builds)
}

fn starts_with_any(command: &str, tools: &[&str]) -> bool {
    let first = command.split_whitespace().next();
    first.is_some_and(|tool| tools.contains(&tool))
}

fn program_and_arguments<'a>(mut words: &'a [&'a str]) -> Option<(&'a str, &'a [&'a str])> {
    while let [first, rest @ ..] = words
        && (first.starts_with("LANG=") || first.starts_with("LC_ALL="))
    {
        words = rest;
    }
    if let ["timeout", _duration, rest @ ..] = words {
        words = rest;
    }
    let started = match words {
        ["java", "-cp" | "-classpath", _, rest @ ..] | ["java", "-jar", rest @ ..] => rest,
        ["java", rest @ ..] | ["go", "run", rest @ ..] => rest,
        ["cargo", "run", rest @ ..] => return Some(("cargo run", cargo_arguments(rest)?)),
        [tool, "-u", rest @ ..] | [tool, rest @ ..] if is_interpreter(tool) => rest,
        [path, ..] if path.contains('/') && !path.starts_with('/') && !path.contains('=') => words,
        _ => return None,
    };
    let (program, arguments) = started.split_first()?;
    (!program.starts_with('-')).then_some((program, arguments))
}

fn cargo_arguments<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let is_harmless = |word: &&&str| ["-q", "--quiet", "--release"].contains(word);
    match &words[words.iter().take_while(is_harmless).count()..] {
        ["--", arguments @ ..] => Some(arguments),
        [flag, ..] if flag.starts_with('-') => None,
        arguments => Some(arguments),
    }
}

fn is_interpreter(tool: &str) -> bool {
    INTERPRETERS.contains(&tool.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Whether a program is named like the teacher's tests, as `run_tests.sh` and `BankTester` are.
fn is_test_runner(program: &str) -> bool {
    let mut words = program.split(|c: char| !c.is_ascii_alphabetic());
    WRAPPERS.contains(&files::name_of(program.as_ref()).as_str())
        || words.any(|word| word.starts_with("test") || word.contains("Test") || word == "junit")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_to_start_a_solution_are_understood() {
        for (run, program, arguments) in [
            ("./a.out", "a.out", ""),
            ("gcc *.c -o m && ./m 1 'a; b' \\*", "m", "1,a; b,*"),
            (
                "LANG=C timeout 3m python3.12 -u greatest.py -v",
                "greatest.py",
                "-v",
            ),
            ("javac *.java\njava -cp . Hello x < in.txt", "Hello", "x"),
            ("cargo run -q -- 7", "cargo run", "7"),
        ] {
            let invocation = Invocation::parse(run).expect(run);
            assert_eq!(invocation.program, program);
            assert_eq!(invocation.arguments.join(","), arguments);
        }
    }

    #[test]
    fn anything_else_is_not() {
        for run in [
            "",
            "pytest",
            "python3 -m pytest",
            "npm test",
            "make test",
            "./gradlew run",
            "bash run_tests.sh",
            "./a | sort",
            "./a > x",
            "./a \"$HOME\"",
            "./a *.txt",
            "./a &",
            "./a && ./a",
            "./a << END",
            "N=1 ./a",
            "cat x",
            "./a 'open",
        ] {
            assert!(Invocation::parse(run).is_none(), "{run}");
        }
    }
}
