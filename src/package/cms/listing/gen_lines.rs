//! `gen/GEN` and `gen/cases.gen`, which have a line for each case and each subtask.

use std::path::Path;

use super::{CaseSet, CaseSets, Dialect, check_points};
use crate::base::decode;
use crate::base::paths::At;
use crate::base::words::{Result, clip, say};

/// What a line means for judging.
enum Line<'a> {
    Case,
    Subtask {
        points: &'a str,
        name: Option<String>,
    },
    Name(&'a str),
    Dependencies(&'a str),
    Other,
}

pub(super) fn read_gen(file: &Path, dialect: Dialect) -> Result<CaseSets> {
    read(file, |line| gen_line(line, dialect))
}

pub(super) fn read_cases_gen(file: &Path) -> Result<CaseSets> {
    read(file, cases_gen_line)
}

fn read(file: &Path, parse: impl Fn(&str) -> Result<Line>) -> Result<CaseSets> {
    let mut listing = CaseSets::default();
    for (index, line) in decode::read_text(file)?.lines().enumerate() {
        let applied = parse(line).and_then(|line| apply(line, &mut listing));
        applied
            .map_err(|what| say::at_line(index + 1, what))
            .at(file)?;
    }
    Ok(listing)
}

fn gen_line(line: &str, dialect: Dialect) -> Result<Line<'_>> {
    let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
    let has_arguments = !arguments.trim().is_empty();
    // To CMS `# ST: 10` starts a subtask, and to task-maker it is a comment.
    let command = match dialect {
        Dialect::Cms => comment.trim_start(),
        Dialect::TaskMaker if has_arguments => "",
        Dialect::TaskMaker => comment,
    };
    let (key, value) = before_comment(command).split_once(':').unwrap_or_default();
    Ok(match key {
        "ST" | "COPY" if has_arguments => return Err(say::cms_case_with_command()),
        _ if has_arguments => Line::Case,
        "COPY" => Line::Case,
        "ST" => Line::Subtask {
            points: value.trim(),
            name: None,
        },
        "STNAME" => Line::Name(value.trim()),
        "STDEP" => Line::Dependencies(value),
        _ => Line::Other,
    })
}

fn cases_gen_line(line: &str) -> Result<Line<'_>> {
    let line = before_comment(line).trim();
    let Some(command) = line.strip_prefix(':') else {
        return Ok(if line.is_empty() {
            Line::Other
        } else {
            Line::Case
        });
    };
    let (command, rest) = first_word(command);
    Ok(match command {
        "COPY" | "RUN" => Line::Case,
        "SUBTASK" => {
            let (points, description) = first_word(rest);
            let name = description.split_whitespace().collect();
            Line::Subtask {
                points,
                name: (!description.is_empty()).then_some(name),
            }
        }
        "STDEP" => Line::Dependencies(rest),
        "GEN" | "VAL" | "CONSTRAINT" => Line::Other,
        _ => return Err(say::cms_unknown_command(clip(command, 40))),
    })
}

fn before_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

/// Splits a text into its first word and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

fn apply(line: Line, listing: &mut CaseSets) -> Result<()> {
    match line {
        Line::Case => {
            let current = listing.sets.len().checked_sub(1);
            listing.add_cases(1, current.as_slice())?;
        }
        Line::Subtask { points, name } => {
            if listing.sets.is_empty() && listing.case_count > 0 {
                return Err(say::cms_before_first_subtask());
            }
            let points = points
                .parse()
                .map_err(|_| say::bad_points(clip(points, 40)))?;
            let position = listing.add_set(name)?;
            listing.subtasks.push((position, check_points(points)?));
        }
        Line::Name(name) => current_subtask(listing)?.name = Some(name.to_owned()),
        Line::Dependencies(names) => {
            let names = names.split_whitespace().map(str::to_owned);
            current_subtask(listing)?.includes.extend(names);
        }
        Line::Other => {}
    }
    Ok(())
}

fn current_subtask(listing: &mut CaseSets) -> Result<&mut CaseSet> {
    listing
        .sets
        .last_mut()
        .ok_or_else(say::cms_before_first_subtask)
}
