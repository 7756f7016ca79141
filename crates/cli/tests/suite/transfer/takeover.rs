//! The first use of a workspace where DoStuff left a board.

use serde_json::json;

use super::contents;
use crate::support::{Repo, assert_contains};

#[test]
fn the_first_listing_shows_dostuffs_tickets_and_says_so_once() {
    let repo = Repo::new();
    let folder = repo.with_dostuff("", "");
    let before = contents(&folder);
    let first = repo.agent("list").success();
    assert_contains(&first.stdout, "Water the ferns");
    assert_contains(&first.stderr, "Imported 2 tickets from DoStuff's board");
    assert_eq!(repo.agent("list").success().stderr, "");
    assert_eq!(repo.ticket("4")["guid"], "44444444-4444-4444-8444-444444444444");
    assert_eq!(repo.attached("1"), b"fern");
    assert_eq!(contents(&folder), before);
}

#[test]
fn an_agent_that_is_first_hears_it_over_mcp() {
    let repo = Repo::new();
    repo.with_dostuff("", "");
    let mut mcp = repo.mcp();
    let first = mcp.call("list_issues", json!({})).unwrap().to_string();
    assert_contains(&first, "Water the ferns");
    assert_contains(&first, "Imported 2 tickets");
    assert!(!mcp.call("list_issues", json!({})).unwrap().to_string().contains("Imported"));
}

#[test]
fn eight_first_uses_at_once_import_once() {
    let repo = Repo::new();
    repo.with_dostuff("", "");
    let said: Vec<_> = std::thread::scope(|scope| {
        let runs: Vec<_> = (0..8).map(|_| scope.spawn(|| repo.agent("list").success())).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    assert!(said.iter().all(|run| run.stdout.contains("Water the ferns")));
    assert_eq!(said.iter().filter(|run| run.stderr.contains("Imported 2")).count(), 1);
}

#[test]
fn a_second_workspace_is_offered_and_its_numbers_give_way() {
    let repo = Repo::new();
    repo.with_dostuff("", "");
    let second = repo.with_dostuff(
        "apps/web",
        "UPDATE issues SET guid = 'web-' || number, title = 'Web ' || number;",
    );
    assert_contains(&repo.agent("list").stderr, "apps/web/.vscode/dostuff. To add its tickets");
    assert_eq!(repo.ids("list").len(), 2);
    let report = repo.import(second);
    assert_eq!(
        report["renumbered"],
        json!([{ "from": "DS-001", "to": "DS-010" }, { "from": "DS-004", "to": "DS-011" }])
    );
    assert_eq!(repo.links("11"), ["blocks Web 1"]);
}

#[test]
fn a_board_with_tickets_is_only_offered_dostuffs() {
    let repo = Repo::with(&["Mine"]);
    repo.with_dostuff("", "");
    assert_contains(&repo.agent("list").stderr, "To add its tickets");
    assert_eq!(repo.ids("list"), ["DS-001"]);
}

#[test]
fn a_damaged_database_is_named_until_it_is_mended() {
    let repo = Repo::new();
    repo.write(".vscode/dostuff/dostuff.db", "SQLite format 3\0 and no more");
    assert_contains(
        &repo.agent("list").success().stderr,
        "are not imported: the database cannot be read",
    );
    std::fs::remove_file(repo.root.join(".vscode/dostuff/dostuff.db")).unwrap();
    repo.with_dostuff("", "");
    assert_eq!(repo.ids("list").len(), 2);
}
