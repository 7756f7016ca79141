//! A redaction reaches the remote and every other clone.

use std::fs;

use serde_json::json;

use super::{SECRET, assert_clean, has_trace, refs_have_trace, spill};
use crate::support::{
    Remote, Repo, assert_contains, assert_includes, batch, converge, eventually, texts,
};

fn spilled<const N: usize>(remote: &Remote) -> [Repo; N] {
    let clones = remote.clones(&["One", "Two"]);
    spill(&clones[0]);
    converge(&clones.each_ref());
    assert!(refs_have_trace(&remote.bare));
    clones
}

fn marker(remote: &Remote) -> String {
    remote.bare.git("show refs/dostuff/log:format.json").trim().into()
}

#[test]
fn every_clone_erases_it_keeps_its_offline_edits_and_never_sends_it_back() {
    let remote = Remote::new();
    let [ada, bob, eve] = spilled(&remote);
    // Bob's edit reaches the remote first, and Eve's wait in her clone.
    bob.agent(["note", "2", &format!("Bob saw {SECRET}")]).success();
    bob.sync();
    eve.person(["edit", "1", "-d", &format!("Eve saw {SECRET}"), "--priority", "high"]).success();
    eve.write("eve.log", format!("hers has {SECRET}"));
    eve.write("kept.log", "hers is clean");
    eve.agent("attach 2 eve.log kept.log").success();
    assert_eq!(marker(&remote), r#"{"dostuffLog":1}"#);

    assert_contains(&ada.person(["redact", SECRET]).success().stdout, "It had been pushed");
    assert_clean(&ada);
    assert_contains(&ada.agent("doctor").stdout, "the remote may still hold what was erased");
    assert_contains(&ada.agent("sync").success().stdout, "Rewrote the history on origin");
    assert_eq!(marker(&remote), r#"{"dostuffLog":2}"#);
    for clone in [&eve, &bob] {
        assert!(!refs_have_trace(&remote.bare));
        let said = clone.agent("sync").success();
        assert_contains(&said.stdout, "A redaction in another clone has erased the text in");
        assert!(!said.stderr.contains("lost or rewritten"), "{said}");
    }

    let fresh = remote.join();
    converge(&[&ada, &bob, &eve, &fresh]);
    assert!(!refs_have_trace(&remote.bare));
    [&ada, &bob, &eve, &fresh].into_iter().for_each(assert_clean);
    assert_includes(
        &fresh.ticket("1"),
        json!({ "description": "Eve saw [redacted]", "priority": "High" }),
    );
    assert_eq!(fresh.ticket("2")["record"][0]["text"], "Bob saw [redacted]");
    assert_eq!(texts(&fresh.ticket("2")["attachments"], "name"), ["kept.log"]);
    assert_eq!(fresh.agent("attach 1 --get clean.log").stdout, "nothing here");
    let refs = remote.refs();
    converge(&[&ada, &bob, &eve, &fresh]);
    assert_eq!(remote.refs(), refs);
}

#[test]
fn what_travels_is_salted() {
    let records = [(); 2].map(|()| {
        let remote = Remote::new();
        let [ada] = remote.clones(&[SECRET]);
        ada.person(["redact", SECRET]).success();
        ada.sync();
        let record = remote.bare.git("grep -h erases refs/dostuff/log");
        assert!(!has_trace(record.as_bytes()));
        record.lines().next().unwrap().parse::<serde_json::Value>().unwrap()["digest"].take()
    });
    assert!(records[0].is_string() && records[0] != records[1]);
}

#[test]
fn a_clone_that_never_had_it_does_not_take_it_from_an_old_archive() {
    let remote = Remote::new();
    let [ada] = spilled(&remote);
    ada.person(["new", &format!("Never pushed: {SECRET}")]).success();
    let archive = ada.home.join("old.zip").display().to_string();
    ada.agent(["export", &archive]).success();
    ada.person(["redact", SECRET]).success();
    ada.sync();

    let [after, before] = [remote.join(), remote.join()];
    after.sync();
    for clone in [&after, &before] {
        clone.person(["import", &archive]).success();
        clone.sync();
        assert_clean(clone);
        assert!(!refs_have_trace(&remote.bare));
    }
}

#[test]
fn a_ref_that_gets_the_text_back_is_rewritten_again() {
    let remote = Remote::new();
    let [ada, bob] = spilled(&remote);
    ada.person(["redact", SECRET]).success();
    ada.sync();
    remote.bare.git("update-ref -d refs/dostuff/log");
    bob.sync();
    assert!(refs_have_trace(&remote.bare));
    converge(&[&ada, &bob]);
    assert!(!refs_have_trace(&remote.bare));
    [&ada, &bob].into_iter().for_each(assert_clean);
}

#[test]
fn a_push_that_comes_just_before_the_rewrite_is_not_lost() {
    let remote = Remote::new();
    let [ada, bob] = spilled(&remote);
    ada.person(["redact", SECRET]).success();
    bob.agent("new 'In between'").success();
    let git = format!(
        r#"PATH=${{PATH#*:}}
        case "$*" in *--force-with-lease*) [ -e "$HOME/raced" ] || {{ touch "$HOME/raced"; env -i PATH="$PATH" HOME={} {} -C {} sync >/dev/null; }};; esac
        exec git "$@""#,
        bob.home.display(),
        crate::support::BINARY,
        bob.root.display()
    );
    let shim = ada.script("../shim/git", &git);
    let path = format!("{}:{}", shim.parent().unwrap().display(), std::env::var("PATH").unwrap());
    ada.run("sync").env("PATH", path).output().success();
    assert!(ada.home.join("raced").exists());
    assert_eq!(ada.titles()[2], "In between");
    assert!(!refs_have_trace(&remote.bare));
}

#[test]
fn a_sync_that_is_killed_at_any_step_of_a_rewrite_or_of_taking_one_can_be_run_again() {
    // Kills dostuff after its nth run of git.
    let git = r#"PATH=${PATH#*:}; echo >> "$HOME/runs"; git "$@"; code=$?
        [ $(wc -l < "$HOME/runs") = "$STEP" ] && kill -9 $PPID
        exit $code"#;
    let remote = Remote::new();
    let clones: [Repo; 2] = remote.clones(&["One"]);
    for step in 1.. {
        let secret = format!("{SECRET}-{step:03}");
        clones[0].agent(["note", "1", &secret]).success();
        converge(&clones.each_ref());
        clones[0].person(["redact", &secret]).success();
        let mut was_killed = false;
        for clone in &clones {
            let shim = clone.script("../shim/git", git);
            let path =
                format!("{}:{}", shim.parent().unwrap().display(), std::env::var("PATH").unwrap());
            fs::write(clone.home.join("runs"), "").unwrap();
            let run = clone.run("sync").env("PATH", path).env("STEP", step.to_string()).output();
            was_killed |= run.code.is_none();
            clone.agent("sync").success();
            assert_clean(clone);
        }
        assert!(!refs_have_trace(&remote.bare));
        if !was_killed {
            return assert!(step > 8, "only {step} steps were tried");
        }
    }
}

#[test]
fn a_log_on_a_branch_is_rewritten_once_the_host_allows_it() {
    let remote = Remote::new();
    let [ada, bob] = [remote.join(), remote.join()];
    ada.person(["new", SECRET]).success();
    for clone in [&ada, &bob] {
        clone.person("config set sync.logRef dostuff-log").success();
        clone.sync();
        clone.git("fetch --quiet origin");
    }
    remote.bare.git("config receive.denyNonFastForwards true");
    ada.person(["redact", SECRET]).success();
    ada.agent("sync").refused("so it still holds what was erased");
    assert!(!refs_have_trace(&ada));

    remote.bare.git("config receive.denyNonFastForwards false");
    converge(&[&ada, &bob]);
    [&ada, &bob].into_iter().for_each(assert_clean);
    assert!(!refs_have_trace(&remote.bare));
}

#[test]
fn files_that_this_version_cannot_read_are_kept_unless_they_hold_the_text() {
    let remote = Remote::new();
    let [ada] = remote.clones(&[SECRET]);
    let kept = [batch("{\"batch\":9}\n"), ("a \"quoted\"\nname".into(), b"theirs".into())];
    remote.plant(&kept);
    remote.plant(&[batch(format!("{{\"batch\":9}}\n{}\n", json!({ "text": SECRET })))]);
    ada.person(["redact", SECRET]).success();
    let report = ada.sync();
    assert_contains(&report["warnings"].to_string(), "no longer on the remote (1)");
    assert!(!refs_have_trace(&remote.bare));
    for (path, bytes) in kept {
        assert_eq!(
            remote.bare.git(["show", &format!("refs/dostuff/log:{path}")]).trim(),
            String::from_utf8(bytes).unwrap().trim()
        );
    }
}

#[test]
fn a_redaction_of_a_short_text_from_the_remote_is_set_aside() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    let record = json!({
        "erases": "text", "length": 3, "salt": "0".repeat(32), "filter": 0, "digest": "0".repeat(64),
        "at": "2026-03-02T09:00:00Z",
    });
    let (path, bytes) = batch(record.to_string());
    remote.plant(&[(path.replace("batches/", "redactions/"), bytes)]);
    assert_contains(&ada.sync()["setAside"].to_string(), "too short");
}

#[test]
fn servers_carry_a_redaction_by_themselves_and_the_next_command_says_so() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&[SECRET]);
    ada.configure(json!({ "sync.enabled": true }));
    let _server = ada.serve();
    ada.person(["redact", SECRET]).success();
    eventually("the rewrite", || marker(&remote).contains('2'));

    bob.configure(json!({ "sync.enabled": true }));
    let server = bob.serve();
    eventually("the erasure", || {
        server.get("/v1/tickets/1").json()["ticket"]["title"] == "[redacted]"
    });
    assert_contains(&bob.agent("list").stderr, "A redaction in another clone has erased");
}

#[test]
fn what_a_restore_has_left_in_a_backup_or_the_ref_can_still_be_erased() {
    for is_exported_first in [true, false] {
        let remote = Remote::new();
        let [ada] = remote.clones(&["One"]);
        let export = || ada.agent("export ../old.zip").success();
        is_exported_first.then(export);
        ada.agent(["note", "1", SECRET]).success();
        ada.sync();
        (!is_exported_first).then(export);
        ada.person("doctor --restore ../old.zip").success();

        let said = ada.person(["redact", SECRET]).success().stdout;
        assert_eq!(said.contains("from the older copies of the board"), is_exported_first);
        assert_contains(&said, "It had been pushed");
        assert_contains(&said, "Run `dostuff sync`");
        assert_contains(&ada.agent("doctor").stdout, "the remote may still hold what was erased");
        ada.person("sync").success();
        assert_clean(&ada);
        assert!(!refs_have_trace(&remote.bare));
    }
}

#[test]
fn the_eraser_is_told_of_what_others_had_pushed_and_one_rewrite_is_enough() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One"]);
    bob.write("ci.log", SECRET);
    bob.agent("attach 1 ci.log").success();
    bob.agent(["new", SECRET]).success();
    bob.sync();
    ada.agent(["note", "1", SECRET]).success();
    assert_contains(&ada.person(["redact", SECRET]).success().stdout, "it had not been pushed");

    let said = ada.agent("sync").success().stderr;
    assert_contains(&said, "had reached the remote");
    assert_contains(&said, "(tickets: 1, whole attachments: 1)");
    assert_eq!(ada.ticket("1")["attachments"], json!([]));
    let refs = remote.refs();
    assert_eq!(bob.agent("sync --json").json()["erased"][0]["wasPushed"], true);
    assert_eq!(remote.refs(), refs);
    [&ada, &bob].into_iter().for_each(assert_clean);
}
