//! Weights, the scale, and the total that they give each student.

use super::students::{Class, Student};
use super::{Roster, name_list};
use crate::base::model::{Gradebook, MarkingRules, Run, StudentMarks, WeightedProblem};
use crate::base::{At, Result, Text, number, say};

const DEFAULT_SCALE: f64 = 100.0;
/// No weight or scale is larger, so that sums stay exact to the hundredth.
const LARGEST: f64 = 1e6;

/// How marks make a total. What is not given is taken from the report's gradebook, if it has one.
#[derive(Clone, Default)]
pub struct Weighting {
    pub weights: Option<Vec<f64>>,
    pub scale: Option<f64>,
}

impl Weighting {
    /// Fails if it cannot be applied to this many problems, or the roster is a sheet that takes no
    /// totals.
    pub fn check(&self, problems: usize, roster: Option<&Roster>) -> Result<()> {
        if let Some(weights) = &self.weights {
            check_weights(weights, problems, "--weights")?;
        }
        if let Some(scale) = self.scale {
            check_scale(scale, "--scale")?;
        }
        match roster {
            Some(roster) if !roster.takes_points() => {
                Err(say::worksheet_takes_no_points()).at(&roster.path)
            }
            _ => Ok(()),
        }
    }

    /// Adds what is not given: the scale of a course site's sheet, and else what was used before.
    pub(super) fn completed(
        &self,
        class: &Class,
        earlier: Option<&Gradebook>,
        sheet_maximum: Option<f64>,
    ) -> Self {
        let earlier_weights = earlier
            .map(weights_of)
            .filter(|weights| weights.len() == class.problems.len());
        let mut weights = self.weights.clone().or(earlier_weights);
        // `--case` can leave a whole problem out, and then there are no totals to weigh.
        if class.first_runs().any(|run| run.setup.filtered) {
            weights.take_if(|weights| weights.len() > class.problems.len());
        }
        let earlier_scale = earlier.map(|gradebook| gradebook.scale);
        let scale = self.scale.or(sheet_maximum).or(earlier_scale);
        Self { weights, scale }
    }

    pub(super) fn gradebook(&self, class: &Class, rules: MarkingRules) -> Gradebook {
        let scale = self.scale.unwrap_or(DEFAULT_SCALE);
        let equal = || vec![1.0; class.problems.len()];
        let weights = self.weights.clone().unwrap_or_else(equal);
        let marks = |student: &Student| {
            let shares = student.shares();
            let on_scale = |share: Option<f64>| share.map(|share| rounded(share * scale));
            StudentMarks {
                student: student.name.to_owned(),
                total: on_scale(weighted_mean(&shares, &weights)),
                marks: shares.into_iter().map(on_scale).collect(),
                submitted: student.has_sent(),
                late: student.is_late(),
                for_teacher: student.for_teacher(),
                adjusted: student.is_adjusted(),
                unused_in_sheet: student.markings().any(|marking| marking.unused_in_sheet),
            }
        };
        let problem = |(name, weight): (&&str, &f64)| WeightedProblem {
            name: (*name).to_owned(),
            weight: *weight,
        };
        Gradebook {
            scale,
            rules,
            problems: class.problems.iter().zip(&weights).map(problem).collect(),
            students: class.students.iter().map(marks).collect(),
        }
    }
}

/// `name` is the flag or the key that gave the scale.
pub fn check_scale(scale: f64, name: &str) -> Result<f64> {
    match scale > 0.0 && scale <= LARGEST {
        true => Ok(scale),
        false => Err(say::scale_out_of_range(name, scale, LARGEST)),
    }
}

pub fn check_weights(weights: &[f64], problems: usize, name: &str) -> Result<()> {
    if weights.len() != problems {
        return Err(say::weights_miscounted(name, weights.len(), problems));
    }
    if let Some(weight) = weights.iter().find(|one| !(0.0..=LARGEST).contains(*one)) {
        return Err(say::weight_out_of_range(name, weight, LARGEST));
    }
    if weights.iter().all(|weight| *weight == 0.0) {
        return Err(say::weights_all_zero(name));
    }
    Ok(())
}

pub fn weights_of(gradebook: &Gradebook) -> Vec<f64> {
    gradebook.problems.iter().map(|one| one.weight).collect()
}

/// There is none while a share is missing.
pub fn weighted_mean(shares: &[Option<f64>], weights: &[f64]) -> Option<f64> {
    let parts = shares.iter().zip(weights);
    let sum: Option<f64> = parts.map(|(share, weight)| Some((*share)? * weight)).sum();
    Some(sum? / weights.iter().sum::<f64>())
}

/// Rounds to the hundredth. A half goes up, even where binary fractions fall just short of it.
pub fn rounded(mark: f64) -> f64 {
    (mark * 100.0 + 1e-6).round() / 100.0 + 0.0
}

/// Says whose totals are empty, and which adjustments seem to be in the wrong unit.
pub fn warnings(class: &Class, gradebook: &Gradebook) -> Vec<Text> {
    let unbounded = class.first_runs().filter(|run| run.max_score.is_none());
    let mut warnings: Vec<_> = unbounded
        .map(|run| say::problem_without_maximum(&run.problem))
        .collect();
    warnings.extend(adjustments_on_the_scale(class, gradebook.scale));
    let undecided = gradebook.students.iter().filter(|row| row.total.is_none());
    warnings.extend(name_list(undecided.map(|row| &row.student)).map(say::totals_left_empty));
    warnings
}

/// A teacher who marks out of 10 may well write 8 for a problem that is out of 100.
fn adjustments_on_the_scale(class: &Class, scale: f64) -> Vec<Text> {
    let warning = |run: &Run| {
        let adjustment = run.marking.as_ref()?.adjustment.as_ref()?;
        let (score, maximum) = (adjustment.score?, run.max_score?);
        let [mark, out_of] = [rounded(score / maximum * scale), scale].map(number);
        let doubt = say::adjustment_seems_on_scale(number(score), number(maximum), mark, out_of);
        // The server's form shows the maximum.
        (!adjustment.overrules && 0.0 < score && score <= scale && scale < maximum)
            .then(|| Text::join([adjustment.origin.clone(), doubt], ": "))
    };
    let runs = class.students.iter().flat_map(|student| &student.runs);
    runs.flatten().copied().filter_map(warning).collect()
}
