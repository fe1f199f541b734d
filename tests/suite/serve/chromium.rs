//! Headless Chromium, driven through its DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use base64::Engine;

use crate::common::*;

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    /// The errors of scripts, and what the content policy refused.
    pub complaints: Vec<Value>,
}

impl Chromium {
    pub fn start(lab: &Lab, language: &str) -> Self {
        let mut command = lab.program("sh");
        command.args([
            "-c",
            "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1",
            "sh",
            "--remote-debugging-pipe",
        ]);
        command
            .args(chromium_flags(lab))
            .arg(format!("--accept-lang={language}"));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            session: Value::Null,
            calls: 0,
            complaints: Vec::new(),
        };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        browser.session = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        )["sessionId"]
            .take();
        for domain in ["Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let mut message: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium runs")).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            }
            if message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["source"] == "security"
            {
                self.complaints.push(message);
            }
        }
    }

    /// It is null while a page is being replaced.
    pub fn value(&mut self, script: &str) -> Value {
        self.call(
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true}),
        )["result"]["value"]
            .take()
    }

    /// Waits until a page that has loaded shows these words.
    pub fn sees(&mut self, words: &str) {
        let script = format!(
            "document.readyState === 'complete' && !window.isLeft && document.body.innerText.includes({})",
            json!(words)
        );
        eventually(words, || self.value(&script) == true);
    }

    pub fn open(&mut self, address: &str, words: &str) {
        self.value("window.isLeft = true");
        self.call("Page.navigate", json!({"url": address}));
        self.sees(words);
    }

    pub fn click(&mut self, selector: &str) {
        assert_eq!(
            self.value(&format!(
                "document.querySelector({}).click(), true",
                json!(selector)
            )),
            true,
            "{selector}"
        );
    }

    /// Types in place of what a field holds.
    pub fn fill(&mut self, name: &str, text: &str) {
        self.value(&format!("{{ const field = document.querySelector('[name={name}]'); field.focus(); field.select(); }}"));
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn press_enter(&mut self, with_control: bool) {
        let (modifiers, text) = if with_control { (2, "") } else { (0, "\r") };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": text, "modifiers": modifiers}));
    }

    /// Checks that the page fits a phone and a desktop, and leaves a picture of each under `target/tmp`.
    pub fn look(&mut self, name: &str) {
        for (device, width, height) in [("phone", 375, 740), ("desktop", 1280, 800)] {
            self.call(
                "Emulation.setDeviceMetricsOverride",
                json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
            );
            assert_eq!(
                self.value("document.documentElement.scrollWidth <= innerWidth"),
                true,
                "{name} on a {device}"
            );
            let unnamed = "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')].filter(it => !it.labels.length).length";
            assert_eq!(self.value(unnamed), 0, "{name}");
            let shot = self.call(
                "Page.captureScreenshot",
                json!({"captureBeyondViewport": true}),
            );
            let picture = base64::prelude::BASE64_STANDARD
                .decode(shot["data"].as_str().unwrap())
                .unwrap();
            std::fs::write(
                format!("{}/{name}-{device}.png", env!("CARGO_TARGET_TMPDIR")),
                picture,
            )
            .unwrap();
        }
    }
}

impl Drop for Chromium {
    /// It ends, with all its processes, once its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
