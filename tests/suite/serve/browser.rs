//! The pages, as a student and a teacher use them.

use super::chromium::Chromium;
use super::*;

const MARKUP: &str = "<img src=x onerror=alert(1)></textarea>";

#[test]
fn a_student_reads_tries_submits_mends_and_loses_no_text() {
    if !needs(&["python3", "chromium"]) {
        return;
    }
    let lab = class(&format!("closes = {}", in_minutes(90)));
    let server = serve(&lab);
    let site = format!("http://{}", server.address);
    let mut browser = Chromium::start(&lab, "pt-BR");
    browser.open(&site, "Seu código");
    browser.look("entry");
    browser.fill("code", &server.code("Ana").to_lowercase());
    browser.press_enter(false);
    browser.sees("nada enviado ainda");
    browser.sees(" 01:");
    browser.click(".problems a");
    browser.sees("Seu programa");
    assert_eq!(
        browser.value("document.querySelectorAll('.statement math').length"),
        4
    );

    let source = format!("{WRONG}# {MARKUP}\n");
    let typed = |browser: &mut Chromium| browser.value("document.querySelector('#source').value");
    browser.fill("source", &source);
    browser.open(&format!("{site}/problems/soma"), "Seu programa");
    assert_eq!(typed(&mut browser), source);
    browser.click("#trial summary");
    browser.fill("input", "111 3");
    browser.press_enter(true);
    browser.sees("333");
    assert_eq!(typed(&mut browser), source);
    browser.look("problem");

    browser.click("[value=submit]");
    browser.sees("s = a + b");
    browser.sees(MARKUP);
    assert_eq!(
        browser.value("[...document.querySelectorAll('.code mark')].map(it => it.textContent)"),
        json!(["s = a * b", "print(s)"])
    );
    assert_eq!(browser.value("document.images.length"), 0);
    browser.look("attempt");

    browser.click("a.button");
    browser.sees("Seu programa");
    lab.write("minha solução.py", RIGHT);
    let input = browser.call(
        "Runtime.evaluate",
        json!({"expression": "document.querySelector('[type=file]')"}),
    );
    browser.call(
        "DOM.setFileInputFiles",
        json!({"objectId": input["result"]["objectId"], "files": [lab.path("minha solução.py")]}),
    );
    browser.click("[value=submit]");
    browser.sees("3/3");
    browser.sees("minha_solução.py");
    browser.open(&site, "Envios");
    assert_eq!(
        browser.value("document.querySelectorAll('a[href^=\"/attempts\"]').length"),
        2
    );
    browser.look("home");
    browser.click("footer a");
    browser.sees("Your best attempt");
    browser.click("footer button");
    browser.sees("Your code");
    assert_eq!(browser.value("localStorage.length"), 0);
    assert!(browser.complaints.is_empty(), "{:?}", browser.complaints);
}

#[test]
fn a_teacher_watches_the_grid_marks_by_hand_and_prints_the_codes() {
    if !needs(&["python3", "chromium"]) {
        return;
    }
    let lab = class(&format!("scoreboard = 'icpc'\nopens = {}", in_minutes(-30)));
    lab.write(
        "turma.csv",
        format!("nome,matricula\nAna,2601\nBia,2602\nCaio,2603\nZé {MARKUP},2604\n"),
    );
    let server = serve(&lab);
    let site = format!("http://{}", server.address);
    let mut browser = Chromium::start(&lab, "en");
    browser.open(server.link.rsplit(' ').next().unwrap(), MARKUP);
    for (name, problem, source) in [
        ("Ana", "soma", WRONG),
        ("Ana", "soma", RIGHT),
        ("Bia", "soma", HALF),
        ("Caio", "soma", HALF),
        ("Caio", "outra", "print("),
    ] {
        server.judged(name, problem, source);
    }
    browser.sees("CE");
    browser.look("grid");
    browser.click(".grid a.WA");
    browser.sees("-80061 1");
    browser.look("attempt-in-full");
    browser.click("a[href^='/teacher/students']");
    browser.sees("Marks by hand");
    browser.fill("score", "80");
    browser.press_enter(false);
    browser.sees("Saved.");
    browser.look("student");
    for (page, words) in [
        ("teacher", "80 ✎"),
        ("teacher/mistakes", "The same bytes as"),
        ("teacher/codes", &server.code("Caio")),
        ("scoreboard", "Solved"),
        ("teacher/report", "soma"),
    ] {
        browser.open(&format!("{site}/{page}"), words);
        assert_eq!(browser.value("document.images.length"), 0, "{page}");
        browser.look(&page.replace('/', "-"));
    }
    browser.click(".grid [data-panel]");
    assert_eq!(browser.value("document.querySelector('dialog').open"), true);
    assert!(browser.complaints.is_empty(), "{:?}", browser.complaints);
}
