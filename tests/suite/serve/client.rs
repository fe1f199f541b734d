//! A `juiz serve` on a loopback port, and plain HTTP to it. The benchmarks use this too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

pub struct Server {
    pub process: Child,
    pub address: String,
    /// The second line that it printed.
    pub link: String,
    data: PathBuf,
    _stdout: BufReader<ChildStdout>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{self:?}"))
    }

    pub fn header(&self, name: &str) -> &str {
        let value = self
            .head
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {name} in {self:?}"))
    }
}

impl Server {
    /// `command` must ask for port 0, and keep its data in `data`.
    pub fn start(mut command: Command, data: PathBuf) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(process.stdout.take().unwrap());
        let [first, link] =
            [(); 2].map(|()| (&mut stdout).lines().next().expect("it started").unwrap());
        let address = first.split('/').nth(2).unwrap().to_owned();
        Self {
            process,
            address,
            link,
            data,
            _stdout: stdout,
        }
    }

    pub fn code(&self, name: &str) -> String {
        let mut rows = csv::Reader::from_path(self.data.join("codes.csv"))
            .unwrap()
            .into_records();
        rows.find_map(|row| row.ok().filter(|row| &row[0] == name))
            .expect(name)[2]
            .to_owned()
    }

    /// Each of `headers` ends in CRLF.
    pub fn request(&self, line: &str, headers: &str, body: &[u8]) -> Reply {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let (host, length) = (&self.address, body.len());
        let head = format!(
            "{line} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n"
        );
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    pub fn get(&self, cookie: &str, path: &str) -> Reply {
        self.request(&format!("GET {path}"), cookie, b"")
    }

    pub fn post(&self, cookie: &str, path: &str, form: &str) -> Reply {
        let headers = format!("{cookie}Content-Type: application/x-www-form-urlencoded\r\n");
        self.request(&format!("POST {path}"), &headers, form.as_bytes())
    }

    /// Returns the header that carries the session.
    pub fn sign_in(&self, name: &str) -> String {
        let reply = self.post("", "/enter", &format!("code={}", self.code(name)));
        format!(
            "Cookie: {}\r\n",
            reply.header("set-cookie").split(';').next().unwrap()
        )
    }

    pub fn send(&self, code: &str, problem: &str, file: &str, source: impl AsRef<[u8]>) -> Reply {
        let line = format!("POST /api/problems/{problem}/submissions?file={file}");
        self.request(
            &line,
            &format!("Authorization: Bearer {code}\r\n"),
            source.as_ref(),
        )
    }

    pub fn submission(&self, code: &str, id: &Value) -> Reply {
        self.get(
            &format!("Authorization: Bearer {code}\r\n"),
            &format!("/api/submissions/{id}"),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
