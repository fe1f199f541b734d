use super::{Roster, Weighting, fill_in, write};
use crate::base::Locale;
use crate::base::model::{Account, Kind, Marking, Report, Run, Site};
use crate::score::tests::{concluded, setup};

const ALL: &str = "1:AC 2:AC 3:AC 4:AC";
const HALF: &str = "1:AC 2:WA 3:AC 4:TLE";
const UNJUDGED: &str = "1:AC 2:JE 3:AC 4:AC";

const MOODLE: &str = "\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 1,Ana Lima,Submitted for grading,,10.00,Yes,-,Bom
Participant 2,Bia Reis,Submitted for grading,3.00,10.00,No,-,
Participant 3,Caio Dias,No submission,8.00,10.00,Yes,-,
Participant 4,Davi Melo,No submission,,10.00,Yes,-,
";

/// A report in which each student has these verdicts on the problems `p0`, `p1` and so on.
fn class(students: &[(&str, &[&str])]) -> Report {
    let mut report = Report::new(Kind::Grade);
    for (student, problems) in students {
        for (number, cases) in problems.iter().enumerate() {
            let mut run = Run {
                marking: Some(Marking::of(student)),
                problem: format!("p{number}"),
                ..concluded(setup(None), cases, false)
            };
            if let Some(why) = run.judge_error() {
                run.leave_to_teacher(why);
            }
            report.runs.push(run);
        }
    }
    report
}

/// Gives the runs, in order, these numbers on Moodle.
fn from_moodle(mut report: Report, ids: &[&str]) -> Report {
    let markings = report.runs.iter_mut().flat_map(|run| &mut run.marking);
    for (marking, id) in markings.zip(ids) {
        marking.account = Some(Account {
            site: Site::Moodle,
            name: marking.student.clone(),
            id: Some((*id).to_owned()),
            login: None,
        });
    }
    report
}

fn roster(text: &str) -> Roster {
    Roster::parse(text.as_bytes()).unwrap()
}

/// Each student's total, as `Ana=100`, with `?` for one that is left empty.
fn totals(report: &mut Report, weighting: &Weighting, roster: Option<&Roster>) -> String {
    fill_in(report, weighting, None, roster).unwrap();
    let rows = report.gradebook.iter().flat_map(|book| &book.students);
    let rows = rows.map(|row| match row.total {
        Some(total) => format!("{}={total}", row.student),
        None => format!("{}=?", row.student),
    });
    Vec::from_iter(rows).join(", ")
}

fn totals_with(names: &str, mut report: Report) -> String {
    totals(&mut report, &Weighting::default(), Some(&roster(names)))
}

fn filled(sheet: &str, mut report: Report) -> Vec<Vec<String>> {
    let roster = roster(sheet);
    fill_in(&mut report, &Weighting::default(), None, Some(&roster)).unwrap();
    let mut bytes = Vec::new();
    write(&report, Some(&roster), Locale::En, &mut bytes).unwrap();
    let rows = csv::Reader::from_reader(&bytes[..]).into_deserialize();
    rows.map(Result::unwrap).collect()
}

#[test]
fn a_total_is_the_weighted_mean_on_the_scale() {
    let mut report = class(&[("Ana", &[ALL, HALF]), ("Bia", &[HALF, ALL])]);
    let weighting = Weighting {
        weights: Some(vec![2.0, 1.0]),
        scale: Some(10.0),
    };
    assert_eq!(totals(&mut report, &weighting, None), "Ana=8.33, Bia=6.67");
    // A report that is filled in again keeps what is not given anew.
    let weighting = Weighting {
        weights: None,
        scale: Some(3.0),
    };
    assert_eq!(totals(&mut report, &weighting, None), "Ana=2.5, Bia=2");
}

#[test]
fn a_half_of_a_hundredth_goes_up() {
    let mut report = class(&[("Ana", &[HALF])]);
    let weighting = Weighting {
        weights: None,
        scale: Some(2.01),
    };
    assert_eq!(totals(&mut report, &weighting, None), "Ana=1.01");
}

#[test]
fn a_judge_error_leaves_the_total_empty() {
    let mut report = class(&[("Ana", &[ALL, UNJUDGED]), ("Bia", &[ALL, ALL])]);
    assert_eq!(
        totals(&mut report, &Weighting::default(), None),
        "Ana=?, Bia=100"
    );
}

#[test]
fn weights_and_scales_that_make_no_total_are_refused() {
    let check = |weights: &[f64], scale| {
        let weighting = Weighting {
            weights: Some(weights.into()),
            scale: Some(scale),
        };
        weighting.check(2, None).is_ok()
    };
    assert!(check(&[0.0, 1.0], 10.0));
    for weights in [&[1.0][..], &[0.0, 0.0], &[1.0, -1.0], &[1.0, f64::NAN]] {
        assert!(!check(weights, 10.0), "{weights:?}");
    }
    assert!(!check(&[1.0, 1.0], 0.0));
}

#[test]
fn a_listed_student_who_sent_nothing_gets_zero() {
    let report = class(&[("joao_conceicao", &[HALF])]);
    let totals = totals_with("João Conceição\nAna Lima\n", report);
    assert_eq!(totals, "Ana Lima=0, joao_conceicao=50");
}

#[test]
fn nobody_gets_zero_for_work_that_may_be_theirs() {
    let totals = totals_with("Ana Lima\nAna Reis\nBia Melo\n", class(&[("ana", &[ALL])]));
    assert_eq!(totals, "ana=100, Ana Lima=?, Ana Reis=?, Bia Melo=0");
}

#[test]
fn a_later_roster_takes_the_place_of_an_earlier_one() {
    let mut report = class(&[("Ana Lima", &[ALL])]);
    let weighting = Weighting::default();
    totals(&mut report, &weighting, Some(&roster("Bia Melo\n")));
    assert_eq!(report.runs[0].marking.as_ref().unwrap().check.len(), 1);
    let later = roster("Ana Lima\nCaio Dias\n");
    assert_eq!(
        totals(&mut report, &weighting, Some(&later)),
        "Ana Lima=100, Caio Dias=0"
    );
    assert!(report.runs[0].marking.as_ref().unwrap().check.is_empty());
}

#[test]
fn a_worksheet_keeps_locked_marks_and_those_of_students_who_sent_nothing() {
    let report = class(&[("Ana Lima", &[HALF]), ("Bia Reis", &[ALL])]);
    let rows = filled(MOODLE, from_moodle(report, &["1", "2"]));
    let grades = Vec::from_iter(rows.iter().map(|row| &row[3]));
    assert_eq!(grades, ["5.00", "3.00", "8.00", "0.00"]);
    assert!(rows[0][7].starts_with("Bom [juiz] p0: "), "{:?}", rows[0]);
}

#[test]
fn the_worksheet_of_another_assignment_is_not_filled() {
    let roster = roster(MOODLE);
    let mut report = from_moodle(class(&[("Ana Lima", &[ALL])]), &["71"]);
    fill_in(&mut report, &Weighting::default(), None, Some(&roster)).unwrap();
    assert!(write(&report, Some(&roster), Locale::En, &mut Vec::new()).is_err());
}

#[test]
fn canvas_gets_each_problem_in_its_own_column_but_for_the_excused() {
    let sheet = "\
Student,ID,SIS Login ID,Section,p0 (11),p1 (12)
Points Possible,,,,4.00,6.00
\"Lima, Ana\",5,ana,A,,
\"Reis, Bia\",6,bia,A,EX,
";
    let rows = filled(sheet, class(&[("ana", &[ALL, HALF]), ("bia", &[ALL, ALL])]));
    assert_eq!(rows[1][4..], ["4.00", "3.00"]);
    assert_eq!(rows[2][4..], ["EX", "6.00"]);
}
