//! Reading, writing and carrying objects, with no use of the worktree, index or branches.
//!
//! Invariant: git runs no hook, never shares our stdin or stdout, and ends at a time limit or when
//! told to stop. Unattended, it never prompts.

mod history;
mod objects;
mod transfer;

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use self::history::Commit;
pub use self::objects::{Blob, Edit, Entry};
pub use self::transfer::{Pushed, RemoteUrls};
use crate::Git;

/// For asking a remote what it has, when nobody has a password to type.
const BRIEF: Duration = Duration::from_secs(30);
/// For whatever may be as large as the board.
const LONG: Duration = Duration::from_secs(600);
/// How much of git's complaint is passed on.
const COMPLAINT_CHARS: usize = 600;

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("git did not start: {0}")]
    NoGit(io::Error),
    #[error("git {verb} failed: {said}")]
    Failed { verb: String, said: String },
    #[error("git {verb} gave no answer in {seconds} seconds")]
    Late { verb: String, seconds: u64 },
    #[error("the sync was stopped")]
    Stopped,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Plumbing {
    git: Git,
    /// A remote's path may be relative to this.
    top: PathBuf,
    /// A person is at the terminal, and may be asked for a password.
    attended: bool,
    stop: Arc<AtomicBool>,
}

struct Output {
    verb: String,
    succeeded: bool,
    stdout: Vec<u8>,
    said: String,
}

impl Output {
    fn bytes(self) -> Result<Vec<u8>> {
        if self.succeeded { Ok(self.stdout) } else { Err(self.fault()) }
    }

    fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    fn fault(self) -> Fault {
        Fault::Failed { verb: self.verb, said: self.said }
    }
}

impl Plumbing {
    pub fn new(git: Git, top: &Path, attended: bool, stop: Arc<AtomicBool>) -> Self {
        Self { git, top: top.into(), attended, stop }
    }

    fn ask(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        self.run(self.git.command(), args, input, LONG)
    }

    /// The streams are files, since a pipe stays open while any helper that git started lives.
    fn run(
        &self,
        mut git: Command,
        args: &[&str],
        input: &[u8],
        limit: Duration,
    ) -> Result<Output> {
        let scratch = || tempfile::tempfile_in(&self.git.git_dir);
        let (mut stdin, mut stdout, mut stderr) = (scratch()?, scratch()?, scratch()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        git.args(args).current_dir(&self.top).env("LC_ALL", "C").env("GIT_NO_REPLACE_OBJECTS", "1");
        git.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        if self.attended {
            git.env_remove("GIT_TERMINAL_PROMPT");
        } else {
            git.envs([("GIT_ASKPASS", ""), ("GCM_INTERACTIVE", "never")]);
            git.envs([("SSH_ASKPASS", "false"), ("SSH_ASKPASS_REQUIRE", "force")]);
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut git, 0);
        }
        let verb = args[0].to_owned();
        let succeeded = self.wait(git.spawn().map_err(Fault::NoGit)?, &verb, limit)?;

        let (mut output, mut complaint) = (Vec::new(), Vec::new());
        for (file, bytes) in [(&mut stdout, &mut output), (&mut stderr, &mut complaint)] {
            file.rewind()?;
            file.read_to_end(bytes)?;
        }
        Ok(Output {
            verb,
            succeeded,
            stdout: output,
            said: gist(&String::from_utf8_lossy(&complaint)),
        })
    }

    fn wait(&self, mut child: Child, verb: &str, limit: Duration) -> Result<bool> {
        let start = Instant::now();
        let fault = loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status.success());
            } else if self.stop.load(Ordering::Relaxed) {
                break Fault::Stopped;
            } else if start.elapsed() > limit {
                break Fault::Late { verb: verb.into(), seconds: limit.as_secs() };
            }
            let pause = start.elapsed() / 20;
            std::thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(50)));
        };
        #[cfg(unix)]
        if !self.attended {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        }
        // Or its ssh would live on.
        #[cfg(windows)]
        let _ =
            Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
        let _ = child.kill();
        child.wait()?;
        Err(fault)
    }
}

/// Git's complaint on one line, less the advice that is meant for someone who pushed a branch.
fn gist(said: &str) -> String {
    let is_advice = |line: &str| {
        ["hint:", "error: failed to push", "Please make sure", "and the repository exists"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let lines = said.lines().map(str::trim).filter(|line| !line.is_empty() && !is_advice(line));
    let lines: Vec<_> =
        lines.map(|line| line.trim_start_matches("fatal: ").trim_end_matches('.')).collect();
    lines.join("; ").chars().take(COMPLAINT_CHARS).collect()
}
