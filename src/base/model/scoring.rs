use crate::base::digest::hash_float;
use educe::Educe;
use serde::{Deserialize, Serialize};

/// How the results under a folder of cases make a score. A case belongs to the deepest group
/// that it lies within.
#[derive(Clone, Debug, Default, PartialEq, Educe, Serialize, Deserialize)]
#[educe(Hash)]
#[serde(default)]
pub struct Group {
    pub name: String,
    pub fold: Fold,
    pub accept: Accept,
    /// The best score, if there is one.
    #[educe(Hash(method(hash_float)))]
    pub max: Option<f64>,
    /// What an accepted case earns, unless the case or its checker says.
    #[educe(Hash(method(hash_float)))]
    pub case_points: f64,
    #[educe(Hash(method(hash_float)))]
    pub rejected_points: f64,
    /// Whether nothing after the first failure is judged.
    pub stops: bool,
    /// Whether the enclosing group takes no notice of this one.
    pub ignored: bool,
    /// Groups that must pass for this one to earn anything.
    pub requires: Vec<String>,
    pub groups: Vec<Group>,
}

impl Group {
    /// A group that earns `points` when all its cases pass.
    pub fn all_or_nothing(name: &str, points: f64) -> Self {
        Self {
            name: name.to_owned(),
            fold: Fold::AllOrNothing,
            max: Some(points),
            ..Self::default()
        }
    }

    /// The whole problem, as the sum of its groups.
    pub fn sum_of(groups: Vec<Self>) -> Self {
        let max = groups.iter().map(|group| group.max).sum();
        Self {
            accept: Accept::Always,
            max,
            groups,
            ..Self::default()
        }
    }

    /// This group, changed so that a failing case costs only its own share of the points.
    pub fn with_partial_credit(mut self) -> Self {
        self.accept = Accept::Always;
        self.stops = false;
        if self.groups.is_empty() {
            self.fold = match self.fold {
                Fold::AllOrNothing | Fold::Product => Fold::Share,
                Fold::Min => Fold::Average,
                other => other,
            };
        }
        self.groups = self
            .groups
            .into_iter()
            .map(Self::with_partial_credit)
            .collect();
        self
    }

    /// This group and all those within it.
    pub fn all_groups(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let group = pending.pop()?;
            pending.extend(&group.groups);
            Some(group)
        })
    }

    /// The points that depend on a case which has `own_points`, if the problem gives it any.
    pub fn worth_of(&self, case: &str, own_points: Option<f64>) -> Option<f64> {
        let group = self.innermost(case);
        let of_group = match group.fold {
            Fold::AllOrNothing | Fold::Product | Fold::Share => group.max,
            _ => Some(group.case_points),
        };
        let mut stated = [own_points, of_group].into_iter().flatten();
        stated.find(|points| *points > 0.0)
    }

    /// The group that a case belongs to.
    pub fn innermost(&self, case: &str) -> &Self {
        self.path_to(case).last().unwrap_or(self)
    }

    /// The groups that a case lies within, outermost first.
    pub fn path_to<'a>(&'a self, case: &str) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), move |outer| {
            outer
                .groups
                .iter()
                .find(|inner| super::is_within(super::group_of(case), &inner.name))
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fold {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    /// The group's points, times the smallest share that any of its cases earns.
    AllOrNothing,
    /// The group's points, times the product of the shares that its cases earn.
    Product,
    /// The group's points, shared equally among its cases.
    Share,
    /// The group's points, less those of each case that fails, down to zero.
    Deduction,
}

/// When a group counts as accepted. One that does not earns nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Accept {
    #[default]
    All,
    Any,
    Always,
}
