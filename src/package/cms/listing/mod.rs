//! The cases and subtasks that a task lists in `gen/`, in any of three syntaxes.

mod gen_lines;
mod gen_toml;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::Dialect;
use crate::base::{At, Result, clip, say};

const GEN_TOML: &str = "gen/gen.toml";
const CASES_GEN: &str = "gen/cases.gen";
const GEN: &str = "gen/GEN";

const MOST_CASES: usize = 50_000;
const MOST_SUBTASKS: usize = 256;

pub struct Listing {
    pub file: PathBuf,
    pub case_count: usize,
    pub subtasks: Vec<Subtask>,
}

pub struct Subtask {
    pub name: Option<String>,
    pub points: f64,
    /// The numbers of its cases, with those that it shares with other subtasks.
    pub cases: BTreeSet<usize>,
    /// The highest score of a checker that passes a case, under `GroupThreshold`.
    pub threshold: Option<f64>,
}

pub fn is_in(root: &Path) -> bool {
    file_in(root).is_some()
}

fn file_in(root: &Path) -> Option<&'static str> {
    let mut names = [GEN_TOML, CASES_GEN, GEN].into_iter();
    names.find(|name| root.join(name).is_file())
}

/// Whether CMS's own `cmsMake` can generate the cases that a file lists.
pub fn is_for_cms_make(file: &Path) -> bool {
    file.ends_with(GEN)
}

pub fn read(root: &Path, dialect: Dialect) -> Result<Option<Listing>> {
    let Some(name) = file_in(root) else {
        return Ok(None);
    };
    let file = root.join(name);
    let listing = match name {
        GEN_TOML => gen_toml::read(&file)?,
        CASES_GEN => gen_lines::read(&file, CaseSets::add_cases_gen_line)?,
        _ => gen_lines::read(&file, |sets, line| sets.add_gen_line(line, dialect))?,
    };
    Ok(Some(Listing {
        case_count: listing.case_count,
        subtasks: listing.resolve().at(&file)?,
        file,
    }))
}

pub fn check_case_count(count: usize) -> Result<usize> {
    if count > MOST_CASES {
        return Err(say::cms_too_many_cases(MOST_CASES));
    }
    Ok(count)
}

pub fn check_subtask_count(count: usize) -> Result<()> {
    if count > MOST_SUBTASKS {
        return Err(say::cms_too_many_subtasks(MOST_SUBTASKS));
    }
    Ok(())
}

pub fn check_points(points: f64) -> Result<f64> {
    if (0.0..=1e9).contains(&points) {
        Ok(points)
    } else {
        Err(say::bad_points(points))
    }
}

/// A listing as it is being read, in which sets of cases still name one another.
#[derive(Default)]
struct CaseSets {
    case_count: usize,
    sets: Vec<CaseSet>,
    /// The position of each subtask among the sets, and its points.
    subtasks: Vec<(usize, f64)>,
}

#[derive(Default)]
struct CaseSet {
    name: Option<String>,
    cases: Vec<usize>,
    /// The names of the sets whose cases it has too. `*` stands for all of them.
    includes: BTreeSet<String>,
}

impl CaseSets {
    /// Adds an empty set, and returns its position.
    fn add_set(&mut self, name: Option<String>) -> Result<usize> {
        check_subtask_count(self.sets.len() + 1)?;
        self.sets.push(CaseSet {
            name,
            ..CaseSet::default()
        });
        Ok(self.sets.len() - 1)
    }

    /// Numbers `count` new cases, and puts them in each of the sets at the given positions.
    fn add_cases(&mut self, count: usize, sets: &[usize]) -> Result<()> {
        let first = self.case_count;
        self.case_count = check_case_count(first.saturating_add(count))?;
        for &set in sets {
            self.sets[set].cases.extend(first..self.case_count);
        }
        Ok(())
    }

    /// Gives each subtask the cases of all the sets that it includes, directly or not.
    fn resolve(&self) -> Result<Vec<Subtask>> {
        let included = self.included_positions()?;
        let mut subtasks = Vec::new();
        let mut total = 0;
        for &(start, points) in &self.subtasks {
            let mut cases = BTreeSet::new();
            let mut is_reached = vec![false; self.sets.len()];
            let mut pending = vec![start];
            while let Some(set) = pending.pop() {
                if !std::mem::replace(&mut is_reached[set], true) {
                    cases.extend(&self.sets[set].cases);
                    pending.extend(&included[set]);
                }
            }
            total = check_case_count(total + cases.len())?;
            let name = self.sets[start].name.clone();
            subtasks.push(Subtask {
                name,
                points,
                cases,
                threshold: None,
            });
        }
        Ok(subtasks)
    }

    /// For each set, the positions of those that it includes directly.
    fn included_positions(&self) -> Result<Vec<Vec<usize>>> {
        let mut positions = HashMap::new();
        for (position, set) in self.sets.iter().enumerate() {
            positions.extend(set.name.as_ref().map(|name| (name, position)));
        }
        let position_of = |name: &String| {
            let position = positions.get(name).copied();
            position.ok_or_else(|| say::cms_unknown_subtask(clip(name, 60)))
        };
        let of_set = |set: &CaseSet| {
            if set.includes.contains("*") {
                return Ok((0..self.sets.len()).collect());
            }
            set.includes.iter().map(position_of).collect()
        };
        self.sets.iter().map(of_set).collect()
    }
}
