//! `dostuff doctor --restore`.

use std::fs;

use serde_json::json;

use crate::support::{Repo, assert_contains};

/// Its backups, beside the project, have one ticket with an attachment. The board has two.
fn backed_up() -> Repo {
    let repo = Repo::with(&["Backed up"]);
    repo.write("log.txt", "trace");
    repo.agent("attach 1 log.txt").success();
    repo.agent("export ../backup.zip").success();
    repo.agent("export ../backup.json").success();
    repo.sh("cp -R .git/dostuff ../folder; cp .git/dostuff/board.db ../backup.db");
    repo.agent("new Later").success();
    repo
}

#[test]
fn the_hint_for_a_damaged_board_names_a_command_that_restores_any_kind_of_backup() {
    for backup in ["../backup.zip", "../backup.json", "../backup.db", "../folder"] {
        let repo = backed_up();
        fs::write(repo.database(), "not a database").unwrap();
        let hint = repo.agent("list").refused("is damaged").stderr;
        let command =
            hint.split('`').nth(1).unwrap().replace("dostuff ", "").replace("BACKUP", backup);
        repo.agent(&*command).refused("only a person");

        let restored = repo.person(&*command).success();
        assert_eq!(restored.stderr.matches("[y/N]").count(), 1);
        assert_eq!(repo.titles(), ["Backed up"]);
        assert_eq!(repo.sh("cat .git/dostuff/replaced-*/board.db"), "not a database");
        if backup != "../backup.json" {
            assert_eq!(repo.agent("attach 1 --get log.txt").success().stdout, "trace");
        }
    }
}

#[test]
fn a_write_ahead_log_that_was_left_behind_is_not_replayed_over_the_backup() {
    let repo = backed_up();
    let other_program = rusqlite::Connection::open(repo.database()).unwrap();
    other_program.execute_batch("DELETE FROM changes; DELETE FROM cards").unwrap();
    let mut mcp = repo.mcp();
    mcp.call("list_issues", json!({})).ok();

    repo.person("doctor --restore ../backup.db").success();
    mcp.call("create_ticket", json!({ "title": "After" })).unwrap();
    assert_eq!(repo.titles(), ["Backed up", "After"]);
    repo.agent("doctor").success();
}

#[test]
fn a_bad_backup_or_a_no_changes_nothing() {
    let repo = backed_up();
    repo.sh("head -c 9000 ../backup.db > ../torn.db; head -c 200 ../backup.zip > ../torn.zip");
    for backup in ["../torn.db", "../torn.zip", "../missing", "log.txt"] {
        let refusal = repo.person(["doctor", "--restore", backup]).refused("error");
        assert!(!refusal.stderr.contains("[y/N]"), "{refusal}");
    }
    let declined = repo.run("doctor --restore ../backup.zip").terminal("n").output();
    assert_contains(
        &declined.refused("nothing was changed").stderr,
        "has 2 tickets, with the 1 ticket of",
    );
    assert_eq!(repo.titles(), ["Backed up", "Later"]);
    assert_eq!(repo.sh("ls -A .git/dostuff | grep -c -e '^.new' -e '^replaced' || true"), "0\n");
}

#[test]
fn a_persons_settings_survive_if_they_can_be_read() {
    let repo = backed_up();
    repo.configure(json!({ "sync.enabled": true }));
    repo.person("config set sync.enabled false").success();
    repo.person("doctor --restore ../backup.zip").success();
    assert_eq!(repo.agent("config get sync.enabled").stdout, "false\n");

    fs::write(repo.database(), "not a database").unwrap();
    assert_contains(
        &repo.person("doctor --restore ../backup.zip").success().stderr,
        "its settings",
    );
}
