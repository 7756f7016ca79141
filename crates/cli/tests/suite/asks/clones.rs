//! One ask that is answered in two clones.

use serde_json::{Value, json};

use super::{bot, outcome, person};
use crate::support::{Remote, Repo, assert_contains, assert_includes, converge, texts};

/// Two clones that have synced after the agent's `lines`, and again after each has answered.
fn answered(lines: &[&str], answers: [&str; 2]) -> (Remote, Repo, Repo) {
    let remote = Remote::new();
    let [here, there] = remote.clones(&["Login", "Schema"]);
    bot(&here, lines);
    converge(&[&here, &there]);
    person(&here, &[answers[0]]);
    person(&there, &[answers[1]]);
    converge(&[&here, &there]);
    (remote, here, there)
}

fn conflicts(repo: &Repo) -> Value {
    repo.ticket("1")["conflicts"].take()
}

fn settle(repo: &Repo, verdict: &str) {
    let values = conflicts(repo)[0]["values"].take();
    let chosen = values.as_array().unwrap().iter().find(|value| value["value"] == verdict);
    repo.person(["settle", "1", chosen.unwrap()["id"].as_str().unwrap()]).success();
    assert_eq!(conflicts(repo), Value::Null);
}

#[test]
fn opposite_answers_to_a_request_are_one_conflict() {
    let hand_in = ["claim 1", "move 1 verification", "request 1 complete"];
    for (denial, lane) in
        [("deny 1 -m Flaky", "Working"), ("deny 1 -m Flaky --stay", "Verification")]
    {
        let (_remote, here, there) = answered(&hand_in, ["approve 1 -m Fine", denial]);
        let values = json!([{ "value": "denied", "reason": "Flaky" }, { "value": "approved", "reason": "Fine" }]);
        let conflict = json!([{ "field": "decision", "item": "Complete", "values": values }]);
        assert_includes(&conflicts(&here), conflict.clone());
        let inbox = here.agent("inbox").stdout;
        assert_contains(
            &inbox,
            "ada in another clone, just now, shown now\n      denied\n        Flaky",
        );
        assert_contains(&inbox, "ada in this clone, just now\n      approved\n        Fine");
        assert_eq!(outcome(&here)["verdict"], "pending");

        settle(&here, "denied");
        assert_includes(
            &outcome(&here),
            json!({ "verdict": "denied", "reason": "Flaky", "status": lane }),
        );
        assert_eq!(here.ticket("1")["claim"]["agent"], "bot");

        assert_contains(&here.person("undo").success().stdout, "brought back the conflict");
        assert_includes(&conflicts(&here), conflict);
        assert_eq!(here.agent("inbox").stdout.matches("in another clone").count(), 1);
        settle(&here, "approved");
        converge(&[&here, &there]);
        assert_includes(&outcome(&there), json!({ "verdict": "approved", "status": "Complete" }));
        assert_eq!(conflicts(&there), Value::Null);
    }
}

#[test]
fn keeping_the_denial_of_a_proposal_takes_back_its_effects() {
    let propose = ["propose 1 --title Less --link blocked-by 2 -m Why"];
    for (verdict, title, blockers) in [("denied", "Login", 0), ("approved", "Less", 1)] {
        let (_remote, here, _there) = answered(&propose, ["approve 1", "deny 1 -m No"]);
        assert_eq!(texts(&conflicts(&here), "field"), ["ruling"]);
        settle(&here, verdict);
        assert_eq!(here.ticket("1")["title"], title);
        assert_eq!(here.ticket("2")["links"].as_array().unwrap().len(), blockers);
        assert_eq!(outcome(&here)["verdict"], verdict);
    }
}

#[test]
fn undoing_a_settled_conflict_brings_it_back_whichever_value_was_kept() {
    for kept in ["Mine", "Theirs"] {
        let (_remote, here, there) =
            answered(&[], ["edit 1 --title Mine", "edit 1 --title Theirs"]);
        let values = |repo: &Repo| {
            let values = conflicts(repo)[0]["values"].take();
            (texts(&values, "value"), texts(&values, "at"))
        };
        let before = values(&here);
        settle(&here, kept);
        let mut last = here.person("undo --json").json()["command"].take();
        for _ in 0..2 {
            converge(&[&here, &there]);
            assert_eq!(values(&there), before);
            last = here.person(["undo", "--json", "--command", last.as_str().unwrap()]).json()["command"].take();
            assert_eq!(
                (conflicts(&here), here.ticket("1")["title"].take()),
                (Value::Null, kept.into())
            );
            last = here.person(["undo", "--json", "--command", last.as_str().unwrap()]).json()["command"].take();
        }
    }
}

#[test]
fn a_request_that_crossed_a_move_in_another_clone_does_not_come_back() {
    let remote = Remote::new();
    let [here, there] = remote.clones(&["Login"]);
    bot(&here, &["move 1 verification"]);
    converge(&[&here, &there]);
    bot(&here, &["request 1 complete"]);
    person(&there, &["move 1 closed"]);
    converge(&[&here, &there]);
    assert_eq!(outcome(&here)["verdict"], "ended");
    person(&here, &["move 1 verification"]);
    here.person("approve 1").refused("awaits no decision");
}

#[test]
fn an_edit_that_crossed_the_answers_stays_a_conflict_of_its_own() {
    let remote = Remote::new();
    let [here, there] = remote.clones(&["Login"]);
    bot(&here, &["propose 1 --title Less -m Why"]);
    converge(&[&here, &there]);
    person(&here, &["approve 1"]);
    person(&there, &["deny 1", "edit 1 --title Mine"]);
    converge(&[&here, &there]);
    let both = conflicts(&here);
    assert_eq!(texts(&both, "field"), ["title", "ruling"]);
    here.person(["settle", "1", both[1]["values"][1]["id"].as_str().unwrap()]).success();
    assert_eq!(conflicts(&here), json!([both[0]]));
}

#[test]
fn work_that_went_on_after_a_denial_is_part_of_the_one_conflict() {
    let hand_in = ["move 1 verification", "request 1 complete -m First"];
    for (kept, status) in [(0, "Complete"), (1, "Verification")] {
        let remote = Remote::new();
        let [here, there] = remote.clones(&["Login"]);
        bot(&here, &hand_in);
        converge(&[&here, &there]);
        person(&here, &["approve 1"]);
        person(&there, &["deny 1 -m Flaky"]);
        bot(&there, &["move 1 verification", "request 1 complete -m Second"]);
        converge(&[&here, &there]);
        let found = conflicts(&here);
        let values = json!([{ "value": "approved" }, { "value": "denied", "reason": "Flaky" }]);
        assert_includes(&found, json!([{ "field": "decision", "values": values }]));
        here.person(["settle", "1", found[0]["values"][kept]["id"].as_str().unwrap()]).success();
        let ticket = here.ticket("1");
        assert_eq!((&ticket["status"], &ticket["conflicts"]), (&json!(status), &Value::Null));
        assert_eq!(ticket["pendingClose"]["note"] == "Second", status == "Verification");
        let verdict = if status == "Complete" { "approved" } else { "pending" };
        assert_eq!(outcome(&here)["verdict"], verdict);
    }
}

#[test]
fn a_cut_that_crossed_an_approval_is_a_conflict_with_the_approved_text() {
    for (cuts_first, kept) in [(true, "Do A and B"), (false, "Do A")] {
        let remote = Remote::new();
        let [here, there] = remote.clones(&["Login"]);
        bot(
            &here,
            &["edit 1 -d 'Do A and B' --task Test --status verification", "request 1 complete"],
        );
        converge(&[&here, &there]);
        if cuts_first {
            bot(&there, &["edit 1 -d 'Do A' --tick 1"]);
        }
        person(&here, &["approve 1"]);
        assert_eq!(conflicts(&here), Value::Null);
        if !cuts_first {
            bot(&there, &["edit 1 -d 'Do A' --tick 1"]);
        }
        converge(&[&here, &there]);

        let values = json!([{ "value": "Do A" }, { "value": "Do A and B" }]);
        let conflict = json!([{ "field": "description", "values": values }]);
        assert_includes(&conflicts(&here), conflict.clone());
        assert_eq!(here.ids("inbox"), ["DS-001"]);
        settle(&here, kept);
        assert_eq!(here.ticket("1")["description"], kept);
        person(&here, &["undo"]);
        assert_includes(&conflicts(&here), conflict);
    }
}

#[test]
fn an_approval_is_heard_though_the_agent_ended_the_request_in_another_clone() {
    let remote = Remote::new();
    let [here, there] = remote.clones(&["Login"]);
    bot(&here, &["move 1 verification", "request 1 complete"]);
    converge(&[&here, &there]);
    person(&here, &["approve 1"]);
    bot(&there, &["move 1 working"]);
    converge(&[&here, &there]);
    assert_includes(&outcome(&there), json!({ "verdict": "approved", "status": "Complete" }));
}
