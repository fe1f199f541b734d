//! What a curious student, or a slow or busy one, cannot do.

use std::io::Write;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use rustix::process::{Pid, Resource, Rlimit, prlimit};

use super::*;

#[test]
fn nothing_of_a_hidden_case_reaches_its_student_unless_all_is_revealed() {
    if !needs(&["python3"]) {
        return;
    }
    let spy = "import sys\ntext = input()\nif text == '1 2':\n    print(3)\nelse:\n    print(text)\n    print(text, file=sys.stderr)\n    if text[0] == '-':\n        raise type('E' + text[1:6], (Exception,), {})(text)\n";
    for (keys, is_shown) in [("", false), ("reveal = 'all'", true)] {
        let lab = class(keys);
        let server = serve(&lab);
        let answer = server.judged("Ana", "soma", spy);
        assert_eq!(verdicts(&answer["run"]), "AC WA RE");
        let page = server.get(&server.sign_in("Ana"), "/attempts/1").body;
        let teachers = server
            .submission(&server.code("Teacher"), &answer["id"])
            .body;
        for secret in ["70051", "70052", "80061"] {
            assert_eq!(
                [answer.to_string().contains(secret), page.contains(secret)],
                [is_shown; 2],
                "{secret}"
            );
            assert!(teachers.contains(secret));
        }
        let case = &answer["run"]["cases"][1];
        assert_eq!(case["cpu_ms"] == 0.0 && case["memory_kib"] == 0, !is_shown);
        assert!(!answer.to_string().contains("cases/soma"));
    }
}

#[test]
fn nobody_sees_anothers_work_or_the_teachers_pages() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    let server = serve(&lab);
    let id = &server.judged("Ana", "soma", RIGHT)["id"];
    let bia = server.sign_in("Bia");
    assert_eq!(server.submission(&server.code("Bia"), id).status, 404);
    assert_eq!(
        server
            .get(&server.sign_in("Ana"), "/api/submissions/1")
            .status,
        401
    );
    for (path, status) in [
        ("/attempts/1", 404),
        ("/problems/soma?id=1", 404),
        ("/scoreboard", 404),
        ("/teacher", 403),
        ("/teacher/codes", 403),
        ("/teacher/report", 403),
        ("/teacher/mistakes", 403),
        ("/teacher/gradebook.csv", 403),
        ("/teacher/students/2", 403),
    ] {
        assert_eq!(
            [server.get(&bia, path).status, server.get("", path).status],
            [status, 303],
            "{path}"
        );
    }
    for path in [
        "/teacher/rejudge",
        "/teacher/students/3/mark",
        "/teacher/students/3/time",
        "/teacher/students/2/code",
        "/join",
    ] {
        assert_eq!(
            server
                .post(&bia, path, "name=Eva&minutes=9&problem=soma&score=1")
                .status,
            403,
            "{path}"
        );
    }
    let (teacher, old) = (server.sign_in("Teacher"), server.code("Bia"));
    server.post(&teacher, "/teacher/students/3/code", "");
    assert_eq!(
        [
            server.get(&bia, "/problems/soma").status,
            server.submission(&old, id).status
        ],
        [303, 401]
    );
    assert_eq!(
        server.get(&server.sign_in("Bia"), "/problems/soma").status,
        200
    );
}

#[test]
fn a_program_can_neither_read_the_data_nor_signal_the_server() {
    if !needs(&["python3", "gcc"]) {
        return;
    }
    let lab = class("");
    let server = serve(&lab);
    let [codes, store] = ["codes.csv", "juiz.sqlite"].map(|name| lab.path("lista-data").join(name));
    for path in [&codes, &store] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    // Signal 0 only asks whether a signal could be sent.
    let tries = [
        format!("open({codes:?})"),
        format!("open({store:?})"),
        format!("os.kill({}, 0)", server.process.id()),
    ];
    let source = tries
        .map(|it| format!("try:\n    {it}\n    print('reached')\nexcept OSError:\n    pass\n"))
        .concat();
    assert_verdict(
        &server.judged("Ana", "soma", &format!("import os\n{source}{RIGHT}"))["run"],
        "AC",
    );
    for name in [codes.to_str().unwrap(), "lista-data/codes.csv"] {
        let id = &server
            .send(
                &server.code("Ana"),
                "soma",
                "a.c",
                format!("#include \"{name}\"\n"),
            )
            .json()["id"];
        let answer = server.finished("Ana", id);
        assert!(
            answer["run"]["verdict"] == "CE" && !answer.to_string().contains("role,code"),
            "{answer}"
        );
    }
}

#[test]
fn it_does_not_start_where_confinement_cannot_keep_its_promise() {
    let lab = class("");
    let mut command = lab.command("serve lista.toml --bind 127.0.0.1:0");
    Ran::from(command.env("JUIZ_LANDLOCK_ABI", "0").output().unwrap())
        .exits(2)
        .says("cannot confine");
    if needs(&["gcc"]) {
        let row = format!("[c]\nreads = [{:?}]\n", lab.path("lista-data"));
        lab.write("../config/juiz/languages.toml", row);
        lab.juiz("serve lista.toml --bind 127.0.0.1:0")
            .exits(2)
            .says("could read lista-data");
    }
}

#[test]
fn another_site_cannot_act_for_whoever_is_signed_in() {
    let lab = class("");
    let server = serve(&lab);
    let teacher = server.sign_in("Teacher");
    let own = format!("Origin: http://{}\r\n", server.address);
    for (headers, status) in [
        ("Origin: http://example.org\r\n", 403),
        ("Origin: http://127.0.0.1:1\r\n", 403),
        ("Origin: null\r\n", 403),
        ("Sec-Fetch-Site: same-site\r\n", 403),
        (&own, 303),
    ] {
        assert_eq!(
            server
                .post(
                    &format!("{teacher}{headers}"),
                    "/teacher/students/2/time",
                    "minutes=5"
                )
                .status,
            status,
            "{headers}"
        );
    }
    let link = |name| server.get("", &format!("/enter?code={}", server.code(name)));
    assert!(
        server.link.ends_with(&server.code("Teacher"))
            && link("Teacher")
                .header("set-cookie")
                .contains("HttpOnly; SameSite")
    );
    assert!(!link("Ana").head.contains("set-cookie"));
    assert_eq!(
        server
            .get("", "/locale?to=pt&next=//example.org")
            .header("location"),
        "/"
    );
}

#[test]
fn guesses_are_throttled_and_keep_no_classmate_out() {
    let lab = class("");
    let server = serve(&lab);
    let status = |code: &str| server.submission(code, &json!(1)).status;
    let ana = server.code("Ana");
    let statuses =
        Vec::from_iter((0..12).map(|number| status(&format!("{}-0000-{number:04}", &ana[..4]))));
    assert_eq!(statuses, [[401; 10].as_slice(), &[429; 2]].concat());
    assert_eq!([status(&ana), status(&server.code("Bia"))], [429, 404]);
}

#[test]
fn neither_slow_clients_nor_a_flood_hold_up_the_rest() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    let server = serve(&lab);
    let stall = |_| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        let _ = stream.write_all(b"GET / HTTP/1.1\r\nHost:");
        stream
    };
    let stalled = Vec::from_iter((0..540).map(stall));
    assert_eq!(server.get("", "/").status, 200);
    drop(stalled);

    let ana = server.code("Ana");
    let replies = Vec::from_iter(
        (0..14).map(|_| server.send(&ana, "soma", "a.py", "import time\ntime.sleep(600)\n")),
    );
    assert_eq!([replies[9].status, replies[13].status], [201, 429]);
    assert_verdict(&server.judged("Bia", "soma", RIGHT)["run"], "AC");
    assert_eq!(
        server.submission(&ana, &replies[9].json()["id"]).json()["state"],
        "queued"
    );
}

#[test]
fn a_disk_that_takes_no_more_refuses_the_attempt_and_gives_its_text_back() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    let server = serve(&lab);
    let (code, ana, pid) = (
        server.code("Ana"),
        server.sign_in("Ana"),
        Pid::from_child(&server.process),
    );
    let usual = rustix::process::getrlimit(Resource::Fsize);
    prlimit(
        Some(pid),
        Resource::Fsize,
        Rlimit {
            current: Some(1),
            ..usual
        },
    )
    .unwrap();
    let reply = server.send(&code, "soma", "a.py", RIGHT);
    assert!(
        reply.status == 507 && reply.body.contains("disk is full"),
        "{reply:?}"
    );
    assert!(
        server
            .post(
                &ana,
                "/problems/soma",
                "language=python&source=print(12345)"
            )
            .body
            .contains("print(12345)")
    );
    prlimit(Some(pid), Resource::Fsize, usual).unwrap();
    let answer = server.judged("Ana", "soma", RIGHT);
    assert_eq!(
        (&answer["id"], &answer["run"]["verdict"]),
        (&json!(1), &json!("AC"))
    );
}
