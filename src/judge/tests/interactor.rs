use std::time::Duration;

use super::judge_one;
use crate::base::model::{
    Body, Case, CaseResult, Cause, Clause, Content, Interactor, Package, Protocol, Source, Tool,
    Verdict,
};

/// A protocol that no package format has, which shows that the judge needs none of those.
const TEN_OR_TWENTY: Protocol = Protocol::new(
    &[Protocol::INPUT],
    &[
        Clause::verdict(&[10], Verdict::Ac),
        Clause::verdict(&[20], Verdict::Wa),
    ],
);

/// This interactor sends the input, which is 21, and wants its double.
const WANTS_DOUBLE: &str =
    r#"read n < "$1"; echo $n; read m; [ "$m" = $((2 * n)) ] && exit 10; exit 20"#;

fn converse(interactor: &str, solution: &str, time: Duration) -> CaseResult {
    let script = |text: &str| {
        Source::new(
            "script",
            Body::Command(["sh", "-c", text, "sh"].map(Into::into).into()),
        )
    };
    let mut package = Package::new("double", "nowhere".as_ref());
    package
        .cases
        .push(Case::new("1".into(), Content::Embedded(b"21\n"), None));
    package.terms.limits.time = time;
    let source = Source::new("interactor.sh", Body::Text(interactor.into()));
    package.tools.interactor = Some(Interactor::Program(Tool {
        source,
        protocol: TEN_OR_TWENTY,
    }));
    judge_one(package, script(solution)).cases.remove(0)
}

fn verdict(interactor: &str, solution: &str) -> Verdict {
    converse(interactor, solution, Duration::from_secs(20)).verdict
}

#[test]
fn the_side_that_fails_first_decides() {
    for (solution, expected) in [
        ("read n; echo $((2 * n))", Verdict::Ac),
        ("read n; echo 0; exit 3", Verdict::Wa),
        ("read n; exit 3", Verdict::Re),
        ("read n; echo 42; exit 3", Verdict::Re),
        ("exit 0", Verdict::Wa),
        ("read n; exec >&-; sleep 1; exit 3", Verdict::Re),
        ("read n; exec >&-; sleep 1", Verdict::Wa),
        ("read n; echo 0; exec >&-; sleep 1; exit 3", Verdict::Wa),
    ] {
        assert_eq!(verdict(WANTS_DOUBLE, solution), expected, "{solution}");
    }
}

#[test]
fn a_status_outside_the_protocol_is_the_packages_fault() {
    assert_eq!(verdict("exit 0", "read n"), Verdict::Je);
}

#[test]
fn more_than_a_pipe_holds_passes_both_ways_at_once() {
    let interactor =
        "head -c 3000000 /dev/zero; exec >&-; [ $(wc -c) = 3000000 ] && exit 10; exit 20";
    assert_eq!(verdict(interactor, "cat"), Verdict::Ac);
}

#[test]
#[cfg(all(target_os = "linux", not(portable)))]
fn two_sides_that_wait_for_each_other_are_told_so() {
    let result = converse(
        WANTS_DOUBLE,
        "read n; read more",
        Duration::from_millis(200),
    );
    assert_eq!(
        (result.verdict, result.cause.clone()),
        (Verdict::Tle, Some(Cause::Flush))
    );
    assert_eq!(result.detail.unwrap().dialogue.unwrap(), "< 21\n");
}

#[test]
fn a_sleeping_solution_is_not_told_to_flush() {
    let result = converse(WANTS_DOUBLE, "sleep 100", Duration::from_millis(200));
    assert_eq!(
        (result.verdict, result.cause.clone()),
        (Verdict::Tle, Some(Cause::WallLimit))
    );
}

#[test]
#[cfg(all(target_os = "linux", not(portable)))]
fn an_interactors_sleep_is_not_charged_to_the_solution() {
    let result = converse(
        &format!("sleep 2; {WANTS_DOUBLE}"),
        "read n; echo 42",
        Duration::from_millis(200),
    );
    assert_eq!(result.verdict, Verdict::Ac);
}

#[test]
fn a_solution_that_closes_its_output_and_hangs_runs_out_of_time() {
    for hang in ["sleep 100", "while :; do :; done"] {
        let solution = format!("read n; exec >&-; {hang}");
        let result = converse(WANTS_DOUBLE, &solution, Duration::from_millis(200));
        assert_eq!(result.verdict, Verdict::Tle, "{hang}");
    }
}

/// The interactor would break down at its 80th line, long after the solution's wall limit.
#[test]
#[cfg(all(target_os = "linux", not(portable)))]
fn a_solution_that_floods_a_slow_interactor_is_stopped_by_its_own_limit() {
    let slow = "for _ in $(seq 80); do read line; sleep 0.05; done; exit 0";
    for flood in [
        "while :; do echo ask; done",
        "exec yes ask",
        "while :; do echo ask; echo ask; sleep 0.01; done",
    ] {
        let result = converse(slow, flood, Duration::from_millis(100));
        assert_eq!(result.verdict, Verdict::Tle, "{flood}");
    }
}
