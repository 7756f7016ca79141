//! DoStuff's and Taskboard's storage.

use std::fs;

use serde_json::json;

use super::{contents, database, text};
use crate::support::{Remote, Repo, assert_contains, assert_includes, converge};

#[test]
fn dostuffs_database_comes_whole_and_is_left_alone() {
    let source = Repo::without_git();
    let folder = source.with_dostuff("", "");
    let before = contents(&folder);
    let (repo, report) = Repo::importing(&source.root);
    assert_eq!(contents(&folder), before);
    assert_includes(&report, json!({ "added": 2, "skipped": [], "repaired": [] }));
    assert_includes(
        &repo.ticket("DS-001"),
        json!({
            "guid": "11111111-1111-4111-8111-111111111111", "verifyCriteria": "Green", "tags": ["plants"],
            "tasks": [{ "text": "Downstairs", "done": true }, { "text": "Upstairs", "done": false }],
            "statusHistory": [{ "status": "Planned", "by": "user" }, { "status": "Verification", "by": "agent" }],
            "record": [{ "text": "Watered", "author": "agent", "source": "bot" }],
            "pendingClose": { "target": "Complete", "note": "All wet" }, "commits": [{ "sha": "abcdef1" }],
        }),
    );
    assert_eq!(repo.attached("1"), b"fern");
    assert_eq!(repo.links("4"), ["blocks Water the ferns"]);
    // DS-009 was deleted there.
    assert_contains(&repo.agent("new Next").stdout, "DS-010");
}

#[test]
fn one_undo_takes_back_a_database() {
    let source = Repo::without_git();
    database(&source.root.join("taskboard.sqlite"), "taskboard.sql", "");
    for path in [source.root.join("taskboard.sqlite"), source.with_dostuff("", "")] {
        let repo = Repo::with(&["Mine"]);
        repo.import(&path);
        assert_eq!(repo.ids("list --all").len(), 3);
        repo.person("undo").success();
        assert_eq!(repo.ids("list --all"), ["DS-001"]);
        repo.import(&path);
        assert_eq!(repo.ids("list --all").len(), 3);
    }
}

#[test]
fn an_old_schema_and_the_files_before_it_are_read() {
    let source = Repo::without_git();
    let folder = source.with_dostuff("", "
        ALTER TABLE issues DROP guid; ALTER TABLE issues DROP updated_at; ALTER TABLE issue_tasks DROP updated_at;
        DROP TABLE issue_links; DROP TABLE issue_pending_close; DROP TABLE issue_commits; DROP TABLE sync_tombstones;");
    let (repo, _) = Repo::importing(folder.join("dostuff.db"));
    assert_includes(
        &repo.ticket("1"),
        json!({ "status": "Verification", "tasks": [{}, {}], "commits": [] }),
    );

    source.write("legacy/DS-012.json", text("DS-012.json"));
    source.write("legacy/DS-013.json", "{");
    let (repo, report) = Repo::importing(source.root.join("legacy"));
    assert_includes(&report, json!({ "added": 1, "skipped": [{ "file": "DS-013.json" }] }));
    assert_eq!(repo.ticket("12")["guid"], "5e69e522-9b1b-5590-9f0a-8c2af605d305");
}

#[test]
fn an_attachment_reaches_no_file_outside_its_source() {
    let source = Repo::without_git();
    source.write("secret", "private");
    let more = "UPDATE attachments SET id = '../../secret', filename = '../../../out';
        INSERT INTO attachments SELECT 'f2', task_id, 'linked', content_type, size, created_at FROM attachments;";
    database(&source.root.join("data/taskboard.sqlite"), "taskboard.sql", more);
    fs::create_dir(source.root.join("data/attachments")).unwrap();
    std::os::unix::fs::symlink(source.root.join("secret"), source.root.join("data/attachments/f2"))
        .unwrap();

    let (repo, report) = Repo::importing(source.root.join("data"));
    assert_eq!(report["repaired"].to_string().matches("only the name").count(), 2);
    assert!(contents(&repo.home).values().all(|bytes| bytes != b"private"));
}

#[test]
fn a_later_database_brings_the_bytes_that_an_export_lacked() {
    let source = Repo::without_git();
    let folder = source.with_dostuff("", "");
    let repo = Repo::new();
    let said = repo.run("import -").stdin(fs::read(folder.join("dostuff.db")).unwrap()).output();
    assert_contains(&said.success().stdout, "only the name of \"plan.txt\" is kept");
    repo.import(&folder);
    assert_eq!(repo.attached("1"), b"fern");
}

#[test]
fn taskboard_gives_the_writes_that_are_only_in_its_log() {
    let source = Repo::without_git();
    let more = "PRAGMA journal_mode = WAL; UPDATE tasks SET title = 'Order sand' WHERE identifier = 'GARDEN-3';";
    let _running = database(&source.root.join("taskboard.sqlite"), "taskboard.sql", more);
    source.write("attachments/f1", "path");
    let before = contents(&source.root);
    let (repo, report) = Repo::importing(&source.root);
    assert_eq!(contents(&source.root), before);

    assert_contains(
        report["repaired"][0]["reason"].as_str().unwrap(),
        "\"2026-02-30\", is not a date",
    );
    assert_includes(
        &repo.ticket("GARDEN-1"),
        json!({
            "guid": "aaaaaaaa-0000-4000-8000-000000000001", "project": "garden", "priority": "Critical",
            "status": "Working", "blocked": {}, "tags": ["outside"],
            "statusHistory": [{ "status": "Planned" }, { "status": "Working", "by": "agent" }],
            "record": [{ "text": "No gravel yet", "author": "agent" }],
        }),
    );
    assert_eq!(repo.ticket("GARDEN-3")["title"], "Order sand");
    assert_eq!(repo.links("GARDEN-3"), ["child-of Lay the path"]);
    assert_eq!(repo.attached("GARDEN-1"), b"path");
    assert_contains(&repo.person("new Next --project garden").stdout, "GARDEN-8");
}

#[test]
fn two_clones_that_import_one_database_agree() {
    let remote = Remote::new();
    let [a, b] = [remote.join(), remote.join()];
    for clone in [&a, &b] {
        clone.import(clone.with_dostuff("", ""));
    }
    a.person("edit 1 --title 'Mist the ferns'").success();
    converge(&[&b, &a]);
    assert_eq!(b.ids("list --all").len(), 2);
    let ticket = b.ticket("1");
    assert_includes(
        &ticket,
        json!({ "title": "Mist the ferns", "record": [{}], "tasks": [{}, {}] }),
    );
    assert!(ticket["conflicts"].as_array().is_none_or(Vec::is_empty), "{ticket}");
}

#[test]
fn two_clones_that_import_one_tracker_agree() {
    for name in ["beads.jsonl", "backlog", "github.json", "jira.csv", "sheet.csv"] {
        let remote = Remote::new();
        let [a, b] = [remote.join(), remote.join()];
        let added = [&a, &b].map(|clone| clone.import(super::fixture(name))["added"].take());
        converge(&[&a, &b]);
        assert_eq!(b.export()["issues"].as_array().unwrap().len(), added[0], "{name}");
        assert!(b.ids("inbox").is_empty(), "{name}");
    }
}
