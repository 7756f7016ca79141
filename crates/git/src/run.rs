//! Running git.
//!
//! Invariant: git gets no input of ours, prints nothing of its own, runs no hook or prompt, and
//! is stopped at a limit of time and output.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use dostuff_model::Refusal;

const PATIENCE: Duration = Duration::from_secs(15);
/// A hook or a tool that started us may have pointed these at another repository.
const INHERITED: [&str; 7] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_EXTERNAL_DIFF",
];

/// The first with `--diff-merges` and `fetch --no-write-fetch-head`.
const OLDEST_VERSION: [u32; 2] = [2, 31];

#[derive(Debug, thiserror::Error)]
#[error("dostuff needs git {}.{} or later, and this is git {found}", OLDEST_VERSION[0], OLDEST_VERSION[1])]
pub struct OldGit {
    found: String,
}

impl OldGit {
    pub const HINT: &str = "install a newer git, and put it first on the PATH";
}

#[derive(Clone, Debug)]
pub struct Git {
    pub(crate) git_dir: PathBuf,
}

impl Git {
    pub fn new(git_dir: &Path) -> Self {
        Self { git_dir: git_dir.into() }
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(&self.git_dir);
        // Git fails in a folder that has been deleted, as a server's own may have been.
        command.current_dir(self.git_dir.parent().unwrap_or(&self.git_dir));
        command.args(["-c", "core.hooksPath=/dev/null", "-c", "core.quotePath=false"]);
        command.envs([
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_OPTIONAL_LOCKS", "0"),
        ]);
        for name in INHERITED {
            command.env_remove(name);
        }
        command
    }

    /// Whether git refuses the repository in `folder` because another user owns it.
    pub fn distrusts_owner(folder: &Path) -> bool {
        let mut command = Command::new("git");
        command.args(["rev-parse", "--git-dir"]).current_dir(folder).env("LC_ALL", "C");
        for name in INHERITED {
            command.env_remove(name);
        }
        // Every version that makes this check names the setting in its complaint.
        command.output().is_ok_and(|output| {
            !output.status.success()
                && String::from_utf8_lossy(&output.stderr).contains("safe.directory")
        })
    }

    /// Refuses a git that lacks options which we use. One that does not start fails where it is used.
    pub fn check_version() -> Result<(), OldGit> {
        let Ok(output) = Command::new("git").arg("--version").output() else { return Ok(()) };
        let text = String::from_utf8_lossy(&output.stdout);
        let found = text.split_whitespace().nth(2).unwrap_or_default();
        let numbers: Vec<u32> = found.split('.').map_while(|part| part.parse().ok()).collect();
        if numbers.len() >= 2 && numbers[..2] < OLDEST_VERSION[..] {
            return Err(OldGit { found: found.into() });
        }
        Ok(())
    }

    /// The names of the repository's remotes.
    pub fn remotes(&self) -> Vec<String> {
        let listed = self.run(&["remote"], 1 << 16).ok().flatten().unwrap_or_default();
        String::from_utf8_lossy(&listed).lines().map(String::from).collect()
    }

    /// The output, which ends one byte past `limit` if there is more. None when git says no.
    pub(crate) fn run(&self, args: &[&str], limit: usize) -> Result<Option<Vec<u8>>, Refusal> {
        let mut command = self.command();
        command.args(args);
        let started =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = started.map_err(|error| {
            Refusal::invalid(
                format!("git did not start: {error}"),
                "install git, and put it on the PATH",
            )
        })?;

        let (stdout, (sender, receiver)) = (child.stdout.take(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.map(|stdout| stdout.take(limit as u64 + 1).read_to_end(&mut bytes));
            sender.send(bytes)
        });
        let output = receiver.recv_timeout(PATIENCE);
        let cut = output.as_ref().map_or(true, |bytes| bytes.len() > limit);
        if cut {
            let _ = child.kill();
        }
        let succeeded = child.wait().is_ok_and(|status| status.success());
        let bytes = output.map_err(|_| {
            Refusal::invalid("git took over 15 seconds", "look at the commit with git itself")
        })?;
        Ok((cut || succeeded).then_some(bytes))
    }
}
