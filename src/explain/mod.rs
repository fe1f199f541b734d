//! All that is done after a failure to say why it happened. None of it changes a verdict, so only
//! an explanation is lost if a step fails.

mod crash_site;
mod hints;
pub mod isolate;
mod run_hints;
mod source;
mod steps;
mod trials;
mod unanswered;

pub use source::with_notes;
pub use steps::{compile_hints, explain, explain_causes, notes_for_student};
