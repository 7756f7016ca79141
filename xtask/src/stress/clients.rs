//! A client files tickets, adds notes to them and searches, through one of the four faces.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{Arena, Clone};
use crate::http::{Client, rpc, rpc_result};
use crate::site::Process;

const NOTES_TO_A_TICKET: usize = 20;
/// One call in so many is cut short by a kill.
const KILL_ODDS: usize = 30;

enum Call<'a> {
    File(&'a str),
    /// To the ticket with this handle, since a sync may change its number.
    Note(&'a str, &'a str),
    Search,
}

impl Call<'_> {
    fn tool(&self) -> Value {
        let (name, arguments) = match self {
            Self::File(title) => ("create_ticket", json!({ "title": title })),
            Self::Note(id, text) => {
                ("update_ticket_progress", json!({ "id": id, "recordEntry": text }))
            }
            Self::Search => ("list_issues", json!({ "query": "client" })),
        };
        json!({ "name": name, "arguments": arguments })
    }
}

struct Worker<'a> {
    arena: &'a Arena<'a>,
    clone: &'a Clone,
    number: usize,
    rng: Rng,
    stdio: Option<Process>,
}

/// A call may go unanswered, since its process may be killed. It may never be refused.
pub(super) fn work(arena: &Arena, number: usize) -> Result<()> {
    let mut worker = Worker {
        arena,
        clone: &arena.clones[number % 2],
        number,
        rng: Rng::with_seed(number as u64),
        stdio: None,
    };
    let mut handle: Option<String> = None;
    for step in (0..).take_while(|_| arena.is_on()) {
        let text = format!("client {number} step {step}");
        let call = match &handle {
            Some(_) if step % 4 == 3 => Call::Search,
            Some(handle) if step % NOTES_TO_A_TICKET != 0 => Call::Note(handle, &text),
            _ => Call::File(&text),
        };
        let answer = worker.send(&call).with_context(|| text.clone())?;
        if answer.is_some() && !matches!(call, Call::Search) {
            arena.acknowledged.lock().map(|mut all| all.push(text.clone())).ok();
        }
        if let (Some(answer), Call::File(_)) = (answer, call) {
            let name = ["/ticket/handle", "/task/id", "/handle"]
                .iter()
                .find_map(|key| answer.pointer(key)?.as_str());
            handle = Some(name.with_context(|| format!("{answer} names no ticket"))?.into());
        }
        std::thread::sleep(Duration::from_millis(worker.rng.u64(..400)));
    }
    Ok(())
}

fn payload(reply: &[u8]) -> Result<Value> {
    Ok(serde_json::from_str(rpc_result(reply)?["content"][0]["text"].as_str().unwrap_or_default())?)
}

impl Worker<'_> {
    fn send(&mut self, call: &Call) -> Result<Option<Value>> {
        match self.number / 2 % 4 {
            0 => self.by_command(call),
            1 => self.by_stdio(call),
            2 => self.by_http("POST /mcp", &rpc("tools/call", call.tool()), payload),
            _ => {
                let (route, body) = match call {
                    Call::File(title) => ("POST /api/tasks".into(), json!({ "title": title })),
                    Call::Note(id, text) => {
                        (format!("POST /api/tasks/{id}/comments"), json!({ "body": text }))
                    }
                    Call::Search => ("GET /api/tasks?q=client&limit=25".into(), json!({})),
                };
                self.by_http(&route, &body.to_string(), |reply| Ok(serde_json::from_slice(reply)?))
            }
        }
    }

    fn maybe_kill(&mut self, process: &mut Process) {
        if self.rng.usize(..KILL_ODDS) == 0 {
            std::thread::sleep(Duration::from_micros(self.rng.u64(..15_000)));
            self.arena.kill(process);
        }
    }

    fn by_command(&mut self, call: &Call) -> Result<Option<Value>> {
        let args: &[&str] = match call {
            Call::File(title) => &["new", title],
            Call::Note(id, text) => &["note", id, text],
            Call::Search => &["search", "client"],
        };
        let mut command = self.arena.site.dostuff_in(&self.clone.folder);
        let (mut process, mut printed) =
            (Process(command.args(args).arg("--json").stdout(Stdio::piped()).spawn()?), Vec::new());
        self.maybe_kill(&mut process);
        process.0.stdout.as_mut().context("no stdout")?.read_to_end(&mut printed)?;
        match process.0.wait()?.code() {
            Some(0) => Ok(Some(serde_json::from_slice(&printed)?)),
            Some(code) => bail!("{args:?} exited with {code}"),
            None => Ok(None),
        }
    }

    fn by_stdio(&mut self, call: &Call) -> Result<Option<Value>> {
        let mut command = self.arena.site.dostuff_in(&self.clone.folder);
        let start =
            || command.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map(Process);
        let (mut process, mut line) = (self.stdio.take().map_or_else(start, Ok)?, String::new());
        let _ = writeln!(
            process.0.stdin.as_mut().context("no stdin")?,
            "{}",
            rpc("tools/call", call.tool())
        );
        self.maybe_kill(&mut process);
        BufReader::new(process.0.stdout.as_mut().context("no stdout")?).read_line(&mut line)?;
        let is_answered = line.ends_with('\n');
        self.stdio = is_answered.then_some(process);
        is_answered.then(|| payload(line.as_bytes())).transpose()
    }

    fn by_http(
        &mut self,
        route: &str,
        body: &str,
        read: fn(&[u8]) -> Result<Value>,
    ) -> Result<Option<Value>> {
        let server = self.rng.usize(..2);
        let port = self.clone.ports[server].load(Relaxed);
        match Client::connect(port).and_then(|mut client| client.send(route, body.as_bytes())) {
            Ok((200 | 201, reply)) => read(&reply).map(Some),
            Ok((status, reply)) => {
                bail!("{route} gave {status}: {}", String::from_utf8_lossy(&reply))
            }
            Err(_) if server == 1 => Ok(None),
            Err(error) => Err(error),
        }
    }
}
