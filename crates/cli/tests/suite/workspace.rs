//! Where a board is, and which settings hold.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Mcp, Repo, assert_contains, assert_includes};

#[test]
fn reading_and_refusals_create_no_board() {
    for repo in [Repo::new(), Repo::without_git()] {
        for line in ["list", "search x", "inbox", "log", "export", "project", "config"] {
            repo.agent(line).success();
        }
        repo.agent("show 1").refused("no ticket matches");
        repo.agent("note 1 hello").refused("no ticket matches");
        assert!(!repo.storage().exists() && !repo.root.join(".vscode").exists());
    }
}

#[test]
fn worktrees_of_a_bare_clone_share_a_board_that_outlives_them() {
    let repo = Repo::new();
    repo.git("commit --allow-empty -m First");
    repo.git("clone --bare . ../bare.git");
    repo.git("-C ../bare.git worktree add ../one");
    repo.git("-C ../bare.git worktree add ../two");
    repo.run("new 'Fix login'").dir(repo.home.join("one")).output().success();
    repo.git("-C ../bare.git worktree remove ../one");

    for folder in ["two", "bare.git"] {
        let list = repo.run("list").dir(repo.home.join(folder)).output();
        assert_contains(&list.success().stdout, "DS-001");
    }
    assert!(repo.ids("list").is_empty());
}

#[test]
fn a_board_survives_git_clean_and_a_renamed_folder() {
    let mut repo = Repo::with(&["Fix login"]);
    repo.write("log.txt", "trace");
    repo.agent("attach 1 log.txt").success();
    repo.git("clean -fdx");
    assert_eq!(repo.git("status --porcelain --ignored"), "");

    let renamed = repo.home.join("shop 2");
    fs::rename(&repo.root, &renamed).unwrap();
    repo.root = renamed;
    assert_eq!(repo.ids("list"), ["DS-001"]);
    assert_eq!(repo.agent("attach 1 --get log.txt").stdout, "trace");
}

#[test]
fn a_board_made_outside_git_is_found_from_below_and_after_git_init() {
    let repo = Repo::without_git();
    repo.agent("new 'Fix login'").success();
    repo.write("src/deep/main.rs", "");
    assert_eq!(repo.ids("list -C src/deep"), ["DS-001"]);

    repo.git("init");
    repo.git("add .");
    assert_eq!(repo.git("ls-files"), "src/deep/main.rs");
    repo.git("commit -m First");
    repo.git("worktree add ../other");
    for folder in ["src/deep", "../other"] {
        assert_eq!(repo.ids(["list", "-C", folder]), ["DS-001"]);
    }
}

#[test]
fn a_neighbour_named_through_dot_dot_has_its_own_board() {
    let repo = Repo::without_git();
    repo.agent("new 'Fix login'").success();
    fs::create_dir(repo.home.join("plain")).unwrap();
    repo.git("init ../tracked");
    for folder in ["../plain", "../tracked"] {
        assert!(repo.ids(["list", "-C", folder]).is_empty(), "{folder} shows the shop's board");
    }
    let config = repo.agent("serve --print-config -C ../tracked").json();
    assert_eq!(config["workspace"], json!(repo.home.join("tracked")));
}

#[test]
fn the_storage_folder_comes_from_a_flag_a_variable_or_the_settings() {
    let repo = Repo::new();
    repo.write(".vscode/settings.json", r#"{ "dostuff.storagePath": "by-file" }"#);
    repo.write("src/main.rs", "");
    let run = |line| repo.run(line).dir(repo.root.join("src"));
    run("new One").output().success();
    run("new Two").env("DOSTUFF_STORAGE_DIR", "by-env").output().success();
    run("new Three --storage-dir by-flag").env("DOSTUFF_STORAGE_DIR", "by-env").output().success();

    for folder in ["by-file", "by-env", "src/by-flag"] {
        assert_eq!(repo.ids(["list", "--storage-dir", folder]), ["DS-001"]);
    }
    assert!(!repo.git("status --porcelain -uall").contains("board.db"));
}

#[test]
fn a_variable_beats_the_file_which_beats_the_board() {
    let repo = Repo::new();
    let cap = |variable| {
        let run = repo.run("config get activeLaneCap --json");
        let setting = run.env("DOSTUFF_ACTIVE_LANE_CAP", variable).terminal("").output().json();
        format!("{} {}", setting["value"], setting["source"].as_str().unwrap())
    };
    assert_eq!(cap(""), "6 default");
    repo.person("config set activeLaneCap 7").success();
    assert_eq!(cap(""), "7 board");
    repo.write(".vscode/settings.json", "\u{FEFF}{ \"dostuff.activeLaneCap\": 8, }");
    assert_eq!(cap("-1"), "8 settings.json");
    assert_eq!(cap("9"), "9 env DOSTUFF_ACTIVE_LANE_CAP");
    assert_contains(&repo.person("config unset activeLaneCap").stderr, "settings.json overrides");

    repo.write(".vscode/settings.json", "{ torn");
    assert_contains(&repo.agent("config").success().stderr, "warning: ignoring");
    assert_eq!(cap(""), "6 default");
    repo.person("config set activeLaneCap many").refused("a whole number");
    repo.person("config set writeStorageGitignore false").refused("settings.json");
}

#[test]
fn a_server_started_elsewhere_says_where_it_looked() {
    let repo = Repo::without_git();
    let mut mcp = repo.mcp();
    assert!(mcp.request("initialize", json!({}))["result"]["instructions"].is_string());
    let refusal = mcp.call("create_ticket", json!({ "title": "Lost" })).unwrap_err();
    assert_contains(&refusal, repo.root.to_str().unwrap());
    assert_contains(&refusal, "--workspace");
    assert_eq!(fs::read_dir(&repo.root).unwrap().count(), 0);

    repo.git("init");
    assert_eq!(mcp.call("create_ticket", json!({ "title": "Found" })).unwrap()["id"], "DS-001");
}

#[test]
fn a_server_started_elsewhere_asks_for_the_clients_encoded_root() {
    let repo = Repo::without_git();
    repo.git("init 'my app'");
    repo.agent("new 'Fix login' -C 'my app'").success();
    let mut mcp = Mcp::start(repo.run("mcp").dir(&repo.home));
    mcp.request("initialize", json!({ "capabilities": { "roots": {} } }));

    let question = mcp.request("tools/call", json!({ "name": "list_issues" }));
    assert_eq!(question["method"], "roots/list");
    let roots = json!({ "roots": [{ "uri": format!("file://{}/my%20app", repo.root.display()) }] });
    mcp.send(json!({ "jsonrpc": "2.0", "id": question["id"], "result": roots }));
    let list: Value =
        mcp.receive()["result"]["content"][0]["text"].as_str().unwrap().parse().unwrap();
    assert_includes(&list, json!({ "workspace": { "name": "my app" }, "count": 1 }));
}

#[test]
fn nothing_is_left_running() {
    let repo = Repo::with(&["Fix login"]);
    for _ in 0..50 {
        repo.agent("list").success();
    }
    let mut mcp = repo.mcp();
    mcp.call("list_issues", json!({})).unwrap();
    assert_eq!(mcp.hang_up(), Some(0));

    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut folders = processes.filter_map(|process| process.path().join("cwd").read_link().ok());
    assert!(!folders.any(|folder| folder.starts_with(&repo.home)));
}
