//! Whether cost grows in step with the work.

use crate::measure::{Bench, Contender, Measurement, SUM};

pub fn run() {
    let bench = Bench::new();
    println!("\n| work | first | second | ratio for equal work |\n|---|---|---|---|");
    many_cases(&bench);
    long_line(&bench);
}

fn submit(arguments: &str, status: i32) -> Contender {
    Contender::new("juiz", format!("juiz submit {arguments}")).exits(status)
}

/// Prints one row. The first of the two measurements does `scale` times the work of the second.
fn print_row(work: &str, pair: &[Measurement], scale: f64) {
    let ratio = pair[0].seconds / pair[1].seconds / scale;
    println!("| {work} | {} | {} | {ratio:.2} |", pair[0], pair[1]);
}

fn many_cases(bench: &Bench) {
    bench.sums("few", 1000);
    bench.sums("many", 100_000);
    bench.write("sum.c", SUM);
    bench.write("wrong.c", &SUM.replace("a + b", "a - b"));
    bench.shell("sync");
    let passing = bench.medians(1, &[submit("many sum.c", 0), submit("few sum.c", 0)]);
    print_row("100,000 cases and 1,000", &passing, 100.0);
    let failing = bench.medians(1, &[submit("many wrong.c", 1), submit("few wrong.c", 1)]);
    print_row("the same, all failing", &failing, 100.0);
}

fn long_line(bench: &Bench) {
    for (folder, gap) in [("long", ' '), ("short", '\n')] {
        let token = format!("123456789{gap}");
        bench.repeat(&format!("{folder}/1.in"), "", &token, 10_000_000, "1\n");
        bench.repeat(&format!("{folder}/1.out"), "", &token, 10_000_000, "2\n");
    }
    bench.shell("sync");
    let pair = bench.medians(11, &[submit("long -- cat", 1), submit("short -- cat", 1)]);
    print_row(
        "100 MB wrong at its end, as one line and as short lines",
        &pair,
        1.0,
    );
}
