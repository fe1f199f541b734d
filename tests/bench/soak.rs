//! 100,000 cases of a misbehaving program at `-j 8`: no wrong verdict, and nothing leaked.

use std::fs;
use std::time::{Duration, Instant};

use crate::measure::{Bench, REPOSITORY};

/// The input that asks for a misbehaviour, its verdict, and how many in 1,000 cases have it.
#[rustfmt::skip]
const KINDS: [(char, &str, usize); 15] = [
    ('a', "AC", 300), ('w', "WA", 100), ('p', "PE", 100), ('b', "WA", 80), ('x', "RE", 80), ('k', "RE", 80),
    ('c', "AC", 80), ('d', "AC", 80), ('f', "AC", 50), ('e', "AC", 20), ('o', "OLE", 20), ('m', "MLE", 7),
    ('t', "TLE", 1), ('s', "TLE", 1), ('n', "RE", 1),
];

fn kind(number: usize) -> (char, &'static str) {
    let mut all = KINDS
        .iter()
        .flat_map(|(letter, verdict, share)| std::iter::repeat_n((*letter, *verdict), *share));
    all.nth(number * 617 % 1000).unwrap()
}

/// What the judge's process holds at one moment.
struct Sample {
    resident_kib: usize,
    descriptors: usize,
}

pub fn run() {
    let bench = Bench::new();
    for number in 0..100_000 {
        bench.write(&format!("soak/{number}.in"), &kind(number).0.to_string());
        bench.write(&format!("soak/{number}.out"), "ok\n");
    }
    let started = Instant::now();
    let samples = judge_and_sample(&bench);

    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(bench.path("report")).unwrap()).unwrap();
    let cases = report["runs"][0]["cases"].as_array().unwrap();
    let wrong: Vec<_> = cases
        .iter()
        .enumerate()
        .filter(|(number, case)| case["verdict"] != kind(*number).1)
        .collect();
    let processes = leaked_processes(&bench);
    let files = fs::read_dir(bench.path("tmp")).unwrap().count();
    println!(
        "\n{} cases in {:.0?}: {} wrong verdicts, {processes} processes and {files} files left",
        cases.len(),
        started.elapsed(),
        wrong.len()
    );
    print_peaks(&samples);
    assert!(
        cases.len() == 100_000 && wrong.is_empty() && processes + files == 0,
        "{:?}",
        wrong.first()
    );
}

/// Judges the cases into the file `report`, and samples the judge four times a second.
fn judge_and_sample(bench: &Bench) -> Vec<Sample> {
    let flags =
        "-j 8 --compare exact --time-limit 0.5 --memory-limit 64 --output-limit 2 --format json";
    let mut command = bench.command(&format!(
        "juiz submit soak '{REPOSITORY}/tests/bench/programs/misbehave.c' {flags}"
    ));
    let mut judge = command
        .stdout(fs::File::create(bench.path("report")).unwrap())
        .spawn()
        .unwrap();
    let mut samples = Vec::new();
    while judge.try_wait().unwrap().is_none() {
        samples.extend(sample(judge.id()));
        std::thread::sleep(Duration::from_millis(250));
    }
    samples
}

fn sample(process: u32) -> Option<Sample> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, after_label) = status.split_once("VmRSS:")?;
    Some(Sample {
        resident_kib: after_label.split_whitespace().next()?.parse().ok()?,
        descriptors: fs::read_dir(format!("/proc/{process}/fd")).ok()?.count(),
    })
}

/// Counts the processes whose command line names the bench's temporary folder.
fn leaked_processes(bench: &Bench) -> usize {
    let is_ours = |process: &fs::DirEntry| {
        let command = fs::read(process.path().join("cmdline")).unwrap_or_default();
        String::from_utf8_lossy(&command).contains(bench.path("tmp").to_str().unwrap())
    };
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter(is_ours)
        .count()
}

fn print_peaks(samples: &[Sample]) {
    for (quarter, samples) in (1..).zip(samples.chunks(samples.len().div_ceil(4))) {
        let kib = samples.iter().map(|sample| sample.resident_kib).max();
        let descriptors = samples.iter().map(|sample| sample.descriptors).max();
        println!(
            "quarter {quarter}: at most {} MiB and {} descriptors",
            kib.unwrap() / 1024,
            descriptors.unwrap()
        );
    }
}
