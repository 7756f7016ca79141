//! How an ask ends, what its agent hears, and where the ticket goes.

use serde_json::json;

use super::{bot, handed_in, outcome, person, working};
use crate::support::{Repo, assert_contains, assert_includes, eventually, texts};

#[test]
fn asking_again_replaces_the_request_and_keeps_the_new_note() {
    let repo = handed_in();
    let first = outcome(&repo)["ask"].take();
    let again = "request 1 complete -m 'Tests fail, do not approve'";
    bot(&repo, &[again]);
    assert_eq!(repo.ticket("1")["pendingClose"]["note"], "Tests fail, do not approve");
    let old = repo.agent(["wait", "1", "--ask", first.as_str().unwrap()]).success();
    assert_contains(&old.stdout, "has ended.\nIt was replaced by the request r");

    let before = repo.ticket("1")["updatedAt"].take();
    bot(&repo, &[again, "request 1 complete"]);
    assert_eq!(repo.ticket("1")["updatedAt"], before);
}

#[test]
fn an_ask_ends_with_its_ticket_and_only_an_undo_brings_it_back() {
    for (ending, return_to_board, reason) in [
        ("move 1 closed", "move 1 verification", "The ticket was moved to Closed by ada."),
        ("trash 1", "restore 1", "The ticket was moved to the trash by ada."),
        ("edit 1 --archive", "edit 1 --unarchive", "The ticket was archived by ada."),
    ] {
        let repo = handed_in();
        bot(&repo, &["propose 1 --title Less -m Why"]);
        let asks = || repo.serve().get("/v1/tickets/1/review").json()["asks"].take();
        let open = asks();
        let ended = repo.person(ending).success();
        assert_contains(&ended.stderr, "the request to complete and the proposal for the title");
        for ask in texts(&open, "id") {
            let outcome = repo.agent(["wait", "1", "--json", "--ask", &ask]).json();
            assert_includes(&outcome, json!({ "verdict": "ended", "reason": reason }));
        }

        person(&repo, &["undo"]);
        assert_eq!(asks(), open);
        person(&repo, &[ending, return_to_board]);
        assert_eq!(asks(), json!([]));
        repo.person("approve 1").refused("awaits no decision");
    }
}

#[test]
fn taking_the_work_back_ends_a_request_and_leaves_a_proposal() {
    for target in ["complete", "close"] {
        let repo = working();
        bot(&repo, &["propose 1 --title Less -m Why", "move 1 verification"]);
        let ask = repo.agent(format!("request 1 {target} --agent bot --json")).json()["ask"].take();
        bot(&repo, &["move 1 working", "move 1 verification"]);
        assert_eq!(repo.ticket("1")["pendingClose"], json!(null));
        let ended = repo.agent(["wait", "1", "--ask", ask.as_str().unwrap()]).success();
        assert_contains(&ended.stdout, "The ticket was moved to Working by bot (agent).");
        assert_includes(&outcome(&repo), json!({ "verdict": "pending" }));
        person(&repo, &["approve 1"]);
        assert_includes(&repo.ticket("1"), json!({ "status": "Verification", "title": "Less" }));
    }
}

#[test]
fn a_wait_never_takes_a_verdict_from_a_lane() {
    let cases: [(&[&str], &str, &str); 7] = [
        (&["move 1 complete -m Nice"], "approved", "Nice"),
        (&["move 1 closed"], "ended", "moved to Closed by ada"),
        (&["move 1 working"], "ended", "moved to Working by ada"),
        (&["approve 1", "move 1 working"], "ended", "since been moved to Working"),
        (&["deny 1 -m No", "move 1 complete"], "ended", "since been moved to Complete"),
        (&["approve 1", "undo", "deny 1 -m No"], "denied", "No"),
        (&["undo 1"], "ended", "taken back by ada"),
    ];
    for (lines, verdict, reason) in cases {
        let repo = handed_in();
        person(&repo, lines);
        let outcome = outcome(&repo);
        assert_eq!(outcome["verdict"], verdict, "{lines:?}");
        assert_contains(outcome["reason"].as_str().unwrap(), reason);
    }

    let repo = working();
    person(&repo, &["move 1 closed"]);
    repo.agent("wait 1").refused("awaits no decision");
}

#[test]
fn a_wait_stays_with_the_ask_that_it_began_on() {
    let repo = handed_in();
    let mut mcp = repo.mcp();
    let params = json!({ "name": "wait_for_decision", "arguments": { "id": 1 } });
    mcp.send(json!({ "jsonrpc": "2.0", "id": "wait", "method": "tools/call", "params": params }));
    // Messages are taken in order, so the wait has begun once this is answered.
    mcp.request("ping", json!({}));
    bot(&repo, &["propose 1 --title Less -m Why"]);
    person(&repo, &["move 1 complete"]);
    let reply = mcp.receive()["result"]["content"][0]["text"].take();
    let outcome = serde_json::from_str(reply.as_str().unwrap()).unwrap();
    assert_includes(&outcome, json!({ "verdict": "approved", "target": "Complete" }));
}

#[test]
fn a_denied_completion_goes_back_to_working_however_full_that_is() {
    let repo = handed_in();
    person(&repo, &["config set activeLaneCap 1", "new Other --status working"]);
    assert_contains(&repo.person("deny 1").success().stderr, "send it back to Working");
    assert_includes(&repo.ticket("1"), json!({ "status": "Working", "claim": { "agent": "bot" } }));

    person(&repo, &["undo"]);
    let denial = json!({ "op": "decide", "tickets": ["1"], "verdict": "denied" });
    assert_eq!(repo.serve().command(Some(&repo.key()), &denial).status, 200);
    assert_eq!(repo.ticket("1")["status"], "Working");
}

#[test]
fn a_ticket_in_verification_with_no_ask_is_shown_to_the_person() {
    let repo = handed_in();
    person(&repo, &["deny 1 --stay -m Later"]);
    assert_eq!(repo.ticket("1")["status"], "Verification");
    assert_eq!(repo.ids("inbox"), ["DS-001"]);
    assert_contains(&repo.agent("inbox").stdout, "in Verification with no request");
    person(&repo, &["edit 1 --archive"]);
    assert!(repo.ids("inbox").is_empty());
    bot(&repo, &["request 1 close"]);
    assert_eq!(repo.ids("inbox"), ["DS-001"]);
}

#[test]
fn work_that_a_person_sends_back_is_offered_and_their_own_is_not() {
    let repo = handed_in();
    person(&repo, &["approve 1", "move 1 working"]);
    assert_eq!(repo.ids("ready"), ["DS-001"]);
    bot(&repo, &["claim"]);
    assert!(repo.ids("ready").is_empty());

    let repo = Repo::with(&["Nameless", "Mine"]);
    repo.agent("move 1 verification").success();
    repo.agent("request 1 complete").success();
    person(&repo, &["deny 1", "move 2 working", "move 2 complete", "undo"]);
    assert_eq!(repo.ids("ready"), ["DS-001"]);
}

#[test]
fn a_ticket_is_not_offered_while_a_request_to_close_it_waits() {
    let repo = Repo::new();
    person(&repo, &["new Login --status planned"]);
    bot(&repo, &["request 1 close"]);
    assert!(repo.ids("ready").is_empty());
    person(&repo, &["deny 1"]);
    assert_eq!(repo.ids("ready"), ["DS-001"]);
}

#[test]
fn proposing_again_keeps_the_new_reason_and_making_the_change_accepts_it() {
    let repo = Repo::with(&["Login"]);
    bot(&repo, &["propose 1 --status planned -m Go", "propose 1 --status planned -m 'Not yet'"]);
    assert_includes(&repo.ticket("1")["proposals"], json!([{ "reason": "Not yet" }]));
    person(&repo, &["move 1 planned"]);
    assert_eq!(outcome(&repo)["verdict"], "approved");
    assert!(repo.ids("inbox").is_empty());
}

#[test]
fn work_with_no_claim_is_offered_once_it_is_sent_back_or_has_gone_quiet() {
    let repo = Repo::with(&["Sent back", "Quiet"]);
    bot(&repo, &["request 1 close"]);
    person(&repo, &["deny 1 --send-back"]);
    repo.agent("move 2 working").success();
    assert_eq!(repo.ids("ready"), ["DS-001"]);
    person(&repo, &["config set claimLeaseMinutes 0.001"]);
    eventually("the quiet ticket is offered", || repo.ids("ready").len() == 2);
    assert_eq!(repo.serve().get("/v1/tickets?stale=true").json()["count"], 0);
}

#[test]
fn an_approval_does_not_cover_work_that_an_agent_has_finished_again() {
    let repo = handed_in();
    person(&repo, &["project edit default --policy open", "approve 1"]);
    bot(&repo, &["move 1 working", "move 1 complete"]);
    assert_eq!(outcome(&repo)["verdict"], "ended");
}

#[test]
fn an_undo_reports_no_answer_and_no_request_that_is_not_there() {
    let repo = handed_in();
    person(&repo, &["deny 1 -m No"]);
    bot(&repo, &["move 1 verification", "request 1 complete"]);
    let undone = repo.agent("undo --agent bot").success().stdout;
    assert_eq!(undone, "Undone.\nDS-001  Login\n    ended the request for Complete\n");

    bot(&repo, &["move 1 planned"]);
    repo.person("undo").refused("kept the status of DS-001");
}

#[test]
fn a_denial_that_a_new_request_has_overtaken_is_not_half_undone() {
    let repo = handed_in();
    person(&repo, &["deny 1 -m Flaky"]);
    bot(&repo, &["move 1 verification", "request 1 complete -m Again"]);
    let before = repo.export();
    repo.person("undo").refused("nothing was undone");
    assert_eq!(repo.export(), before);
}
