//! The written shell against the judge's own reading of a reply.

use std::fs;
use std::process::Command;

use super::{HELPERS, verdict_function};
use crate::author::export::comparison;
use crate::base::model::{Protocol, Reply, Verdict};
use crate::package::protocols::*;

const THROWN: &str = "Traceback (most recent call last):\nKeyError\n";
const ASSERTED: &str = "Traceback (most recent call last):\nAssertionError\n";

/// Each is tried on stdout and on stderr.
const PRINTED: [&str; 17] = [
    THROWN,
    ASSERTED,
    "points 1",
    "points 0\n",
    "points 0.5 half\n",
    "points 40\r\n",
    "points 100\npoints 39\n",
    "points 101\n",
    "points -1\n",
    "points many\n",
    "partially correct (100) well\n",
    "partially correct (99)\n",
    "partially correct (101)\n",
    "\n 1.0000001\r\n0\n",
    "5e-1\n",
    "2\n",
    "1 of 2\n",
];

fn replies(protocol: &Protocol) -> Vec<Reply> {
    let mut replies = Vec::from_iter((0..=255).map(|status| Reply {
        status,
        ..Reply::default()
    }));
    let named = protocol.clauses.iter().flat_map(|clause| clause.statuses);
    for status in std::collections::BTreeSet::from_iter(named.copied().chain([1])) {
        let reply = |stdout: &str, stderr: &str| Reply {
            status,
            stdout: stdout.into(),
            stderr: stderr.into(),
            threw: status != 0 && [THROWN, ASSERTED].contains(&stderr),
            ..Reply::default()
        };
        replies.extend(
            PRINTED
                .iter()
                .flat_map(|text| [reply(text, ""), reply("", text)]),
        );
        let files = [("presentation_error.txt", String::new())].into();
        replies.push(Reply {
            files,
            ..reply("", "")
        });
    }
    replies
}

/// The verdict that the judge gives a case. No shell can tell some statuses from a signal.
fn judged(protocol: &Protocol, reply: &Reply, worth: Option<f64>) -> Verdict {
    let is_full = |points: f64| match worth {
        Some(worth) => points / worth >= 1.0,
        None => points == 1.0 || points >= 100.0,
    };
    match protocol.ruling(reply) {
        _ if (126..=192).contains(&reply.status) => Verdict::Je,
        Ok(ruling) if ruling.score.is_some_and(is_full) => Verdict::Ac,
        Ok(ruling) => ruling.verdict,
        Err(_) => Verdict::Je,
    }
}

fn assert_agrees(shell: &str, protocol: Protocol, worth: Option<f64>) {
    let folder = tempfile::tempdir().unwrap();
    let replies = replies(&protocol);
    let mut script = format!(
        "{HELPERS}{}",
        verdict_function("verdict", &protocol).unwrap()
    );
    script += &format!(
        "worth={}\n",
        worth.map_or(String::new(), |worth| worth.to_string())
    );
    for (number, reply) in replies.iter().enumerate() {
        let feedback = folder.path().join(number.to_string());
        fs::create_dir(&feedback).unwrap();
        let streams = [(&"out", &reply.stdout), (&"err", &reply.stderr)];
        for (name, text) in reply.files.iter().chain(streams) {
            fs::write(feedback.join(name), text).unwrap();
        }
        script += &format!("feedback={number} stdout={number}/out stderr={number}/err\n");
        script += &format!("verdict {}\n", reply.status);
    }
    fs::write(folder.path().join("script"), script).unwrap();
    let ran = Command::new(shell)
        .arg("script")
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&ran.stderr), "");
    let printed = String::from_utf8(ran.stdout).unwrap();
    assert_eq!(printed.lines().count(), replies.len());
    for (reply, verdict) in replies.iter().zip(printed.lines()) {
        let expected = judged(&protocol, reply, worth).to_string();
        assert_eq!(verdict, expected, "{reply:?} in {protocol:?}");
    }
}

#[test]
fn the_shell_reads_every_reply_as_the_judge_does() {
    let oj = ProtocolName::Oj.protocol();
    let others = [
        KATTIS,
        BOCA,
        oj,
        CMS,
        DMOJ,
        DMOJ_TESTLIB,
        comparison::PROTOCOL,
    ];
    for protocol in [TESTLIB, TESTLIB_IN_PERCENT].into_iter().chain(others) {
        assert_agrees("sh", protocol, None);
    }
}

#[test]
fn points_are_held_to_what_the_case_is_worth() {
    assert_agrees("bash", TESTLIB, Some(40.0));
    assert_agrees("bash", DMOJ_TESTLIB, Some(0.0));
}

#[test]
fn what_the_shell_cannot_read_is_not_written() {
    let threshold = Some(0.5);
    for protocol in [Protocol { threshold, ..CMS }, DMOJ_COCI, DMOJ_PEG] {
        assert!(verdict_function("verdict", &protocol).is_none());
    }
}
