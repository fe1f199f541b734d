//! The flags for totals, the gradebook and feedback, which `grade` and `merge` share.

use super::flags::number;
use crate::course::marks::{Request, Weighting};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Marks")]
pub struct Flags {
    /// How much each problem counts, in their order [default: all the same]
    #[arg(long, value_name = "W[,W...]", value_delimiter = ',', value_parser = number, allow_hyphen_values = true)]
    weights: Option<Vec<f64>>,
    /// The best total [default: 100, or the maximum grade of the roster's sheet]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    scale: Option<f64>,
    /// The class's list of names, Moodle's grading worksheet, or Canvas's gradebook export
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Write a row for each student with their total, or the roster's sheet filled in
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// Write a text for each student in this folder, or in this zip for Moodle
    #[arg(long, value_name = "FOLDER|FILE.zip")]
    feedback: Option<PathBuf>,
    /// Show every case's content in the feedback, not only the samples'
    #[arg(long, requires = "feedback")]
    feedback_all: bool,
}

impl Flags {
    /// The first of these flags that was given.
    pub fn first_given(&self) -> Option<&'static str> {
        let flags = [
            ("--weights", self.weights.is_some()),
            ("--scale", self.scale.is_some()),
            ("--roster", self.roster.is_some()),
            ("--gradebook", self.gradebook.is_some()),
            ("--feedback", self.feedback.is_some()),
        ];
        flags
            .into_iter()
            .find(|(_, is_given)| *is_given)
            .map(|(flag, _)| flag)
    }

    pub fn request(&self) -> Request {
        Request {
            weighting: Weighting {
                weights: self.weights.clone(),
                scale: self.scale,
            },
            rules: None,
            roster: self.roster.clone(),
            gradebook: self.gradebook.clone(),
            feedback: self.feedback.clone(),
            feedback_all: self.feedback_all,
        }
    }
}
