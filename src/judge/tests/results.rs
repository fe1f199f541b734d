use super::{failure, setup};
use crate::base::model::{Accept, CaseResult, Group, Setup, Verdict};
use crate::judge::results::CaseResults;

const NAMES: [&str; 5] = ["a/1", "a/2", "a/3", "b/1", "b/2"];

/// The cases that can be skipped once the case at `position` has failed.
fn skippable(setup: &Setup, position: usize) -> Vec<&'static str> {
    let mut results = CaseResults::new(NAMES.into_iter(), setup);
    results.enter(position, failure(NAMES[position]));
    let positions = (0..NAMES.len()).filter(|position| results.can_skip(*position));
    positions.map(|position| NAMES[position]).collect()
}

fn stopping(name: &str) -> Group {
    Group {
        name: name.into(),
        stops: true,
        ..Group::default()
    }
}

#[test]
fn fail_fast_skips_only_what_comes_after_the_failure() {
    let setup = Setup {
        fail_fast: true,
        ..setup(None)
    };
    assert_eq!(skippable(&setup, 2), ["b/1", "b/2"]);
}

#[test]
fn a_group_that_stops_leaves_the_others_alone() {
    let mut setup = setup(Some(Group::sum_of(vec![stopping("a"), stopping("b")])));
    assert_eq!(skippable(&setup, 1), ["a/3"]);
    setup.exhaustive = true;
    assert!(skippable(&setup, 1).is_empty());
}

#[test]
fn an_outer_stop_lets_the_failing_group_finish() {
    let inner = |accept| Group {
        name: "a".into(),
        accept,
        ..Group::default()
    };
    let outer = |inner| {
        setup(Some(Group {
            groups: vec![inner],
            ..stopping("")
        }))
    };
    assert_eq!(skippable(&outer(inner(Accept::All)), 0), ["b/1", "b/2"]);
    // One failure does not fail a group in which any pass will do.
    assert!(skippable(&outer(inner(Accept::Any)), 0).is_empty());
}

#[test]
fn the_first_hundred_failures_keep_their_evidence_whatever_order_they_come_in() {
    let setup = setup(None);
    let mut results = CaseResults::new(std::iter::repeat_n("case", 151), &setup);
    for position in (0..150).rev() {
        let mut result = failure("case");
        result.detail().input = Some("1".into());
        results.enter(position, result);
    }
    let results = results.take_results();
    let has_evidence = |case: &CaseResult| case.detail.is_some();
    assert!(results[..100].iter().all(has_evidence));
    assert!(!results[100..].iter().any(has_evidence));
    assert_eq!(results[150].verdict, Verdict::Skip);
}
