//! A server of a test's own, on a free loopback port.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::net::TcpStream;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use truenorth::{CallerKind, Store};

use crate::common::Cli;

pub struct Server {
    process: Child,
    log: std::fs::File,
    agent: ureq::Agent,
    pub url: String,
    pub sign_in: Option<String>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Holds it to the usual error JSON, and gives the message.
    #[track_caller]
    pub fn refusal(&self, status: u16, code: &str) -> String {
        let error = self.json()["error"].take();
        assert!(self.status == status && error["code"] == code, "{self:?}");
        error["message"].as_str().unwrap().to_owned()
    }
}

pub fn token(store: &Store, name: &str, kind: CallerKind) -> String {
    store.admin().create_token(name, kind, None).unwrap().token
}

/// Waits for something that happens in the server's own time.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never came true");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Server {
    /// It logs everything, for [`Self::log`].
    pub fn start(cli: &Cli, flags: &[&str]) -> Self {
        let log = tempfile::tempfile().unwrap();
        let mut command = cli.with(&["--json", "serve", "--listen", "0"]).command(flags);
        let mut process = command.env("RUST_LOG", "trace").stderr(log.try_clone().unwrap()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let started: Value = serde_json::from_str(&line).unwrap();
        let text = |key: &str| started[key].as_str().map(str::to_owned);
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { process, log, agent, url: text("url").expect(&line), sign_in: text("sign_in") }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match method {
            "GET" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string().unwrap() }
    }

    pub fn get(&self, token: &str, path: &str) -> Reply {
        self.send("GET", path, &[("Authorization", &format!("Bearer {token}"))], "")
    }

    pub fn post(&self, token: &str, route: &str, arguments: &Value) -> Reply {
        let credentials = format!("Bearer {token}");
        self.send("POST", &format!("/v1/{route}"), &[("Authorization", &credentials)], &arguments.to_string())
    }

    /// The reply to a call that must succeed.
    #[track_caller]
    pub fn call(&self, token: &str, route: &str, arguments: Value) -> Value {
        let reply = self.post(token, route, &arguments);
        assert_eq!(reply.status, 200, "{route} {arguments}: {}", reply.text);
        reply.json()
    }

    /// The result of one MCP tool call.
    pub fn tool(&self, token: &str, name: &str, arguments: &Value) -> Value {
        let params = json!({ "name": name, "arguments": arguments });
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let headers = [
            ("Authorization", &*format!("Bearer {token}")),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Type", "application/json"),
            ("MCP-Protocol-Version", "2025-06-18"),
        ];
        let reply = self.send("POST", "/mcp", &headers, &message.to_string());
        Some(reply.json()["result"].take()).filter(Value::is_object).unwrap_or_else(|| panic!("{reply:?}"))
    }

    pub fn description(&self) -> Value {
        self.send("GET", "/openapi.json", &[], "").json()
    }

    pub fn connect(&self) -> std::io::Result<TcpStream> {
        TcpStream::connect(self.url.trim_start_matches("http://"))
    }

    /// Sends the head of a `POST`, and leaves its body to the caller.
    pub fn begin(&self, token: &str, path: &str, headers: &str) -> TcpStream {
        let mut stream = self.connect().unwrap();
        let fixed = format!("Host: localhost\r\nConnection: close\r\nAuthorization: Bearer {token}");
        stream.write_all(format!("POST {path} HTTP/1.1\r\n{fixed}\r\n{headers}\r\n\r\n").as_bytes()).unwrap();
        stream
    }

    /// Begins a search whose body is awaited, and so holds its place until [`finish`] is given the stream.
    pub fn hold(&self, token: &str) -> TcpStream {
        let mut stream =
            self.begin(token, "/v1/search", &format!("Expect: 100-continue\r\nContent-Length: {}", HELD.len()));
        let mut answer = [0; 25];
        stream.read_exact(&mut answer).unwrap();
        assert_eq!(&answer, b"HTTP/1.1 100 Continue\r\n\r\n");
        stream
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        let kill = format!("kill -TERM {}", self.process.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }

    /// Ends the server, and gives all that it wrote to standard error.
    pub fn log(mut self) -> String {
        self.process.kill().unwrap();
        self.wait();
        let mut log = String::new();
        self.log.rewind().unwrap();
        self.log.read_to_string(&mut log).unwrap();
        log
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

const HELD: &str = r#"{"query": "payment"}"#;

pub fn finish(mut held: TcpStream) -> Reply {
    held.write_all(HELD.as_bytes()).unwrap();
    answer(held)
}

pub fn answer(mut stream: TcpStream) -> Reply {
    let mut bytes = Vec::new();
    // A server that has not read the whole request resets the connection after its answer.
    let _ = stream.read_to_end(&mut bytes);
    let whole = String::from_utf8(bytes).unwrap();
    let (head, text) = whole.split_once("\r\n\r\n").unwrap();
    Reply { status: head[9..12].parse().unwrap(), headers: Default::default(), text: text.to_owned() }
}
