//! Erasing a secret, and stopping one at the door.

mod clones;
mod door;
mod one_board;

use std::fs;
use std::path::Path;

use crate::support::Repo;

const SECRET: &str = "Wq7-Horse\"Battery/9";
/// What a search of the bytes looks for, in any letter case. JSON escapes the secret's quote, and the
/// search index holds pieces of it.
const TRACES: [&str; 2] = ["wq7-horse", "battery/9"];

fn has_trace(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).to_ascii_lowercase();
    TRACES.iter().any(|trace| text.contains(trace))
}

fn files_with_trace(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| files_with_trace(&entry.unwrap().path()))
            .collect();
    }
    let is_found = fs::read(path).is_ok_and(|bytes| has_trace(&bytes));
    Vec::from_iter(is_found.then(|| path.display().to_string()))
}

/// Whether any object that the repository's refs or reflogs reach has a trace.
fn refs_have_trace(repo: &Repo) -> bool {
    let line = "git rev-list --objects --exclude=refs/dostuff/bridge --exclude=refs/dostuff/state --all --reflog | cut -d' ' -f1 | git cat-file --batch";
    let output = repo.command("sh").args(["-c", line]).output().unwrap();
    assert!(output.status.success());
    has_trace(&output.stdout)
}

#[track_caller]
fn assert_clean(repo: &Repo) {
    assert_eq!(files_with_trace(&repo.storage()), [""; 0]);
    assert!(!refs_have_trace(repo));
    let findings = repo.agent("doctor --json").json();
    assert_eq!(findings["faults"], 0, "{findings}");
}

/// Puts the secret into DS-001 in every way that a text can be there.
fn spill(repo: &Repo) {
    let text = format!("before {SECRET} after");
    repo.write("ci.log", format!("line one\n{SECRET}\n"));
    repo.write("clean.log", "nothing here");
    let fields = [
        "--title",
        "--description",
        "--criteria",
        "--assignee",
        "--branch",
        "--tag",
        "--task",
        "--note",
    ];
    for flag in fields {
        repo.person(["edit", "1", flag, &text]).success();
    }
    repo.person(["edit", "1", "--description", &format!("{text}, edited"), "--criteria", "Gone"])
        .success();
    repo.person("attach 1 ci.log clean.log").success();
    repo.agent(["propose", "1", "--untag", &text, "--tag", SECRET, "--reason", &text]).success();
    repo.agent(["claim", "1", "--agent", SECRET]).success();
    repo.agent(["edit", "1", "--block", &text, "--agent", SECRET]).success();
    repo.agent(["request", "1", "close", "--note", &text, "--agent", SECRET]).success();
}
