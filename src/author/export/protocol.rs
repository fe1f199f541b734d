//! A protocol as POSIX shell, for the scripts of every export.

use crate::base::model::{Clause, Condition, Meaning, Protocol, ScorePlace, Verdict};
use crate::base::quoted;

#[cfg(test)]
mod tests;

/// The functions that those of [`verdict_function`] call.
pub const HELPERS: &str = include_str!("protocol.sh");

/// Where a case has no points, a checker gives a share up to 1, or else a percentage.
const FULL_POINTS: &str = r#"worth == "" ? x == 1 || x >= 100 : x > 0 && x >= worth"#;

/// The function `name`, which takes a tool's exit status and prints `AC`, `WA`, `PE` or `JE`. Part
/// of the points is a `WA`. Returns `None` for a protocol that the helpers cannot read.
pub fn verdict_function(name: &str, protocol: &Protocol) -> Option<String> {
    if protocol.threshold.is_some() {
        return None;
    }
    let mut function = format!(
        "{name}() {{
    # By these the shell says that the program could not start, or was killed.
    if [ \"$1\" -ge 126 ] && [ \"$1\" -le 192 ]; then echo JE\n"
    );
    for clause in protocol.clauses {
        function += &format!("    elif {}; then {}\n", test(clause)?, action(clause)?);
    }
    Some(function + "    else echo JE\n    fi\n}\n")
}

/// The exit status that means a verdict, for a script that must itself reply in a protocol.
pub fn status_of(verdict: Verdict, protocol: &Protocol) -> i32 {
    let mut clauses = protocol.clauses.iter();
    let clause = clauses.find(|clause| clause.meaning == Meaning::Verdict(verdict));
    clause.expect("the protocol has the verdict").statuses[0]
}

/// The line by which such a script takes its arguments, each into the variable of its name.
pub fn parameters(protocol: &Protocol) -> String {
    let names = protocol
        .arguments
        .iter()
        .map(|name| name.trim_end_matches('/'));
    let each = (1..)
        .zip(names)
        .map(|(number, name)| format!("{name}=${number}"));
    format!(
        "{} && shift {}\n",
        Vec::from_iter(each).join(" "),
        protocol.arguments.len()
    )
}

fn test(clause: &Clause) -> Option<String> {
    let statuses = Vec::from_iter(clause.statuses.iter().map(i32::to_string));
    let status = match statuses[..] {
        [] => "true".to_owned(),
        _ => format!("among \"$1\" {}", statuses.join(" ")),
    };
    let condition = match clause.condition {
        None => return Some(status),
        Some(Condition::Threw) => "threw".to_owned(),
        Some(Condition::StderrHas(words)) => format!("grep -qF {} \"$stderr\"", quoted(words)),
        Some(Condition::Wrote(name)) => format!("[ -e \"$feedback/{name}\" ]"),
        Some(Condition::HasScore(place)) => format!("holds {} 'x >= 0'", score_at(place)?),
    };
    Some(format!("{status} && {condition}"))
}

fn action(clause: &Clause) -> Option<String> {
    Some(match clause.meaning {
        Meaning::Verdict(verdict) => format!("echo {verdict}"),
        Meaning::Score(place, unit) => {
            let (least, most) = unit.range().into_inner();
            let full = unit
                .whole()
                .map_or(FULL_POINTS.into(), |whole| format!("x >= {whole}"));
            format!(
                "by_score {} 'x >= {least:e} && x <= {most:e}' '{full}'",
                score_at(place)?
            )
        }
    })
}

fn score_at(place: ScorePlace) -> Option<String> {
    let command = match place {
        ScorePlace::After(words) => format!("number_after {}", quoted(words)),
        ScorePlace::IntegerAfter(words) => format!("integer_after {}", quoted(words)),
        ScorePlace::FirstLine => "first_line".to_owned(),
        ScorePlace::FractionAfter(_) | ScorePlace::RatioOfLines => return None,
    };
    Some(format!("\"$({command})\""))
}
