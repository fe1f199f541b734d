//! A compiler's warning, and the test of whether it bears on a failure.

use regex_lite::escape;
use serde::Deserialize;

use crate::base::model::Hint;
use crate::base::regex;
use crate::explain::mend::{Edit, Effect, Kind};

/// The edit that does what a row of warnings asks for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    /// A pattern for the edit's summary, in which `{name}` is the name in the warning.
    edit: String,
    /// Whether the edit may be on another line than the warning, as a first value is.
    #[serde(default)]
    elsewhere: bool,
    /// Any braces or `break` change what a program does, so there it must be for the better.
    #[serde(default)]
    must_improve: bool,
}

#[derive(Clone)]
pub struct Warning {
    pub hint: Hint,
    pub(super) action: Option<&'static Action>,
    pub(super) name: String,
}

impl Warning {
    pub fn line(&self) -> Option<usize> {
        Some(self.hint.place.as_ref()?.line)
    }

    pub fn is_answered_by(&self, edit: &Edit) -> bool {
        self.action.is_some_and(|action| {
            edit.kind <= Kind::Text
                && (action.elsewhere || self.line() == Some(edit.line))
                && regex(&action.edit.replace("{name}", &escape(&self.name)))
                    .is_match(&edit.summary)
        })
    }

    /// Whether acting on it was tried and changed nothing, or was not shown to help where it must.
    pub fn is_ruled_out(&self, tried: &[(Edit, Effect)]) -> bool {
        let acts = tried.iter().filter(|(edit, _)| self.is_answered_by(edit));
        let best = acts.map(|(_, effect)| *effect).max();
        match self.action.is_some_and(|action| action.must_improve) {
            true => !tried.is_empty() && best != Some(Effect::Further),
            false => best == Some(Effect::Nothing),
        }
    }
}
