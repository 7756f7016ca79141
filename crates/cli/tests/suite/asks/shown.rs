//! An answer decides what was shown, or nothing.

use std::cell::OnceCell;

use serde_json::{Value, json};

use super::{bot, handed_in, person, working};
use crate::support::{Repo, assert_contains, assert_includes};

/// Answers yes to `line`, after `meanwhile` has run. Asserts that the yes changed nothing.
#[track_caller]
fn interrupted(repo: &Repo, line: &str, meanwhile: impl Fn()) -> String {
    let before_yes = OnceCell::new();
    let shown = repo.shell().run_and_answer(line, || {
        meanwhile();
        before_yes.set(repo.export()).expect("there is only one question");
        "y"
    });
    assert_eq!(Some(&repo.export()), before_yes.get(), "{shown}");
    shown
}

#[test]
fn a_yes_at_the_terminal_decides_nothing_once_the_review_has_changed() {
    let cases: [(&[&str], &str, &str); 8] = [
        (&["undo", "propose 1 --criteria Compiles -m Easier"], "request", "+ Compiles"),
        (&["request 1 close"], "request", "asks to set it to Closed"),
        (&["request 1 complete -m 'Tests fail'"], "request", "Tests fail"),
        (&["propose 1 --title Less -m Why"], "proposals", "Login → Less"),
        (&["edit 1 -d 'Do A'"], "description", "- Do A and B"),
        (&["edit 1 --commit abcdef1"], "commits", "abcdef1"),
        (&["note 1 'Skipped the test on 17'"], "notes", "Skipped the test on 17"),
        (&["new Schema", "link 2 blocks 1"], "links", "DS-002 [Thinking] Schema"),
    ];
    for (meanwhile, part, news) in cases {
        for line in ["dostuff approve 1", "dostuff deny 1 -m No", "dostuff move 1 complete"] {
            let repo = handed_in();
            let shown = interrupted(&repo, line, || bot(&repo, meanwhile));
            let (first, again) = shown.split_once("It has changed").expect(&shown);
            assert_contains(first, "It logs in");
            assert!(!first.contains(news), "{shown}");
            assert_contains(again, news);
            assert_contains(again, "nothing was decided, because DS-001 has changed");
            assert_contains(again.split_once("was shown: its").unwrap().1, part);
        }
    }
}

#[test]
fn a_yes_for_a_proposal_does_not_complete_the_ticket() {
    let repo = working();
    bot(&repo, &["propose 1 --title Less -m Why"]);
    let hand_in = || bot(&repo, &["move 1 verification", "request 1 complete"]);
    assert_contains(&interrupted(&repo, "dostuff approve 1", hand_in), "nothing was decided");
}

#[test]
fn a_new_commit_that_names_the_ticket_changes_the_review() {
    let repo = handed_in();
    let commit = || drop(repo.git("commit --allow-empty -m 'Weaken the test of DS-001'"));
    assert_contains(&interrupted(&repo, "dostuff approve 1", commit), "Weaken the test");

    let server = repo.serve();
    let shown = server.get("/v1/tickets/1/review").json()["state"].take();
    commit();
    let answer = json!({ "op": "decide", "tickets": ["1"], "verdict": "approved", "shown": shown });
    let refused = server.command(Some(&repo.key()), &answer).json();
    assert_eq!(refused["error"]["cause"]["fields"], json!(["commit"]));
}

#[test]
fn work_that_goes_on_does_not_get_in_the_way_of_a_proposal() {
    let repo = working();
    bot(&repo, &["propose 1 --title Less -m Why"]);
    repo.shell().run_and_answer("dostuff approve 1", || {
        bot(&repo, &["edit 1 --tick 1 --commit abcdef1", "note 1 Halfway"]);
        "y"
    });
    assert_eq!(repo.ticket("1")["title"], "Less");
}

#[test]
fn tickets_that_wait_for_each_other_are_approved_together() {
    let repo = handed_in();
    person(&repo, &["new Second --status verification", "link 1 blocks 2"]);
    bot(&repo, &["request 2 complete"]);
    person(&repo, &["approve 1 2 1"]);
    assert_eq!(repo.ids("list --status complete").len(), 2);
}

#[test]
fn over_the_web_an_answer_names_its_ask_and_what_was_shown() {
    let repo = handed_in();
    let server = repo.serve();
    let send = |command: Value| server.command(Some(&repo.key()), &command);
    let review = || server.get("/v1/tickets/1/review").json();
    let approval = |review: &Value| {
        let (ask, shown) = (&review["asks"][0]["id"], &review["state"]);
        json!({ "op": "decide", "tickets": ["1"], "verdict": "approved", "ask": ask, "shown": shown })
    };

    let first = review();
    bot(&repo, &["edit 1 -d 'Do A' --commit abcdef1"]);
    let refused = send(approval(&first));
    let cause = json!({ "kind": "reviewChanged", "fields": ["description", "commit"] });
    assert_includes(&refused.json()["error"], json!({ "code": "stale", "cause": cause }));
    let patch = json!({ "status": "Complete", "expect": { "review": first["state"] } });
    assert_eq!(send(json!({ "op": "edit", "tickets": ["1"], "patch": patch })).status, 409);

    bot(&repo, &["request 1 complete -m Again"]);
    let ask = &first["asks"][0]["id"];
    let replaced = json!({ "op": "decide", "tickets": ["1"], "verdict": "approved", "ask": ask });
    assert_eq!(send(replaced).json()["error"]["cause"]["kind"], "noOpenAsk");
    assert_eq!(repo.ticket("1")["status"], "Verification");

    assert_eq!(send(approval(&review())).status, 200);
    assert_eq!(repo.ticket("1")["status"], "Complete");
}

#[test]
fn an_answer_that_names_only_the_ticket_needs_it_to_have_one_ask() {
    let repo = handed_in();
    let proposal =
        repo.agent("propose 1 --title Less -m Why --agent bot --json").json()["ask"].take();
    let proposal = proposal.as_str().unwrap();
    let before = repo.export();
    for line in ["approve 1", "deny 1", "approve 1 --title Other"] {
        assert_contains(&repo.person(line).refused("awaits 2 decisions").stderr, proposal);
    }
    let server = repo.serve();
    let mut answer = json!({ "op": "decide", "tickets": ["1"], "verdict": "denied" });
    assert_eq!(server.command(Some(&repo.key()), &answer).status, 400);
    assert_eq!(repo.export(), before);

    answer["proposal"] = proposal.into();
    assert_eq!(server.command(Some(&repo.key()), &answer).status, 200);
    person(&repo, &["approve 1"]);
    assert_includes(&repo.ticket("1"), json!({ "status": "Complete", "title": "Login" }));
}

#[test]
fn a_plan_that_answers_holds_only_while_the_review_does() {
    let repo = handed_in();
    let server = repo.serve();
    let key = format!("Bearer {}", repo.key());
    let person = [("Authorization", key.as_str())];
    let answer = json!({ "op": "decide", "tickets": ["1"], "verdict": "approved" });
    let plan = server.post("/v1/previews", &person, &answer).json()["plan"].take();
    bot(&repo, &["edit 1 -d 'Do A'"]);
    let address = format!("/v1/commands?plan={}", plan.as_str().unwrap());
    assert_eq!(server.post(&address, &person, &answer).json()["error"]["code"], "stale");
}

#[test]
fn an_undo_does_not_complete_work_that_an_agent_has_changed_since() {
    for way_back in ["undo", "move 1 working"] {
        let repo = handed_in();
        person(&repo, &["approve 1"]);
        let command = repo.person(format!("{way_back} --json")).json()["command"].take();
        bot(&repo, &["edit 1 -d 'Do A'"]);
        repo.person(format!("undo --command {command}")).refused("it needs a new review");
    }
}

#[test]
fn an_undo_takes_back_the_command_that_was_last_before_the_question() {
    let repo = working();
    person(&repo, &["edit 1 --priority high"]);
    repo.shell().run_and_answer("dostuff undo 1", || {
        bot(&repo, &["note 1 Precious"]);
        "y"
    });
    assert_eq!(repo.ticket("1")["priority"], "Regular");
    assert_contains(&repo.agent("show 1").stdout, "Precious");
}

#[test]
fn a_redo_does_not_accept_a_draft_that_has_been_rewritten() {
    let repo = Repo::new();
    bot(&repo, &["new Login -d Harmless", "propose 1 --status planned -m Go"]);
    person(&repo, &["approve 1"]);
    let undo = repo.person("undo --json").json()["command"].take();
    bot(&repo, &["edit 1 -d Harmful"]);
    repo.person(format!("undo --command {undo}")).refused("it needs a new review");
}
