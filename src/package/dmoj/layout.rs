//! The order of the cases, their names, and how they earn points.

use super::keys::CaseKeys;
use crate::base::model::{Accept, Fold, Group};
use crate::base::{Result, say};
use crate::package::yaml::Node;

const MOST_CASES: usize = 10_000;

/// A case before its files and its checker are read.
pub struct ListedCase<'a> {
    pub name: String,
    pub settings: CaseKeys<'a>,
    pub points: f64,
    /// The number of its batch from 1, or 0 outside the batches.
    pub batch: usize,
    /// Whether failing it cuts short cases that its points are counted with, or all that follow.
    pub failure_stops_others: bool,
}

#[derive(Default)]
pub struct Layout<'a> {
    pub cases: Vec<ListedCase<'a>>,
    groups: Vec<Group>,
    batches: usize,
    /// How many groups of unbatched cases there are without points, and with them.
    pretest_runs: usize,
    test_runs: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Pretests,
    Tests,
}

impl<'a> Layout<'a> {
    pub fn add(&mut self, list: List, items: &Node<'a>, top: &CaseKeys<'a>) -> Result<()> {
        for item in items.list()? {
            let settings = top.inner(&item);
            match item.get("batched") {
                Some(cases) => self.add_batch(&cases, &settings)?,
                None if list == List::Pretests => self.add_single(settings, 0.0)?,
                None => self.add_single(settings.clone(), points_of(&settings)?)?,
            }
        }
        Ok(())
    }

    /// The sum of the groups. Judging ends at a failure in a group without points.
    pub fn scoring(&self) -> Group {
        Group {
            stops: true,
            ..Group::sum_of(self.groups.clone())
        }
    }

    /// A batch earns the least that any of its cases does, and stops at its first failure.
    fn add_batch(&mut self, cases: &Node<'a>, settings: &CaseKeys<'a>) -> Result<()> {
        let list = cases.list()?;
        if list.is_empty() || list.iter().any(|case| case.get("batched").is_some()) {
            return Err(cases.must_be(say::kind_some_cases()));
        }
        self.batches += 1;
        let name = batch_name(self.batches);
        let mut most: f64 = 0.0;
        for (index, case) in list.iter().enumerate() {
            let settings = settings.inner(case);
            let points = points_of(&settings)?;
            most = most.max(points);
            self.push(ListedCase {
                name: self.next_name(&name),
                settings,
                points,
                batch: self.batches,
                failure_stops_others: points == 0.0 || index + 1 < list.len(),
            })?;
        }
        self.groups.push(Group {
            name,
            fold: Fold::Min,
            accept: acceptance(most),
            max: Some(most),
            stops: true,
            requires: self.dependencies(settings)?,
            ..Group::default()
        });
        Ok(())
    }

    fn dependencies(&self, settings: &CaseKeys) -> Result<Vec<String>> {
        let Some(stated) = settings.get_set("dependencies") else {
            return Ok(Vec::new());
        };
        let name = |node: &Node| match node.value.as_u64() {
            Some(number) if (1..self.batches as u64).contains(&number) => {
                Ok(batch_name(number as usize))
            }
            _ => Err(node.must_be(say::kind_earlier_batch())),
        };
        stated.list()?.iter().map(name).collect()
    }

    /// Unbatched cases in a row share a group, if all or none of them have points.
    fn add_single(&mut self, settings: CaseKeys<'a>, points: f64) -> Result<()> {
        let is_pretest = points == 0.0;
        let continues = |last: &ListedCase| last.batch == 0 && (last.points == 0.0) == is_pretest;
        let mut group = match self.cases.last() {
            Some(last) if continues(last) => self.groups.pop().unwrap_or_default(),
            _ => self.new_run(points),
        };
        group.max = Some(group.max.unwrap_or(0.0) + points);
        let name = self.next_name(&group.name);
        self.groups.push(group);
        self.push(ListedCase {
            name,
            settings,
            points,
            batch: 0,
            failure_stops_others: is_pretest,
        })
    }

    fn new_run(&mut self, points: f64) -> Group {
        let (word, count) = if points == 0.0 {
            ("pretests", &mut self.pretest_runs)
        } else {
            ("tests", &mut self.test_runs)
        };
        *count += 1;
        Group {
            name: match *count {
                1 => word.to_owned(),
                later => format!("{word}-{later}"),
            },
            accept: acceptance(points),
            stops: points == 0.0,
            ..Group::default()
        }
    }

    fn next_name(&self, group: &str) -> String {
        format!("{group}/{}", self.cases.len() + 1)
    }

    fn push(&mut self, listed: ListedCase<'a>) -> Result<()> {
        if self.cases.len() == MOST_CASES {
            return Err(say::too_many_listed_cases(MOST_CASES));
        }
        self.cases.push(listed);
        Ok(())
    }
}

fn batch_name(number: usize) -> String {
    format!("batch-{number}")
}

fn points_of(settings: &CaseKeys) -> Result<f64> {
    settings
        .get("points")
        .map_or(Ok(1.0), |node| node.quantity())
}

/// Only a group without points can be rejected, since that is what stops the whole run.
fn acceptance(points: f64) -> Accept {
    if points == 0.0 {
        Accept::All
    } else {
        Accept::Always
    }
}
