//! The keys that `init.yml` may have, those that juiz refuses, and how cases inherit them.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::{Result, Text, say};
use crate::package::keys::UnreadKeys;
use crate::package::yaml::Node;

/// A case may have these itself, or inherit them.
const OF_A_CASE: &[&str] = &[
    "in",
    "out",
    "points",
    "batched",
    "dependencies",
    "checker",
    "binary_data",
    "symlinks",
    "generator",
    "generator_args",
    "generator_in",
    "output_limit_length",
    "output_prefix_length",
    "wall_time_factor",
];

const OF_THE_PROBLEM: &[&str] = &[
    "archive",
    "test_cases",
    "pretest_test_cases",
    "interactive",
    "signature_grader",
    "unbuffered",
    "file_io",
    "hints",
    "validator",
    "tests",
    "short_circuit",
    "meta",
];

const OF_PATTERNS: &[&str] = &["input_format", "output_format", "case_points"];

const OF_A_PROGRAM: &[&str] = &[
    "files",
    "lang",
    "flags",
    "type",
    "args_format_string",
    "feedback",
    "cached",
    "time_limit",
    "memory_limit",
    "compiler_time_limit",
];

/// The last two are keys of the VNOJ fork.
const REFUSED: [&str; 3] = ["custom_judge", "communication", "output_only"];

/// Refuses the keys that cannot be honoured, and returns a warning for each unknown one.
pub fn check(top: &Node, file: &Path) -> Result<Vec<Text>> {
    let mut unknown = UnknownKeys::default();
    unknown.in_problem(top)?;
    Ok(UnreadKeys::from_iter(unknown.0).warnings(file, &[]))
}

#[derive(Default)]
struct UnknownKeys(BTreeSet<String>);

impl UnknownKeys {
    fn in_map(&mut self, map: &Node, known: &[&[&str]]) -> Result<()> {
        for (name, node) in map.entries()? {
            if name.ends_with('+') {
                return Err(say::unsupported_feature(say::python_in_key(node.key)));
            }
            if !known.iter().any(|keys| keys.contains(&name)) {
                self.0.insert(node.key);
            }
        }
        Ok(())
    }

    fn in_problem(&mut self, top: &Node) -> Result<()> {
        if let Some(node) = REFUSED
            .iter()
            .find_map(|key| top.get(key).filter(Node::is_set))
        {
            return Err(node.unsupported());
        }
        self.in_map(top, &[OF_THE_PROBLEM, OF_A_CASE, OF_PATTERNS])?;
        self.in_checker(top)?;
        let of_validator = ["source", "language", "read_feedback_from"];
        let maps: [(_, &[&[&str]]); 4] = [
            (
                "interactive",
                &[OF_A_PROGRAM, &["unbuffered", "preprocessing_time"]],
            ),
            ("validator", &[OF_A_PROGRAM, &of_validator]),
            ("signature_grader", &[&["entry", "header", "allow_main"]]),
            ("file_io", &[&["input", "output"]]),
        ];
        for (key, known) in maps {
            if let Some(map) = top.get(key) {
                self.in_map(&map, known)?;
            }
        }
        for cases in ["pretest_test_cases", "test_cases"]
            .iter()
            .filter_map(|key| top.get(key))
        {
            if cases.value.is_object() {
                self.in_map(&cases, &[OF_PATTERNS])?;
            } else {
                self.in_cases(&cases)?;
            }
        }
        Ok(())
    }

    fn in_cases(&mut self, cases: &Node) -> Result<()> {
        for case in cases.list()? {
            self.in_map(&case, &[OF_A_CASE])?;
            self.in_checker(&case)?;
            if let Some(batched) = case.get("batched") {
                self.in_cases(&batched)?;
            }
        }
        Ok(())
    }

    fn in_checker(&mut self, owner: &Node) -> Result<()> {
        let Some(checker) = owner.get("checker").filter(|node| node.value.is_object()) else {
            return Ok(());
        };
        self.in_map(&checker, &[&["name", "args"]])?;
        let known: &[&str] = match checker.required("name")?.text()? {
            "bridged" => OF_A_PROGRAM,
            "floats" => &["precision", "error_mode"],
            "floatsabs" | "floatsrel" => &["precision"],
            "identical" => &["pe_allowed"],
            "linecount" => &["feedback"],
            "linematches" => &["point_distribution", "filler_lines_required"],
            "rstripped" => &["filter_new_line"],
            "sorted" => &["split_on"],
            _ => &[],
        };
        match checker.get("args") {
            Some(arguments) => self.in_map(&arguments, &[known]),
            None => Ok(()),
        }
    }
}

/// A case takes any key that it lacks from its batch, and that from the top. The innermost is last.
#[derive(Clone)]
pub struct CaseKeys<'a>(Vec<Node<'a>>);

impl<'a> CaseKeys<'a> {
    pub fn top(node: &Node<'a>) -> Self {
        Self(vec![node.clone()])
    }

    pub fn inner(&self, node: &Node<'a>) -> Self {
        Self([&self.0[..], std::slice::from_ref(node)].concat())
    }

    /// The innermost value of a key. A null there hides those further out.
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        let mut outwards = self.0.iter().rev();
        outwards
            .find(|node| node.value.get(name).is_some())?
            .get(name)
    }

    /// The same, but only a value that Python would take as true.
    pub fn get_set(&self, name: &str) -> Option<Node<'a>> {
        self.get(name).filter(Node::is_set)
    }
}
