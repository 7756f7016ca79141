//! Every face finds the same board and the same rules from the same folder.

use serde_json::{Value, json};

use crate::support::{Mcp, Remote, Repo, assert_contains, skip};

fn lane_cap(repo: &Repo, folder: &str) -> Value {
    repo.agent(["config", "get", "activeLaneCap", "--json", "-C", folder]).json()["value"].take()
}

#[test]
fn a_nested_settings_file_hides_only_the_keys_that_it_has() {
    let repo = Repo::new();
    repo.configure(json!({ "storagePath": "tickets", "activeLaneCap": 2 }));
    repo.write("app/.vscode/settings.json", r#"{ "editor.tabSize": 2 }"#);
    repo.agent("new One -C app").success();
    assert_eq!((repo.titles(), lane_cap(&repo, "app")), (vec!["One".into()], json!(2)));
}

#[test]
fn worktrees_share_a_board_that_a_setting_places_and_its_rules() {
    for is_committed in [true, false] {
        let repo = Repo::new();
        repo.configure(json!({ "storagePath": "tickets", "activeLaneCap": 2 }));
        repo.sh(if is_committed { "git add ." } else { "true" });
        repo.git("commit --allow-empty -m First");
        repo.git("worktree add ../other");
        repo.agent("new One -C ../other").success();
        assert_eq!((repo.titles(), lane_cap(&repo, "../other")), (vec!["One".into()], json!(2)));
    }
}

#[test]
fn an_editors_user_settings_bind_the_command_line_and_mcp() {
    let repo = Repo::new();
    let settings = json!({ "dostuff.storagePath": "tickets", "dostuff.activeLaneCap": 2, "dostuff.mcp.instructions": "Be brief" });
    repo.write("../.config/dostuff/editors/vscode.json", settings.to_string());
    repo.write("src/main.rs", "");
    repo.agent("new One -C src").success();
    let mut mcp = repo.mcp();
    assert_eq!(mcp.request("initialize", json!({}))["result"]["instructions"], "Be brief");
    mcp.call("create_ticket", json!({ "title": "Two" })).unwrap();
    assert_eq!(repo.ids("list --storage-dir tickets").len(), 2);
    assert_eq!(lane_cap(&repo, "."), 2);
}

#[test]
fn jj_workspaces_share_a_board_and_can_sync_it() {
    let Ok(jj) = std::env::var("DOSTUFF_JJ") else {
        return skip("set DOSTUFF_JJ to the path of jj");
    };
    for colocation in ["--colocate", "--no-colocate"] {
        let (remote, repo) = (Remote::new(), Repo::without_git());
        repo.sh(&format!(
            "{jj} git init {colocation}; {jj} git remote add origin {}; {jj} workspace add ../second",
            remote.url()
        ));
        repo.agent("new One").success();
        repo.agent("new Two -C ../second").success();
        assert_eq!(repo.titles(), ["One", "Two"]);
        assert_eq!(repo.sh(&format!("{jj} diff --summary; cd ../second; {jj} diff --summary")), "");
        repo.person("sync -C ../second").success();
        assert_contains(&remote.refs(), "refs/dostuff/log");
    }
}

#[test]
fn a_server_in_a_home_folder_of_dotfiles_uses_the_clients_root_and_its_instructions() {
    let repo = Repo::new();
    repo.git("init ..");
    repo.person("config set mcp.instructions 'Be brief'").success();
    let ticket = json!({ "title": "One" });
    let mut rootless = Mcp::start(repo.run("mcp").dir(&repo.home));
    assert_contains(&rootless.call("create_ticket", ticket.clone()).unwrap_err(), "home folder");

    let mut mcp = Mcp::start(repo.run("mcp").dir(&repo.home));
    mcp.request("initialize", json!({ "capabilities": { "roots": {} } }));
    let question =
        mcp.request("tools/call", json!({ "name": "create_ticket", "arguments": ticket }));
    let roots = json!({ "roots": [{ "uri": format!("file://{}", repo.root.display()) }] });
    mcp.send(json!({ "jsonrpc": "2.0", "id": question["id"], "result": roots }));
    let first: Value =
        mcp.receive()["result"]["content"][0]["text"].as_str().unwrap().parse().unwrap();
    assert_eq!(first["instructions"], "Be brief");
    assert_eq!(mcp.call("list_issues", json!({})).unwrap().get("instructions"), None);
    assert_eq!(repo.titles(), ["One"]);
    assert!(!repo.home.join(".git/dostuff").exists());
}

#[test]
fn an_empty_answer_says_where_the_tickets_may_be() {
    let clone = Remote::new().join();
    for line in ["list", "ready", "inbox", "search login", "show 1"] {
        assert_contains(&clone.agent(line).stderr, "`dostuff sync`");
    }
    assert_contains(
        &clone.mcp().call("list_issues", json!({})).unwrap().to_string(),
        "`dostuff sync`",
    );
    assert!(!Repo::new().agent("list").stderr.contains("sync"));

    let nowhere = Repo::without_git().agent("inbox").success().stderr;
    assert_contains(&nowhere, "There is no board in");
    assert!(!nowhere.contains("Nothing awaits"));
}
