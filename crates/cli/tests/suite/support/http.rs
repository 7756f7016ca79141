//! A running server, and requests to it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use ureq::config::AutoHeaderValue;
use ureq::http::{HeaderMap, Request};

use super::mcp::tool_result;
use super::run::{Process, Run};

pub struct Server {
    process: Process,
    /// The first line that it printed.
    pub ready: Value,
    pub port: u16,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }
}

impl Server {
    /// Waits for the line of JSON that names the port.
    pub fn start(run: Run) -> Self {
        let (mut process, mut line) = (run.spawn(), String::new());
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let ready: Value = serde_json::from_str(&line).expect("the server starts");
        Self { process, port: ready["port"].as_u64().unwrap() as u16, ready }
    }

    pub fn pid(&self) -> u32 {
        self.process.0.id()
    }

    /// Gives the exit code.
    pub fn stop(mut self, signal: Signal) -> Option<i32> {
        kill_process(Pid::from_child(&self.process.0), signal).unwrap();
        self.process.0.wait().unwrap().code()
    }

    /// Sends only these headers, besides Host and Content-Length.
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .accept(AutoHeaderValue::None);
        let agent = config.build().new_agent();
        let start = Request::builder().method(method);
        let request = headers
            .iter()
            .fold(start, |request, (name, value)| request.header(*name, *value))
            .uri(format!("http://127.0.0.1:{}{path}", self.port));
        let response = match body {
            "" => agent.run(request.body(()).unwrap()),
            body => agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        let body = String::from_utf8_lossy(&body.read_to_vec().unwrap()).into();
        Reply { status: head.status.as_u16(), headers: head.headers, body }
    }

    /// The lines of a reply that never ends, head and all.
    pub fn stream(&self, path: &str) -> impl Iterator<Item = String> + use<> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        BufReader::new(stream).lines().map(Result::unwrap)
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, headers: &[(&str, &str)], body: &Value) -> Reply {
        let headers = [&[("content-type", "application/json")], headers].concat();
        self.send("POST", path, &headers, &body.to_string())
    }

    /// A command of the web API: the person's with the key, an agent's without.
    pub fn command(&self, key: Option<&str>, command: &Value) -> Reply {
        let bearer = key.map(|key| format!("Bearer {key}"));
        let header = bearer.as_deref().map(|bearer| ("authorization", bearer));
        self.post("/v1/commands", header.as_slice(), command)
    }

    /// Asks for a sync, and as the person agrees to join the remote. Gives the status after that.
    pub fn join(&self, key: &str) -> Value {
        let asked = self.post("/v1/sync", &[], &json!({})).json();
        let bearer = format!("Bearer {key}");
        self.post("/v1/sync/join", &[("authorization", &bearer)], &asked["join"]["destination"])
            .json()
    }

    /// An MCP tool's payload, or its refusal.
    pub fn call(&self, headers: &[(&str, &str)], tool: &str, args: Value) -> Result<Value, String> {
        let params = json!({ "name": tool, "arguments": args });
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        tool_result(&self.post("/mcp", headers, &body).json())
    }
}
