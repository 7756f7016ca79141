//! One run of a program, with or without a terminal.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use rustix::fs::{Mode, OFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes};
use rustix::{io, pty};
use serde_json::Value;

/// A list of words, or one line that is split as a shell would.
pub trait Args {
    fn words(self) -> Vec<String>;
}

impl Args for &str {
    fn words(self) -> Vec<String> {
        shlex::split(self).expect("quotes are balanced")
    }
}

impl Args for String {
    fn words(self) -> Vec<String> {
        self.as_str().words()
    }
}

impl<const N: usize> Args for [&str; N] {
    fn words(self) -> Vec<String> {
        self.map(String::from).into()
    }
}

impl Args for Vec<String> {
    fn words(self) -> Vec<String> {
        self
    }
}

pub struct Run {
    pub command: Command,
    /// For `spawn`, in place of a pipe.
    pub input: Option<Stdio>,
    home: String,
    answer: Option<String>,
}

impl Run {
    pub fn new(mut command: Command, home: &Path) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, input: None, home: home.to_string_lossy().into(), answer: None }
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    pub fn stdin(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes.as_ref()).and_then(|()| file.rewind()).unwrap();
        self.command.stdin(file);
        self
    }

    /// Makes stderr a terminal, at which `answer` has been typed.
    pub fn terminal(self, answer: &str) -> Self {
        Self { answer: Some(answer.into()), ..self }
    }

    /// Connects the terminal, if there is one. The thread gives all that was shown on it.
    fn open_terminal(&mut self) -> Option<JoinHandle<Vec<u8>>> {
        let answer = self.answer.take()?;
        let (mut outside, inside) = terminal();
        writeln!(outside, "{answer}").unwrap();
        self.command.stderr(inside);
        Some(std::thread::spawn(move || {
            let mut shown = Vec::new();
            // Linux ends a terminal's output with an error.
            let _ = outside.read_to_end(&mut shown);
            shown
        }))
    }

    /// Starts it with pipes for stdin and stdout. Its stderr is the terminal or else the test's own.
    pub fn spawn(mut self) -> Process {
        self.command.stderr(Stdio::inherit());
        self.open_terminal();
        Process(self.command.stdin(self.input.unwrap_or_else(Stdio::piped)).spawn().unwrap())
    }

    pub fn output(mut self) -> Output {
        let screen = self.open_terminal();
        let Self { mut command, home, .. } = self;
        let done = command.output().unwrap();
        drop(command);
        let stderr = screen.map_or(done.stderr, |screen| screen.join().unwrap());
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: done.status.code(), stdout: text(done.stdout), stderr: text(stderr), home }
    }
}

/// Both ends of a pseudo-terminal that echoes nothing and leaves line ends alone.
pub(super) fn terminal() -> (File, File) {
    let outside = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    io::fcntl_setfd(&outside, io::FdFlags::CLOEXEC).unwrap();
    pty::grantpt(&outside).and_then(|()| pty::unlockpt(&outside)).unwrap();
    let name = pty::ptsname(&outside, Vec::new()).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let inside = rustix::fs::open(name, flags, Mode::empty()).unwrap();
    let mut modes = termios::tcgetattr(&inside).unwrap();
    modes.local_modes.remove(LocalModes::ECHO);
    modes.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&inside, OptionalActions::Now, &modes).unwrap();
    (outside.into(), inside.into())
}

/// Is killed when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Output {
    /// None when a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    home: String,
}

impl Output {
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "\n{self}");
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.success().stdout).unwrap()
    }

    /// Asserts exit code 1, these words on stderr and nothing on stdout.
    #[track_caller]
    pub fn refused(self, words: &str) -> Self {
        let refused = self.code == Some(1) && self.stdout.is_empty();
        assert!(refused && self.stderr.contains(words), "expected a refusal, {words:?}:\n{self}");
        self
    }
}

impl fmt::Display for Output {
    /// For snapshots: both streams and the exit code, with the home folder as `~`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit: {}", self.code.map_or("by a signal".into(), |code| code.to_string()))?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                writeln!(f, "--- {name}\n{}", text.replace(&self.home, "~").trim_end())?;
            }
        }
        Ok(())
    }
}
