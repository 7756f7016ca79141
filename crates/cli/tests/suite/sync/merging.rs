//! What clones end with, after they worked apart.

use serde_json::{Value, json};

use crate::support::{Remote, Repo, assert_contains, assert_includes, converge, texts};

fn values(ticket: &Value) -> Vec<String> {
    texts(&ticket["conflicts"][0]["values"], "value")
}

#[test]
fn sync_says_what_came_and_went() {
    let remote = Remote::new();
    let (ada, bob) = (remote.join(), remote.join());
    assert_eq!(bob.agent("sync").success().stdout, "Up to date with origin\n");
    assert!(!bob.database().exists() && remote.refs().is_empty());

    ada.person("new 'Fix login'").success();
    let sent = ada.sync();
    assert_includes(
        &sent,
        json!({ "remote": "origin", "sent": { "tickets": 1 }, "bridged": null }),
    );
    let changes = &sent["sent"]["changes"];
    assert_eq!(
        bob.agent("sync").success().stdout,
        format!("Received {changes} changes to 1 ticket\n")
    );
    bob.agent("note 1 Seen").success();
    assert_eq!(bob.agent("sync").success().stdout, "Sent 1 change to 1 ticket\n");

    converge(&[&ada, &bob]);
    let refs = remote.refs();
    assert_eq!(ada.agent("sync").success().stdout, "Up to date with origin\n");
    assert_eq!((remote.refs(), refs.lines().count()), (refs.clone(), 1));
    assert_contains(&refs, "refs/dostuff/log");
}

#[test]
fn edits_to_different_fields_tasks_and_tags_all_survive() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    ada.person("edit 1 --task Reproduce --task Mend --tag old --tag auth").success();
    converge(&[&ada, &bob]);
    ada.person("edit 1 --title 'Fix sign-in' --tag safari --untag old --tick 1 --task Test")
        .success();
    bob.person("edit 1 --priority high --tag ui --tick 2 --task Ship").success();
    converge(&[&ada, &bob]);

    let ticket = ada.ticket("1");
    assert_includes(
        &ticket,
        json!({ "title": "Fix sign-in", "priority": "High", "tags": ["auth", "safari", "ui"] }),
    );
    let mut tasks: Vec<_> = ticket["tasks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|t| format!("{} {}", t["text"], t["done"]))
        .collect();
    tasks.sort();
    assert_eq!(
        tasks,
        [r#""Mend" true"#, r#""Reproduce" true"#, r#""Ship" false"#, r#""Test" false"#]
    );
    assert_eq!(ticket.get("conflicts"), None);
}

#[test]
fn two_values_for_one_field_wait_in_the_inbox_until_a_person_picks() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    ada.person(["edit", "1", "--title", "Ada's title", "--description", "same\nAda's line"])
        .success();
    bob.run(["edit", "1", "--title", "Bob's title", "--description", "same\nBob's line"])
        .env("USER", "bob")
        .terminal("y")
        .output()
        .success();
    ada.sync();
    assert_contains(&bob.agent("sync").success().stdout, "DS-001 has 2 conflicts: Bob's title");
    converge(&[&ada, &bob]);

    let filters = vec![(r"\b[0-9a-f]{8}\b", "VALUE-ID"), (r"just now|\d+m ago", "just now")];
    insta::with_settings!({ filters => filters }, {
        insta::assert_snapshot!(ada.agent("inbox"), @r"
        exit: 0
        --- stdout
        DS-001  Bob's title
          Conflict over the title
            VALUE-ID bob in another clone, just now, shown now
              Bob's title
            VALUE-ID ada in this clone, just now
              Ada's title
          Conflict over the description
            VALUE-ID bob in another clone, just now, shown now
              same
              Bob's line
            VALUE-ID ada in this clone, just now
              - Bob's line
              + Ada's line
        --- stderr
        Keep a value with `dostuff settle ID VALUE`, or edit the field to write a third.
        ");
    });
    let ticket = ada.ticket("1");
    assert_eq!(values(&ticket), ["Bob's title", "Ada's title"]);
    let hers = ticket["conflicts"][0]["values"][1]["id"].as_str().unwrap();
    ada.agent(["settle", "1", hers]).refused("only a person can settle a conflict on DS-001");
    ada.agent("edit 1 --description Mine").refused("has two values, and one is a person's");
    ada.person("settle 1 00000000").refused("no open conflict of DS-001 has the value");

    assert_contains(
        &ada.person(["settle", "1", hers]).success().stdout,
        "with 1 to go: Ada's title",
    );
    bob.person("edit 1 --description 'A third'").success();
    converge(&[&ada, &bob]);
    assert_includes(&bob.ticket("1"), json!({ "title": "Ada's title", "description": "A third" }));
    assert_eq!(bob.ids("inbox"), [""; 0]);
}

#[test]
fn keeping_the_value_that_shows_ends_the_conflict_too() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    ada.person("edit 1 --priority low").success();
    bob.person("edit 1 --priority high").success();
    converge(&[&ada, &bob]);
    let ticket = ada.ticket("1");
    ada.person(["settle", "1", ticket["conflicts"][0]["values"][0]["id"].as_str().unwrap()])
        .success();
    converge(&[&ada, &bob]);
    assert_eq!((&bob.ticket("1")["priority"], bob.ids("inbox").len()), (&json!("High"), 0));
}

#[test]
fn a_persons_complete_beats_an_agents_later_move_in_either_order() {
    for person_first in [true, false] {
        let remote = Remote::new();
        let [ada, bob] = remote.clones(&["Fix login"]);
        ada.person("project edit default --policy open").success();
        converge(&[&ada, &bob]);
        ada.person("move 1 complete --note 'Works in Safari'").success();
        bob.agent("move 1 working").success();
        bob.agent("edit 1 --priority high --note 'Still looking'").success();
        converge(&if person_first { [&ada, &bob] } else { [&bob, &ada] });

        let ticket = bob.ticket("1");
        assert_includes(&ticket, json!({ "status": "Complete", "priority": "High" }));
        assert_eq!(
            texts(&ticket["record"], "text"),
            ["Works in Safari", "Moved to Working", "Still looking"]
        );
        assert_eq!(values(&ticket), ["Complete", "Working"]);
    }
}

#[test]
fn a_trashed_ticket_stays_trashed_and_keeps_the_other_clones_edit() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    ada.person("trash 1").success();
    ada.sync();
    bob.person("edit 1 --title 'Fix sign-in'").success();
    converge(&[&bob, &ada]);
    for clone in [&ada, &bob] {
        assert_eq!(
            (clone.ids("list").len(), clone.ids("list --trash")),
            (0, vec!["DS-001".to_owned()])
        );
    }
    ada.person("restore 1").success();
    converge(&[&ada, &bob]);
    assert_eq!(bob.ticket("1")["title"], "Fix sign-in");
}

#[test]
fn one_number_for_two_tickets_goes_to_the_first_that_was_pushed_and_links_follow() {
    for is_first_older in [true, false] {
        let remote = Remote::new();
        let [ada, bob] = remote.clones(&["Epic"]);
        let mut filings = [(&ada, "First"), (&bob, "Second")];
        if !is_first_older {
            filings.reverse();
        }
        for (clone, title) in filings {
            clone.person(["new", title]).success();
            clone.person("link 1 blocks 2").success();
        }
        ada.sync();
        assert_contains(&bob.agent("sync").success().stdout, "DS-002 is now DS-003: Second");
        converge(&[&ada, &bob]);

        assert_eq!(
            (&bob.ticket("2")["title"], &bob.ticket("3")["title"]),
            (&json!("First"), &json!("Second"))
        );
        let mut blocked = texts(&bob.ticket("1")["links"], "targetId");
        blocked.sort();
        assert_eq!(blocked, ["DS-002", "DS-003"]);
        assert_contains(&bob.agent("log 3").success().stdout, "DS-002 → DS-003");

        let handle = bob.ticket("3")["guid"].as_str().unwrap().replace('-', "")[..12].to_owned();
        let refusal =
            bob.agent("note 2 Done").refused("a sync gave the number DS-002 to another ticket");
        assert_contains(&refusal.stderr, &handle);
        bob.agent(["note", &handle, "Done"]).success();
        bob.person("note 2 'A person may'").success();
        ada.agent("note 2 'Here it never meant another'").success();
    }
}

#[test]
fn two_offline_claims_are_a_conflict() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    ada.person("move 1 planned").success();
    converge(&[&ada, &bob]);
    ada.agent("claim 1 --agent one").success();
    bob.agent("claim 1 --agent two").success();
    for clone in [&ada, &bob, &ada] {
        clone.sync();
    }
    for clone in [&ada, &bob] {
        assert_eq!(values(&clone.ticket("1")), ["two", "one"]);
    }
}

#[test]
fn a_merge_may_overfill_a_lane_and_says_so() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One", "Two"]);
    bob.person("config set activeLaneCap 1").success();
    ada.person("move 1 planned").success();
    bob.person("move 2 planned").success();
    ada.sync();
    assert_eq!(bob.sync()["warnings"], json!(["Planned holds 2 tickets, over its cap of 1"]));
    assert_eq!(bob.ids("list --status planned").len(), 2);
}

#[test]
fn a_shallow_clone_that_wrote_first_gets_the_whole_board_and_stays_shallow() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["1", "2", "3", "4", "5"]);
    for message in ["one", "two"] {
        ada.git(["commit", "--quiet", "--allow-empty", "-m", message]);
    }
    ada.git("push --quiet origin HEAD:main");
    let bob = Repo::without_git();
    bob.git(["clone", "--quiet", "--depth", "1", &remote.url(), "."]);
    bob.person("new Sixth").success();
    converge(&[&bob, &ada]);
    assert_eq!((ada.ids("list").len(), &ada.ticket("6")["title"]), (6, &json!("Sixth")));
    assert_eq!(bob.git("rev-parse --is-shallow-repository"), "true");
}

#[test]
fn attachments_travel_up_to_the_size_setting() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    ada.person("config set sync.maxAttachmentSyncBytes 100").success();
    ada.write("small.txt", "small");
    ada.write("large.txt", "large".repeat(100));
    ada.person("attach 1 small.txt large.txt").success();
    assert_eq!(
        (&ada.sync()["sent"]["files"], &bob.sync()["received"]["files"]),
        (&json!(1), &json!(1))
    );
    assert_contains(
        &bob.agent("show 1").success().stdout,
        "small.txt 5 bytes\n  large.txt 500 bytes, not synced",
    );
    assert_contains(
        &bob.agent("doctor").success().stdout,
        "1 file came from another clone as a name only",
    );

    ada.person("config set sync.maxAttachmentSyncBytes 1000").success();
    converge(&[&ada, &bob]);
    let id = bob.ticket("1")["attachments"][1]["id"].take();
    let served = bob.serve().get(&format!("/v1/tickets/1/attachments/{}", id.as_str().unwrap()));
    assert_eq!(served.body, "large".repeat(100));

    let eve = remote.join();
    eve.person("config set sync.syncAttachments false").success();
    assert_eq!(eve.sync()["received"]["files"], 0);
}

#[test]
fn crlf_text_arrives_whole_and_a_second_sync_makes_no_commit() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    for clone in [&ada, &bob] {
        clone.git("config core.autocrlf true");
    }
    ada.run("edit 1 --description -").stdin("one\r\ntwo\r\n").output().success();
    converge(&[&ada, &bob]);
    assert_contains(&bob.agent("show 1").success().stdout, "  one\n  two\n");
    let refs = remote.refs();
    converge(&[&ada, &bob]);
    assert_eq!(remote.refs(), refs);
}

#[test]
fn undo_takes_back_ones_own_command_and_not_what_a_sync_brought() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    bob.person("edit 1 --tag ui").success();
    ada.person("edit 1 --priority high").success();
    converge(&[&ada, &bob]);
    bob.person("undo").success();
    converge(&[&bob, &ada]);
    assert_includes(&ada.ticket("1"), json!({ "priority": "High", "tags": [] }));
}

#[test]
fn eight_clones_that_push_at_once_all_succeed() {
    let remote = Remote::new();
    let clones: [Repo; 8] = remote.clones(&[]);
    std::thread::scope(|scope| {
        for (n, clone) in clones.iter().enumerate() {
            clone.person(format!("new 'From clone {n}'")).success();
        }
        clones.iter().for_each(|clone| drop(scope.spawn(|| clone.sync())));
    });
    converge(&clones.each_ref());
    let mut ids = clones[0].ids("list");
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 8);
}

#[test]
fn undoing_an_import_that_another_clone_made_first_leaves_the_ticket_its_number() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One"]);
    ada.person("new Two").success();
    for clone in [&ada, &bob] {
        clone.write("sheet.csv", "Title,Status\nFrom a sheet,Planned\n");
        clone.person("import sheet.csv").success();
    }
    converge(&[&ada, &bob]);
    let before = bob.export()["issues"].take();
    bob.person("undo").refused("nothing");
    assert_eq!(bob.export()["issues"], before);
}
