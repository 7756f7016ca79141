//! What a later version has written is kept and passed on, and whatever is unknown is locked.
//! And a file's word on who made a change carries no authority.

use serde_json::{Value, json};

use crate::support::{Remote, Repo, assert_contains, assert_includes, batch, converge};

/// Plants a change to DS-001 that is later than any other, and syncs `clone`.
fn plant(remote: &Remote, clone: &Repo, keys: Value) {
    let id = &dostuff_model::hash_of(keys.to_string().as_bytes())[..32];
    let now = dostuff_store::now().millis();
    let mut change =
        json!({ "id": id, "at": now + 1, "step": 0, "role": "person", "command": &id[..16] });
    change.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let line = json!({ "kind": "ticket", "guid": clone.ticket("1")["guid"], "changes": [change] });
    remote.plant(&[batch(format!("{{\"batch\":1}}\n{line}\n"))]);
    assert_includes(&clone.sync(), json!({ "received": { "changes": 1 }, "setAside": [] }));
}

#[test]
fn unknown_keys_and_roles_are_passed_on_by_sync_and_by_archive() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    let note = json!({ "field": "note/n1", "value": { "text": "Seen" }, "role": "reviewer", "signature": { "key": 7 } });
    plant(&remote, &ada, note);

    let other = Remote::new();
    let bob = other.join();
    let archive = ada.home.join("board.zip").display().to_string();
    ada.agent(["export", &archive]).success();
    bob.person(["import", &archive]).success();
    remote.bare.git("update-ref -d refs/dostuff/log");
    for (clone, remote) in [(&ada, &remote), (&bob, &other)] {
        clone.sync();
        let sent = remote.bare.git("grep -h Seen refs/dostuff/log");
        assert_contains(&sent, r#""role":"reviewer""#);
        assert_contains(&sent, r#""signature":{"key":7}"#);
        clone.agent("doctor").success();
    }
}

#[test]
fn a_ticket_with_an_unknown_status_is_locked_even_in_an_open_project() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    ada.person("project edit --policy open").success();
    plant(&remote, &ada, json!({ "field": "status", "value": "Parked" }));
    for line in ["edit 1 --tag x", "move 1 planned", "claim 1", "edit 1 -d Text"] {
        ada.agent(line).refused("a later version of dostuff wrote the status of DS-001");
    }
    assert_contains(&ada.agent("show 1").stdout, "Parked");
    ada.person("move 1 planned").success();
    ada.agent("claim 1").success();
}

#[test]
fn a_field_with_an_unknown_author_or_value_is_locked() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    ada.person("project edit --policy open").success();
    plant(&remote, &ada, json!({ "field": "description", "value": "Agreed", "role": "reviewer" }));
    plant(&remote, &ada, json!({ "field": "priority", "value": "Blocker" }));
    ada.agent("edit 1 -d Mine").refused("wrote the description of DS-001");
    ada.agent("edit 1 --priority low").refused("wrote the priority of DS-001");
    ada.agent("edit 1 --title Free").success();
    ada.person("edit 1 -d Mine --priority low").success();
}

#[test]
fn a_check_is_an_author_that_is_no_person() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    ada.person("edit 1 -d Mine").success();
    plant(
        &remote,
        &ada,
        json!({ "field": "description", "value": "Its", "role": "check", "name": "tests" }),
    );
    let ticket = ada.ticket("1");
    assert_eq!(ticket["description"], "Mine");
    assert_eq!(
        ticket["conflicts"][0]["values"][1]["by"],
        json!({ "kind": "check", "name": "tests" })
    );
}

#[test]
fn an_import_that_credits_a_person_does_not_outrank_anyone() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One"]);
    let mut export = bob.export();
    ada.agent("move 1 planned").success();
    let at = dostuff_store::now().plus_millis(5_000);
    let issue = &mut export["issues"][0];
    issue["status"] = json!("Complete");
    issue["updatedAt"] = json!(at);
    issue["statusHistory"] =
        json!([{ "status": "Complete", "at": at, "by": "user", "source": "ada" }]);
    let eve = remote.join();
    eve.write("export.json", export.to_string());
    eve.agent("import export.json").success();
    converge(&[&eve, &ada, &bob]);

    let ticket = ada.ticket("1");
    assert_eq!(ticket["status"], "Planned");
    assert_includes(
        &ticket["conflicts"][0]["values"][1],
        json!({ "value": "Complete", "by": { "kind": "person", "name": "ada" } }),
    );
}
