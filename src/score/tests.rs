use super::conclude;
use crate::base::Text;
use crate::base::model::{Accept, CaseResult, Fold, Group, Run, Setup, Size, Verdict};

pub fn setup(scoring: Option<Group>) -> Setup {
    Setup {
        origin: Text::default(),
        comparison: Text::default(),
        time: std::time::Duration::ZERO,
        memory: Size(0),
        output: Size(0),
        filtered: false,
        sharded: false,
        debug: false,
        verbose: false,
        fail_fast: false,
        exhaustive: false,
        stops_when_settled: false,
        scoring,
        scored: true,
        samples_only: false,
        pe_credit: None,
        milder_failures: Vec::new(),
        rerun: None,
    }
}

pub fn verdicts(cases: &[CaseResult]) -> String {
    let codes: Vec<_> = cases.iter().map(|case| case.verdict.to_string()).collect();
    codes.join(" ")
}

/// Concludes a run whose cases are written as `a/1:AC a/2:WA`.
pub fn concluded(setup: Setup, cases: &str, was_cut_short: bool) -> Run {
    let case = |word: &str| {
        let (name, code) = word.split_once(':').unwrap();
        CaseResult::new(name, serde_json::from_value(code.into()).unwrap())
    };
    let mut run = Run {
        cases: cases.split(' ').map(case).collect(),
        ..Run::new("p", "s", setup)
    };
    conclude(&mut run, was_cut_short);
    run
}

fn score(root: &Group, cases: &str) -> f64 {
    concluded(setup(Some(root.clone())), cases, false)
        .score
        .unwrap()
}

fn subtasks() -> Group {
    Group::sum_of(vec![
        Group::all_or_nothing("a", 30.0),
        Group::all_or_nothing("b", 70.0),
    ])
}

#[test]
fn without_points_the_score_is_the_percentage_passed() {
    let run = concluded(setup(None), "1:AC 2:TLE 3:WA 4:AC 5:AC", false);
    assert_eq!((run.verdict, run.score), (Verdict::Tle, Some(60.0)));
}

#[test]
fn a_judge_error_outranks_an_earlier_failure() {
    assert_eq!(
        concluded(setup(None), "1:WA 2:JE", false).verdict,
        Verdict::Je
    );
}

#[test]
fn a_partial_run_has_no_score() {
    let run = concluded(setup(Some(subtasks())), "a/1:AC", true);
    assert_eq!((run.score, run.groups[0].score), (None, None));
}

#[test]
fn a_subtask_earns_all_or_nothing() {
    assert_eq!(score(&subtasks(), "a/1:AC a/2:AC b/1:AC b/2:WA"), 30.0);
    assert_eq!(score(&subtasks(), "a/1:WA a/2:AC b/1:AC b/2:AC"), 70.0);
}

#[test]
fn a_subtask_earns_nothing_unless_those_that_it_requires_pass() {
    let mut root = subtasks();
    root.groups[1].requires = vec!["a".into()];
    assert_eq!(score(&root, "a/1:WA b/1:AC"), 0.0);
    assert_eq!(score(&root, "a/1:AC b/1:AC"), 100.0);
}

/// Subtasks of 10 points each, from their names and those that they require.
fn requiring(subtasks: &[(&str, &str)]) -> Group {
    let subtask = |(name, required): &(&str, &str)| Group {
        requires: required.split_whitespace().map(Into::into).collect(),
        ..Group::all_or_nothing(name, 10.0)
    };
    Group::sum_of(subtasks.iter().map(subtask).collect())
}

#[test]
fn requirements_are_transitive_in_any_order() {
    let cases = "a/1:WA b/1:AC c/1:AC d/1:AC";
    let forward = requiring(&[("a", ""), ("b", "a"), ("c", "b"), ("d", "")]);
    let backward = requiring(&[("a", ""), ("b", "c"), ("c", "d"), ("d", "a")]);
    assert_eq!(score(&forward, cases), 10.0);
    assert_eq!(score(&backward, cases), 0.0);
}

#[test]
fn a_cycle_of_requirements_passes_or_fails_as_one() {
    let root = requiring(&[("a", "b"), ("b", "c"), ("c", "a c")]);
    assert_eq!(score(&root, "a/1:AC b/1:AC c/1:AC"), 30.0);
    assert_eq!(score(&root, "a/1:AC b/1:AC c/1:WA"), 0.0);
}

#[test]
fn a_blocked_group_blocks_what_requires_a_part_of_it() {
    let mut root = requiring(&[("a", ""), ("b", "a"), ("c", "b/x")]);
    root.groups[1].groups = vec![Group::all_or_nothing("b/x", 10.0)];
    assert_eq!(score(&root, "a/1:WA b/x/1:AC c/1:AC"), 0.0);
}

#[test]
fn each_fold_combines_the_points_of_cases() {
    for (fold, expected) in [
        (Fold::Sum, 21.0),
        (Fold::Min, 1.0),
        (Fold::Max, 10.0),
        (Fold::Average, 7.0),
    ] {
        let root = Group {
            fold,
            accept: Accept::Always,
            case_points: 10.0,
            rejected_points: 1.0,
            ..Group::default()
        };
        assert_eq!(score(&root, "1:AC 2:WA 3:AC"), expected, "{fold:?}");
    }
}

#[test]
fn what_comes_after_a_stop_does_not_count_even_if_it_was_judged() {
    let root = Group {
        stops: true,
        accept: Accept::Always,
        case_points: 1.0,
        ..Group::default()
    };
    let cases = "1:AC 2:WA 3:AC";
    let run = concluded(setup(Some(root.clone())), cases, false);
    assert_eq!(
        (verdicts(&run.cases).as_str(), run.score),
        ("AC WA SKIP", Some(1.0))
    );
    let exhaustive = Setup {
        exhaustive: true,
        ..setup(Some(root))
    };
    let run = concluded(exhaustive, cases, false);
    assert_eq!(
        (verdicts(&run.cases).as_str(), run.score),
        ("AC WA AC", Some(1.0))
    );
}
