//! The students' programs, each of which is in the page once.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::base::model::{Report, Run, SourceText};
use crate::report::sheet::{one_line, printable};

pub struct Sources<'a> {
    programs: &'a BTreeMap<String, Vec<SourceText>>,
    /// The number in the page of each program that a row has, by its key.
    numbers: HashMap<&'a str, usize>,
}

/// What a row's button needs in order to show its program.
#[derive(Serialize)]
pub struct Link {
    number: usize,
    /// This student's name for the main file, where others sent the same program.
    main: Option<String>,
    /// The rows of the same problem whose programs can be shown beside this one.
    copies: Vec<usize>,
    /// The page's word for how alike the closest copy is.
    likeness: Option<&'static str>,
}

impl<'a> Sources<'a> {
    pub fn of(report: &'a Report) -> Self {
        Self {
            programs: &report.sources,
            numbers: HashMap::new(),
        }
    }

    /// The link of each of one problem's runs, for those whose program the report holds.
    pub fn links(&mut self, runs: &[&Run]) -> Vec<Option<Link>> {
        let numbers: Vec<_> = runs.iter().map(|run| self.number_of(run)).collect();
        let mut rows = HashMap::new();
        for (row, run) in runs.iter().enumerate() {
            if let (Some(marking), Some(_)) = (&run.marking, numbers[row]) {
                rows.insert(&marking.student, row);
            }
        }
        let link = |(run, number): (&&Run, Option<usize>)| {
            let marking = run.marking.as_ref()?;
            let is_shared = !marking.identical_to.is_empty();
            let copies = marking.identical_to.iter().chain(&marking.similar_to);
            let copies = copies.filter_map(|student| rows.get(student).copied());
            Some(Link {
                number: number?,
                main: is_shared.then(|| one_line(&run.solution)),
                copies: copies.collect(),
                likeness: if is_shared {
                    Some("identical")
                } else {
                    marking.similar_to.first().map(|_| "similar")
                },
            })
        };
        runs.iter().zip(numbers).map(link).collect()
    }

    fn number_of(&mut self, run: &Run) -> Option<usize> {
        let key = run.marking.as_ref()?.source.as_ref()?;
        let (key, files) = self.programs.get_key_value(key)?;
        if files.is_empty() {
            return None;
        }
        let next = self.numbers.len();
        Some(*self.numbers.entry(key).or_insert(next))
    }

    /// The files of each program that has a link, in the order of their numbers.
    pub fn into_shown(self) -> Vec<Vec<SourceText>> {
        let mut keys: Vec<_> = self.numbers.into_iter().collect();
        keys.sort_by_key(|(_, number)| *number);
        let files = |(key, _): (&str, usize)| self.programs[key].iter().map(shown).collect();
        keys.into_iter().map(files).collect()
    }
}

/// Control characters are made visible, except tabs, which indent.
fn shown(file: &SourceText) -> SourceText {
    let parts: Vec<_> = file.text.split('\t').map(printable).collect();
    SourceText {
        name: one_line(&file.name),
        text: parts.join("\t"),
        cut: file.cut,
    }
}
