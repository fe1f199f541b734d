//! Problems in the formats of judges that juiz does not read. Their folders are refused, since the
//! settings may ask for limits, checkers or points that a plain folder of cases would go without.

use std::path::Path;

use crate::base::model::Size;
use crate::base::{At, Result, Text, decode, say};

/// A larger file is somebody's data.
const LARGEST_SETTINGS: Size = Size::mib(1);

/// rbx keeps a problem's sources, and exports packages that juiz reads.
const RBX: &str = "problem.rbx.yml";

/// Each judge, its file of settings, and the words of which that file has one. Other programs use
/// some of these names too.
const JUDGES: [(&str, &str, &[&str]); 11] = [
    ("UOJ", "problem.conf", &["use_builtin_judger", "n_tests"]),
    (
        "Hydro",
        "config.yaml",
        &[
            "subtasks:",
            "checker_type:",
            "type: default",
            "type: interactive",
        ],
    ),
    ("SYZOJ", "data.yml", &["subtasks:", "specialJudge:"]),
    ("Sinol", "config.yml", &["sinol_", "time_limit:", "scores:"]),
    (
        "TPS",
        "problem.json",
        &[
            "\"has_checker\"",
            "\"has_grader\"",
            "\"Batch\"",
            "\"Communication\"",
        ],
    ),
    ("Pisek", "config", &["[task]"]),
    ("Rime", "PROBLEM", &["problem("]),
    ("ejudge", "problem.cfg", &["[problem]"]),
    ("Jutge", "handler.yml", &["handler:"]),
    ("MOJ", "conf", &["ULIMITS[", "TLMOD[", "TLOVERRIDE["]),
    ("Dodona", "config.json", &["\"evaluation\""]),
];

pub fn is_in(folder: &Path) -> bool {
    refusal(folder).is_some()
}

/// Always fails, naming the file of settings.
pub fn refuse<T>(folder: &Path) -> Result<T> {
    let (file, why) = refusal(folder).ok_or_else(say::not_a_problem).at(folder)?;
    Err(why).at(&folder.join(file))
}

fn refusal(folder: &Path) -> Option<(&'static str, Text)> {
    if folder.join(RBX).is_file() {
        return Some((RBX, say::rbx_sources()));
    }
    let has_one_of = |file: &str, words: &[&str]| {
        let path = folder.join(file);
        path.is_file()
            && decode::read_file(&path, LARGEST_SETTINGS).is_ok_and(|saved| {
                let text = decode::text(&saved);
                words.iter().any(|word| text.contains(word))
            })
    };
    let (judge, file, _) = JUDGES
        .iter()
        .find(|(_, file, words)| has_one_of(file, words))?;
    Some((file, say::settings_of_another_judge(judge)))
}
