//! The bridge to DoStuff's ref, against a peer that behaves as DoStuff does.

use serde_json::{Value, json};

use super::peer::{Peer, STATE, items, push};
use crate::support::{Remote, Repo, assert_contains, assert_includes, converge, texts};

/// DoStuff filed these tickets, and a clone of ours has read them.
pub fn team(titles: &[&str]) -> (Remote, Peer, Repo) {
    let remote = Remote::new();
    let (mut dot, ada) = (Peer::new(&remote, "dot"), remote.join());
    for title in titles {
        dot.create(title);
    }
    dot.sync();
    ada.sync();
    (remote, dot, ada)
}

/// What both programs have of a ticket. `target` names the end of a link.
fn common(ticket: &Value, target: impl Fn(&Value) -> Value) -> Value {
    let sorted = |key: &str, part: &dyn Fn(&Value) -> Value| {
        let mut parts: Vec<_> = items(&ticket[key]).iter().map(part).collect();
        parts.sort_by_key(Value::to_string);
        parts
    };
    let keys = "guid id number title description verifyCriteria type priority status createdAt";
    json!({
        "fields": keys.split(' ').map(|key| &ticket[key]).collect::<Vec<_>>(),
        "request": [ticket["pendingClose"]["target"], ticket["pendingClose"]["note"]],
        "tasks": items(&ticket["tasks"]).iter().map(|t| json!([t["id"], t["text"], t["done"]])).collect::<Value>(),
        "tags": sorted("tags", &Value::clone),
        "record": sorted("record", &|entry| json!([entry["at"], entry["author"], entry["text"]])),
        "commits": sorted("commits", &|commit| commit["sha"].clone()),
        "attachments": sorted("attachments", &|file| json!([file["id"], file["name"]])),
        "links": sorted("links", &|link| json!([link["kind"], target(link)])),
    })
}

/// Syncs everyone until a whole round makes no commit, and asserts that all then agree.
#[track_caller]
pub fn settle(remote: &Remote, peers: &mut [&mut Peer], clones: &[&Repo]) {
    let mut round = || {
        let before = remote.refs();
        peers.iter_mut().for_each(|peer| peer.sync());
        clones.iter().for_each(|clone| drop(clone.sync()));
        remote.refs() == before
    };
    assert!((0..6).any(|_| round()), "commits never stop");

    let issues = clones[0].export()["issues"].take();
    for clone in &clones[1..] {
        assert_eq!(clone.export()["issues"], issues);
    }
    let mut ours = items(&issues);
    ours.retain(|ticket| ticket["project"] == "default");
    ours.sort_by_key(|ticket| ticket["number"].as_u64());
    let guid_of = |link: &Value| {
        json!(ours.iter().find(|ticket| ticket["id"] == link["targetId"]).map(|t| &t["guid"]))
    };
    for peer in peers {
        let theirs = peer.tickets();
        assert_eq!(theirs.len(), ours.len());
        for (theirs, ours) in theirs.into_iter().zip(&ours) {
            let mut ours = common(ours, guid_of);
            ours["links"].as_array_mut().unwrap().retain(|link| !link[1].is_null());
            assert_eq!(common(theirs, |link| link["targetGuid"].clone()), ours);
        }
    }
}

pub fn tip(remote: &Remote) -> String {
    remote.bare.git(["rev-parse", STATE])
}

pub fn blob(remote: &Remote, path: &str) -> String {
    remote.bare.git(["cat-file", "blob", &format!("{STATE}:{path}")]) + "\n"
}

pub fn path_of(ticket: &Value) -> String {
    format!("tickets/{}.json", ticket["guid"].as_str().unwrap())
}

/// Asserts that the ticket has this, and no conflict.
#[track_caller]
pub fn assert_settled(clone: &Repo, reference: &str, expected: Value) {
    let ticket = clone.ticket(reference);
    assert_includes(&ticket, expected);
    assert_eq!(ticket.get("conflicts"), None);
}

#[test]
fn our_title_survives_their_priority_in_any_order() {
    for (we_edit_first, we_sync_first) in
        [(true, true), (true, false), (false, true), (false, false)]
    {
        let (remote, mut dot, ada) = team(&["Fix login"]);
        for ours in [we_edit_first, !we_edit_first] {
            match ours {
                true => drop(ada.person("edit 1 --title 'Fix sign-in'").success()),
                false => dot.set(1, "priority", "High"),
            }
        }
        if we_sync_first {
            ada.sync();
            dot.sync();
            // Their merge keeps the later ticket whole.
            let kept =
                if we_edit_first { ["Fix login", "High"] } else { ["Fix sign-in", "Regular"] };
            assert_includes(dot.ticket(1), json!({ "title": kept[0], "priority": kept[1] }));
        }
        settle(&remote, &mut [&mut dot], &[&ada]);
        assert_settled(&ada, "1", json!({ "title": "Fix sign-in", "priority": "High" }));
    }
}

#[test]
fn an_edit_of_a_value_that_they_saw_replaces_it_and_any_other_is_a_conflict() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    ada.person("edit 1 --title Second --priority high").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    dot.set(1, "title", "Third");
    // Back to the first value, while we go on to another.
    dot.set(1, "priority", "Regular");
    ada.person("edit 1 --priority low").success();
    settle(&remote, &mut [&mut dot], &[&ada]);

    let conflict = json!({ "field": "priority", "values": [
        { "value": "Low", "by": { "kind": "person" } }, { "value": "Regular", "by": { "name": "DoStuff" } },
    ] });
    let ticket = ada.ticket("1");
    assert_includes(&ticket, json!({ "title": "Third", "conflicts": [conflict] }));
    ada.person(["settle", "1", ticket["conflicts"][0]["values"][1]["id"].as_str().unwrap()])
        .success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_settled(&ada, "1", json!({ "priority": "Regular" }));
}

#[test]
fn a_value_that_came_twice_is_replaced_by_one_edit() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    let mut eve = Peer::new(&remote, "eve");
    eve.sync();
    ada.person("edit 1 --priority high --title Other").success();
    ada.person("edit 1 --title 'Fix login'").success();
    dot.set(1, "priority", "High");
    settle(&remote, &mut [&mut dot, &mut eve], &[&ada]);
    dot.set(1, "priority", "Low");
    dot.set(1, "title", "Fix sign-in");

    dot.set(1, "type", "Chore");
    eve.set(1, "type", "Chore");
    eve.sync();
    dot.set(1, "description", "On Safari");
    dot.sync();
    dot.set(1, "type", "Spike");
    settle(&remote, &mut [&mut dot, &mut eve], &[&ada]);
    assert_settled(
        &ada,
        "1",
        json!({ "title": "Fix sign-in", "priority": "Low", "type": "Spike" }),
    );
}

#[test]
fn an_edit_that_repeats_one_which_their_merge_took_back_still_counts() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    let mut eve = Peer::new(&remote, "eve");
    eve.sync();
    for tags in [json!(["auth"]), json!([])] {
        dot.set(1, "tags", tags);
        dot.sync();
    }
    eve.set(1, "tags", json!(["auth"]));
    settle(&remote, &mut [&mut dot, &mut eve], &[&ada]);
    assert_eq!(ada.ticket("1")["tags"], json!(["auth"]));
}

#[test]
fn two_clones_that_bridge_at_once_duplicate_nothing() {
    let remote = Remote::new();
    let (mut dot, ada, bob) = (Peer::new(&remote, "dot"), remote.join(), remote.join());
    for round in 1..=2 {
        dot.create("Fix login");
        dot.sync();
        dot.add_task(1, "Reproduce");
        dot.record(1, "Seen on Safari");
        dot.move_to(round, "Working", "agent");
        dot.attach(1, "trace.txt", &[round as u8]);
        dot.sync();
        ada.person("new 'Write docs'").success();
        std::thread::scope(|scope| {
            scope.spawn(|| ada.sync());
            scope.spawn(|| bob.sync());
        });
        settle(&remote, &mut [&mut dot], &[&ada, &bob]);
    }
    let ticket = bob.ticket("1");
    let counts =
        ["tasks", "record", "attachments", "statusHistory"].map(|key| items(&ticket[key]).len());
    assert_eq!((dot.tickets().len(), counts, ticket.get("conflicts")), (4, [2; 4], None));

    // A clone that comes later reads the same changes from the same commits.
    assert_includes(
        &remote.join().sync(),
        json!({ "bridged": { "changes": 0 }, "sent": { "changes": 0 }, "published": 0 }),
    );
}

#[test]
fn idle_cycles_make_no_commit() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    assert_eq!(remote.bare.git(["rev-list", "--count", STATE]), "1");
    ada.person("new Docs --priority none --tag b --tag a --task One --due 2030-01-01").success();
    ada.agent("--agent kit edit 1 --commit 9d41c7e --note 'Half \\ \"done\" ½ 🍮'").success();
    ada.person("move 1 working").success();
    assert_eq!(
        ada.agent("sync").success().stdout.lines().last(),
        Some("Sent 2 tickets to DoStuff")
    );
    let refs = remote.refs();
    for _ in 0..2 {
        dot.sync();
        assert_eq!(ada.agent("sync").success().stdout, "Up to date with origin\n");
    }
    assert_eq!(remote.refs(), refs);

    // Nor does a field that DoStuff lacks, and its edits leave that field alone.
    let before = tip(&remote);
    ada.person("edit 2 --assignee bob").success();
    ada.sync();
    assert_eq!(tip(&remote), before);
    dot.set(2, "title", "Write docs");
    dot.sync();
    assert_eq!(ada.sync()["published"], 0);
    assert_settled(
        &ada,
        "2",
        json!({ "title": "Write docs", "assignee": "bob", "noPriority": true }),
    );
}

#[test]
fn tasks_records_and_commits_travel_both_ways() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    ["Reproduce", "Mend", "Guess", "Wait"].iter().for_each(|task| dot.add_task(1, task));
    settle(&remote, &mut [&mut dot], &[&ada]);
    dot.tick(1, 0);
    dot.remove(1, "tasks", 2);
    dot.record(1, "Seen on Safari");
    dot.edit(1, |ticket, now| push(&mut ticket["commits"], json!({ "at": now, "sha": "3fa07b1" })));
    ada.person("edit 1 --tick 2 --untask 4 --task Ship --commit 9d41c7e --note Mended").success();
    ada.sync();
    settle(&remote, &mut [&mut dot], &[&ada]);

    let expected = json!({
        "tasks": [
            { "text": "Reproduce", "done": true }, { "text": "Mend", "done": true }, { "text": "Ship", "done": false },
        ],
        "record": [{ "author": "agent", "text": "Seen on Safari" }, { "author": "user", "text": "Mended" }],
        "commits": [{ "sha": "3fa07b1" }, { "sha": "9d41c7e" }],
    });
    assert_includes(dot.ticket(1), expected.clone());
    assert_settled(&ada, "1", expected);
}

#[test]
fn a_status_keeps_the_author_that_its_history_names() {
    let (remote, mut dot, ada) = team(&["Fix login", "Write docs"]);
    dot.move_to(1, "Planned", "user");
    dot.move_to(1, "Working", "agent");
    ada.agent("move 2 planned").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(texts(&ada.ticket("1")["statusHistory"], "by"), ["user", "user", "agent"]);
    assert_eq!(texts(&dot.ticket(2)["statusHistory"], "by"), ["user", "agent"]);

    // So their person's Complete outranks our agent's later move, and the other way round.
    dot.move_to(1, "Complete", "user");
    ada.agent("move 1 verification").success();
    ada.person("move 2 complete").success();
    dot.move_to(2, "Working", "agent");
    ada.sync();
    settle(&remote, &mut [&mut dot], &[&ada]);
    for number in [1, 2] {
        assert_eq!(dot.ticket(number)["status"], "Complete");
        assert!(dot.ticket(number)["resolvedAt"].is_string());
    }
}

#[test]
fn requests_and_their_answers_travel_both_ways() {
    let (remote, mut dot, ada) = team(&["Fix login", "Old idea", "Write docs"]);
    dot.move_to(1, "Verification", "agent");
    dot.request(1, "Complete", "Tests pass");
    dot.request(2, "Closed", "Obsolete");
    ada.agent("request 3 close --note Duplicate").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    let inbox = ada.agent("inbox").success().stdout;
    ["Tests pass", "Obsolete"].iter().for_each(|note| assert_contains(&inbox, note));
    let asked = json!({ "by": "agent", "target": "Closed", "note": "Duplicate" });
    assert_includes(&dot.ticket(3)["pendingClose"], asked);

    ada.person("approve 1").success();
    ada.person("deny 2 --reason 'Still wanted'").success();
    dot.move_to(3, "Closed", "user");
    settle(&remote, &mut [&mut dot], &[&ada]);
    for (number, status) in [(1, "Complete"), (2, "Thinking"), (3, "Closed")] {
        assert_includes(dot.ticket(number), json!({ "status": status, "pendingClose": null }));
    }
    assert_eq!(texts(&dot.ticket(1)["statusHistory"], "by").last().unwrap(), "user");
    assert_contains(&ada.agent("wait 3").success().stdout.to_lowercase(), "approved");

    // Our denial is no answer to their next request.
    dot.request(2, "Closed", "Obsolete");
    dot.sync();
    dot.move_to(2, "Closed", "user");
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_contains(&ada.agent("wait 2").success().stdout.to_lowercase(), "approved");
}

#[test]
fn their_deletion_is_our_trash_and_a_restore_reaches_them() {
    let (remote, mut dot, ada) = team(&["Fix login", "Write docs", "Ship"]);
    dot.delete(1);
    ada.person("edit 1 --tag kept").success();
    ada.person("trash 2").success();
    dot.set(2, "title", "Write the docs");
    ada.sync();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(dot.tickets().len(), 1);
    assert_settled(&ada, "1", json!({ "trashed": true, "tags": ["kept"] }));
    assert_settled(&ada, "2", json!({ "trashed": true, "title": "Write the docs" }));

    ada.person("restore 1 2").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(dot.tickets().len(), 3);
    dot.delete(1);
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_settled(&ada, "1", json!({ "trashed": true }));
}

#[test]
fn a_first_bridge_leaves_what_their_merges_settled() {
    let remote = Remote::new();
    let (mut dot, mut eve) = (Peer::new(&remote, "dot"), Peer::new(&remote, "eve"));
    dot.create("Deleted, then edited");
    dot.sync();
    eve.sync();
    dot.delete(1);
    eve.set(1, "priority", "High");
    dot.create("Keeps its number");
    eve.create("Second");
    dot.create("Is renumbered");
    dot.sync();
    eve.sync();
    eve.create("Comes later");
    eve.sync();
    dot.sync();

    let before: Vec<_> = dot.tickets().iter().map(|ticket| ticket["title"].clone()).collect();
    let ada = remote.join();
    settle(&remote, &mut [&mut dot, &mut eve], &[&ada]);
    let after: Vec<_> = dot.tickets().iter().map(|ticket| ticket["title"].clone()).collect();
    assert_eq!((after.len(), after), (5, before));
    assert_settled(&ada, "1", json!({ "title": "Deleted, then edited" }));
    dot.delete(1);
    settle(&remote, &mut [&mut dot, &mut eve], &[&ada]);
    assert_eq!(dot.tickets().len(), 4);
}

#[test]
fn links_travel_both_ways_and_outlast_a_stay_in_the_trash() {
    let (remote, mut dot, ada) = team(&["Fix login", "Write docs", "Ship"]);
    let link = json!([{ "kind": "blocks", "targetGuid": dot.ticket(3)["guid"] }]);
    dot.set(1, "links", link.clone());
    ada.person("link 3 blocked-by 2").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(ada.ticket("1")["links"], json!([{ "targetId": "DS-003", "kind": "blocks" }]));
    assert_eq!(dot.ticket(2)["links"], link);

    ada.person("trash 3").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    dot.record(1, "Its link is gone here");
    dot.sync();
    ada.person("restore 3").success();
    settle(&remote, &mut [&mut dot], &[&ada, &remote.join()]);
    assert_eq!([&dot.ticket(1)["links"], &dot.ticket(2)["links"]], [&link; 2]);

    dot.set(2, "links", json!([]));
    ada.person("unlink 1 blocks 3").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(ada.ticket("3").get("inboundLinks"), None);
}

#[test]
fn attachments_travel_both_ways_with_their_bytes() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    dot.attach(1, "theirs.txt", b"from DoStuff");
    ada.write("ours.txt", "from us");
    ada.write("large.txt", "more than the limit");
    ada.person("config set sync.maxAttachmentSyncBytes 12").success();
    ada.person("attach 1 ours.txt large.txt").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(ada.agent("attach 1 --get theirs.txt").success().stdout, "from DoStuff");
    assert_eq!((dot.file(1, "ours.txt"), dot.file(1, "large.txt")), (Some(&b"from us"[..]), None));

    // A peer that syncs no bytes takes them out of the ref, and we do not put them back.
    dot.sends_files = false;
    settle(&remote, &mut [&mut dot], &[&ada]);
    dot.sends_files = true;
    let index =
        texts(&dot.ticket(1)["attachments"], "name").iter().position(|name| name == "ours.txt");
    dot.remove(1, "attachments", index.unwrap());
    ada.person("edit 1 --detach theirs.txt").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_settled(&ada, "1", json!({ "attachments": [{ "name": "large.txt" }] }));
}

#[test]
fn bytes_that_come_after_their_entry_are_picked_up() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    dot.sends_files = false;
    dot.attach(1, "late.txt", b"at last");
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_includes(&ada.ticket("1"), json!({ "attachments": [{ "hash": null }] }));

    dot.sends_files = true;
    dot.sync();
    assert_includes(&ada.sync(), json!({ "bridged": { "files": 1 }, "published": 0 }));
    let bob = remote.join();
    converge(&[&ada, &bob]);
    for clone in [&ada, &bob] {
        assert_eq!(clone.agent("attach 1 --get late.txt").success().stdout, "at last");
    }
    assert_eq!(ada.agent("log 1").success().stdout.matches("late.txt").count(), 1);
    dot.remove(1, "attachments", 0);
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_settled(&ada, "1", json!({ "attachments": [] }));
}

#[test]
fn an_erased_text_stays_out_of_the_board_and_commits_stop() {
    const SECRET: &str = "Wq7-Horse-Battery";
    let (remote, mut dot, ada) = team(&["Fix login"]);
    dot.set(1, "description", format!("Use {SECRET}"));
    dot.record(1, &format!("They saw {SECRET}"));
    dot.add_task(1, SECRET);
    dot.attach(1, "ci.log", SECRET.as_bytes());
    ada.person(["edit", "1", "--tag", SECRET, "--note", &format!("We saw {SECRET}")]).success();
    settle(&remote, &mut [&mut dot], &[&ada]);

    ada.person(["redact", SECRET]).success();
    // Their user, who still sees the text, edits the ticket meanwhile.
    dot.set(1, "title", "Fix signing in");
    let bob = remote.join();
    let mut round = || {
        let before = remote.refs();
        ada.sync();
        dot.sync();
        bob.sync();
        remote.refs() == before
    };
    assert!((0..6).any(|_| round()), "commits never stop");
    for clone in [&ada, &bob] {
        let ticket = clone.ticket("1");
        assert!(!ticket.to_string().contains(SECRET), "{ticket}");
        assert_includes(
            &ticket,
            json!({ "title": "Fix signing in", "description": "Use [redacted]" }),
        );
        assert_eq!(texts(&ticket["record"], "text"), ["They saw [redacted]", "We saw [redacted]"]);
        assert_eq!(clone.agent("inbox --json").json()["count"], 0);
    }
    assert_eq!(dot.ticket(1)["description"], "Use [redacted]");
}
