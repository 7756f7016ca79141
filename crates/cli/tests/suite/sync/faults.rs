//! Remotes that fail, files that are damaged, and cycles that are killed.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::json;

use crate::support::{Remote, Repo, assert_contains, batch, converge, texts};

fn line(kind: &str, guid: &str, field: &str) -> String {
    let change = json!({
        "id": "0123456789abcdef0123456789abcdef", "field": field, "value": "teal",
        "at": 1, "step": 0, "role": "person", "command": "0123456789abcdef",
    });
    format!("{{\"batch\":1}}\n{}\n", json!({ "kind": kind, "guid": guid, "changes": [change] }))
}

#[test]
fn a_board_without_a_remote_says_what_to_do() {
    let outside = Repo::without_git();
    outside.agent("sync").refused("not in a git repository");
    let repo = Repo::with(&["Fix login"]);
    insta::assert_snapshot!(repo.agent("sync"), @r#"
    exit: 1
    --- stderr
    error: this repository has no remote named "origin"
    hint: add it with `git remote add`, or name another in the setting sync.remote. To give up syncing, set sync.enabled to false
    "#);
    let remote = Remote::new();
    for name in [&remote.url(), "--upload-pack=touch pwned"] {
        repo.write(".vscode/settings.json", json!({ "dostuff.sync.remote": name }).to_string());
        repo.agent("sync").refused("has no remote named");
    }
    repo.git(["remote", "add", "team", &remote.url()]);
    repo.write(
        ".vscode/settings.json",
        r#"{ "dostuff.sync.remote": "team", "dostuff.sync.logRef": "a..b" }"#,
    );
    repo.agent("sync").refused("cannot be the ref for sync.logRef");
    assert_eq!(remote.refs(), "");
    repo.write(".vscode/settings.json", r#"{ "dostuff.sync.remote": "team" }"#);
    assert_eq!(repo.sync()["sent"]["tickets"], 1);
}

#[test]
fn an_unreachable_remote_keeps_the_changes_for_later() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["Fix login"]);
    let away = remote.bare.home.join("away");
    fs::rename(&remote.bare.root, &away).unwrap();
    ada.agent("note 1 Offline").success();
    ada.agent("sync").refused("cannot reach the remote origin");
    fs::rename(&away, &remote.bare.root).unwrap();
    converge(&[&ada, &bob]);
    assert_eq!(texts(&bob.ticket("1")["record"], "text"), ["Offline"]);
}

#[test]
fn a_remote_that_wants_a_password_is_reported_without_a_prompt() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/shop.git", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]);
            let _ = stream.write_all(b"HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"git\"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        }
    });
    let repo = Repo::with(&["Fix login"]);
    repo.git(["remote", "add", "origin", &url]);
    let dialog = repo.script("dialog", "touch \"$HOME/asked\"");
    let tried = repo.run("sync").env("GIT_ASKPASS", &dialog).env("SSH_ASKPASS", &dialog).output();
    assert_contains(&tried.refused("wants credentials").stderr, "your changes are kept here");
    assert!(!repo.home.join("asked").exists());
}

#[test]
fn the_users_own_ssh_command_is_the_transport_until_its_key_expires() {
    let (remote, repo) = (Remote::new(), Repo::with(&["Fix login"]));
    let ssh = repo.script(
        "my-ssh",
        r#"[ -e "$HOME/expired" ] && echo 'Permission denied (publickey).' >&2 && exit 255
        for last; do :; done; exec sh -c "$last""#,
    );
    repo.git(["config", "core.sshCommand", ssh.to_str().unwrap()]);
    repo.git(["remote", "add", "origin", &format!("alias:{}", remote.bare.root.display())]);
    assert_eq!(repo.sync()["sent"]["tickets"], 1);
    fs::write(repo.home.join("expired"), "").unwrap();
    repo.agent("sync").refused("wants credentials");
}

#[test]
fn a_host_that_takes_only_branches_refuses_until_the_log_is_put_on_one() {
    let remote = Remote::new();
    remote.hook(
        "update",
        r#"case "$1" in refs/heads/*) ;; *) echo 'branches only' >&2; exit 1;; esac"#,
    );
    let (ada, bob) = (remote.join(), remote.join());
    ada.person("config set sync.enabled true").success();
    ada.person("new 'Fix login'").success();
    let refusal = ada
        .person("sync")
        .refused("refused the ref refs/dostuff/log, so the changes are not pushed");
    assert_contains(&refusal.stderr, "branches only");
    assert_contains(&refusal.stderr, "dostuff config set sync.logRef");
    assert_contains(&ada.agent("list").stderr, "not pushed yet");
    assert_eq!(remote.refs(), "");

    for clone in [&ada, &bob] {
        clone.person("config set sync.logRef refs/heads/dostuff-log").success();
    }
    converge(&[&ada, &bob]);
    assert_eq!((bob.ids("list").len(), bob.git("branch --all")), (1, String::new()));
    assert_eq!(ada.agent("list").stderr, "");
}

#[test]
fn a_ref_that_was_lost_or_rewound_is_filled_again() {
    for harm in ["update-ref -d refs/dostuff/log", "update-ref refs/dostuff/log refs/dostuff/log~1"]
    {
        let remote = Remote::new();
        let [ada, bob] = remote.clones(&["One"]);
        ada.write("shot.txt", "bytes");
        ada.person("new Two").success();
        ada.person("attach 2 shot.txt").success();
        converge(&[&ada, &bob]);
        remote.bare.git(harm);
        let healed = bob.sync();
        assert_contains(&healed["warnings"].to_string(), "was lost or rewritten");
        let eve = remote.join();
        assert_eq!(eve.sync()["received"]["files"], 1);
        converge(&[&eve, &ada, &bob]);
        assert_eq!(eve.ids("list").len(), 2);
    }
}

#[test]
fn a_ref_that_is_not_ours_or_is_newer_is_left_alone() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    remote.plant(&[("format.json".into(), br#"{"dostuffLog":3}"#.into())]);
    ada.git("commit --quiet --allow-empty -m Code");
    ada.git("push --quiet origin HEAD:main");
    ada.agent("note 1 Later").success();
    let refs = remote.refs();
    ada.agent("sync").refused("has format 3, which is newer than this dostuff");
    ada.write(".vscode/settings.json", r#"{ "dostuff.sync.logRef": "main" }"#);
    ada.agent("sync").refused("refs/heads/main on the remote is not a dostuff log");
    assert_eq!(remote.refs(), refs);
}

#[test]
fn bad_batches_are_named_and_set_aside_and_the_rest_arrives() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One"]);
    let bad = [
        (batch(b"\xff\x00 not JSON".as_slice()), "damaged at line 1"),
        (batch("{\"batch\":1}\n{\"kind\":\"ticket\",\"gu"), "damaged at line 2"),
        (batch("{\"batch\":2}\n"), "needs a newer dostuff"),
        (batch(line("ticket", "../../outside", "title")), "its guid is not one"),
        (batch(format!("{{\"batch\":1}}\n{}", "[".repeat(100_000))), "damaged at line 2"),
        ((batch("whole").0, b"altered".into()), "its hash is not its name"),
        (("blobs/escape".into(), b"bytes".into()), "its hash is not its name"),
        ((batch("large").0, vec![b' '; (64 << 20) + 1]), "the limit is 67108864"),
    ];
    remote.plant(&bad.iter().map(|(file, _)| file.clone()).collect::<Vec<_>>());
    ada.person("new Two").success();
    ada.sync();

    let said = bob.agent("sync").success().stderr;
    for ((path, _), reason) in &bad {
        assert_contains(said.lines().find(|line| line.contains(path)).unwrap_or(&said), reason);
    }
    assert_eq!(bob.ids("list").len(), 2);
    assert_eq!(bob.sync()["setAside"].as_array().unwrap().len(), bad.len());
    assert_eq!(fs::read_dir(&bob.root).unwrap().count(), 1);
    bob.agent("doctor").success();
}

#[test]
fn changes_of_an_unknown_kind_are_kept_and_passed_on() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    let guid = ada.ticket("1")["guid"].take();
    let later = [line("ticket", guid.as_str().unwrap(), "colour"), line("sprint", "s1", "goal")];
    remote.plant(&later.map(batch));
    assert_eq!(ada.sync()["received"]["changes"], 2);
    remote.bare.git("update-ref -d refs/dostuff/log");
    ada.sync();
    let sent = remote.bare.git("grep -h teal refs/dostuff/log");
    assert_contains(&sent, r#""field":"colour""#);
    assert_contains(&sent, r#""kind":"sprint""#);
    ada.agent("doctor").success();
}

#[test]
fn a_cycle_that_is_killed_at_any_step_loses_nothing() {
    let remote = Remote::new();
    let [ada, bob] = remote.clones(&["One"]);
    // Kills dostuff before or after its nth run of git.
    let git = r#"PATH=${PATH#*:}; echo >> "$HOME/runs"; n=$(wc -l < "$HOME/runs")
        [ $((2 * n - 1)) = "$STEP" ] && kill -9 $PPID && exit 1
        git "$@"; code=$?
        [ $((2 * n)) = "$STEP" ] && kill -9 $PPID
        exit $code"#;
    let shim = ada.script("../shim/git", git);
    let path = format!("{}:{}", shim.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut step = 0;
    loop {
        step += 1;
        bob.agent(format!("new 'Bob {step}'")).success();
        bob.sync();
        ada.agent(format!("new 'Ada {step}'")).success();
        fs::write(ada.home.join("runs"), "").unwrap();
        let run = ada.run("sync").env("PATH", &path).env("STEP", step.to_string()).output();
        converge(&[&ada, &bob]);
        assert_eq!(bob.ids("list --limit 0").len(), 1 + 2 * step);
        if run.code.is_some() {
            run.success();
            break;
        }
    }
    assert!(step > 10, "only {step} steps were tried");
    ada.agent("doctor").success();
}

#[test]
fn the_worktree_index_branches_config_and_hooks_are_untouched() {
    let remote = Remote::new();
    let [bob, ada] = remote.clones(&["One"]);
    ada.git("commit --quiet --allow-empty -m Code");
    ada.git("tag -a v1 -m v1");
    ada.write("staged.txt", "staged");
    ada.git("add staged.txt");
    ada.write("staged.txt", "edited since");
    for setting in
        ["push.followTags true", "commit.gpgSign true", "push.gpgSign true", "fetch.prune true"]
    {
        ada.git(format!("config {setting}"));
    }
    for hook in ["pre-push", "pre-commit", "reference-transaction", "post-index-change"] {
        ada.script(&format!(".git/hooks/{hook}"), "touch \"$HOME/hooked\"; exit 1");
    }
    let state = || {
        let files = [".git/index", ".git/HEAD", ".git/config", ".git/FETCH_HEAD", "staged.txt"];
        (
            files.map(|file| fs::read(ada.root.join(file)).ok()),
            ada.git("for-each-ref refs/heads refs/tags refs/remotes"),
        )
    };
    let before = state();
    bob.agent("note 1 Theirs").success();
    bob.sync();
    ada.agent("note 1 Ours").success();
    // As when a hook of another repository runs it.
    let elsewhere = bob.root.join(".git");
    ada.run("sync")
        .env("GIT_DIR", &elsewhere)
        .env("GIT_INDEX_FILE", elsewhere.join("index"))
        .output()
        .success();
    converge(&[&bob, &ada]);
    assert_eq!(state(), before);
    assert!(!ada.home.join("hooked").exists());
    assert_eq!(remote.refs().lines().count(), 1);
}
