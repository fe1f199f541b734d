//! `gen/GEN` and `gen/cases.gen`, which have a line for each case and each subtask.

use std::path::Path;

use super::{CaseSet, CaseSets, Dialect, check_points};
use crate::base::{At, Result, clip, decode, say};

pub(super) fn read(
    file: &Path,
    add_line: impl Fn(&mut CaseSets, &str) -> Result<()>,
) -> Result<CaseSets> {
    let mut listing = CaseSets::default();
    for (number, line) in (1..).zip(decode::read_text(file)?.lines()) {
        add_line(&mut listing, line)
            .map_err(|what| say::at_line(number, what))
            .at(file)?;
    }
    Ok(listing)
}

impl CaseSets {
    pub(super) fn add_gen_line(&mut self, line: &str, dialect: Dialect) -> Result<()> {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let has_arguments = !arguments.trim().is_empty();
        // To CMS `# ST: 10` starts a subtask, and to task-maker it is a comment.
        let command = match dialect {
            Dialect::Cms => comment.trim_start(),
            Dialect::TaskMaker if has_arguments => "",
            Dialect::TaskMaker => comment,
        };
        let (key, value) = before_comment(command).split_once(':').unwrap_or_default();
        match key {
            "ST" | "COPY" if has_arguments => return Err(say::cms_case_with_command()),
            _ if has_arguments || key == "COPY" => self.add_case()?,
            "ST" => self.start_subtask(value.trim(), None)?,
            "STNAME" => self.current()?.name = Some(value.trim().to_owned()),
            "STDEP" => self.include(value)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn add_cases_gen_line(&mut self, line: &str) -> Result<()> {
        let line = before_comment(line).trim();
        match line.strip_prefix(':').map(first_word) {
            None if line.is_empty() => Ok(()),
            None | Some(("COPY" | "RUN", _)) => self.add_case(),
            Some(("SUBTASK", rest)) => {
                let (points, description) = first_word(rest);
                let name = description.split_whitespace().collect();
                self.start_subtask(points, (!description.is_empty()).then_some(name))
            }
            Some(("STDEP", names)) => self.include(names),
            Some(("GEN" | "VAL" | "CONSTRAINT", _)) => Ok(()),
            Some((command, _)) => Err(say::cms_unknown_command(clip(command, 40))),
        }
    }

    fn add_case(&mut self) -> Result<()> {
        let current = self.sets.len().checked_sub(1);
        self.add_cases(1, current.as_slice())
    }

    fn start_subtask(&mut self, points: &str, name: Option<String>) -> Result<()> {
        if self.sets.is_empty() && self.case_count > 0 {
            return Err(say::cms_before_first_subtask());
        }
        let bad = |_| say::bad_points(clip(points, 40));
        let points = check_points(points.parse().map_err(bad)?)?;
        let position = self.add_set(name)?;
        self.subtasks.push((position, points));
        Ok(())
    }

    fn include(&mut self, names: &str) -> Result<()> {
        let names = names.split_whitespace().map(str::to_owned);
        self.current()?.includes.extend(names);
        Ok(())
    }

    fn current(&mut self) -> Result<&mut CaseSet> {
        let last = self.sets.last_mut();
        last.ok_or_else(say::cms_before_first_subtask)
    }
}

fn before_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

/// Splits a text into its first word and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}
