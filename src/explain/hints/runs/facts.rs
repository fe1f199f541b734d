//! The facts that the rows of `runs.toml` can ask about. That file's head lists them.

use super::code::Code;
use super::{FailedRun, numbers};
use crate::base::model::Verdict;
use crate::base::regex;
use crate::build::SourceInfo;
use crate::explain::hints::table::Facts;
use crate::judge::failure::crash;
use crate::source::lexer::words;

/// Patterns see only this much of an input, an answer or an output.
const LONGEST_FACT: usize = 4096;

pub fn gather(info: &SourceInfo, code: &Code, first: &FailedRun, failures: &[FailedRun]) -> Facts {
    let opening = |text: &str| Some(text[..text.floor_char_boundary(LONGEST_FACT)].to_owned());
    let exception = match first.verdict {
        Verdict::Re => crash::exception(info, &first.stderr),
        _ => None,
    };
    let statement = (first.line).and_then(|line| code.text.lines().nth(line.checked_sub(1)?));
    let wrong_answers: Vec<_> = failures
        .iter()
        .filter(|failure| failure.verdict == Verdict::Wa)
        .collect();
    let mut facts = match first.verdict {
        Verdict::Wa => numbers::facts(&wrong_answers),
        _ => Facts::new(),
    };
    let has_wrong_words = first.verdict == Verdict::Wa && numbers::has_only_wrong_words(first);
    let others = [
        ("verdict", Some(first.verdict.to_string())),
        ("code", Some(code.text.clone())),
        ("statement", statement.map(str::to_owned)),
        ("input", opening(&first.input)),
        ("answer", opening(&first.answer)),
        ("output", opening(&first.output)),
        ("stderr", opening(&first.stderr)),
        ("refused", exception.as_deref().and_then(last_quotation)),
        ("exception", exception),
        ("printed", extent_printed(failures).map(str::to_owned)),
        ("large", has_large_number(first).then(String::new)),
        (
            "first_line",
            starts_right(first).then(|| "right".to_owned()),
        ),
        ("wrong_part", has_wrong_words.then(|| "words".to_owned())),
        ("uncalled", uncalled_function(code)),
    ];
    for (name, fact) in others {
        facts.extend(fact.map(|fact| (name.to_owned(), fact)));
    }
    facts
}

fn has_large_number(failure: &FailedRun) -> bool {
    let texts = [&failure.input, &failure.answer, &failure.output];
    let mut digits = (texts.iter()).flat_map(|text| text.split(|c: char| !c.is_ascii_digit()));
    digits.any(|digits| digits.len() >= 5)
}

fn starts_right(failure: &FailedRun) -> bool {
    failure.output.lines().next() == failure.answer.lines().next()
}

/// The text that a conversion refused ends its message, in quotes.
fn last_quotation(exception: &str) -> Option<String> {
    let captures = regex(r#": b?['"](.*?)(?:\\n)?['"]$"#).captures(exception)?;
    Some(captures[1].to_owned())
}

/// How much of its answer the program printed, if that is the same on every failing case.
fn extent_printed(failures: &[FailedRun]) -> Option<&'static str> {
    let is_silent = |failure: &FailedRun| failure.output.trim().is_empty();
    let stops_early = |failure: &FailedRun| {
        let rest = failure.answer.strip_prefix(failure.output.trim_end());
        rest.is_some_and(|rest| rest.starts_with('\n') && !rest.trim().is_empty())
    };
    if failures
        .iter()
        .any(|failure| failure.verdict != Verdict::Wa)
    {
        None
    } else if failures.iter().all(is_silent) {
        Some("nothing")
    } else if failures.iter().all(stops_early) {
        Some("first lines")
    } else {
        None
    }
}

/// The last function of a script that takes no arguments, and that nothing else names.
fn uncalled_function(code: &Code) -> Option<String> {
    let definition = regex(r"(?m)^(?:def|(?:async )?function|const) +(\w+) *(?:= *)?\(\)");
    let captures = definition.captures_iter(&code.text).last()?;
    let name = &captures[1];
    let mentions = words(&code.text).filter(|word| *word == name).count();
    (mentions == 1).then(|| name.to_owned())
}
