//! Other users of the machine.

use std::os::unix::process::CommandExt;

use serde_json::json;

use crate::support::{Repo, Run, assert_contains, can_be_another_user, eventually};

const NOBODY: u32 = 65_534;

/// The status line of the answer to a request that another user sends.
fn status_for_nobody(repo: &Repo, port: u16, head: &str) -> String {
    let script = r#"exec 3<>"/dev/tcp/127.0.0.1/$1"; printf '%s\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}' "$2" >&3; head -n 1 <&3"#;
    let mut bash = repo.command("bash");
    bash.args(["-c", script, "bash", &port.to_string(), head])
        .current_dir("/")
        .uid(NOBODY)
        .gid(NOBODY);
    Run::new(bash, &repo.home).output().success().stdout
}

#[test]
fn another_user_needs_the_key() {
    if !can_be_another_user() {
        return;
    }
    let repo = Repo::with(&["Secret"]);
    let server = repo.serve();
    let status = |head: &str| status_for_nobody(&repo, server.port, head);
    for route in [
        "GET /v1/tickets",
        "GET /v1/session",
        "GET /v1/events",
        "GET /v1/export",
        "POST /v1/commands",
        "POST /v1/sync",
        "POST /mcp",
        "POST /mcp/x",
        "GET /api/tasks",
        "GET /api/events",
        "GET /health",
    ] {
        assert_contains(&status(&format!("{route} HTTP/1.1")), "403");
    }
    assert_contains(&status("GET /v1/tickets HTTP/1.1\r\nAuthorization: Bearer guess"), "403");
    assert_contains(
        &status(&format!("GET /v1/tickets HTTP/1.1\r\nAuthorization: Bearer {}", repo.key())),
        "200",
    );
    assert_contains(&status("GET / HTTP/1.1"), "200");
    assert_contains(&status("POST /v1/sign-in HTTP/1.1"), "400");
    assert_eq!(server.get("/v1/tickets").status, 200);
}

#[test]
fn a_repository_that_git_distrusts_runs_nothing_and_takes_no_ticket() {
    if !can_be_another_user() {
        return;
    }
    let repo = Repo::with(&["One"]);
    let ssh = repo.script("my-ssh", r#"touch "$HOME/ran"; exit 1"#);
    repo.git(["config", "core.sshCommand", ssh.to_str().unwrap()]);
    repo.git("remote add origin alias:shop.git");
    repo.configure(json!({ "sync.enabled": true }));
    repo.sh(&format!("chown -R {NOBODY} ."));

    let mut mcp = repo.mcp();
    let created = mcp.call("create_ticket", json!({ "title": "Private" }));
    assert_eq!(mcp.hang_up(), Some(0));
    let synced = repo.person("sync");
    assert!(!repo.home.join("ran").exists());
    assert_contains(&created.unwrap_err(), "safe.directory");
    synced.refused("belongs to another user");
    assert_eq!(repo.titles(), ["One"]);

    repo.git(["config", "--global", "safe.directory", repo.root.to_str().unwrap()]);
    repo.agent("new Two").success();
    let _server = repo.mcp();
    eventually("git ran in the repository that is now trusted", || repo.home.join("ran").exists());
}

#[test]
fn a_board_that_another_user_left_in_a_shared_folder_is_not_used() {
    if !can_be_another_user() {
        return;
    }
    let repo = Repo::without_git();
    repo.agent("new Bait").success();
    repo.sh(&format!("chown -R {NOBODY} .vscode; chmod 1777 .; mkdir mine"));
    repo.agent("new Private -C mine").success();
    assert_eq!(repo.titles(), ["Bait"]);
}
