//! Plain data that the other modules hand to one another.

mod case;
mod event;
mod example;
mod expectation;
mod limits;
mod outcome;
mod package;
mod scoring;
mod search;
mod source;
mod tool;
mod verdict;

pub use case::{Case, CaseOptions, Content, case_order, group_of, is_within};
pub use event::Event;
pub use example::{Example, Requirement, Rule};
pub use expectation::{Expectation, Rejection};
pub use limits::{Comparison, ComparisonChanges, Folding, Limits, Mode, Size, seconds};
pub use outcome::{
    CaseResult, Confinement, Cut, Detail, DiffLine, DiffRow, Difference, Excerpt, GroupResult,
    Hunk, Kind, LineDiff, Marking, Message, Report, Run, Setup, Shard,
};
pub use package::{
    CourseTerms, Extras, LimitsScript, NamedFiles, Package, Terms, TimeLimit, Variant,
};
pub use scoring::{Accept, Fold, Group};
pub use search::{Counterexample, Search};
pub use source::{Body, Project, Scripted, Source};
pub use tool::{BadReply, Call, Interactor, Protocol, Reply, Ruling, Tool, Validator};
pub use verdict::Verdict;
