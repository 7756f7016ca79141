//! DoStuff's ref itself: its bytes, its numbers, and what may be wrong with it.

use serde_json::{Value, json};

use super::bridge::{assert_settled, blob, path_of, settle, team, tip};
use super::peer::{Peer, STATE, canonical, hash, items};
use crate::support::{Remote, assert_contains, assert_includes, sample, texts};

fn wire_ticket() -> Option<String> {
    Some(std::fs::read_to_string(sample("compat/dostuff-examples/wire-ticket.json")?).unwrap())
}

#[test]
fn the_sample_ticket_round_trips_byte_for_byte() {
    let Some(text) = wire_ticket() else { return };
    let sample: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(hash(&sample), "da402c170c8cf09aac9198ad5335a4e5664b5389");
    let wire = dostuff_sync::Wire::read(text.as_bytes()).unwrap();
    assert_eq!(wire.bytes(), text.as_bytes());

    let remote = Remote::new();
    let (mut dot, ada) = (Peer::new(&remote, "dot"), remote.join());
    dot.add(sample.clone());
    dot.sync();
    let before = tip(&remote);
    assert_includes(&ada.sync(), json!({ "bridged": { "tickets": 1 }, "published": 0 }));
    assert_eq!((tip(&remote), blob(&remote, &path_of(&sample))), (before, text));

    // An edit changes its own line and the stamp.
    ada.person("edit 4 --priority low").success();
    ada.sync();
    let (written, mut expected) = (blob(&remote, &path_of(&sample)), sample.clone());
    (expected["priority"], expected["updatedAt"]) =
        ("Low".into(), ada.ticket("4")["updatedAt"].take());
    assert_eq!(written.as_bytes(), canonical(&expected));
}

#[test]
fn a_board_writes_the_sample_ticket_to_an_empty_ref() {
    let Some(text) = wire_ticket() else { return };
    let mut sample: Value = serde_json::from_str(&text).unwrap();
    let remote = Remote::new();
    let (mut dot, ada) = (Peer::new(&remote, "dot"), remote.join());
    dot.create("The target of its link");
    let mut target = dot.ticket(1).clone();
    target["guid"] = sample["links"][0]["targetGuid"].clone();
    dot = Peer::new(&remote, "dot");
    dot.add(target);
    dot.add(sample.clone());
    dot.sync();
    ada.sync();

    let other = Remote::new();
    Peer::new(&other, "eve").sync();
    ada.git(["remote", "set-url", "origin", &other.url()]);
    assert_eq!(ada.sync()["published"], 2);
    // The log has nothing on a task that was deleted before we first saw its ticket.
    sample["deletedTasks"] = json!([]);
    assert_eq!(blob(&other, &path_of(&sample)).as_bytes(), canonical(&sample));
}

#[test]
fn a_number_that_both_sides_gave_stays_with_the_older_ticket() {
    for (ours_is_older, we_sync_first) in
        [(true, true), (true, false), (false, true), (false, false)]
    {
        let (remote, mut dot, ada) = team(&["Fix login"]);
        for (ours, title) in [(ours_is_older, "Older"), (!ours_is_older, "Younger")] {
            match ours {
                true => drop(ada.person(["new", title]).success()),
                false => drop(dot.create(title)),
            }
        }
        if we_sync_first {
            ada.sync();
        }
        dot.sync();
        let renumbered = json!([{ "title": "Younger", "from": "DS-002", "to": "DS-003" }]);
        // When DoStuff's merge renumbers its own ticket, we never knew that one by the old number.
        let expected = if ours_is_older && we_sync_first { json!([]) } else { renumbered };
        assert_includes(&ada.sync()["renumbered"], expected);
        settle(&remote, &mut [&mut dot], &[&ada]);
        assert_eq!([2, 3].map(|number| &dot.ticket(number)["title"]), ["Older", "Younger"]);
    }
}

#[test]
fn a_number_that_they_reuse_leaves_the_deleted_ticket_in_our_trash() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    dot.delete(1);
    assert_eq!(dot.create("Write docs"), 1);
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(dot.ticket(1)["title"], "Write docs");
    assert_settled(&ada, "2", json!({ "title": "Fix login", "trashed": true }));
}

#[test]
fn only_the_default_project_is_bridged() {
    let (remote, mut dot, ada) = team(&["Fix login", "New logo"]);
    ada.person("project new Website --prefix WEB").success();
    ada.person("new 'Landing page' --project WEB").success();
    ada.person("link DS-001 blocks WEB-1").success();
    ada.person("edit DS-002 --project WEB").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!((dot.tickets().len(), &dot.ticket(1)["links"]), (1, &json!([])));

    dot.set(1, "title", "Fix sign-in");
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_settled(&ada, "DS-001", json!({ "links": [{ "targetId": "WEB-1" }] }));
    assert_eq!(ada.ids("list --project WEB").len(), 2);
}

#[test]
fn a_newer_format_is_left_alone_while_the_log_syncs() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    let meta = |version: u32| canonical(&json!({ "formatVersion": version }));
    dot.tamper(|tree| drop(tree.insert("meta.json".into(), meta(2))));
    let before = tip(&remote);
    ada.person("edit 1 --title 'Fix sign-in'").success();
    let report = ada.sync();
    assert_includes(&report, json!({ "bridged": null, "sent": { "changes": 1 } }));
    assert_contains(&report["warnings"].to_string(), "it has format 2, and needs a newer dostuff");
    assert_eq!(tip(&remote), before);

    dot.tamper(|tree| drop(tree.insert("meta.json".into(), meta(1))));
    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_eq!(dot.ticket(1)["title"], "Fix sign-in");
}

#[test]
fn a_blob_that_is_no_ticket_is_named_and_harms_nothing() {
    let (remote, mut dot, ada) = team(&["Fix login", "Write docs"]);
    let (damaged, mut nameless) = (path_of(dot.ticket(1)), dot.ticket(2).clone());
    nameless["guid"] = "../up".into();
    dot.set(2, "title", "Write the docs");
    dot.commit();
    let bad = [
        (damaged.as_str(), b"{ \"title\": ".to_vec()),
        ("tickets/nameless.json", canonical(&nameless)),
        ("tickets/list.json", b"[]".to_vec()),
        ("tombstones/binary.json", vec![0xff, 0]),
    ];
    dot.tamper(|tree| {
        tree.extend(bad.clone().map(|(path, bytes)| (path.into(), bytes)));
        tree.insert("README".into(), b"Hello".into());
    });
    ada.person("edit 1 --priority high").success();
    let warnings = ada.sync()["warnings"].take();
    assert_eq!(items(&warnings).len(), bad.len(), "{warnings}");
    bad.iter().for_each(|(path, _)| assert_contains(&warnings.to_string(), path));
    assert_eq!(texts(&ada.export()["issues"], "title"), ["Write the docs", "Fix login"]);

    settle(&remote, &mut [&mut dot], &[&ada]);
    assert_settled(&ada, "1", json!({ "title": "Fix login", "priority": "High" }));
    assert_settled(&ada, "2", json!({ "title": "Write the docs" }));
}

#[test]
fn text_that_only_dostuff_would_write_is_read() {
    let (remote, mut dot, ada) = team(&["Fix login", "Cut short"]);
    dot.set(1, "title", "");
    dot.commit();
    let path = path_of(dot.ticket(2));
    dot.tamper(|tree| {
        let json = String::from_utf8(tree[&path].clone()).unwrap();
        tree.insert(path, json.replace("short", r"\\ud83c \ud83c\udf6e \ud83c").into());
    });
    let before = tip(&remote);
    assert_eq!(ada.sync()["warnings"], json!([]));
    assert_eq!([&ada.ticket("1")["title"], &ada.ticket("2")["title"]], ["", r"Cut \ud83c 🍮 �"]);
    assert_eq!(tip(&remote), before);
}

#[test]
fn a_rewound_ref_gets_back_what_it_lost() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    let start = tip(&remote);
    dot.set(1, "priority", "High");
    ada.person("new 'Write docs'").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    let before = ada.export();

    remote.bare.git(["update-ref", STATE, &start]);
    assert_includes(&ada.sync(), json!({ "bridged": { "changes": 0 }, "published": 2 }));
    settle(&remote, &mut [&mut Peer::new(&remote, "eve"), &mut dot], &[&ada]);
    assert_eq!(ada.export(), before);
}

#[test]
fn a_deleted_ref_ends_the_bridge_until_dostuff_pushes_again() {
    let (remote, mut dot, ada) = team(&["Fix login"]);
    ada.person("edit 1 --title 'Fix sign-in' --status planned --note Mine").success();
    settle(&remote, &mut [&mut dot], &[&ada]);
    remote.bare.git(["update-ref", "-d", STATE]);
    ada.person("edit 1 --priority high").success();
    assert_eq!(ada.sync()["bridged"], Value::Null);
    assert!(!remote.refs().contains(STATE));

    dot.forget_history();
    dot.sync();
    dot.set(1, "title", "Fix logging in");
    settle(&remote, &mut [&mut dot], &[&ada]);
    let history = json!([{ "status": "Thinking" }, { "status": "Planned" }]);
    let expected =
        json!({ "title": "Fix logging in", "priority": "High", "statusHistory": history });
    assert_settled(&ada, "1", expected.clone());

    let bob = remote.join();
    settle(&remote, &mut [&mut dot], &[&ada, &bob]);
    assert_settled(&bob, "1", expected);
}

#[test]
fn a_board_that_imported_their_export_bridges_without_duplicates() {
    let remote = Remote::new();
    let (mut dot, ada) = (Peer::new(&remote, "dot"), remote.join());
    dot.create("Fix login");
    dot.sync();
    dot.set(1, "title", "Fix sign-in");
    dot.add_task(1, "Reproduce");
    dot.record(1, "Seen on Safari");
    dot.move_to(1, "Planned", "user");
    dot.attach(1, "trace.txt", b"stack");
    dot.sync();
    ada.write("export.json", json!({ "version": 1, "issues": dot.tickets() }).to_string());
    ada.person("import export.json").success();
    ada.person("edit 1 --title 'Fix logging in' --status working").success();

    settle(&remote, &mut [&mut dot], &[&ada]);
    let expected = json!({
        "title": "Fix logging in", "status": "Working", "tasks": [{}], "statusHistory": [{}, {}, {}],
    });
    assert_settled(&ada, "1", expected);
    assert_eq!(ada.agent("attach 1 --get trace.txt").success().stdout, "stack");
}
