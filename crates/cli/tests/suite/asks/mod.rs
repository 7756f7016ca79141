//! Requests and proposals, from the asking to the answer.

mod clones;
mod life;
mod review;
mod shown;

use serde_json::Value;

use crate::support::Repo;

/// DS-001 is the person's, and the agent `bot` has it in Working.
fn working() -> Repo {
    let repo = Repo::new();
    let filing = "new Login -d 'Do A and B' --criteria 'It logs in' --task Test --status planned";
    repo.person(filing).success();
    bot(&repo, &["claim 1"]);
    repo
}

/// Like `working`, and `bot` has asked to complete it.
fn handed_in() -> Repo {
    let repo = working();
    bot(&repo, &["move 1 verification", "request 1 complete -m Done"]);
    repo
}

#[track_caller]
fn bot(repo: &Repo, lines: &[&str]) {
    for line in lines {
        repo.agent(format!("{line} --agent bot")).success();
    }
}

#[track_caller]
fn person(repo: &Repo, lines: &[&str]) {
    for line in lines {
        repo.person(*line).success();
    }
}

fn outcome(repo: &Repo) -> Value {
    serde_json::from_str(&repo.agent("wait 1 --timeout 0 --json").stdout).unwrap()
}
