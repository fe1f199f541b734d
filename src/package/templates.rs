//! The files of a new problem, by its kind.

use std::path::Path;

use clap::ValueEnum;

use crate::base::decode;

/// The kinds of problem that `juiz new` starts.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum ProblemKind {
    /// Exact input and output, with a validator and a generator
    #[default]
    Contest,
    /// Prompts, free wording and part marks
    Course,
    /// The student hands in a function, which the teacher's driver calls
    Function,
}

/// The path and the text of each file.
type Templates = &'static [(&'static str, &'static str)];

/// `problem.toml` is last: until it is there, the folder is no problem.
macro_rules! templates {
    ($kind:literal: $($file:literal),*) => {
        templates!(@ $kind: "statement.en.md", "statement.pt.md", $($file,)* "problem.toml")
    };
    (@ $kind:literal: $($file:literal),*) => {
        &[$(($file, include_str!(concat!("template/", $kind, "/", $file)))),*]
    };
}

impl ProblemKind {
    pub(super) fn problem(self) -> Templates {
        match self {
            Self::Contest => templates!("contest":
                "solutions/accepted/sum.c", "solutions/wrong_answer/overflow.c",
                "validator.c", "generator.c"),
            Self::Course => templates!("course":
                "solutions/accepted/average.c", "solutions/accepted/with_prompts.c",
                "solutions/wrong_answer/no_parentheses.c"),
            Self::Function => templates!("function":
                "driver/funcoes.h", "driver/main.c", "driver/main.cpp", "driver/main.py",
                "driver/Main.java", "driver/main.js",
                "solutions/accepted/maior.c", "solutions/wrong_answer/menor.c"),
        }
    }

    pub(super) fn cases(self) -> Templates {
        match self {
            Self::Contest => &[
                ("sample/1.in", "2 3\n"),
                ("sample/1.out", "5\n"),
                ("secret/large.in", "2000000000 2000000000\n"),
                ("secret/large.out", "4000000000\n"),
                ("secret/zero.in", "0 0\n"),
                ("secret/zero.out", "0\n"),
            ],
            Self::Course => &[
                ("sample/1.in", "7\n8\n"),
                ("sample/1.out", "7.50\n"),
                ("secret/fraction.in", "6.5\n10\n"),
                ("secret/fraction.out", "8.25\n"),
                ("secret/zero.in", "0\n9\n"),
                ("secret/zero.out", "4.50\n"),
            ],
            Self::Function => &[
                ("sample/1.in", "2 3\n"),
                ("sample/1.out", "3\n"),
                ("secret/equal.in", "7 7\n"),
                ("secret/equal.out", "7\n"),
                ("secret/negative.in", "-4 -9\n"),
                ("secret/negative.out", "-4\n"),
            ],
        }
    }
}

/// Whether a statement is still the one that `juiz new` wrote, whatever its title.
pub fn is_template(statement: &Path) -> bool {
    let body = |text: &str| {
        text.split_once('\n')
            .map(|(_, body)| body.trim().to_owned())
    };
    let own = decode::read_text(statement)
        .ok()
        .and_then(|text| body(&text));
    let mut templates = ProblemKind::value_variants()
        .iter()
        .flat_map(|kind| kind.problem());
    templates.any(|(file, text)| file.starts_with("statement.") && body(text) == own)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::regex;
    use crate::base::template_in_portuguese;

    #[test]
    fn no_english_is_left_in_a_portuguese_template() {
        let english = regex(r"(?i)\b(the|is|are|its|and|or|of|with|when|each|these|seconds)\b");
        let kinds = ProblemKind::value_variants().iter();
        for (file, template) in kinds.flat_map(|kind| kind.problem()) {
            let text = template_in_portuguese(template);
            assert!(
                *file == "statement.en.md" || !english.is_match(&text),
                "{text}"
            );
        }
    }
}
