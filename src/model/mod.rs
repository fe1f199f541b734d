//! Plain data that the other modules hand to one another.

mod case;
mod limits;
mod outcome;
mod package;
mod scoring;
mod search;
mod verdict;

pub use case::{Case, CaseOptions, Content, case_order, group_of, is_within};
pub use limits::{Comparison, Folding, Limits, Mode, Size, seconds};
pub use outcome::{
    CaseResult, Confinement, Cut, Detail, DiffLine, DiffRow, Difference, Event, Excerpt,
    GroupResult, Hunk, Kind, LineDiff, Marking, Message, Report, Run, Setup, Shard,
};
pub use package::{
    Body, Example, Extras, Package, Protocol, Requirement, Rule, Source, TimeLimit, Tool, Variant,
};
pub use scoring::{Accept, Fold, Group};
pub use search::{Counterexample, Search};
pub use verdict::Verdict;
