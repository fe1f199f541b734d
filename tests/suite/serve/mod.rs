//! `juiz serve`, over a real loopback socket.

mod browser;
mod chromium;
mod client;
mod marks;
mod safety;

use crate::common::*;
use client::Server;

const RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
/// It passes the sample, and one of the two hidden cases.
const HALF: &str = "a, b = map(int, input().split())\nprint(abs(a) + abs(b))\n";
const WRONG: &str = "a, b = map(int, input().split())\ns = a * b\nprint(s)\n";

/// An assignment of two problems for Ana, Bia and Caio, with these `keys` too.
fn class(keys: &str) -> Lab {
    let lab = Lab::new();
    for problem in ["soma", "outra"] {
        for (case, input, answer) in [
            ("sample/1", "1 2", "3"),
            ("secret/1", "70051 1", "70052"),
            ("secret/2", "-80061 1", "-80060"),
        ] {
            lab.write(&format!("cases/{problem}/{case}.in"), format!("{input}\n"))
                .write(
                    &format!("cases/{problem}/{case}.out"),
                    format!("{answer}\n"),
                );
        }
    }
    lab.write("problems/soma/problem.toml", "")
        .write(
            "problems/soma/statement.md",
            "# Soma simples\n\nLeia $a$ e $b$, com $|a| \\le 10^5$, e imprima $a + b$.\n",
        )
        .write(
            "turma.csv",
            "nome,matricula\nAna,2601\nBia,2602\nCaio,2603\n",
        );
    assign(&lab, &format!("roster = 'turma.csv'\n{keys}"));
    lab
}

fn assign(lab: &Lab, keys: &str) {
    lab.write("lista.toml", format!("title = 'Lista 3'\nproblems = ['soma', 'outra']\n{keys}\n[settings]\ntime_limit = 10\npartial_credit = true\n"));
}

fn serve(lab: &Lab) -> Server {
    Server::start(
        lab.command("serve lista.toml --bind 127.0.0.1:0"),
        lab.path("lista-data"),
    )
}

/// A local time this many minutes from now, as TOML has it.
fn in_minutes(minutes: i64) -> String {
    (chrono::Local::now() + chrono::TimeDelta::minutes(minutes))
        .format("%Y-%m-%dT%H:%M:%S")
        .to_string()
}

impl Server {
    /// The answer of the API once the attempt has its verdict and its explanation.
    fn finished(&self, name: &str, id: &Value) -> Value {
        let mut answer = Value::Null;
        eventually("the attempt is judged", || {
            answer = self.submission(&self.code(name), id).json();
            answer["state"] == "done" && answer["explaining"] == false
        });
        answer
    }

    fn judged(&self, name: &str, problem: &str, source: &str) -> Value {
        let reply = self.send(&self.code(name), problem, "sol.py", source);
        assert_eq!(reply.status, 201, "{reply:?}");
        self.finished(name, &reply.json()["id"])
    }
}

#[test]
fn with_no_arguments_people_join_by_name_and_solve_the_built_in_problems() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::new();
    let server = Server::start(
        lab.command("serve --bind 127.0.0.1:0"),
        lab.path("juiz-data"),
    );
    assert_eq!(server.post("", "/join", "name=Jos%C3%A9+Lima").status, 303);
    assert_eq!(server.post("", "/join", "name=jose++lima").status, 409);
    assert_eq!(server.post("", "/join", "name=%1B%5B2J").status, 400);
    let home = server.get(&server.sign_in("José Lima"), "/").body;
    assert!(
        ["velha", "sudoku", "velha-game"]
            .iter()
            .all(|name| home.contains(&format!("/problems/{name}\"")))
    );
    let source = std::fs::read(repository("problems/sudoku/solutions/accepted/bits.c")).unwrap();
    let id = &server
        .send(&server.code("José Lima"), "sudoku", "sol.c", source)
        .json()["id"];
    assert_verdict(&server.finished("José Lima", id)["run"], "AC");
}

#[test]
fn a_script_gets_the_run_with_its_diff_and_its_mend() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    let server = serve(&lab);
    assert!(
        lab.read("lista-data/codes.csv")
            .starts_with("name,role,code")
    );
    let run = &server.judged("Ana", "soma", WRONG)["run"];
    assert_eq!(
        (&run["verdict"], &run["passed"], &run["total"]),
        (&json!("WA"), &json!(0), &json!(3))
    );
    assert_eq!(run["cases"][0]["detail"]["input"], "1 2\n");
    assert_eq!(run["cases"][0]["detail"]["trace"]["line"], 3);
    assert_eq!(
        run["hints"][0]["edits"],
        json!([{"line": 2, "text": "s = a + b"}])
    );
    let code = server.code("Ana");
    for (code, problem, file, source, status) in [
        ("AAAA-BBBB-CCCC", "soma", "a.py", RIGHT.to_owned(), 401),
        (&code, "none", "a.py", RIGHT.into(), 404),
        (&code, "soma", "a.docx", RIGHT.into(), 400),
        (&code, "soma", "", RIGHT.into(), 400),
        (&code, "soma", "a.py", " \n".into(), 400),
        (&code, "soma", "a.py", "#".repeat(3 << 20), 413),
        (
            &code.to_lowercase().replace('-', ""),
            "soma",
            "..%2F..%2Fa.py",
            RIGHT.into(),
            201,
        ),
    ] {
        let reply = server.send(code, problem, file, source);
        assert_eq!(
            (reply.status, reply.json()["error"].is_string()),
            (status, status != 201),
            "{file}"
        );
    }
}

#[test]
fn the_editor_gets_the_letters_of_a_file_from_an_older_windows() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = class("");
    let server = serve(&lab);
    server.send(
        &server.code("Ana"),
        "soma",
        "a.c",
        b"int main() { puts(\"\xc9 par\"); }\r\n",
    );
    assert!(
        server
            .get(&server.sign_in("Ana"), "/problems/soma")
            .body
            .contains("É par")
    );
}

#[test]
fn an_attempt_that_was_acknowledged_is_judged_after_a_kill() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    let server = serve(&lab);
    let (code, cookie) = (server.code("Ana"), server.sign_in("Ana"));
    let slow = format!("import time\ntime.sleep(0.3)\n{RIGHT}");
    let ids = [(); 3].map(|()| server.send(&code, "soma", "a.py", &slow).json()["id"].clone());
    lab.juiz("serve lista.toml --bind 127.0.0.1:0")
        .exits(2)
        .says("another juiz serve");
    let address = server.address.clone();
    drop(server);
    let server = Server::start(
        lab.command(&format!("serve lista.toml --bind {address}")),
        lab.path("lista-data"),
    );
    assert_eq!(server.code("Ana"), code);
    for id in &ids {
        assert_verdict(&server.finished("Ana", id)["run"], "AC");
    }
    assert!(server.get(&cookie, "/").body.contains("/attempts/3"));
}

#[test]
fn the_times_bound_what_is_seen_and_taken_and_an_extension_moves_the_end() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&format!(
        "opens = {}\nscoreboard = 'points'",
        in_minutes(600)
    ));
    let server = serve(&lab);
    let [ana, teacher] = ["Ana", "Teacher"].map(|name| server.sign_in(name));
    for path in ["/", "/problems/soma", "/problems/none", "/scoreboard"] {
        let page = server.get(&ana, path);
        assert!(
            !page.body.contains("Soma simples") && !page.body.contains("outra"),
            "{path}"
        );
    }
    let send = |name| {
        server
            .send(&server.code(name), "soma", "a.py", RIGHT)
            .status
    };
    assert_eq!([send("Ana"), send("Teacher")], [403, 201]);

    assign(
        &lab,
        &format!("roster = 'turma.csv'\ncloses = {}", in_minutes(-5)),
    );
    assert_eq!(
        server
            .post(&teacher, "/teacher/rejudge", "action=read")
            .status,
        303
    );
    let refused = server.post(
        &ana,
        "/problems/soma",
        "language=python&source=print(12345)",
    );
    assert!(refused.status == 403 && refused.body.contains("print(12345)"));
    assert_eq!(
        server
            .post(&teacher, "/teacher/students/2/time", "minutes=600")
            .status,
        303
    );
    assert_eq!([send("Ana"), send("Bia")], [201, 403]);
}

#[test]
fn keys_that_cannot_hold_together_are_refused() {
    for (keys, words) in [
        (
            "opens = 2027-03-09\ncloses = 2027-03-08",
            "closes comes before opens",
        ),
        ("freeze = 2027-03-08", "needs the key scoreboard"),
        ("scoreboard = 'icpc'", "needs the key opens"),
        ("counts = 'first'", "best"),
        ("closes = 10:00:00", "closes needs a date"),
    ] {
        class(keys)
            .juiz("serve lista.toml --bind 127.0.0.1:0")
            .exits(2)
            .says(words);
    }
}
