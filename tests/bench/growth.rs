//! Whether cost grows in step with the work.

use crate::measure::{Bench, Contender, SUM};

pub fn run() {
    let bench = Bench::new();
    let row = |work: &str, rounds, scale: f64, pair: [&str; 2], status| {
        let figures = bench.race(
            rounds,
            &pair.map(|line| Contender::new("juiz", format!("juiz submit {line}")).exits(status)),
        );
        println!(
            "| {work} | {} | {} | {:.2} |",
            figures[0],
            figures[1],
            figures[0].seconds / figures[1].seconds / scale
        );
    };
    println!("\n| work | first | second | ratio for equal work |\n|---|---|---|---|");

    bench.sums("few", 1000);
    bench.sums("many", 100_000);
    bench.write("sum.c", SUM);
    bench.write("wrong.c", &SUM.replace("a + b", "a - b"));
    bench.shell("sync");
    row(
        "100,000 cases and 1,000",
        1,
        100.0,
        ["many sum.c", "few sum.c"],
        0,
    );
    row(
        "the same, all failing",
        1,
        100.0,
        ["many wrong.c", "few wrong.c"],
        1,
    );

    for (folder, gap) in [("long", ' '), ("short", '\n')] {
        bench.repeat(
            &format!("{folder}/1.in"),
            "",
            &format!("123456789{gap}"),
            10_000_000,
            "1\n",
        );
        bench.repeat(
            &format!("{folder}/1.out"),
            "",
            &format!("123456789{gap}"),
            10_000_000,
            "2\n",
        );
    }
    bench.shell("sync");
    row(
        "100 MB wrong at its end, as one line and as short lines",
        11,
        1.0,
        ["long -- cat", "short -- cat"],
        1,
    );
}
