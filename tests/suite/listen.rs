//! `juiz listen`, over a real loopback socket.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Child;

use crate::common::*;

/// A `juiz listen` on a port that the system chose.
struct Listener {
    lab: Lab,
    process: Child,
    port: u16,
}

impl Listener {
    fn start() -> Self {
        let lab = Lab::new();
        let log = File::create(lab.root().join("log")).unwrap();
        let process = lab
            .command("listen --port 0")
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut listener = Self {
            lab,
            process,
            port: 0,
        };
        eventually("juiz listens", || listener.log().contains('\n'));
        listener.port = listener.log().split(':').nth(1).unwrap().parse().unwrap();
        listener
    }

    fn log(&self) -> String {
        fs::read_to_string(self.lab.root().join("log")).unwrap()
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    /// Sends a request, and returns the status of the reply.
    fn request(&self, method: &str, headers: &str, body: &str) -> u16 {
        let mut stream = self.connect();
        write!(
            stream,
            "{method} / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n{body}"
        )
        .unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        str::from_utf8(&status[9..]).unwrap().parse().unwrap()
    }

    fn post_with(&self, headers: &str, body: &str) -> u16 {
        self.request(
            "POST",
            &format!("{headers}Content-Length: {}\r\n", body.len()),
            body,
        )
    }

    fn post(&self, problem: &Value) -> u16 {
        self.post_with("Origin: chrome-extension://abc\r\n", &problem.to_string())
    }

    fn problems(&self) -> Vec<String> {
        let entries = fs::read_dir(self.lab.path("problems"))
            .into_iter()
            .flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn problem(name: &str, page: u32) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": format!("https://judge.example/{page}"),
        "interactive": false, "memoryLimit": 256, "timeLimit": 1500, "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "tests": [{"input": "1\n", "output": "1\n"}, {"input": "2 3\n", "output": "2 3\n"}],
        "batch": {"id": "1", "size": 1},
    })
}

#[test]
fn a_posted_problem_can_be_submitted_to() {
    let listener = Listener::start();
    assert_eq!(listener.post(&problem("A. Repetição", 1)), 200);
    assert!(
        listener.log().contains("juiz submit a-repeticao "),
        "{}",
        listener.log()
    );
    let run = listener
        .lab
        .juiz("submit a-repeticao --format json -- cat")
        .exits(0)
        .run();
    assert_eq!(verdicts(&run), "AC AC");
    assert_eq!(run["cases"][1]["name"], "sample/2");
    assert_eq!(run["setup"]["time_limit_ms"], 1500.0);
    assert_eq!(run["setup"]["memory_limit_kib"], 256 * 1024);
}

#[test]
fn a_contest_posted_at_once_gives_each_problem_its_own_name() {
    let listener = &Listener::start();
    let _idle = listener.connect();
    std::thread::scope(|scope| {
        for (page, name) in (1..).zip(["Sum", "Sum", "sum!", "Sudoku", "../../up", "两数之和"])
        {
            scope.spawn(move || assert_eq!(listener.post(&problem(name, page)), 200));
        }
    });
    assert_eq!(
        listener.problems(),
        ["6", "sudoku-2", "sum", "sum-2", "sum-3", "up"]
    );
}

#[test]
fn posting_again_keeps_every_edit() {
    let listener = Listener::start();
    let lab = &listener.lab;
    let sum = problem("Sum", 1);
    assert_eq!([listener.post(&sum), listener.post(&sum)], [200, 200]);
    assert!(!listener.log().contains("differ"));

    lab.write("problems/sum/problem.toml", "time_limit = 9\n")
        .write("cases/sum/sample/2.in", "mine\n");
    for name in ["1.out", "2.out"] {
        fs::remove_file(lab.path("cases/sum/sample").join(name)).unwrap();
    }
    assert_eq!(listener.post(&sum), 200);
    assert_eq!(listener.problems(), ["sum"]);
    assert_eq!(lab.read("problems/sum/problem.toml"), "time_limit = 9\n");
    assert_eq!(lab.read("cases/sum/sample/2.in"), "mine\n");
    assert_eq!(lab.read("cases/sum/sample/1.out"), "1\n");
    assert!(
        !lab.path("cases/sum/sample/2.out").exists(),
        "the posted answer is not this input's"
    );
    assert!(
        listener
            .log()
            .contains("problems/sum/problem.toml, cases/sum/sample/2.in"),
        "{}",
        listener.log()
    );
}

#[test]
fn the_users_own_problem_is_not_merged_into() {
    let listener = Listener::start();
    listener.lab.write("cases/sum/1.in", "mine\n");
    assert_eq!(listener.post(&problem("Sum", 1)), 200);
    assert_eq!(listener.problems(), ["sum-2"]);
    assert!(!listener.lab.path("cases/sum/sample").exists());
}

#[test]
fn what_will_not_work_here_is_said() {
    let listener = Listener::start();
    let mut odd = problem("Odd \u{1b}[2J", 1);
    (odd["interactive"], odd["timeLimit"], odd["memoryLimit"]) =
        (json!(true), json!(0), json!(null));
    odd["input"] = json!({"type": "file", "fileName": "input.txt"});
    assert_eq!(listener.post(&odd), 200);
    for words in ["interactive", "named files", "time_limit", "memory_limit"] {
        assert!(listener.log().contains(words), "{}", listener.log());
    }
    assert!(!listener.log().contains('\u{1b}'));
    listener.lab.juiz("list odd-2j").exits(0);
}

#[test]
fn refused_requests_store_nothing_and_it_listens_on() {
    let listener = Listener::start();
    let body = problem("Sum", 1).to_string();
    for origin in [
        "https://page.example",
        "null",
        "http://localhost",
        "https://page.example/moz-extension://",
    ] {
        assert_eq!(
            listener.post_with(&format!("Origin: {origin}\r\n"), &body),
            403,
            "{origin}"
        );
    }
    assert_eq!(listener.request("GET", "", ""), 405);
    assert_eq!(
        listener.request("POST", "Content-Length: 16777217\r\n", ""),
        413
    );
    let chunk = format!("1000001\r\n{}", " ".repeat(0x100_0001));
    assert_eq!(
        listener.request("POST", "Transfer-Encoding: chunked\r\n", &chunk),
        413
    );
    let mut many = problem("Many", 1);
    many["tests"] = json!(vec![json!({"input": "", "output": ""}); 1001]);
    for bad in ["", "{", "[]", r#"{"name": "Sum"}"#, &many.to_string()] {
        assert_eq!(listener.post_with("", bad), 400);
    }
    assert!(listener.problems().is_empty());
    for words in [
        "page.example",
        "only POST",
        "16 MiB",
        "missing field `tests`",
        "1000 samples",
    ] {
        assert!(listener.log().contains(words), "{}", listener.log());
    }
    assert_eq!(
        [
            listener.post_with("", &body),
            listener.post_with("Origin: moz-extension://1\r\n", &body)
        ],
        [200, 200]
    );
}

#[test]
fn a_link_cannot_lead_out_of_the_workspace() {
    let listener = Listener::start();
    let outside = listener.lab.root().join("outside");
    fs::create_dir(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, listener.lab.path("cases")).unwrap();
    assert_eq!(listener.post(&problem("Sum", 1)), 500);
    assert!(
        listener.log().contains("cases is a link"),
        "{}",
        listener.log()
    );
    assert!(listener.problems().is_empty() && fs::read_dir(outside).unwrap().next().is_none());
}

#[test]
fn a_port_in_use_is_explained() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    Lab::new()
        .juiz(&format!(
            "listen --port {}",
            taken.local_addr().unwrap().port()
        ))
        .exits(2)
        .says("--port");
}

#[test]
fn named_files_are_carried_over() {
    if !needs(&["python3"]) {
        return;
    }
    let listener = Listener::start();
    let mut posted = problem("A. Copy", 1);
    posted["input"] = json!({"type": "file", "fileName": "copy.in"});
    posted["output"] = json!({"type": "file", "fileName": "copy.out"});
    assert_eq!(listener.post(&posted), 200);
    let lab = &listener.lab;
    lab.write(
        "a.py",
        "open('copy.out', 'w').write(open('copy.in').read())",
    );
    lab.juiz("submit a.py").exits(0);

    let mut posted = problem("B. Escape", 2);
    posted["input"] = json!({"type": "file", "fileName": "../x"});
    assert_eq!(listener.post(&posted), 200);
    assert!(
        !lab.read("problems/b-escape/problem.toml")
            .contains("input_file")
    );
}

#[test]
fn an_interactive_problem_asks_for_an_interactor() {
    if !needs(&["python3"]) {
        return;
    }
    let listener = Listener::start();
    let mut stated = problem("C. Stated", 1);
    stated["interactive"] = json!(true);
    let mut unstated = problem("D. Unstated", 2);
    unstated["tests"] = json!([{"input": "<\n", "output": "? 5\n! 4\n"}]);
    assert_eq!([listener.post(&stated), listener.post(&unstated)], [200; 2]);
    let lab = &listener.lab;
    lab.write("x.py", "print('? 5\\n! 4')");
    for name in ["c-stated", "d-unstated"] {
        let ran = lab.juiz(&format!("submit {name} x.py"));
        ran.exits(2)
            .says("needs an interactor")
            .says("interactor = { source");
    }

    let add = |name: &str, line: &str| {
        let path = format!("problems/{name}/problem.toml");
        lab.write(&path, lab.read(&path) + line);
        lab.juiz(&format!("submit {name} x.py")).exits(0);
    };
    add("d-unstated", "interactive = false");
    lab.write("problems/c-stated/i.py", "input(); input()");
    add(
        "c-stated",
        "interactor = { source = 'i.py', protocol = 'testlib' }",
    );
}
