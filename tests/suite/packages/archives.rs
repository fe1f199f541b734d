//! Zips, contests, and what leads out of a package.

use super::{DOUBLE, Lab};

fn contest() -> Lab {
    let lab = Lab::with(&[("s.py", DOUBLE)]);
    for folder in ["c/final/problems/a", "b"] {
        lab.put(&[
            (&format!("{folder}/problem.toml"), ""),
            (&format!("{folder}/solutions/accepted/s.py"), DOUBLE),
        ]);
        lab.doubles(folder, "out", &[(&folder[folder.len() - 1..], 1)]);
    }
    lab.pack("c/final/b.zip", "b");
    lab.pack("c.zip", "c");
    lab
}

#[test]
fn a_contest_is_verified_whole_and_submitted_to_by_problem() {
    let lab = contest();
    for contest in ["c", "c.zip"] {
        assert_eq!(
            lab.runs(&format!("verify {contest}"), 0)
                .as_array()
                .unwrap()
                .len(),
            2
        );
        lab.refuses(
            &format!("submit {contest} s.py"),
            &format!("{contest}/final/b.zip, {contest}/final/problems/a"),
        );
    }
    for (inner, case) in [
        ("a", "a:AC"),
        ("final/problems/a", "a:AC"),
        ("b", "b:AC"),
        ("b.zip", "b:AC"),
    ] {
        assert_eq!(lab.cases(&format!("submit c.zip/{inner} s.py"), 0), case);
    }
    lab.refuses("submit c.zip/z s.py", "c.zip/z: no such");
    assert!(
        lab.exits("list c.zip/b", 0)
            .contains(" c.zip/final/b.zip/b.in")
    );
    lab.juiz("add c.zip/a s.py --answer s.py").exits(2);
}

#[test]
fn a_fault_in_a_zip_is_told_by_the_zips_name_and_spares_the_other_problems() {
    let lab = contest();
    lab.put(&[("b/problem.toml", "\ntime = 1")]);
    lab.pack("c/final/b.zip", "b");
    lab.pack("c.zip", "c");
    lab.refuses(
        "submit c.zip/b s.py",
        " c.zip/final/b.zip/problem.toml: line 2",
    );
    assert!(lab.exits("verify c.zip", 2).contains("accepted/s.py"));
}

#[test]
fn a_lone_group_is_not_taken_for_a_wrapper() {
    let lab = Lab::with(&[("s.py", DOUBLE)]);
    lab.doubles("p/wrapper", "out", &[("sample/1", 1)]);
    lab.pack("p.zip", "p");
    assert_eq!(lab.cases("submit p.zip s.py", 0), "sample/1:AC");
}

#[test]
fn zips_nest_three_deep() {
    let lab = Lab::with(&[("s.py", DOUBLE), ("text.zip", "hello")]);
    lab.doubles("n0", "out", &[("1", 1)]);
    for level in 1..=4 {
        lab.pack(&format!("n{level}/z.zip"), &format!("n{}", level - 1));
    }
    lab.exits("submit n3/z.zip s.py", 0);
    lab.refuses("submit n4/z.zip s.py", "more than 3 deep");
    lab.refuses("submit text.zip s.py", "text.zip: not a zip");
}

#[test]
fn a_link_that_leaves_a_package_refuses_it_whole() {
    for marker in ["p/problem.yaml", "p/problem.toml", "p/notes"] {
        let lab = Lab::with(&[
            ("s.py", DOUBLE),
            ("private", "2\n"),
            (marker, ""),
            ("p/.hidden/1.in", "1\n"),
        ]);
        lab.doubles("p/data/secret", "ans", &[("1", 1)]);
        lab.link("1.in", "p/data/secret/2.in");
        lab.link("1.ans", "p/data/secret/2.ans");
        lab.link("../../private", "p/.hidden/1.ans");
        assert_eq!(lab.runs("submit p s.py", 0)[0]["passed"], 2);
        lab.link("../../.hidden", "p/data/secret/more");
        lab.refuses("submit p s.py", "1.ans leads outside");
    }
}
