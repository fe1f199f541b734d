//! Marking a class, beside its compiles and runs alone.

use crate::measure::{Bench, Contender, REPOSITORY, SUM};

const SOLUTIONS: [&str; 4] = [
    "accepted/bits.c",
    "wrong_answer/sum_of_squares.c",
    "accepted/bits.c",
    "wrong_answer/diagonal_boxes.c",
];

/// Half of the students are right, and no two send the same bytes.
pub fn program_of(student: usize) -> String {
    let path = format!(
        "{REPOSITORY}/problems/sudoku/solutions/{}",
        SOLUTIONS[student % 4]
    );
    format!(
        "{}/* {student} */\n",
        std::fs::read_to_string(path).unwrap()
    )
}

pub fn write_class(bench: &Bench, size: usize) {
    for student in 0..size {
        bench.write(
            &format!("class{size}/student{student}/sudoku.c"),
            &program_of(student),
        );
    }
}

/// Copies the Sudoku cases into `flat/`, numbered for the baseline's loop, and counts them.
fn write_flat_cases(bench: &Bench) -> usize {
    let numbered = "n=0; mkdir flat; for f in $cases/*/*.in; do n=$((n+1)); cp $f flat/$n.in; cp ${f%.in}.out flat/$n.out; done";
    bench.shell(&format!("cases='{REPOSITORY}/cases/sudoku'; {numbered}"));
    std::fs::read_dir(bench.path("flat")).unwrap().count() / 2
}

pub fn run() {
    let bench = Bench::new();
    write_class(&bench, 40);
    write_class(&bench, 400);
    let cases = write_flat_cases(&bench);

    bench.write(
        "bare.toml",
        "problems = ['sudoku']\n[settings]\nhints = 'none'\n",
    );

    let grade = |problem: &str, size: usize| {
        let marks = Contender::new(
            "juiz",
            format!("juiz grade {problem} class{size} -j 2 --output marks.csv"),
        );
        marks.before("rm -rf cache").check(&format!(
            "test $(grep -c ,AC, marks.csv) = {0} && test $(grep -c ,WA, marks.csv) = {0}",
            size / 2
        ))
    };
    let each = format!(
        "cc -O2 -w -o $0/a $0/sudoku.c -lm && ./loop flat {cases} 1 $0/a; echo $?; rm $0/a"
    );
    let alone = Contender::new(
        "baseline",
        format!("printf '%s\\n' class400/* | xargs -P 2 -n 1 sh -c '{each}'"),
    );
    let measurements = bench.medians(
        3,
        &[
            grade("bare.toml", 400),
            alone.check("test $(grep -c 0 log) = 200"),
            grade("bare.toml", 40),
            grade("sudoku", 40),
        ],
    );
    println!(
        "\n| 400 students | compiles and runs alone | ratio | 40 students | ratio | 40, with hints | ratio |\n|---|---|---|---|---|---|---|"
    );
    let ratio = |other: usize| measurements[0].seconds / measurements[other].seconds;
    println!(
        "| {} | {} | {:.2} | {} | {:.1} | {} | {:.1} |",
        measurements[0],
        measurements[1],
        ratio(1),
        measurements[2],
        ratio(2),
        measurements[3],
        measurements[3].seconds / measurements[2].seconds
    );
    awkward_classes(&bench);
}

/// Measures classes in which everyone sends one file, and one with a 7 MB source that is not built.
fn awkward_classes(bench: &Bench) {
    bench.sums("cases/soma", 3);
    for (class, size) in [
        ("same300", 300),
        ("same3000", 3000),
        ("small", 2),
        ("large", 2),
    ] {
        for student in 0..size {
            bench.write(&format!("{class}/student{student}/soma.c"), SUM);
        }
    }
    let table = "1, 2, 3, 4, 5, 6, 7, 8, 9,\n";
    let end = format!("}};\n{SUM}");
    bench.repeat(
        "large/student0/old.c",
        "int t[] = {\n",
        table,
        7_000_000 / table.len(),
        &end,
    );

    let grade = |class: &str, size: usize| {
        let command = format!("juiz grade soma {class} -j 2 --fresh --output marks.csv");
        Contender::new("juiz", command).check(&format!("test $(grep -c ,AC, marks.csv) = {size}"))
    };
    println!("\n| class | juiz | compared with | juiz | ratio |\n|---|---|---|---|---|");
    for (name, other, contenders) in [
        (
            "3,000 identical files",
            "300",
            [grade("same3000", 3000), grade("same300", 300)],
        ),
        (
            "a 7 MB source that is not built",
            "none",
            [grade("large", 2), grade("small", 2)],
        ),
    ] {
        let measured = bench.medians(3, &contenders);
        let ratio = measured[0].seconds / measured[1].seconds;
        println!(
            "| {name} | {} | {other} | {} | {ratio:.1} |",
            measured[0], measured[1]
        );
    }
}
