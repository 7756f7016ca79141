//! A write that a person has seen planned is committed only if its effects are still those.

use serde_json::json;

use crate::support::{Repo, assert_contains};

#[test]
fn a_previewed_command_runs_only_while_it_would_do_the_same() {
    let repo = Repo::with(&["One", "Two"]);
    let server = repo.serve();
    let key = format!("Bearer {}", repo.key());
    let person = [("Authorization", key.as_str())];
    let undo = json!({ "op": "undoAgent", "agent": "bot" });
    let address = || {
        let preview = server.post("/v1/previews", &person, &undo).json();
        format!("/v1/commands?plan={}", preview["plan"].as_str().unwrap())
    };

    repo.agent("edit 1 --tag a --agent bot").success();
    let shown = address();
    repo.agent("edit 1 --tag b --agent bot").success();
    let refused = server.post(&shown, &person, &undo);
    assert_eq!((refused.status, &refused.json()["error"]["code"]), (409, &json!("stale")));
    assert_eq!(repo.ticket("1")["tags"], json!(["a", "b"]));

    let shown = address();
    repo.agent("edit 2 --tag c --agent other").success();
    assert_eq!(server.post(&shown, &person, &undo).status, 200);
    assert_eq!(repo.ticket("1")["tags"], json!([]));
    assert_ne!(server.post(&shown, &person, &undo).status, 200);
}

#[test]
fn new_ids_do_not_make_a_plan_stale_and_are_never_the_plans_own() {
    let repo = Repo::new();
    let server = repo.serve();
    let create = json!({ "op": "create", "patch": { "title": "One", "addTasks": [{ "text": "A" }], "note": "B" } });
    let guids = [(); 2].map(|()| {
        let plan = server.post("/v1/previews", &[], &create).json()["plan"].take();
        let address = format!("/v1/commands?plan={}", plan.as_str().unwrap());
        server.post(&address, &[], &create).json()["tickets"][0]["guid"].take()
    });
    assert!(guids[0].is_string() && guids[0] != guids[1], "{guids:?}");
}

#[test]
fn a_yes_in_the_terminal_covers_only_what_was_shown() {
    for (line, meanwhile) in [
        ("dostuff undo --by bot", "edit 1 -d Later --agent bot"),
        ("dostuff import --replace other.csv", "new Late --agent bot"),
        ("dostuff redact 'Written by bot'", "note 1 'Written by bot, again'"),
    ] {
        let repo = Repo::with(&["One"]);
        repo.write("other.csv", "Title\nOther\n");
        repo.agent("edit 1 -d 'Written by bot' --agent bot").success();
        let after = std::cell::OnceCell::new();
        let shown = repo.shell().run_and_answer(line, || {
            repo.agent(meanwhile).success();
            after.set(repo.export()).unwrap();
            "y"
        });
        assert_contains(&shown, "would no longer do what was shown");
        assert_eq!(Some(&repo.export()), after.get(), "{line}");
    }
}
