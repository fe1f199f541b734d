//! Reports as spreadsheets, CI systems and browsers read them, and shards joined again.

use std::path::Path;

use crate::common::{JUIZ, Lab, Ran, Value, chromium_flags, json, needs, repository, search_path};

const DOUBLE: &str = "print(2 * int(input()))\n";
const SQUARE: &str = "print(int(input()) ** 2)\n";
const MARKUP: &str = "<img src=x onerror=document.title='run'>";

/// Squaring passes the cases whose input is 0 or 2: all of `small`, and some of `large`.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.write(
        "problems/p/problem.toml",
        "time_limit = 10\n[points]\nsmall = 12.5\nlarge = 87.5\n",
    );
    let cases = [
        ("sample/1", 2),
        ("small/1", 0),
        ("small/2", 2),
        ("large/1", 0),
        ("large/2", 5),
        ("large/3", 2),
        ("large/10", 7),
    ];
    for (case, n) in cases {
        lab.write(&format!("cases/p/{case}.in"), format!("{n}\n"));
        lab.write(&format!("cases/p/{case}.out"), format!("{}\n", 2 * n));
    }
    lab.write("problems/p/solutions/accepted/double.py", DOUBLE);
    lab.write("problems/p/solutions/wrong_answer/square.py", SQUARE);
    lab.write("square.py", SQUARE)
        .write("broken.py", "print(\n");
    lab.write("class/=1+1.py", SQUARE)
        .write("class/Érica.py", DOUBLE)
        .write("class/Zeca/p.pdf", "");
    lab.write(
        &format!("class/{MARKUP}/p.py"),
        format!("print(\"</template></script>{MARKUP}\\x1b[2J\")\n"),
    );
    lab
}

#[test]
fn csv_opens_in_either_locale_and_leaves_the_summary_on_the_terminal() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab();
    for (locale, delimiter, score) in [("en", b',', "12.5"), ("pt", b';', "12,5")] {
        lab.juiz(&format!(
            "grade p class --output marks.csv --locale {locale}"
        ))
        .exits(0)
        .says("Érica");
        let text = lab.read("marks.csv");
        let text = text.strip_prefix('\u{feff}').expect("a byte-order mark");
        let mut table = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let rows: Vec<std::collections::HashMap<String, String>> =
            table.deserialize().map(Result::unwrap).collect();
        let row = rows
            .iter()
            .find(|row| row["student"] == "'=1+1")
            .expect("a formula kept as text");
        let columns = [
            "problem",
            "verdict",
            "passed",
            "total",
            "score",
            "points:small",
            "points:large",
        ];
        assert_eq!(
            columns.map(|column| &row[column]),
            ["p", "WA", "5", "7", score, score, "0"]
        );
        assert!(
            rows.len() == 4 && row["reason"].starts_with("large/2: "),
            "{text}"
        );
    }
}

#[test]
fn junit_counts_what_failed() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab();
    let counts = |arguments: &str, status| {
        lab.juiz(&format!("{arguments} --output r.xml"))
            .exits(status);
        let xml = lab.read("r.xml");
        let document = roxmltree::Document::parse(&xml).unwrap();
        ["tests", "failures", "errors"].map(|name| {
            document
                .root_element()
                .attribute(name)
                .unwrap()
                .parse::<u32>()
                .unwrap()
        })
    };
    assert_eq!(counts("test p", 0), [7, 0, 0]);
    assert_eq!(counts("submit p square.py", 1), [7, 2, 0]);
    assert_eq!(counts("submit p broken.py", 1), [1, 1, 0]);
    assert_eq!(counts("verify p", 0), [2, 0, 0]);
    assert_eq!(counts("grade p class", 0), [22, 9, 0]);
    lab.write("cases/p/large/11.in", "1\n");
    assert_eq!(counts("submit p square.py", 2), [8, 2, 1]);
}

/// What `script` returns when Chromium runs it at the end of `page`.
fn in_chromium(lab: &Lab, page: &str, script: &str) -> Value {
    let nonce = page
        .split("<script nonce=\"")
        .nth(1)
        .and_then(|rest| rest.split('"').next())
        .unwrap();
    let report = format!("document.body.textContent = JSON.stringify((() => {{ {script} }})())");
    lab.write(
        "driven.html",
        format!("{page}<script nonce=\"{nonce}\">onload = () => {{ {report} }}</script>"),
    );
    let mut chromium = lab.program("chromium");
    chromium.args(chromium_flags(lab)).arg("--dump-dom");
    let ran = Ran::from(chromium.arg(lab.path("driven.html")).output().unwrap()).exits(0);
    let body = ran
        .stdout
        .split("<body>")
        .nth(1)
        .and_then(|rest| rest.split("</body>").next())
        .unwrap();
    let text = body
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error}: {text}"))
}

#[test]
fn the_page_sorts_explains_and_runs_nothing_of_a_student_s() {
    if !needs(&["python3", "chromium"]) {
        return;
    }
    let lab = lab();
    lab.juiz("grade p class --output marks.html").exits(0);
    let script = r#"
        const all = (selector, root = document) => [...root.querySelectorAll(selector)];
        const column = (n) => all(".grid tbody tr").map((row) => row.cells[n].textContent.trim());
        const heading = (text) => all("thead th").find((th) => th.textContent.trim() === text);
        const open = (student, title) => {
            document.querySelector("dialog").close();
            const row = all(".grid tbody tr").find((row) => row.cells[0].textContent.startsWith(student));
            row.cells[heading(title).cellIndex].click();
            return document.querySelector("dialog[open]").textContent;
        };
        const sorted = () => (heading("score").click(), column(2));
        return {
            up: sorted(), down: sorted(), students: column(0).sort(),
            square: open("=", "large/2"), nothing: open("Zeca", "verdict"), markup: open("<", "sample/1"),
            sides: (open("=", "large/2"), all("dialog .diff tbody td").map((cell) => cell.textContent)),
            tops: new Set(all("dialog .diff tbody td").map((cell) => cell.offsetTop)).size,
            hardest: all("figure:last-of-type tr").slice(0, 2).map((row) => row.innerText.trim()),
            title: document.title, loaded: all("[src], [href]").length,
        };"#;
    let seen = in_chromium(&lab, &lab.read("marks.html"), script);
    assert_eq!(seen["up"], json!(["", "0", "12.5", "100"]));
    assert_eq!(seen["down"], json!(["100", "12.5", "0", ""]));
    assert_eq!(seen["students"], json!([MARKUP, "=1+1", "Zeca", "Érica"]));
    assert_eq!(seen["sides"], json!(["1", "−", "10↵", "1", "+", "25↵"]));
    assert_eq!(seen["tops"], 1);
    assert_eq!(seen["hardest"], json!(["large/2\t2", "large/10\t2"]));
    assert_eq!(
        (&seen["title"], &seen["loaded"]),
        (&json!("juiz report: p"), &json!(0))
    );
    for (panel, words) in [
        ("square", "You printed \"25\" where \"10\" is expected."),
        ("nothing", "only p.pdf"),
        ("markup", "</script><img"),
    ] {
        assert!(
            seen[panel].as_str().unwrap().contains(words),
            "{}",
            seen[panel]
        );
    }
}

#[test]
fn the_page_shows_totals_sources_and_copies_side_by_side() {
    if !needs(&["python3", "chromium"]) {
        return;
    }
    let lab = lab();
    let long = format!(
        "n = int(input())\n{}print(n + n)\n",
        "n = n * 1\n".repeat(15)
    );
    lab.write("class/Ana.py", &long)
        .write("class/Bia.py", format!("# </div>{MARKUP}\n{long}"));
    let mut report = lab.juiz("grade p class --format json").exits(0).json();
    for run in report["runs"].as_array_mut().unwrap() {
        run["late"] = json!(run["student"] == "Bia");
    }
    lab.write("marks.json", report.to_string());
    lab.juiz("merge marks.json --output marks.html --locale pt")
        .exits(0);
    let script = r#"
        const all = (selector) => [...document.querySelectorAll(selector)];
        const texts = (selector) => all(selector).map((one) => one.textContent.trim());
        const row = (table, student) =>
            all(`${table} tbody tr`).find((row) => row.cells[0].textContent === student);
        const cells = (...which) => [...row(...which).cells].map((cell) => cell.textContent.trim());
        row(".grid", "Ana").querySelector("[data-source]").click();
        return {
            total: cells(".totals", "=1+1")[2], bia: cells(".grid", "Bia").slice(5, 7),
            zeca: cells(".grid", "Zeca")[1], authors: texts("dialog h3"), files: texts("dialog h4"),
            tops: new Set(all("dialog .program").map((one) => one.offsetTop)).size,
            differing: texts("dialog .differs"), loaded: all("[src], [href]").length,
        };"#;
    let expected = json!({
        "total": "12,5", "bia": ["semelhante", "atrasado"], "zeca": "para o professor",
        "authors": ["Ana", "Bia"], "files": ["Ana.py", "Bia.py"], "tops": 1,
        "differing": [format!("# </div>{MARKUP}")], "loaded": 0,
    });
    assert_eq!(in_chromium(&lab, &lab.read("marks.html"), script), expected);
}

/// A report without what is measured.
fn unmeasured(mut report: Value) -> Value {
    for run in report["runs"].as_array_mut().unwrap() {
        run.as_object_mut().unwrap().remove("reused");
        for case in run["cases"].as_array_mut().unwrap() {
            case.as_object_mut().unwrap().retain(|key, _| {
                !["cpu_ms", "wall_ms", "memory_kib", "reused"].contains(&key.as_str())
            });
        }
    }
    report
}

#[test]
fn merged_shards_equal_one_whole_run() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab();
    let jobs = [
        ("test p", 2),
        ("submit p square.py", 3),
        ("submit p square.py", 9),
        ("submit p square.py --fail-fast", 2),
        ("submit p square.py --case large", 3),
        ("submit p broken.py", 2),
        ("verify p", 3),
        ("grade p class", 3),
        ("grade p class", 5),
    ];
    for (job, count) in jobs {
        let whole = lab.juiz(&format!("{job} --format json"));
        let shard = |index| {
            let ran = lab.juiz(&format!(
                "{job} --shard {index}/{count} --output {index}.json"
            ));
            assert!(ran.status <= whole.status, "{job}: {ran:?}");
            format!("{index}.json ")
        };
        let shards: String = (1..=count).rev().map(shard).collect();
        let merged = lab
            .juiz(&format!("merge {shards} --format json"))
            .exits(whole.status);
        assert_eq!(
            unmeasured(merged.json()),
            unmeasured(whole.json()),
            "{job} in {count}"
        );
    }
}

#[test]
fn merge_refuses_by_name_what_does_not_belong() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab();
    let reports = [
        ("a", "--shard 1/2"),
        ("b", "--shard 2/2"),
        ("third", "--shard 2/3"),
        ("whole", ""),
    ];
    for (name, flags) in reports {
        lab.juiz(&format!("submit p square.py {flags} --output {name}.json"));
    }
    lab.write("square.py", DOUBLE)
        .juiz("submit p square.py --shard 2/2 --output edited.json");
    lab.write("copy.json", lab.read("a.json"))
        .write("cut.json", &lab.read("b.json")[..100]);
    lab.write("new.json", r#"{"version": 2}"#);
    for (other, words) in [
        ("", "missing shard 2/2"),
        (
            "b.json copy.json",
            "copy.json: shard 1/2 is repeated: a.json",
        ),
        ("third.json", "third.json: a shard of other work"),
        ("edited.json", "edited.json: a shard of other work"),
        ("whole.json", "whole.json: a whole report"),
        ("cut.json", "cut.json: not a report"),
        ("square.py", "square.py: not a report"),
        ("new.json", "new.json: a report of version 2"),
        ("none.json", "none.json: no such file"),
    ] {
        assert_eq!(
            lab.juiz(&format!("merge a.json {other}"))
                .exits(2)
                .says(words)
                .stdout,
            ""
        );
    }
}

#[test]
fn the_gnu_parallel_recipe_in_the_manual_works() {
    if !needs(&["parallel", "gcc"]) {
        return;
    }
    let manual = std::fs::read_to_string(repository("docs/reports.md")).unwrap();
    let recipe = manual
        .split("```")
        .filter_map(|block| block.strip_prefix("sh\n"))
        .find(|block| block.starts_with("parallel "));
    let lab = Lab::new();
    let mut class = zip::ZipWriter::new(std::fs::File::create(lab.path("turma.zip")).unwrap());
    for (student, example) in ["Ana", "Bia", "Caio", "Davi", "Edu"].iter().zip(
        ["accepted/lines.c", "wrong_answer/one_diagonal.c"]
            .iter()
            .cycle(),
    ) {
        class
            .start_file(
                format!("{student}/velha.c"),
                zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
        let mut source =
            std::fs::File::open(repository(&format!("problems/velha/solutions/{example}")))
                .unwrap();
        std::io::copy(&mut source, &mut class).unwrap();
    }
    class.finish().unwrap();
    let path = format!(
        "{}:{}",
        Path::new(JUIZ).parent().unwrap().display(),
        search_path()
    );
    let mut shell = lab.program("sh");
    shell
        .args(["-ec", recipe.unwrap()])
        .env("PATH", path)
        .env("PARALLEL_HOME", lab.root());
    Ran::from(shell.output().unwrap())
        .exits(0)
        .says("students: 5, accepted: 3/5");
    assert_eq!(
        lab.read("notas.csv"),
        lab.juiz("grade velha turma.zip --format csv")
            .exits(0)
            .stdout
    );
}

#[test]
fn reports_without_a_diff_still_merge_into_every_format() {
    let lab = Lab::new();
    for name in ["1.json", "2.json"] {
        let fixture = repository(&format!("tests/fixtures/597ba31/reports/shard-{name}"));
        lab.write(name, std::fs::read(fixture).unwrap());
    }
    let merged = |format| {
        lab.juiz(&format!("merge 1.json 2.json --format {format}"))
            .exits(1)
    };
    for format in ["human", "junit"] {
        merged(format)
            .says("expected 4 │ 4 x 7 = 28↵")
            .says("got 4 │ 5 x 7 = 35↵");
    }
    merged("junit").says("missing 2   │ 2↵");
    merged("html")
        .says("<table class=\"diff\">")
        .says(">28</span>");
    merged("csv").says("WA,1,3");
    let run = merged("json").run();
    assert_eq!(run["cases"][0]["detail"]["difference"]["got"]["line"], 4);
}
