//! Many tiny cases, a single one, and very large ones.

use crate::measure::{Contender, REPOSITORY, SUM};
use crate::table::Table;

const IOSTREAM: &str = "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))\n";
const COPY: &str = "#include <unistd.h>\nchar b[1 << 17];\nint main(void) { for (long n; (n = read(0, b, sizeof b)) > 0;) write(1, b, n); }\n";

pub fn run(table: &Table) {
    tiny_cases(table);
    tiny_python_cases(table);
    one_case(table);
    large_output(table);
    sudoku(table);
}

fn tiny_cases(table: &Table) {
    let bench = &table.bench;
    bench.sums("tiny", 1000);
    bench.write("sum.c", SUM);
    bench.write("sum.cpp", IOSTREAM);
    bench.shell("cc -O2 -w -o sum sum.c && g++ -O2 -o sumpp sum.cpp");
    let pair = |solution: &str, plain: &str| {
        let ours = Contender::new("juiz", format!("juiz submit tiny {solution} -j 2"))
            .check("grep -qE 'confinement *full|· confined' log");
        [
            ours,
            Contender::new("baseline", format!("./loop tiny 1000 2 ./{plain}")),
        ]
    };
    table.row(
        "1,000 tiny cases of a compiled C program",
        21,
        pair("./sum", "sum"),
        table.peers("tiny", "./sum", "sum.c", 0),
    );
    table.row(
        "the same from C++ source, compile cached",
        11,
        pair("sum.cpp", "sumpp"),
        table.peers("tiny", "./sumpp", "sum.cpp", 0),
    );
}

fn tiny_python_cases(table: &Table) {
    let bench = &table.bench;
    bench.sums("many", 300);
    bench.write("sum.py", PYTHON_SUM);
    bench.shell(&format!("ln -s '{}' python", bench.python()));
    let ours = Contender::new("juiz", "juiz submit many sum.py -j 2")
        .check("grep -qE 'confinement *full|· confined' log");
    let fresh = Contender::new("baseline", "./loop many 300 2 ./python -S sum.py");
    table.row(
        "300 tiny cases of Python",
        11,
        [ours, fresh],
        table.peers("many", "./python sum.py", "sum.py", 0),
    );
}

fn one_case(table: &Table) {
    let bench = &table.bench;
    bench.sums("one", 1);
    bench.write("sum.py", PYTHON_SUM);
    let ours = |source: &str| Contender::new("juiz", format!("juiz submit one {source}"));
    table.row(
        "one tiny case of C, compile cached",
        201,
        [ours("sum.c")],
        table.peers("one", "./sum", "sum.c", 0),
    );
    table.row(
        "one tiny case of Python",
        201,
        [ours("sum.py")],
        table.peers("one", "./python sum.py", "sum.py", 0),
    );

    bench.write("bits.cpp", &IOSTREAM.replace("iostream", "bits/stdc++.h"));
    let edit = "echo // >> bits.cpp";
    bench.measure(&ours("bits.cpp"));
    let compile = Contender::new("baseline", "g++ -O2 -std=gnu++20 -o bits bits.cpp");
    table.row(
        "edit and judge a `bits/stdc++.h` solution",
        5,
        [ours("bits.cpp").before(edit), compile],
        Vec::new(),
    );
}

fn write_large_cases(table: &Table) {
    let bench = &table.bench;
    let line = "123456789 23456 3456789 45 567890123 678901 78901\n";
    for (name, last) in [
        ("right/1.in", "1\n"),
        ("right/1.out", "1\n"),
        ("wrong/1.in", "1\n"),
        ("wrong/1.out", "2\n"),
        ("spaced/1.out", "1\n"),
    ] {
        bench.repeat(name, "", line, 2_000_000, last);
    }
    bench.repeat(
        "spaced/1.in",
        "",
        &line.replace('\n', " \n"),
        2_000_000,
        "1\n",
    );
    bench.write("copy.c", COPY);
    bench.shell("cc -O2 -w -o copy copy.c && sync");
}

fn large_output(table: &Table) {
    write_large_cases(table);
    for mode in ["exact", "lines", "tokens"] {
        large_output_row(table, "100 MB of right output", "right", mode);
    }
    for mode in ["exact", "lines", "tokens"] {
        large_output_row(table, "100 MB with the last token wrong", "wrong", mode);
    }
    for mode in ["lines", "tokens"] {
        large_output_row(
            table,
            "100 MB, right but for a space after every line",
            "spaced",
            mode,
        );
    }
}

fn large_output_row(table: &Table, work: &str, cases: &str, mode: &str) {
    let status = i32::from(cases == "wrong");
    let mut ours = Contender::new(
        "juiz",
        format!("juiz submit {cases} ./copy --compare {mode}"),
    )
    .exits(status);
    if status != 0 {
        ours = ours.check("grep -q ' 2000001' log");
    }
    // `cmp` would stop at the first extra space, so it gets the right output instead.
    let compared = if cases == "spaced" { "right" } else { cases };
    let cmp = Contender::new(
        "baseline",
        format!("cat {compared}/1.in | cmp - {compared}/1.out"),
    )
    .exits(status);
    let peers = if mode == "exact" {
        table.peers(cases, "./copy", "copy.c", status)
    } else {
        Vec::new()
    };
    table.row(&format!("{work}, `{mode}`"), 31, [ours, cmp], peers);
}

fn sudoku(table: &Table) {
    let bench = &table.bench;
    let case =
        std::fs::read_to_string(format!("{REPOSITORY}/cases/sudoku/large/02-mixed.in")).unwrap();
    let lines: Vec<_> = case.split_inclusive('\n').skip(1).collect();
    let grids: String = lines
        .chunks(9)
        .map(<[_]>::concat)
        .filter(|grid| grid.len() == 162)
        .take(1000)
        .collect();
    bench.repeat("grids", "1000000\n", &grids, 1000, "");
    bench.shell(&format!("cc -O2 -w -o scanf '{REPOSITORY}/problems/sudoku/solutions/accepted/bits.c' && ./scanf < grids > answers && sync"));
    for (work, feed) in [("from a file", "< grids"), ("from a pipe", "cat grids |")] {
        bench.shell(&format!("{feed} juiz solve sudoku | cmp - answers"));
        let pair = [("juiz", "juiz solve sudoku"), ("baseline", "wc -l")]
            .map(|(name, command)| Contender::new(name, format!("{feed} {command} > /dev/null")));
        table.row(
            &format!("`juiz solve sudoku`, 1,000,000 grids {work}"),
            21,
            pair,
            Vec::new(),
        );
    }
}
