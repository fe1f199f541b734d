//! All that is done after a failure to say why it happened. None of it changes a verdict, so only
//! an explanation is lost if a step fails.

mod cause;
mod crash_site;
mod hints;
pub mod isolate;
mod mend;
mod observe;
mod quote;
mod source;
mod steps;
mod trace;
mod traits;
mod trials;
mod unanswered;

pub use cause::MEND;
pub use hints::compiler::of_errors as hints_on_errors;
pub use mend::Effort;
pub use source::with_notes;
pub use steps::{compile_hints, explain, explain_causes, notes_for_student};
