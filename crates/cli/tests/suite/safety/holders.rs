//! A name alone does not hold a claim.

use serde_json::{Value, json};

use crate::support::{Mcp, Remote, Repo, assert_contains, assert_includes, converge, skip, texts};

fn planned() -> Repo {
    let repo = Repo::with(&["One", "Two"]);
    repo.person("move 1 2 planned").success();
    repo
}

fn claim(mcp: &mut Mcp, mut args: Value) -> Result<Value, String> {
    args["id"] = 1.into();
    mcp.call("claim_ticket", args)
}

fn hand_in(mcp: &mut Mcp, mut args: Value) -> Result<Value, String> {
    (args["id"], args["status"]) = (1.into(), "Verification".into());
    mcp.call("update_ticket_status", args)
}

#[test]
fn two_open_connections_never_hold_one_ticket() {
    for (variable, args) in [
        ("UNUSED", json!({ "agent": "claude" })),
        ("DOSTUFF_AGENT", json!({})),
        ("CLAUDE_CODE_SESSION_ID", json!({})),
    ] {
        let repo = planned();
        let connect = || Mcp::start(repo.run("mcp").env(variable, "claude"));
        let (mut first, mut second) = (connect(), connect());
        assert_eq!(claim(&mut first, args.clone()).unwrap()["agent"], "claude");
        assert_contains(&claim(&mut second, args.clone()).unwrap_err(), "on another connection");
        assert_contains(&hand_in(&mut second, args.clone()).unwrap_err(), "is held");
        assert!(claim(&mut second, json!({ "agent": "claude", "release": true })).is_err());
        repo.agent("claim 1 --agent claude").refused("on another connection");
        repo.agent("edit 1 --commit abc1234 --agent claude").success();

        // Once the first has ended, however it ended, its name is enough to carry on.
        first.stop(rustix::process::Signal::KILL);
        hand_in(&mut second, args.clone()).unwrap();
        assert!(claim(&mut connect(), args).is_err());
    }
}

#[test]
fn the_first_connection_to_use_a_claim_from_the_command_line_keeps_it() {
    let repo = planned();
    repo.agent("claim 1 --agent a").success();
    let (mut first, mut second) = (repo.mcp(), repo.mcp());
    claim(&mut first, json!({ "agent": "a" })).unwrap();
    assert!(claim(&mut second, json!({ "agent": "a" })).is_err());
}

#[test]
fn a_connections_writes_are_the_holders_without_its_name() {
    let repo = planned();
    let mut mcp = repo.mcp();
    claim(&mut mcp, json!({ "agent": "builder" })).unwrap();
    let before = repo.ticket("1")["claim"]["expiresAt"].take();
    mcp.call("update_ticket_description", json!({ "id": 1, "description": "Rewritten" })).unwrap();
    mcp.call("create_ticket", json!({ "title": "Found on the way" })).unwrap();
    assert!(repo.ticket("1")["claim"]["expiresAt"].as_str() > before.as_str());

    // Another agent may share the connection, and is not the holder for that.
    assert!(claim(&mut mcp, json!({ "agent": "helper" })).is_err());
    hand_in(&mut mcp, json!({})).unwrap();
    repo.person("undo --by builder").success();
    assert_includes(&repo.ticket("1"), json!({ "description": "", "status": "Planned" }));
    assert_eq!(repo.titles(), ["One", "Two"]);
}

#[test]
fn a_connection_is_named_for_its_conversation_or_else_for_its_client() {
    let repo = planned();
    let mut codex = repo.mcp();
    let mut in_thread = |thread: &str, tool: &str, args: Value| {
        let params = json!({ "name": tool, "arguments": args, "_meta": { "threadId": thread } });
        codex.request("tools/call", params)["result"]["isError"] != true
    };
    assert!(in_thread("thread-1", "claim_ticket", json!({ "id": 1 })));
    assert!(!in_thread("thread-2", "claim_ticket", json!({ "id": 1, "agent": "thread-1" })));
    assert!(!in_thread(
        "thread-2",
        "update_ticket_status",
        json!({ "id": 1, "status": "Verification" })
    ));
    repo.run("release 1").env("CODEX_THREAD_ID", "thread-1").output().success();

    let mut gemini = repo.mcp();
    gemini.request("initialize", json!({ "clientInfo": { "name": "gemini-cli-mcp-client" } }));
    let name = claim(&mut gemini, json!({})).unwrap()["agent"].take();
    assert!(name.as_str().unwrap().starts_with("gemini-cli-"), "{name}");
    assert!(hand_in(&mut repo.mcp(), json!({})).is_err());
    assert_eq!(gemini.hang_up(), Some(0));
    hand_in(&mut repo.mcp(), json!({})).unwrap();
}

#[test]
fn namesakes_in_two_clones_do_not_both_hold_a_ticket() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One", "Two"]);
    let (mut at_ada, mut at_bob) = (ada.mcp(), bob.mcp());
    claim(&mut at_ada, json!({ "agent": "claude" })).unwrap();
    converge(&[&ada, &bob]);
    assert!(claim(&mut at_bob, json!({ "agent": "claude" })).is_err());

    for mcp in [&mut at_ada, &mut at_bob] {
        mcp.call("claim_ticket", json!({ "id": 2, "agent": "claude" })).unwrap();
    }
    ada.sync();
    bob.sync();
    assert_eq!(texts(&ada.sync()["conflicts"], "id"), ["DS-002"]);
}

#[test]
fn a_nameless_caller_can_report_progress_but_not_end_a_live_claim() {
    let repo = planned();
    repo.agent("claim 1 --agent a").success();
    for line in ["release 1", "claim 1", "move 1 planned", "move 1 thinking"] {
        repo.agent(line).refused("is held by a");
    }
    assert!(claim(&mut repo.mcp(), json!({ "release": true })).is_err());
    let server = repo.serve();
    assert!(server.call(&[], "claim_ticket", json!({ "id": 1, "release": true })).is_err());
    server.call(&[], "update_ticket_progress", json!({ "id": 1, "commit": "abc1234" })).unwrap();
    server.call(&[], "update_ticket_status", json!({ "id": 1, "status": "Verification" })).unwrap();
    server.call(&[], "request_ticket_complete", json!({ "id": 1 })).unwrap();
    assert_eq!(repo.ticket("1")["claim"]["agent"], "a");

    let in_session = |line| repo.run(line).env("CLAUDE_CODE_SESSION_ID", "s1").output();
    in_session("claim 2 --agent b").success();
    in_session("release 2").success();
}

#[test]
fn a_lease_is_fixed_when_the_claim_is_taken() {
    let repo = planned();
    repo.agent("claim 1 --agent a").success();
    let hasty = |line| repo.run(line).env("DOSTUFF_CLAIM_LEASE_MINUTES", "0.000001").output();
    hasty("claim 1 --agent b").refused("is held by a");
    repo.configure(json!({ "claimLeaseMinutes": 0.000001 }));
    repo.agent("claim 1 --agent b").refused("is held by a");
    assert_eq!(repo.ids("ready"), ["DS-002"]);

    repo.run("claim 2 --agent b").env("DOSTUFF_CLAIM_LEASE_MINUTES", "1000").output().success();
    assert_eq!(repo.ticket("2")["claim"]["stale"], true);
}

#[test]
fn an_import_dates_nothing_in_the_future() {
    let repo = Repo::new();
    repo.configure(json!({ "claimLeaseMinutes": 0.000001 }));
    let issue = json!({ "id": "DS-1", "title": "One", "status": "Planned", "createdAt": "2999-01-01T00:00:00Z" });
    let imported = repo.run("import -").stdin(json!([issue]).to_string()).output().success();
    assert_contains(&imported.stderr, "in the future");
    repo.agent("claim 1 --agent a").success();
    assert!(repo.ticket("1")["updatedAt"].as_str() < Some("2999"));
    repo.agent("claim 1 --agent b").success();
}

#[test]
fn a_claim_lapses_by_this_clock_whatever_another_clone_thought_the_time_was() {
    if which::which("faketime").is_err() {
        return skip("there is no faketime on the PATH");
    }
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One", "Two"]);
    let at = |repo: &Repo, offset: &str, line: &str| {
        repo.sh(&format!("faketime -f {offset} {} {line}", crate::support::BINARY))
    };
    at(&bob, "+400d", "note 1 Early");
    at(&bob, "+400d", "claim 2 --agent far");
    bob.sync();
    ada.sync();
    ada.agent("claim 1 --agent near").success();
    for ticket in ["1", "2"] {
        ada.agent(["claim", ticket, "--agent", "other"]).refused("is held");
    }
    assert!(ada.ids("ready").is_empty());

    let ready: Value = at(&ada, "+2h", "ready --json").parse().unwrap();
    assert_eq!(ready["count"], 2);
    for ticket in [1, 2] {
        assert_contains(&at(&ada, "+2h", &format!("claim {ticket} --agent other")), "Claimed");
    }
}

#[test]
fn a_second_conversation_that_claims_under_the_same_name_is_told() {
    let repo = planned();
    let claim = |session| {
        repo.run("claim 1 --agent claude")
            .env("CLAUDE_CODE_SESSION_ID", session)
            .output()
            .success()
            .stderr
    };
    assert_eq!((claim("first"), claim("first")), (String::new(), String::new()));
    assert_contains(&claim("second"), "another conversation claimed DS-001 as claude");
}
