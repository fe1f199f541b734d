//! DOMjudge's ways to say what a submission should get: a tag in its source, or a folder named
//! after one of DOMjudge's verdicts. Kattis's setters have a tag too, with a verdict for each group.

use std::path::Path;

use crate::base::model::Verdict::{self, Ac, Ce, Mle, Ole, Pe, Re, Tle, Wa};
use crate::base::model::{Requirement, Rule, Size};
use crate::base::{LazyRegex, Result, Text, clip, decode, files, say, shown};

/// A larger file is data, and is not searched.
const LARGEST_SOURCE: Size = Size::mib(4);

/// The words of a tag end with its line or with its comment.
static TAG: LazyRegex = LazyRegex::new(r"(?i)@EXPECTED_(?:RESULTS|SCORE)@:([-\w.,+ \t]*)");

static GRADES_TAG: LazyRegex = LazyRegex::new(r"@EXPECTED_GRADES@:?([\w \t]*)");

/// The verdicts that one of DOMjudge's names stands for. juiz calls an empty output `WA`.
pub fn verdicts_named(name: &str) -> Option<&'static [Verdict]> {
    Some(match normal(name).as_str() {
        "correct" | "accepted" | "ac" => &[Ac],
        "wrong_answer" | "wa" | "presentation_error" => &[Wa, Pe],
        "no_output" => &[Wa],
        "timelimit" | "time_limit_exceeded" | "tle" => &[Tle],
        "run_error" | "run_time_error" | "rte" => &[Re, Mle],
        "memory_limit" | "mle" => &[Mle],
        "output_limit" | "ole" => &[Ole],
        "compiler_error" => &[Ce],
        _ => return None,
    })
}

fn normal(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// What the tags in a submission's files say.
#[derive(Default)]
pub struct Tags {
    pub results: Option<Results>,
    pub score: Option<f64>,
    /// The name of a verdict for each secret group.
    grades: Option<Vec<String>>,
}

/// The verdicts of which a submission must get one.
pub struct Results {
    /// As the tag writes them.
    pub words: String,
    /// There are none where the tag leaves the verdict to a person.
    verdicts: Vec<Verdict>,
}

impl Tags {
    /// The first tag of each kind counts.
    pub fn read(program: &Path, warnings: &mut Vec<Text>) -> Self {
        let mut tags = Self::default();
        let within = files::descendants(program).map(walkdir::DirEntry::into_path);
        for file in [program.to_owned()].into_iter().chain(within) {
            // What cannot be read is left for the build to report.
            let bytes = decode::read_file(&file, LARGEST_SOURCE).unwrap_or_default();
            let text = decode::text(&bytes);
            let grades = GRADES_TAG.captures(&text);
            let grades = grades.map(|found| found[1].split_whitespace().map(Into::into).collect());
            tags.grades = tags.grades.or(grades);
            for found in TAG.captures_iter(&text).take(2) {
                let words = found[1].trim().trim_end_matches(['-', ' ', '\t']);
                match words.parse::<f64>() {
                    Ok(score) if score.is_finite() => tags.score = tags.score.or(Some(score)),
                    _ if tags.results.is_some() => {}
                    _ => tags.results = Results::parse(words, &file, warnings),
                }
            }
        }
        tags
    }

    /// A rule for each of the secret `groups`. The error says why the tag does not fit them.
    pub fn rules_of_grades(&self, groups: &[String]) -> Result<Vec<Rule>> {
        let Some(grades) = &self.grades else {
            return Ok(Vec::new());
        };
        if grades.len() != groups.len() {
            return Err(say::grades_do_not_fit(grades.len(), groups.len()));
        }
        let rule = |(grade, group): (&String, &String)| {
            let verdicts = verdicts_named(grade).ok_or_else(|| say::unknown_grade(clip(grade, 40)));
            Ok(Rule {
                scope: Some(globset::escape(group)),
                requirement: match verdicts? {
                    [Ac] => Requirement::Permitted(vec![Ac]),
                    failures => Requirement::Required(failures.into()),
                },
            })
        };
        grades.iter().zip(groups).map(rule).collect()
    }
}

impl Results {
    fn parse(words: &str, file: &Path, warnings: &mut Vec<Text>) -> Option<Self> {
        let names: Vec<_> = words.split(',').map(str::trim).collect();
        let words = clip(&names.join(","), 80);
        let mut verdicts = Vec::new();
        if names.iter().any(|name| normal(name) == "check_manually") {
            return Some(Self { words, verdicts });
        }
        let is_unknown = |name: &&&str| !name.is_empty() && verdicts_named(name).is_none();
        if let Some(unknown) = names.iter().find(is_unknown) {
            warnings.push(say::unknown_result(shown(file), clip(unknown, 40)));
        }
        verdicts.extend(names.into_iter().filter_map(verdicts_named).flatten());
        verdicts.sort();
        verdicts.dedup();
        (!verdicts.is_empty()).then_some(Self { words, verdicts })
    }

    pub fn rule(&self) -> Option<Rule> {
        (!self.verdicts.is_empty()).then(|| Requirement::OneOf(self.verdicts.clone()).into())
    }

    /// Whether the verdict that a folder is named after is among these.
    pub fn admit_folder(&self, folder: &str) -> bool {
        let named = verdicts_named(folder).unwrap_or_default();
        named.iter().any(|verdict| self.verdicts.contains(verdict))
    }
}
