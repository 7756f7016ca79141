//! A board goes only where its person sent it.

use serde_json::json;

use crate::support::{Remote, Repo, assert_contains, assert_includes, eventually};

const NOT_JOINED: &str = "no person has agreed to sync this board";

fn team() -> (Remote, Repo) {
    let remote = Remote::new();
    let [ada] = remote.clones(&["Fix login"]);
    (remote, ada)
}

#[test]
fn a_first_push_takes_one_yes_to_a_question_with_the_url_and_the_count() {
    let remote = Remote::new();
    let ada = remote.join();
    ada.agent("new One").success();
    ada.agent("new Two").success();
    ada.agent("sync").refused(NOT_JOINED);
    ada.run("sync").terminal("n").output().refused("nothing was changed");
    assert_eq!(remote.refs(), "");
    assert_eq!(ada.agent("list").stderr, "", "a declined question is no lasting failure");

    let question = ada.person("sync").success().stderr;
    assert_contains(&question, "send 2 tickets");
    assert_contains(&question, &remote.url());
    assert_eq!(question.matches("[y/N]").count(), 1);
    ada.agent("new Three").success();
    assert_eq!(ada.agent("sync --json").json()["sent"]["tickets"], 1);
    assert!(!ada.run("sync").terminal("n").output().success().stderr.contains("[y/N]"));
}

#[test]
fn another_url_push_url_or_ref_takes_a_new_yes() {
    let (other, _) = team();
    let (url, before) = (other.url(), other.refs());
    let (remote, ada) = team();
    ada.agent("new Private").success();
    let own = (remote.url(), remote.refs());
    for (change, back) in [
        (format!("git remote set-url origin {url}"), format!("git remote set-url origin {}", own.0)),
        (format!("git config remote.origin.pushurl {url}"), "git config --unset remote.origin.pushurl".into()),
        (format!("git config url.{url}.pushInsteadOf {}", own.0), format!("git config --remove-section url.{url}")),
        (r#"mkdir -p .vscode; echo '{"dostuff.sync.logRef":"refs/tags/v9"}' > .vscode/settings.json"#.into(), "rm -r .vscode".into()),
        (r#"mkdir -p .vscode; echo '{"dostuff.sync.ref":"refs/other/state"}' > .vscode/settings.json"#.into(), "rm -r .vscode".into()),
    ] {
        ada.sh(&change);
        ada.agent("sync").refused(NOT_JOINED);
        assert_eq!((other.refs(), remote.refs()), (before.clone(), own.1.clone()), "{change}");
        assert_eq!(ada.titles(), ["Fix login", "Private"]);
        ada.sh(&back);
    }
    ada.agent("sync").success();

    ada.git(["remote", "set-url", "origin", &url]);
    let question = ada.person("sync").success().stderr;
    assert_contains(&question, &format!("in place of {}", own.0));
    assert_contains(&question, "merge this board for good");
    let fresh = other.join();
    fresh.agent("sync").success();
    assert_eq!(fresh.titles().len(), 3, "the whole history went, not only what was new");
}

#[test]
fn an_empty_board_and_an_agents_own_work_join_a_log_that_exists() {
    let (remote, _) = team();
    let [empty, worked] = [remote.join(), remote.join()];
    empty.agent("sync").success();
    assert_eq!(empty.titles(), ["Fix login"]);

    worked.agent("new 'Add search'").success();
    worked.configure(json!({ "sync.enabled": true }));
    let (server, before) = (worked.serve(), remote.refs());
    eventually("the server gave up", || {
        server.get("/v1/sync").json()["error"]["code"] == "not-joined"
    });
    assert_eq!(remote.refs(), before, "only an explicit sync joins it");
    worked.agent("sync").success();
    assert_eq!(worked.titles(), ["Fix login", "Add search"]);

    let persons = remote.join();
    persons.person("new Private").success();
    persons.agent("sync").refused(NOT_JOINED);
}

#[test]
fn an_empty_board_starts_no_log_and_joins_nothing_else() {
    let (remote, _) = team();
    let stranger = Remote::new();
    let ada = stranger.join();
    ada.agent("sync").success();
    ada.agent("new Private").success();
    ada.agent("sync").refused(NOT_JOINED);

    let bob = remote.join();
    bob.git(["config", "remote.origin.pushurl", &stranger.url()]);
    bob.agent("sync").refused(NOT_JOINED);
    assert_eq!(stranger.refs(), "");
}

#[test]
fn a_board_that_synced_before_it_knew_its_destination_stays_joined_to_that_log_only() {
    let (remote, ada) = team();
    let (other, _) = team();
    ada.person("new Private").success();
    let database = rusqlite::Connection::open(ada.database()).unwrap();
    database.execute("DELETE FROM memos WHERE key = 'joined'", []).unwrap();
    drop(database);

    ada.git(["remote", "set-url", "origin", &other.url()]);
    ada.agent("sync").refused(NOT_JOINED);
    ada.git(["remote", "set-url", "origin", &remote.url()]);
    assert_eq!(ada.agent("sync --json").json()["sent"]["tickets"], 1);
}

#[test]
fn taskboards_board_is_not_merged_into_whichever_repository_one_is_in() {
    let (remote, ada) = team();
    let before = remote.refs();
    let run = |line| ada.run(line).env("TASKBOARD_DATA_DIR", ada.home.join("dsh")).output();
    run("sync").refused(NOT_JOINED);
    run("new Diary").success();
    run("sync").refused(NOT_JOINED);
    assert_eq!(remote.refs(), before);
}

#[test]
fn an_agent_cannot_sync_in_a_forged_export() {
    let (remote, ada) = team();
    let before = (ada.export(), remote.refs());
    let mut forged = before.0.clone();
    forged["issues"][0]["status"] = "Complete".into();
    ada.write("../forged.json", forged.to_string());
    ada.agent("export ../forged.zip").success();

    for file in ["forged.json", "forged.zip"] {
        ada.agent(format!("import ../{file} --storage-dir ../in-{file}")).success();
        ada.agent(format!("sync --storage-dir ../in-{file}")).refused(NOT_JOINED);
        let clone = remote.join();
        clone.agent(["import", ada.home.join(file).to_str().unwrap()]).success();
        clone.agent("sync").refused(NOT_JOINED);
    }
    ada.agent("new Smuggled --storage-dir ../own").success();
    ada.agent("sync --storage-dir ../own").refused(NOT_JOINED);
    ada.agent("sync").success();
    assert_eq!((ada.export(), remote.refs()), before);

    let joined = Remote::new();
    let empty = joined.join();
    empty.sync();
    empty
        .agent(["import", ada.home.join("forged.json").to_str().unwrap()])
        .refused("only a person");
}

#[test]
fn only_the_key_joins_over_http_and_only_the_destination_that_was_shown() {
    let (remote, stranger) = (Remote::new(), Remote::new());
    let ada = remote.join();
    ada.agent("new One").success();
    let server = ada.serve();
    let asked = server.post("/v1/sync", &[], &json!({})).json();
    assert_includes(
        &asked,
        json!({ "error": { "code": "not-joined" }, "join": { "tickets": 1, "remoteHasBoard": false, "destination": { "url": remote.url() } } }),
    );
    let destination = &asked["join"]["destination"];
    assert_eq!(server.post("/v1/sync/join", &[], destination).status, 403);

    let bearer = format!("Bearer {}", ada.key());
    ada.git(["remote", "set-url", "origin", &stranger.url()]);
    assert_eq!(
        server.post("/v1/sync/join", &[("authorization", &bearer)], destination).status,
        409
    );
    assert_eq!((remote.refs(), stranger.refs()), (String::new(), String::new()));

    ada.git(["remote", "set-url", "origin", &remote.url()]);
    assert_includes(&server.join(&ada.key()), json!({ "error": null, "url": remote.url() }));
}

#[test]
fn an_empty_board_from_outside_the_workspace_only_receives_until_a_person_agrees() {
    let (remote, _) = team();
    let clone = remote.join();
    let before = remote.refs();
    let run = |line| clone.run(line).env("DOSTUFF_STORAGE_DIR", clone.home.join("everywhere"));
    for _ in 0..2 {
        run("sync").output().success();
    }
    assert_contains(&run("list").output().stdout, "Fix login");
    run("new Private").output().success();
    run("sync").output().refused(NOT_JOINED);
    assert_eq!(remote.refs(), before);

    run("sync").terminal("y").output().success();
    run("new Shared").output().success();
    assert_eq!(run("sync --json").output().json()["sent"]["tickets"], 1);
}

#[test]
fn the_question_tells_of_imports_and_of_a_push_url_that_has_no_board() {
    let (_remote, ada) = team();
    let stranger = Remote::new();
    ada.git(["config", "remote.origin.pushurl", &stranger.url()]);
    ada.agent("sync").refused(&stranger.url());
    let question = ada.run("sync").terminal("n").output().stderr;
    assert_contains(&question, "start a board there");
    assert!(!question.contains("imported"), "{question}");

    ada.write("sheet.csv", "Title\nFrom a file\n");
    ada.person("import sheet.csv").success();
    assert_contains(&ada.run("sync").terminal("n").output().stderr, "imported from a file");
}
