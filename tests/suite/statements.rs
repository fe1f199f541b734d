//! Statements as HTML: `juiz show --format html`, and the exports' pages.

use std::os::unix::fs::symlink;

use crate::common::Lab;

/// `1 \le N \le 10^5` in MathML Core.
const BOUNDS: &str =
    "<math><mn>1</mn><mo>≤</mo><mi>N</mi><mo>≤</mo><msup><mn>10</mn><mn>5</mn></msup></math>";
/// The bytes `foobar` as a PNG, in the base64 that RFC 4648 gives for them.
const PICTURE: &str = "<img src=\"data:image/png;base64,Zm9vYmFy\"";

fn problem(statement: &str) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.toml", "time_limit = 1.5\nmemory_limit = 64\n")
        .write("p/statement.md", statement)
        .write("p/sample/1.in", "2 <3\n")
        .write("p/sample/1.out", "five\n")
        .write("p/hidden/1.in", "SECRET\n")
        .write("p/hidden/1.out", "SECRET\n");
    lab
}

fn kattis(file: &str, statement: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.yaml", "name: Named\n")
        .write(&format!("p/problem_statement/{file}"), statement)
        .write("p/data/sample/1.in", "2 3\n")
        .write("p/data/sample/1.ans", "five\n")
        .write("p/data/secret/1.in", "SECRET\n")
        .write("p/data/secret/1.ans", "SECRET\n");
    lab
}

/// A Polygon package, whose one test is a sample.
fn polygon(file: &str, statement: &str) -> Lab {
    let lab = Lab::new();
    let settings = format!(
        r#"<problem short-name="p"><statements><statement language="english" path="s/{file}"/></statements>
        <judging><testset name="tests"><tests><test sample="true"/></tests></testset></judging></problem>"#
    );
    lab.write("p/problem.xml", settings)
        .write(&format!("p/s/{file}"), statement)
        .write("p/tests/01", "2 3\n")
        .write("p/tests/01.a", "five\n");
    lab
}

/// The page without its head.
fn shown(lab: &Lab) -> String {
    let page = lab.juiz("show ./p --format html").exits(0).stdout;
    assert!(!page.contains("SECRET"), "{page}");
    page.split_once("<main>").unwrap().1.to_owned()
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "{part} is not in {page}");
    }
}

#[test]
fn a_page_has_the_title_the_limits_the_body_and_the_samples() {
    let lab = problem("# A & *B*\n\nAdd. <!-- SECRET -->\n\n# More\n");
    let page = shown(&lab);
    let parts = [
        "<h1>A &amp; B</h1>",
        "1.5 s",
        "64 MiB",
        "Add.",
        "<h2>More</h2>",
        "2 &lt;3\n",
        "five\n",
    ];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    lab.juiz("show ./p --format html --locale pt")
        .says("<html lang=\"pt\">")
        .says("default-src 'none'")
        .says("1,5 s")
        .says("Saída");
    lab.juiz("show ./p").says("# A & *B*");

    std::fs::remove_file(lab.path("p/statement.md")).unwrap();
    assert_has(&shown(&lab), &["<h1>p</h1>", "64 MiB", "five"]);
}

#[test]
fn every_way_to_write_a_formula_gives_mathml() {
    for (opening, closing) in [("$", "$"), ("$$$", "$$$"), (r"\(", r"\)"), ("$ ", " $")] {
        let lab = problem(&format!(r"With {opening}1 \le N \le 10^5{closing}."));
        assert_has(&shown(&lab), &[&format!("With {BOUNDS}.")]);
    }
    let lab = problem("$$\n\\frac{a}{b}\n$$\n\n| n |\n|---|\n| $|x|$ |\n\n$\\nosuch{<b>}$");
    let parts = [
        "<math display=\"block\"><mfrac><mi>a</mi><mi>b</mi></mfrac></math>",
        "<td><math>",
        r"\nosuch{&lt;b&gt;}",
    ];
    assert_has(&shown(&lab), &parts);
}

#[test]
fn prices_code_and_escapes_are_not_formulas() {
    let prices = [
        "R$ 10,00 e R$ 5,00",
        "R$10,00 e R$5,00",
        "From $5 to $7.",
        "From 5$ to 7$.",
        "R$ {valor_a} e R$ {valor_b}",
    ];
    let others = "`$a$` \\$b\\$ \\[1\\] \\(see below\\) <name> [l](https://a.example/?$b&$c)";
    let page = shown(&problem(&format!("{}\n\n{others}", prices.join("\n\n"))));
    assert_has(&page, &prices);
    let parts = [
        "<code>$a$</code> $b$ [1] (see below) &lt;name&gt;",
        "?$b&amp;$c",
    ];
    assert_has(&page, &parts);
    assert!(!page.contains("<math"), "{page}");
}

#[test]
fn nothing_in_a_statement_acts_or_loads() {
    let markup = r#"<script>alert(1)</script>

<p onclick="alert(1)" style="color:red" id="x">Kept<sup>2</sup></p></div></article></main>

<a href=" JaVa&#9;Script:alert(1)">a</a> <a href="/logout">b</a> <img src=x onerror=alert(1)>

<iframe src="https://a.example"></iframe><link rel=stylesheet href="https://a.example">

<form action=x><input name=y></form><svg onload=alert(1)><script>alert(1)</script></svg>

[c](javascript:alert(1)) ![d](https://a.example/d.png) $\href{javascript:x}{y}$ $\text{<img src=x>}$

<table><tr><td><b>open"#;
    for lab in [problem(markup), polygon("problem.html", markup)] {
        let page = shown(&lab);
        assert_has(
            &page,
            &["<p>Kept<sup>2</sup></p>", "</b></td></tr></table>"],
        );
        let tags = page.split('<').filter_map(|rest| rest.split_once('>'));
        for (tag, _) in tags {
            for word in "script alert iframe link form input svg img style /logout".split(' ') {
                assert!(!tag.to_lowercase().contains(word), "<{tag}>");
            }
        }
        assert_eq!(page.matches("<div").count(), page.matches("</div").count());
        assert_eq!(page.matches("</main>").count(), 1);
    }
}

#[test]
fn only_the_statements_own_pictures_are_shown() {
    let refused = "../out.png out.png case.png hidden/1.png solutions/a.png hidden/1.in big.png";
    let refused = String::from_iter(refused.split(' ').map(|name| format!("![]({name}) ")));
    let lab = problem(&format!(
        "![A](art/a%20b.png) ![far](https://a.example/b.png) {refused}"
    ));
    for name in ["out.png", "p/hidden/1.png", "p/solutions/a.png"] {
        lab.write(name, "private");
    }
    lab.write("p/art/a b.png", "foobar")
        .write("p/big.png", vec![0; 5 << 20]);
    symlink("../out.png", lab.path("p/out.png")).unwrap();
    symlink("hidden/1.in", lab.path("p/case.png")).unwrap();
    let page = shown(&lab);
    let link = "<a href=\"https://a.example/b.png\"";
    assert_has(&page, &[PICTURE, link, "[picture: case.png]"]);
    assert_eq!(page.matches("<img").count(), 1);
}

#[test]
fn a_sample_is_shown_once_and_within_bounds() {
    let lab = problem("```\n2 <3\n```\n\n```\nfive\n```\n");
    assert_eq!(shown(&lab).matches("five").count(), 1);
    for number in 2..=25 {
        lab.write(&format!("p/sample/{number}.in"), "row\n".repeat(5000))
            .write(&format!("p/sample/{number}.out"), "x".repeat(50_000));
    }
    let page = shown(&lab);
    assert_has(
        &page,
        &["Only the start is shown.", "Samples not shown: 5."],
    );
    assert_eq!(page.matches("row\n").count(), 19 * 100);
    assert!(page.len() < 200_000);
}

#[test]
fn an_interactive_problem_shows_its_dialogue_and_not_the_interactors_input() {
    let lab = kattis("problem.en.tex", "Guess.");
    lab.write("p/problem.yaml", "validation: custom interactive\n")
        .write("p/output_validators/v/v.py", "exit(42)\n")
        .write("p/data/sample/1.in", "SECRET\n")
        .write("p/data/sample/1.interaction", ">500\n<lower\n>7\n");
    let sides = ["<pre>\n\nlower\n\n</pre>", "<pre>\n500\n\n7\n</pre>"];
    assert_has(&shown(&lab), &sides);
}

#[test]
fn kattis_latex_is_set() {
    let latex = r"\problemname{Ma\c{c}\~{a}s}
\newcommand{\maxn}{10^5} % SECRET
\illustration{0.3}{a}{A tree}
Pay R\$ 5 --- 50\% --- for ``\texttt{a--b}'' and {\bf c}.\iffalse SECRET \fi
\begin{Input}
\begin{itemize}\item $1 \le N \le \maxn$\item[b)] \verb|%x|\end{itemize}
\end{Input}
\begin{tabular}{|l|l|}\hline a & b \\ \hline\end{tabular}
\input{../data/secret/1.in}";
    let lab = kattis("problem.en.tex", latex);
    lab.write("p/problem_statement/a.png", "foobar");
    let parts = [
        "<h1>Maçãs</h1>",
        PICTURE,
        "<figcaption>A tree</figcaption>",
        "Pay R$ 5 — 50% — for “<code>a--b</code>” and <b>c</b>.",
        "<h2>Input</h2>",
        &format!("<li> {BOUNDS}</li><li><b>b)</b>  <code>%x</code></li></ul>"),
        "<table><tr><td> a </td><td> b </td></tr></table>",
        r"\input{../data/secret/1.in}",
    ];
    assert_has(&shown(&lab), &parts);
}

#[test]
fn polygons_latex_and_html_are_set() {
    let latex = r"\begin{problem}{Sum}{standard input}{standard output}{9 seconds}{9 megabytes}
\InputFile
$1 \le N \le 10^5$
\Example
\begin{example}
\exmpfile{example.01}{example.01.a}%
\exmpfile{../key}{example.02}%
\end{example}
\end{problem}";
    let html = r#"<HTML><HEAD><TITLE>x</TITLE></HEAD><DIV class="header"><DIV class="title">Sum</DIV>
<DIV class="time-limit"><DIV class="property-title">time limit</DIV>9 seconds</DIV></DIV>
<DIV class="section-title">Input</DIV><P>$$$1 \le N \le 10^5$$$<PRE>2 3<BR></PRE><PRE>five</PRE>"#;
    for lab in [polygon("problem.tex", latex), polygon("problem.html", html)] {
        lab.write("p/s/example.01", "2 3\r\n")
            .write("p/s/example.01.a", "five\r\n")
            .write("p/key", "SECRET");
        symlink("../key", lab.path("p/s/example.02")).unwrap();
        let page = shown(&lab);
        assert_has(&page, &["<h1>Sum</h1>", "<h2>Input</h2>", BOUNDS]);
        assert_eq!(page.matches("five").count(), 1, "{page}");
        assert!(!page.contains("9 seconds"));
    }
}

#[test]
fn plain_text_and_pdfs_come_with_their_samples() {
    let page = shown(&kattis("problem.txt", b"A\xE7\xE3o <b>\n  *c*"));
    assert_has(&page, &["<h1>Named</h1>", "Ação &lt;b&gt;\n  *c*", "five"]);
    let page = shown(&kattis("problem.pdf", "%PDF-1"));
    assert_has(&page, &["data:application/pdf;base64,JVBERi0x", "five"]);
}

#[test]
fn what_nests_or_repeats_without_end_is_still_shown() {
    let formulas = [
        format!("${}x{}$", "{".repeat(499), "}".repeat(499)),
        format!("${} x$", r"\sqrt".repeat(499)),
        format!("${}$", "{".repeat(20_000)),
    ];
    let openings = ["{", r"\(", r"\item[", r"\begin{itemize}", "<b>", "> "];
    let openings = openings.map(|opening| opening.repeat(5000)).join("\n\n");
    let text = format!(
        "\\def\\a{{\\a\\a\\a\\a}}\\a {} {openings}\n\nThe end \\verb",
        formulas.join(" ")
    );
    for file in ["problem.md", "problem.tex"] {
        assert_has(&shown(&kattis(file, &text)), &["The end", "five"]);
    }
}

#[test]
fn an_assignment_is_a_booklet_in_which_one_bad_statement_spoils_no_other() {
    let lab = problem("<!-- SECRET");
    lab.write("a.toml", "title = 'List <3>'\nproblems = ['./p', 'sudoku']");
    let page = lab.juiz("show a.toml --format html").exits(0).stdout;
    let parts = [
        "<h1>List &lt;3&gt;</h1>",
        "line 1",
        "<h1>Sudoku</h1>",
        "break-before: page",
    ];
    assert_has(&page, &parts);
    assert_eq!(page.matches("<article").count(), 2);
    assert_eq!(page.matches("Instancia 2").count(), 1);
    assert!(!page.contains("SECRET"));
}

#[test]
fn the_exports_carry_the_same_page() {
    let lab = problem(r"$1 \le N \le 10^5$ ![](a.png)");
    lab.write("p/a.png", "foobar");
    for (target, name) in [
        ("kattis", "problem.html"),
        ("boca", "description/statement-p.html"),
    ] {
        lab.juiz(&format!("export ./p --to {target} --output x.zip"))
            .exits(0);
        let file = std::fs::File::open(lab.path("x.zip")).unwrap();
        let mut zip = zip::ZipArchive::new(file).unwrap();
        let page = std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
        assert_has(&page, &[BOUNDS, PICTURE, "five"]);
        assert_eq!(page, lab.juiz("show ./p --format html").stdout);
    }
}
