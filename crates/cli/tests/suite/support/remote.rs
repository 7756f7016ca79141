//! A bare repository, and clones that sync through it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::Repo;

pub struct Remote {
    /// Its root is the bare repository.
    pub bare: Repo,
}

impl Remote {
    pub fn new() -> Self {
        let bare = Repo::without_git();
        bare.git("init --quiet --bare --initial-branch=main");
        Self { bare }
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.bare.root.display())
    }

    /// A repository with this as `origin`, and no board yet.
    pub fn join(&self) -> Repo {
        let repo = Repo::new();
        repo.git(["remote", "add", "origin", &self.url()]);
        repo
    }

    /// Clones that all have these tickets, DS-001 and on.
    pub fn clones<const N: usize>(&self, titles: &[&str]) -> [Repo; N] {
        let clones = std::array::from_fn(|_| self.join());
        titles.iter().for_each(|title| drop(clones[0].person(["new", title]).success()));
        clones.iter().for_each(|clone| drop(clone.sync()));
        clones
    }

    /// Each ref with its commit.
    pub fn refs(&self) -> String {
        self.bare.git("for-each-ref")
    }

    pub fn hook(&self, name: &str, script: &str) -> PathBuf {
        self.bare.script(&format!("hooks/{name}"), script)
    }
}

impl Repo {
    /// The report of the person's `dostuff sync`, who agrees to join the remote if asked.
    #[track_caller]
    pub fn sync(&self) -> Value {
        self.person("sync --json").json()
    }

    /// Writes a shell script that can be run.
    pub fn script(&self, path: &str, script: &str) -> PathBuf {
        // Through a child: a file that this process has open for writing cannot be run.
        let (text, path) = (format!("#!/bin/sh\n{script}\n"), self.root.join(path));
        let write = r#"mkdir -p "$(dirname "$2")" && printf %s "$1" > "$2" && chmod +x "$2""#;
        assert!(
            self.command("sh")
                .args(["-c", write, "sh", &text])
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        path
    }
}

/// Syncs each clone twice in turn, and asserts that all then have the same tickets.
#[track_caller]
pub fn converge(clones: &[&Repo]) {
    clones.iter().chain(clones).for_each(|clone| drop(clone.sync()));
    let first = clones[0].export();
    for clone in &clones[1..] {
        assert_eq!(clone.export()["issues"], first["issues"]);
    }
}

/// For what a server does by itself.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Remote {
    /// Commits files to the log by hand, as another program might.
    pub fn plant(&self, files: &[(String, Vec<u8>)]) {
        let hand = self.join();
        hand.git("fetch --quiet origin refs/dostuff/log");
        hand.git("checkout --quiet FETCH_HEAD");
        files.iter().for_each(|(path, bytes)| hand.write(path, bytes));
        hand.git("add --all");
        hand.git("commit --quiet -m Plant");
        hand.git("push --quiet origin HEAD:refs/dostuff/log");
    }
}

/// A batch with its path in the ref.
pub fn batch(bytes: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    let bytes = bytes.into();
    let hash = dostuff_model::hash_of(&bytes);
    (format!("batches/{}/{}/{}/{hash}", &hash[..1], &hash[1..2], &hash[2..3]), bytes)
}
