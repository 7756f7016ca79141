//! MCP over standard input and output, one message to a line. It ends when its client does.
//!
//! Invariant: nothing but protocol goes to stdout.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use dostuff_model::{Face, Problem, Refusal, limits};
use dostuff_store::{Board, Workspace};
use dostuff_sync::Background;
use dostuff_transfer::takeover;
use serde_json::{Value, json};

use super::{Caller, INVALID_REQUEST, RpcError, failure, messages, parse, respond, wait};

const ROOTS_REQUEST: &str = "dostuff-roots";
const ROOTS_PATIENCE: Duration = Duration::from_secs(5);

/// Past this many at once, a wait is answered with "pending" straight away.
const WAITERS: usize = 64;

/// A message, or the reply that says why a line is not one.
type Line = Result<Value, Value>;

struct Session {
    workspace: Workspace,
    /// The user named the workspace, so it needs no repository to count as a project.
    named: bool,
    board: Option<Board>,
    may_sync: bool,
    syncing: Option<Background>,
    client_has_roots: bool,
    input: Receiver<Line>,
    /// What arrived while the client was being asked for its roots.
    held: VecDeque<Line>,
    waiters: Vec<Waiter>,
}

/// A call that waits for a decision on its own thread, so that other calls go on.
struct Waiter {
    id: Value,
    stop: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

pub fn serve(workspace: Workspace, named: bool, may_sync: bool, caller: &Caller) -> io::Result<()> {
    let mut session = Session {
        workspace,
        named,
        board: None,
        may_sync,
        syncing: None,
        client_has_roots: false,
        input: read_lines(),
        held: VecDeque::new(),
        waiters: Vec::new(),
    };
    // Sync starts now if the project is known, so that the first call finds a current board.
    session.has_project();
    while let Some(line) = session.held.pop_front().or_else(|| session.input.recv().ok()) {
        let reply = match line {
            Ok(body) => session.answer(caller, &body)?,
            Err(reply) => Some(reply),
        };
        reply.as_ref().map(send).transpose()?;
    }
    session.waiters.iter().for_each(|waiter| waiter.stop.store(true, Ordering::Relaxed));
    session.waiters.into_iter().for_each(|waiter| drop(waiter.thread.join()));
    Ok(())
}

fn send(message: &Value) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, message)?;
    out.write_all(b"\n")?;
    out.flush()
}

fn read_lines() -> Receiver<Line> {
    let (sender, receiver) = mpsc::sync_channel(16);
    std::thread::spawn(move || -> Option<()> {
        let (mut input, limit) = (io::stdin().lock(), limits::REQUEST_BYTES as u64);
        loop {
            let mut bytes = Vec::new();
            let mut size = input
                .by_ref()
                .take(limit + 1)
                .read_until(b'\n', &mut bytes)
                .ok()
                .filter(|size| *size > 0)?;
            if !bytes.ends_with(b"\n") {
                size += input.skip_until(b'\n').ok()?;
            }
            match limits::check("the message", size as u64 - 1, limit, "bytes") {
                Err(refusal) => sender
                    .send(Err(failure(&Value::Null, RpcError(INVALID_REQUEST, refusal.in_full()))))
                    .ok()?,
                Ok(()) if bytes.trim_ascii().is_empty() => {}
                Ok(()) => sender.send(parse(&bytes)).ok()?,
            }
        }
    });
    receiver
}

impl Session {
    fn answer(&mut self, caller: &Caller, body: &Value) -> io::Result<Option<Value>> {
        if body["method"] == "initialize" {
            self.client_has_roots = body["params"]["capabilities"]["roots"].is_object();
        }
        let needs_board = messages(body).iter().any(|message| {
            message["method"] == "tools/call" || message["method"] == "resources/read"
        });
        if needs_board && self.client_has_roots && !self.has_project() {
            self.ask_for_roots()?;
        }
        self.waiters.retain(|waiter| !waiter.thread.is_finished());
        if body["method"] == "notifications/cancelled" {
            let cancelled =
                self.waiters.iter().filter(|waiter| waiter.id == body["params"]["requestId"]);
            cancelled.for_each(|waiter| waiter.stop.store(true, Ordering::Relaxed));
        }
        let reply = respond(&mut self.board(), caller, body);
        let deadline = wait::deadline_of(body)
            .filter(|_| wait::is_pending(&reply) && self.waiters.len() < WAITERS);
        match deadline
            .and_then(|deadline| Some((deadline, Board::open(self.workspace.clone()).ok()?)))
        {
            Some((deadline, board)) => self.wait(board, caller.clone(), body.clone(), deadline),
            None => return Ok(reply),
        }
        Ok(None)
    }

    fn wait(&mut self, mut board: Board, caller: Caller, body: Value, deadline: Instant) {
        let (id, stop) = (body["id"].clone(), Arc::new(AtomicBool::new(false)));
        let stopped = stop.clone();
        let thread = std::thread::spawn(move || {
            let give_up = || stopped.load(Ordering::Relaxed) || Instant::now() >= deadline;
            let reply = wait::until(
                &mut board,
                |board| respond(&mut Ok(board), &caller, &body),
                wait::is_pending,
                give_up,
            );
            let _ = reply.as_ref().map(send);
        });
        self.waiters.push(Waiter { id, stop, thread });
    }

    /// Looks again each time, since the user may run `git init` while the client waits.
    fn has_project(&mut self) -> bool {
        if !self.named && !self.workspace.is_project() {
            self.workspace = Workspace::find(&self.workspace.root, None)
                .unwrap_or_else(|_| self.workspace.clone());
        }
        let found = self.named || self.workspace.is_project();
        if found && self.may_sync {
            self.syncing.get_or_insert_with(|| Background::start(self.workspace.clone()));
        }
        found
    }

    fn board(&mut self) -> Result<&mut Board, Problem> {
        if !self.has_project() {
            let message = format!(
                "there is no git repository or board in {} or above it",
                self.workspace.root.display()
            );
            let hint = "start the server in the project's folder, or name it: `dostuff mcp --workspace PATH`";
            return Err(Refusal::invalid(message, hint).problem(Face::Mcp));
        }
        let open = || {
            let mut board = Board::open(self.workspace.clone())?;
            if let Some(trouble) = takeover::first_use(&mut board, Path::new(".")) {
                eprintln!("{}", trouble.escape_debug());
            }
            Ok::<_, dostuff_store::Error>(board)
        };
        let board = self.board.take().map_or_else(open, Ok);
        Ok(self.board.insert(board.map_err(|error| error.problem(Face::Mcp))?))
    }

    /// Some clients start their servers in the home folder, and name the project only as a root.
    fn ask_for_roots(&mut self) -> io::Result<()> {
        send(&json!({ "jsonrpc": "2.0", "id": ROOTS_REQUEST, "method": "roots/list" }))?;
        let deadline = Instant::now() + ROOTS_PATIENCE;
        while let Ok(line) =
            self.input.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            let Some(reply) = line.as_ref().ok().filter(|reply| reply["id"] == ROOTS_REQUEST)
            else {
                self.held.push_back(line);
                continue;
            };
            let roots = reply["result"]["roots"].as_array().into_iter().flatten();
            let folders = roots.filter_map(|root| folder_of(root["uri"].as_str()?));
            let found = folders
                .filter_map(|folder| Workspace::find(&folder, None).ok())
                .find(Workspace::is_project);
            self.workspace = found.unwrap_or_else(|| self.workspace.clone());
            return Ok(());
        }
        self.client_has_roots = false;
        Ok(())
    }
}

fn folder_of(uri: &str) -> Option<PathBuf> {
    let path = uri
        .strip_prefix("file://")
        .map_or(uri, |rest| rest.strip_prefix("localhost").unwrap_or(rest));
    let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
    Some(match path.trim_start_matches('/').split_once(':') {
        Some((drive, rest)) if drive.len() == 1 => {
            format!("{}:{}", drive.to_uppercase(), rest.replace('/', "\\")).into()
        }
        _ => path.into_owned().into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_encoded_root_names_the_same_folder() {
        for uri in ["file:///c%3A/my%20app", "c%3A/my%20app", "file:///C:/my app"] {
            assert_eq!(folder_of(uri), Some(PathBuf::from(r"C:\my app")));
        }
        assert_eq!(folder_of("file://localhost/srv/my%20app"), Some(PathBuf::from("/srv/my app")));
    }
}
