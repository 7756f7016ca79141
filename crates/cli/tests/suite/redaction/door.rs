//! A write that holds a well-known shape of secret is stopped before it is stored.

use serde_json::json;

use crate::support::{Repo, assert_contains};

/// In two parts, so that no scanner takes this file for a leak.
fn token() -> String {
    ["ghp", "_Zq7Lm2Vk9Rt4Wb8Nc3Hd6Zq7Lm2Vk9Rt4Wb8"].concat()
}

#[test]
fn an_agent_is_refused_on_every_face_without_an_echo() {
    let repo = Repo::with(&["One"]);
    let text = format!("export TOKEN={}", token());
    repo.write("ci.log", &text);
    let server = repo.serve();
    let before = repo.export();
    let edit = json!({ "op": "edit", "tickets": ["1"], "patch": { "note": text } });
    let json_type = [("Content-Type", "application/json")];
    let mut answers = vec![
        server
            .call(&[], "update_ticket_progress", json!({ "id": "1", "recordEntry": text }))
            .unwrap_err(),
        server.post("/v1/commands?keepSecrets=true", &[], &edit).body,
        server.post("/api/tasks/DS-1/comments", &json_type, &json!({ "body": text })).body,
    ];
    for args in [
        &["new", &text][..],
        &["note", "1", &text],
        &["edit", "1", "-d", &text],
        &["edit", "1", "--tag", &token()],
        &["edit", "1", "--task", &text],
        &["edit", "1", "--block", &text],
        &["propose", "1", "--criteria", &text, "--reason", "Why"],
        &["request", "1", "close", "--note", &text],
        &["attach", "1", "ci.log"],
    ] {
        answers
            .push(repo.agent(Vec::from_iter(args.iter().map(|word| word.to_string()))).to_string());
    }
    for answer in answers {
        assert_contains(&answer, "looks like a GitHub token");
        assert!(!answer.contains(&token()[4..]), "{answer}");
    }
    assert_eq!(repo.export(), before);
    assert!(!repo.storage().join("blobs").exists());
}

#[test]
fn a_person_is_asked_and_an_agent_may_then_edit_around_it() {
    let repo = Repo::with(&["One"]);
    let edit = ["edit", "1", "-d", &token()];
    repo.run(edit).terminal("n").output().refused("store what looks like a GitHub token");
    assert_eq!(repo.ticket("1")["description"], "");
    repo.person(edit).success();

    repo.agent(["edit", "1", "-d", &format!("{} and more", token())]).success();
    repo.agent("propose 1 -d Shorter --reason Why").success();
    repo.agent(["note", "1", &token()]).refused("looks like a GitHub token");
}

#[test]
fn the_web_api_takes_a_persons_secret_only_when_told_to_keep_it() {
    let repo = Repo::with(&["One"]);
    let server = repo.serve();
    let key = format!("Bearer {}", repo.key());
    let person = [("Authorization", key.as_str())];
    let edit = json!({ "op": "edit", "tickets": ["1"], "patch": { "note": token() } });
    let asked = server.post("/v1/commands", &person, &edit);
    assert_eq!((asked.status, &asked.json()["error"]["code"]), (422, &json!("secret")));
    assert_eq!(server.post("/v1/commands?keepSecrets=true", &person, &edit).status, 200);
}

#[test]
fn an_example_key_passes() {
    let repo = Repo::with(&["One"]);
    repo.agent("note 1 'Set AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE'").success();
}

#[test]
fn an_import_takes_them_and_says_where_they_are() {
    let repo = Repo::new();
    repo.write("sheet.csv", format!("Title,Description\nOne,fine\nTwo,{}\n", token()));
    let archive = repo.home.join("board.zip").display().to_string();
    let from_sheet = repo.agent("import sheet.csv").success();
    repo.agent(["export", &archive]).success();
    for said in [from_sheet, Repo::new().agent(["import", &archive]).success()] {
        assert_contains(&said.stderr, "DS-002 holds what looks like a GitHub token");
        assert!(!said.to_string().contains(&token()));
    }
}

#[test]
fn a_token_is_stopped_in_a_coloured_log_and_as_an_agents_name() {
    let repo = Repo::with(&["One"]);
    repo.agent(["note", "1", &format!("token: \x1b[1;31m{}\x1b[0m", token())])
        .refused("Look for \"ghp_\"");
    let said = repo.agent(["new", "Two", "--agent", &token()]).refused("a GitHub token");
    assert!(!said.stderr.contains(&token()), "{said}");
}
