//! A class that sends its programs to `juiz serve` all at once, beside `grade` and `submit`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../suite/serve/client.rs"]
mod client;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::class::{program_of, write_class};
use crate::measure::{Bench, Contender};
use client::Server;

const STUDENTS: usize = 200;
const RUSH: Duration = Duration::from_secs(10);
/// The load ends by itself after this long, whatever the server does.
const LONGEST: Duration = Duration::from_secs(600);
const ROUNDS: usize = 3;

fn start(bench: &Bench) -> Server {
    bench.shell("rm -rf cache lista-data");
    Server::start(
        bench.command("juiz serve lista.toml --bind 127.0.0.1:0"),
        bench.path("lista-data"),
    )
}

fn verdict(server: &Server, code: &str, id: &Value, between_looks: Duration) -> Value {
    let start = Instant::now();
    loop {
        let mut answer = server.submission(code, id).json();
        if answer["state"] == "done" {
            return answer["run"]["verdict"].take();
        }
        assert!(start.elapsed() < LONGEST);
        sleep(between_looks);
    }
}

/// Students load 100 pages a second between them, and the teacher's grid is loaded every 3 s.
fn load_pages(server: &Server, is_over: &AtomicBool) -> Vec<f64> {
    let students =
        Vec::from_iter((0..20).map(|student| server.sign_in(&format!("student{student}"))));
    let (teacher, start, mut times) = (server.sign_in("Teacher"), Instant::now(), Vec::new());
    while !is_over.load(Ordering::Relaxed) && start.elapsed() < LONGEST {
        let (turn, asked) = (times.len(), Instant::now());
        let student = turn % students.len();
        let reply = match turn % 3 {
            _ if turn % 300 == 0 => server.get(&teacher, "/teacher"),
            0 if start.elapsed() > RUSH / 4 => {
                server.get(&students[student], &format!("/attempts/{}", student + 1))
            }
            1 => server.get(&students[student], "/problems/sudoku"),
            _ => server.get(&students[student], "/"),
        };
        assert_eq!(reply.status, 200);
        times.push(asked.elapsed().as_secs_f64());
        sleep(Duration::from_millis(10).saturating_sub(asked.elapsed()));
    }
    times
}

/// The seconds until the last verdict, the server's peak in MiB, and the 99th percentile of a page.
fn rush(bench: &Bench) -> [f64; 3] {
    let (server, is_over) = (start(bench), AtomicBool::new(false));
    let codes =
        Vec::from_iter((0..STUDENTS).map(|student| server.code(&format!("student{student}"))));
    let (seconds, mut pages) = scope(|scope| {
        let pages = scope.spawn(|| load_pages(&server, &is_over));
        let start = Instant::now();
        let send = |student: usize| {
            sleep((RUSH * student as u32 / STUDENTS as u32).saturating_sub(start.elapsed()));
            server
                .send(&codes[student], "sudoku", "sudoku.c", program_of(student))
                .json()["id"]
                .take()
        };
        for (student, id) in Vec::from_iter((0..STUDENTS).map(send)).iter().enumerate() {
            assert_eq!(
                verdict(&server, &codes[student], id, Duration::from_millis(50)),
                ["AC", "WA"][student % 2]
            );
        }
        let seconds = start.elapsed().as_secs_f64();
        is_over.store(true, Ordering::Relaxed);
        (seconds, pages.join().unwrap())
    });
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let peak = status
        .split("VmHWM:")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next())
        .unwrap();
    pages.sort_by(f64::total_cmp);
    [
        seconds,
        peak.parse::<f64>().unwrap() / 1024.0,
        pages[pages.len() * 99 / 100],
    ]
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn run() {
    let bench = Bench::new();
    write_class(&bench, STUDENTS);
    let roster: String = (0..STUDENTS)
        .map(|student| format!("student{student}\n"))
        .collect();
    bench.write("turma.csv", &format!("name\n{roster}"));
    bench.write(
        "lista.toml",
        "problems = ['sudoku']\nroster = 'turma.csv'\n",
    );
    bench.write(
        "bare.toml",
        "problems = ['sudoku']\n[settings]\nhints = 'none'\n",
    );
    let grade = |assignment: &str| {
        let command = format!("juiz grade {assignment} class{STUDENTS} --output marks.csv");
        bench
            .measure(&Contender::new("juiz", command).before("rm -rf cache"))
            .seconds
    };
    let rounds = Vec::from_iter(
        (0..ROUNDS).map(|_| (rush(&bench), [grade("lista.toml"), grade("bare.toml")])),
    );
    let served = median(rounds.iter().map(|(rush, _)| rush[0]).collect());
    let worst = |at: usize| rounds.iter().map(|(rush, _)| rush[at]).fold(0.0, f64::max);
    println!("\n| work | `serve` | beside | which takes | ratio |\n|---|---|---|---|---|");
    for (at, rival) in ["`grade`", "`grade` with no hints"].iter().enumerate() {
        let graded = median(rounds.iter().map(|(_, graded)| graded[at]).collect());
        println!(
            "| {STUDENTS} students in 10 s | {served:.1} s | {rival} | {graded:.1} s | {:.2} |",
            served / graded
        );
    }

    let server = start(&bench);
    let pair = |round: usize| {
        bench.write("one.c", &program_of(4 * round + 2));
        let (code, start) = (server.code(&format!("student{round}")), Instant::now());
        let id = server
            .send(&code, "sudoku", "one.c", program_of(4 * round))
            .json()["id"]
            .take();
        assert_eq!(verdict(&server, &code, &id, Duration::from_millis(5)), "AC");
        (
            start.elapsed().as_secs_f64(),
            bench
                .measure(&Contender::new("juiz", "juiz submit sudoku one.c"))
                .seconds,
        )
    };
    let (served, submitted): (Vec<_>, Vec<_>) = (0..11).map(pair).unzip();
    let (served, submitted) = (1e3 * median(served), 1e3 * median(submitted));
    println!(
        "| one right program, when idle | {served:.0} ms | `submit` | {submitted:.0} ms | {:.2} |",
        served / submitted
    );
    println!(
        "\nIn the worst round the server peaked at {:.0} MiB, and 99% of pages took up to {:.0} ms.",
        worst(1),
        1e3 * worst(2)
    );
}
