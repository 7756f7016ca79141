//! An agent asks for what it may not do, and waits for the answer.

use std::io::Read;
use std::thread;

use serde_json::{Value, json};

use crate::support::{Repo, assert_contains, assert_includes, texts};

fn working() -> Repo {
    let repo = Repo::with(&["Fix login", "New session store"]);
    repo.person("edit 1 --status working --tag auth --task Old").success();
    repo
}

#[test]
fn a_proposal_changes_nothing_until_a_person_accepts_it() {
    let repo = working();
    repo.agent("edit 1 --title Other").refused("dostuff propose DS-001");
    let refused = repo.mcp().call("update_ticket_draft", json!({ "id": 1, "tags": [] }));
    assert_contains(&refused.unwrap_err(), "propose_change");

    let wish = "propose 1 --title Safari --priority high --untag auth --task New --link blocked-by 2 -m Narrower";
    let made = repo.agent(format!("{wish} --json")).json();
    assert_includes(&made["ticket"], json!({ "title": "Fix login", "tags": ["auth"] }));
    assert_eq!(repo.ticket("2")["links"], json!([]));
    assert_contains(&repo.agent(wish).success().stdout, "unchanged");
    let inbox = repo.agent("inbox").stdout;
    for line in [
        "proposes: Narrower",
        "title: Fix login → Safari",
        "removed tag: auth",
        "added task: New",
        "linked: blocked-by DS-002",
    ] {
        assert_contains(&inbox, line);
    }

    repo.agent("approve 1").refused("only a person");
    repo.run("approve 1").terminal("n").output().refused("nothing was changed");
    repo.person("approve 1").success();
    let ticket = repo.ticket("1");
    assert_includes(&ticket, json!({ "title": "Safari", "priority": "High", "status": "Working" }));
    assert_eq!(
        (&ticket["tags"], texts(&ticket["tasks"], "text")),
        (&json!([]), vec!["Old".into(), "New".into()])
    );
    assert_eq!(texts(&repo.ticket("2")["links"], "targetId"), ["DS-001"]);
    assert!(repo.ids("inbox").is_empty());
    assert_includes(
        &repo.agent("wait 1 --json").json(),
        json!({ "verdict": "approved", "proposal": made["proposal"] }),
    );
}

#[test]
fn a_person_edits_one_proposal_and_denies_another() {
    let repo = working();
    let propose = |args: Value| {
        repo.mcp().call("propose_change", args).unwrap()["proposal"].as_str().unwrap().to_owned()
    };
    let first = propose(
        json!({ "id": 1, "title": "Safari", "type": "bug", "description": "", "reason": "Narrower" }),
    );
    let second = propose(json!({ "id": 1, "verifyCriteria": "None", "reason": "Easier" }));
    repo.person("approve 1").refused(&first).refused(&second);

    repo.person("edit 1 --title Meanwhile").success();
    assert_contains(
        &repo.agent("inbox").stdout,
        "changed since this was proposed\n    title: Meanwhile → Safari",
    );
    let accepted =
        repo.person(["approve", "1", "--proposal", &first, "--title", "Safari 17"]).success();
    assert_contains(&accepted.stderr, "its title changed after it was proposed");
    repo.person(["deny", "1", "--reason", "Keep the bar"]).success();
    repo.person(["approve", "1", "--proposal", &second]).refused("already denied");

    assert_includes(
        &repo.ticket("1"),
        json!({ "title": "Safari 17", "type": "Bug", "verifyCriteria": "" }),
    );
    assert_includes(
        &repo.agent("wait 1 --json").json(),
        json!({ "verdict": "denied", "reason": "Keep the bar" }),
    );
    let earlier = repo.agent(["wait", "1", "--json", "--proposal", &first]).json();
    assert_includes(&earlier, json!({ "verdict": "approved", "edited": true }));
}

#[test]
fn a_proposal_is_no_side_door() {
    let repo = working();
    repo.agent("propose 1 --status complete -m Done").refused("dostuff request DS-001 complete");
    repo.agent(["propose", "1", "--title", "Fix login", "-m", "Same"])
        .refused("would change nothing");
    repo.agent(["propose", "1", "--title", "Other", "-m", " "]).refused("has no reason");
    repo.person("project edit --policy strict").success();
    repo.agent("move 2 planned").refused("dostuff propose DS-002");
    repo.agent("propose 2 --status planned -m Ready").success();

    repo.person("project edit --policy open").success();
    let decide = json!({ "op": "decide", "tickets": ["2"], "verdict": "approved" });
    assert_eq!(repo.serve().command(None, &decide).status, 403);
    repo.person("approve 2").success();
    assert_eq!(repo.ticket("2")["status"], "Planned");
}

#[test]
fn claims_and_proposals_survive_an_export() {
    let repo = working();
    repo.agent("claim 1 --agent a").success();
    repo.agent("propose 1 --title Safari -m Narrower --agent a").success();
    let copy = Repo::new();
    copy.run("import -").stdin(repo.agent("export").stdout).output().success();
    assert_eq!(copy.ticket("1")["claim"]["agent"], "a");
    copy.person("approve 1").success();
    assert_eq!(copy.ticket("1")["title"], "Safari");
}

#[test]
fn waiters_on_every_face_hear_the_verdict_and_block_nobody() {
    let repo = working();
    repo.agent("wait 1").refused("awaits no decision");
    repo.agent("request 1 close").success();
    repo.agent("wait 1 --timeout 0").refused("still pending");
    let (server, mut stdio, mut cli) =
        (repo.serve(), repo.mcp(), repo.run("wait 1 --json").spawn());
    let pending =
        server.call(&[], "wait_for_decision", json!({ "id": 1, "timeoutSeconds": 1 })).unwrap();
    assert_contains(pending["message"].as_str().unwrap(), "still pending");

    let params = json!({ "name": "wait_for_decision", "arguments": { "id": "DS-001" } });
    stdio.send(
        json!({ "jsonrpc": "2.0", "id": "waiting", "method": "tools/call", "params": params }),
    );
    stdio.call("update_ticket_progress", json!({ "id": 2, "recordEntry": "Meanwhile" })).unwrap();
    let over_http = thread::scope(|scope| {
        let waiter =
            scope.spawn(|| server.call(&[], "wait_for_decision", json!({ "id": 1 })).unwrap());
        repo.person(["deny", "1", "--reason", "Still wanted"]).success();
        waiter.join().unwrap()
    });

    let over_stdio = stdio.receive();
    assert_eq!(over_stdio["id"], "waiting");
    let mut printed = String::new();
    cli.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
    for reply in [
        &over_http.to_string(),
        over_stdio["result"]["content"][0]["text"].as_str().unwrap(),
        &printed,
    ] {
        let expected = json!({ "verdict": "denied", "reason": "Still wanted", "target": "Closed" });
        assert_includes(&serde_json::from_str(reply).unwrap(), expected);
    }
}

#[test]
fn a_wait_ends_with_its_client_and_with_its_ticket() {
    let repo = working();
    repo.agent("request 1 close").success();
    let mut stdio = repo.mcp();
    let params = json!({ "name": "wait_for_decision", "arguments": { "id": 1 } });
    stdio.send(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
    assert_eq!(stdio.hang_up(), Some(0));

    repo.person("move 1 complete").success();
    assert_includes(
        &repo.agent("wait 1 --json").json(),
        json!({ "verdict": "ended", "status": "Complete" }),
    );
}

#[test]
fn dates_and_the_assignee_are_refused_over_mcp_and_can_be_proposed() {
    let repo = Repo::with(&["One"]);
    let mut mcp = repo.mcp();
    for (key, value) in
        [("dueDate", "2030-01-02"), ("startDate", "2030-01-01"), ("assignee", "bob")]
    {
        let refusal =
            mcp.call("update_ticket_progress", json!({ "id": 1, key: value })).unwrap_err();
        assert_contains(&refusal, "ask with propose_change");
        mcp.call("propose_change", json!({ "id": 1, "reason": "Agreed", key: value })).unwrap();
        repo.person("approve 1").success();
        assert_eq!(repo.ticket("1")[key], value);
    }
    let filed =
        mcp.call("create_ticket", json!({ "title": "Two", "dueDate": "2030-01-02" })).unwrap();
    assert_eq!(repo.ticket(filed["id"].as_str().unwrap())["dueDate"], "2030-01-02");
}
