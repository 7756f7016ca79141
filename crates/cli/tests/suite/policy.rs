//! An agent cannot move the goalposts, through any face.

use serde_json::{Value, json};

use crate::support::{Repo, Server, assert_contains, assert_includes, texts};

/// Where the ticket is before the agent acts.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    In(&'static str),
    /// In Verification, asking for completion.
    Asking,
    Trashed,
}

use Start::{Asking, In, Trashed};

/// One deed, as each face words it. `ID` stands for the ticket.
struct Row {
    /// For guarded, strict and open: `y` when an agent may.
    may: &'static str,
    start: Start,
    cli: &'static str,
    http: Value,
    /// None when no tool can say it.
    mcp: Option<(&'static str, Value)>,
}

impl Row {
    fn tool(self, name: &'static str, mut args: Value) -> Self {
        args["id"] = "ID".into();
        Self { mcp: Some((name, args)), ..self }
    }
}

#[rustfmt::skip]
fn table() -> Vec<Row> {
    let row = |may, start, cli, http| Row { may, start, cli, http, mcp: None };
    let edit = |may, start, cli, patch| row(may, start, cli, json!({ "op": "edit", "tickets": ["ID"], "patch": patch }));
    let same = |may, start, cli, tool, patch: Value| edit(may, start, cli, patch.clone()).tool(tool, patch);
    let file = |may, cli, patch: Value| {
        row(may, In("Thinking"), cli, json!({ "op": "create", "patch": patch })).tool("create_ticket", patch)
    };
    let (status, progress) = ("update_ticket_status", "update_ticket_progress");
    let (draft, describe) = ("update_ticket_draft", "update_ticket_description");
    let link = json!({ "links": [{ "targetId": "1", "kind": "blocks" }] });
    let linked = json!({ "addLinks": [{ "target": "1", "relation": "blocks" }] });
    let task = json!({ "tasks": [{ "text": "More" }] });
    vec![
        file("yyy", "new Idea", json!({ "title": "Idea" })),
        file("--y", "new Idea -s planned", json!({ "title": "Idea", "status": "Planned" })),
        file("--y", "new Idea -s complete", json!({ "title": "Idea", "status": "Complete" })),
        file("--y", "new Idea -s closed", json!({ "title": "Idea", "status": "Closed" })),
        edit("yyy", In("Working"), "note ID Hi", json!({ "note": "Hi" })).tool(progress, json!({ "recordEntry": "Hi" })),
        same("yyy", In("Working"), "edit ID --commit abc1234", progress, json!({ "commit": "abc1234" })),
        same("yyy", In("Working"), "edit ID --block Stuck", progress, json!({ "blocked": true })),
        edit("yyy", In("Working"), "edit ID --tick 1", json!({ "editTasks": [{ "id": "1", "done": true }] }))
            .tool(progress, json!({ "taskUpdates": [{ "id": "1", "done": true }] })),
        same("yyy", In("Planned"), "move ID working", status, json!({ "status": "Working" })),
        same("yyy", In("Working"), "move ID verification", status, json!({ "status": "Verification" })),
        same("yyy", In("Working"), "move ID thinking", status, json!({ "status": "Thinking" })),
        same("y-y", In("Thinking"), "move ID planned", status, json!({ "status": "Planned" })),
        same("yyy", In("Thinking"), "edit ID -d New", describe, json!({ "description": "New" })),
        same("y-y", In("Working"), "edit ID -d New", describe, json!({ "description": "New" })),
        same("yyy", In("Thinking"), "edit ID --tag ui", draft, json!({ "tags": ["ui"] })),
        same("--y", In("Planned"), "edit ID --tag ui", draft, json!({ "tags": ["ui"] })),
        same("yyy", In("Thinking"), "edit ID --task More", draft, task.clone()),
        same("--y", In("Working"), "edit ID --task More", draft, task),
        same("--y", In("Working"), "edit ID --untask 1", draft, json!({ "tasks": [] })),
        edit("y-y", In("Thinking"), "link ID blocks 1", linked.clone()).tool(draft, link.clone()),
        edit("--y", In("Working"), "link ID blocks 1", linked).tool(draft, link),
        // No tool lists these four, and none may ignore them.
        same("--y", In("Thinking"), "edit ID --title Less", draft, json!({ "title": "Less" })),
        same("--y", In("Thinking"), "edit ID --type spike", draft, json!({ "type": "Spike" })),
        same("--y", In("Working"), "edit ID -p low", progress, json!({ "priority": "Low" })),
        same("--y", In("Working"), "edit ID --criteria ''", progress, json!({ "verifyCriteria": "" })),
        same("--y", In("Working"), "edit ID --criteria Any", progress, json!({ "verifyCriteria": "Any" })),
        same("--y", Asking, "move ID complete", status, json!({ "status": "Complete" })),
        same("--y", In("Thinking"), "edit ID -s closed", status, json!({ "status": "Closed" })),
        row("yyy", In("Verification"), "request ID complete", json!({ "op": "request", "ticket": "ID", "target": "Complete" }))
            .tool("request_ticket_complete", json!({})),
        row("yyy", In("Thinking"), "request ID close", json!({ "op": "request", "ticket": "ID", "target": "Closed" }))
            .tool("request_ticket_close", json!({})),
        edit("--y", In("Complete"), "note ID Hi", json!({ "note": "Hi" })).tool(progress, json!({ "recordEntry": "Hi" })),
        same("--y", In("Closed"), "move ID working", status, json!({ "status": "Working" })),
        edit("--y", In("Working"), "edit ID --archive", json!({ "archived": true })),
        edit("--y", In("Working"), "edit ID --project lab", json!({ "project": "lab" })),
        edit("--y", In("Working"), "edit ID --assignee bot", json!({ "assignee": "bot" })),
        edit("--y", In("Planned"), "move ID planned --top", json!({ "place": "top" })),
        row("---", In("Thinking"), "trash ID", json!({ "op": "trash", "tickets": ["ID"] })),
        row("---", Trashed, "restore ID", json!({ "op": "restore", "tickets": ["ID"] })),
        row("---", Asking, "approve ID", json!({ "op": "decide", "tickets": ["ID"], "verdict": "approved" })),
        row("---", Asking, "deny ID", json!({ "op": "decide", "tickets": ["ID"], "verdict": "denied" })),
        row("---", Asking, "undo ID", json!({ "op": "undo", "ticket": "ID" })),
        row("---", In("Thinking"), "project edit lab --policy strict", json!({ "op": "editProject", "project": "lab", "policy": "strict" })),
        row("---", In("Thinking"), "project new Mine", json!({ "op": "createProject", "name": "Mine" })),
    ]
}

/// Files a ticket as the person, and gives its id.
fn stage(server: &Server, key: &str, start: Start) -> String {
    let person = |command: Value| {
        let reply = server.command(Some(key), &command);
        assert_eq!(reply.status, 200, "{reply:?}");
        reply.json()
    };
    let status = if let In(status) = start { status } else { "Verification" };
    let patch = json!({
        "title": "Goal", "status": status, "verifyCriteria": "It works", "tasks": [{ "text": "Do" }],
    });
    let id = texts(&person(json!({ "op": "create", "patch": patch }))["tickets"], "id").remove(0);
    match start {
        Asking => person(json!({ "op": "request", "ticket": id, "target": "Complete" })),
        Trashed => person(json!({ "op": "trash", "tickets": [id] })),
        In(_) => Value::Null,
    };
    id
}

#[test]
fn each_face_gives_an_agent_the_same_rights() {
    let mut wrong = Vec::new();
    for (column, policy) in ["guarded", "strict", "open"].into_iter().enumerate() {
        let repo = Repo::new();
        repo.person("new Neighbour -s planned").success();
        repo.person("config set activeLaneCap 0").success();
        repo.person("project new Lab --policy open").success();
        repo.person(["project", "edit", "--policy", policy]).success();
        let (server, mut mcp, key) = (repo.serve(), repo.mcp(), repo.key());
        let log = rusqlite::Connection::open(repo.database()).unwrap();
        let changes = || log.query_row("SELECT count(*) FROM changes", [], |row| row.get(0));

        for (row, face) in table().iter().flat_map(|row| ["CLI", "HTTP", "MCP"].map(|f| (row, f))) {
            if face == "MCP" && row.mcp.is_none() {
                continue;
            }
            let id = stage(&server, &key, row.start);
            let fill = |json: &Value| json.to_string().replace("ID", &id).parse().unwrap();
            let before: i64 = changes().unwrap();
            let outcome = match (face, &row.mcp) {
                ("MCP", Some((tool, args))) => mcp.call(tool, fill(args)).map(drop),
                ("HTTP", _) => match server.command(None, &fill(&row.http)) {
                    reply if reply.status == 200 => Ok(()),
                    reply => Err(reply.body),
                },
                _ => match repo.agent(row.cli.replace("ID", &id)) {
                    output if output.code == Some(0) => Ok(()),
                    output => Err(output.stderr),
                },
            };
            let (may, wrote) = (row.may.as_bytes()[column] == b'y', changes() != Ok(before));
            let right = match &outcome {
                Ok(()) => may && wrote,
                Err(refusal) => !may && !wrote && refusal.contains("only a person"),
            };
            if !right {
                wrong.push(format!("{policy}, {face}, `{}`: {outcome:?}, wrote: {wrote}", row.cli));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_refusal_names_the_rule_the_next_step_and_the_failed_test() {
    let repo = Repo::with(&["Fix login"]);
    insta::assert_snapshot!(repo.agent("move 1 closed"), @r"
    exit: 1
    --- stderr
    error: only a person can set DS-001 to Closed
    hint: ask with `dostuff request DS-001 close`
    note: you count as an agent, because stderr is not a terminal
    ");
    let args = json!({ "id": "DS-001", "status": "Complete" });
    let refusal = repo.mcp().call("update_ticket_status", args).unwrap_err();
    assert_contains(&refusal, "request_ticket_complete");
}

#[test]
fn a_terminal_does_not_make_an_agent_a_person() {
    let repo = Repo::with(&["Fix login"]);
    repo.person("move 1 complete --agent bot").refused("because --agent was given");
    let args = r#"{"id":"1","status":"Complete"}"#;
    repo.person(["call", "update_ticket_status", args]).refused("only a person");
    assert_eq!(repo.ticket("1")["status"], "Thinking");

    repo.run("move 1 complete").terminal("y").env("CODEX_HOME", "/x").output().success();
    assert_eq!(repo.ticket("1")["status"], "Complete");
}

#[test]
fn a_person_is_asked_once_before_anything_weighty() {
    let repo = Repo::with(&["One", "Two"]);
    repo.agent("request 2 close").success();
    repo.write("none.json", "[]");
    let before = repo.export();
    for line in [
        "move 1 2 complete",
        "edit 1 --status closed",
        "new Three --status complete",
        "approve 2",
        "deny 2",
        "trash 1 2",
        "undo 1",
        "project edit --policy open",
        "project new Lab --policy open",
        "config set activeLaneCap 9",
        "import none.json --replace",
    ] {
        for answer in ["n", ""] {
            // What is piped in is no answer.
            let output = repo.run(line).terminal(answer).stdin("y\n").output();
            let output = output.refused("nothing was changed");
            assert_eq!(output.stderr.matches("[y/N]").count(), 1, "{line}: {output}");
        }
    }
    assert_eq!(repo.export(), before);
}

#[test]
fn an_agent_cannot_import_or_configure_its_way_round() {
    let repo = Repo::with(&["Fix login"]);
    let before = repo.export();
    let mut forged = before.clone();
    forged["issues"][0]["status"] = "Complete".into();
    repo.write("forged.json", forged.to_string());

    repo.agent("import forged.json").refused("ask a person");
    repo.agent("import forged.json --replace").refused("only a person");
    repo.agent("config set activeLaneCap 0").refused("only a person");
    assert_eq!(repo.export(), before);

    let empty = Repo::new();
    forged["projects"][0]["policy"] = "open".into();
    empty.run("import -").stdin(forged.to_string()).output().success();
    assert_eq!(empty.export()["projects"][0]["policy"], "guarded");
}

#[test]
fn an_agent_undoes_only_its_own_work_and_within_the_rules() {
    let repo = Repo::with(&["Fix login"]);
    repo.agent("edit 1 --tag ui --agent ann").success();
    repo.agent("undo 1 --agent bob").refused("only a person can undo another's work");
    repo.agent("undo --agent ann").success();
    assert_eq!(repo.ticket("1")["tags"], json!([]));

    repo.agent("edit 1 --tag ui --agent ann").success();
    repo.person("move 1 planned").success();
    repo.agent("undo --agent ann").refused("once it has left Thinking");

    repo.agent("move 1 verification").success();
    repo.person("move 1 complete").success();
    repo.agent("undo").refused("a finished ticket");
    repo.agent("new Mine").success();
    repo.agent("undo").refused("to the trash");
    assert_includes(&repo.ticket("1"), json!({ "status": "Complete", "tags": ["ui"] }));
}

#[test]
fn an_agent_cannot_undo_a_persons_choice_that_repeats_its_own() {
    let repo = Repo::with(&["Fix login"]);
    repo.agent("edit 1 --description Scope").success();
    repo.person("edit 1 --description Other").success();
    repo.person("edit 1 --description Scope").success();
    assert_contains(&repo.agent("undo").stderr, "kept the description");
    assert_eq!(repo.ticket("1")["description"], "Scope");
}

#[test]
fn an_open_project_or_a_draft_is_no_way_to_a_guarded_ticket() {
    let repo = Repo::new();
    repo.person("new Goal --status working").success();
    repo.person("project new Lab --policy open").success();
    repo.agent("new Done --project lab --status complete").success();
    repo.agent("new Draft").success();
    let before = repo.export();

    repo.agent("edit LAB-1 --project default").refused("only a person");
    repo.agent("link DS-2 parent-of DS-1").refused("the links of DS-001");
    repo.agent("edit LAB-1 DS-1 --title Less").refused("the title of DS-001");
    assert_eq!(repo.export(), before);
}

#[test]
fn an_argument_that_a_tool_does_not_list_is_never_ignored() {
    let repo = Repo::new();
    repo.person("new Goal --status working --tag ui --criteria Works").success();
    repo.person("project new Lab").success();
    let (mut mcp, before) = (repo.mcp(), repo.export());
    for (name, value) in [
        ("status", json!("Complete")),
        ("status", json!("Verification")),
        ("description", json!("Less")),
        ("tags", json!([])),
        ("verifyCriteria", json!("")),
        ("archived", json!(true)),
        ("project", json!("lab")),
    ] {
        let args = json!({ "id": "1", "recordEntry": "Done", name: value });
        assert!(mcp.call("update_ticket_progress", args).is_err(), "{name}: {value}");
    }
    assert_eq!(repo.export(), before);

    let repeated = json!({ "id": "1", "title": "Goal", "project": "DS", "author": "user" });
    mcp.call("request_ticket_close", repeated).unwrap();
    assert_includes(&repo.ticket("1"), json!({ "record": [{ "author": "agent" }] }));
}

#[test]
fn a_sign_in_code_works_once_and_only_a_person_gets_one() {
    let repo = Repo::with(&["Fix login"]);
    let server = repo.serve();
    let url = repo.agent("open --no-browser --json").json()["url"].take();
    assert_eq!(url, format!("http://127.0.0.1:{}/", server.port));
    assert_eq!(server.post("/v1/sign-in-codes", &[], &json!({})).status, 403);

    let url = repo.person("open --no-browser --json").json()["url"].take();
    let code = json!({ "code": url.as_str().unwrap().split_once("#code=").unwrap().1 });
    let token = server.post("/v1/sign-in", &[], &code).json()["token"].take();
    assert_eq!(server.post("/v1/sign-in", &[], &code).status, 401);
    assert_eq!(server.post("/v1/sign-in", &[], &json!({ "code": "" })).status, 401);

    let (token, trash) = (token.as_str().unwrap(), json!({ "op": "trash", "tickets": ["1"] }));
    for wrong in ["", &token[..32], &token[1..], code["code"].as_str().unwrap()] {
        assert_eq!(server.command(Some(wrong), &trash).status, 403);
    }
    let (bearer, finish) = (format!("Bearer {token}"), json!({ "id": "1", "status": "Closed" }));
    let over_mcp = server.call(&[("authorization", &bearer)], "update_ticket_status", finish);
    assert_contains(&over_mcp.unwrap_err(), "only a person");

    drop(server);
    assert_eq!(repo.serve().command(Some(token), &trash).status, 200);
    let mode =
        std::os::unix::fs::MetadataExt::mode(&repo.storage().join("key").metadata().unwrap());
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn other_sites_cannot_reach_the_server() {
    let repo = Repo::new();
    let server = repo.serve();
    let own = format!("http://127.0.0.1:{}", server.port);
    let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
    for (header, mcp, web) in [
        (("host", "localhost:80"), 200, 200),
        (("host", "example.com"), 403, 403),
        (("host", "127.0.0.1.example.com"), 403, 403),
        (("origin", &*own), 200, 200),
        (("origin", "http://localhost:3000"), 200, 403),
        (("origin", "null"), 403, 403),
        (("origin", "https://example.com"), 403, 403),
        (("origin", "http://127.example.com"), 403, 403),
        (("origin", "http://localhost.example.com"), 403, 403),
    ] {
        let replies = [
            server.post("/mcp", &[header], &ping),
            server.send("GET", "/v1/tickets", &[header], ""),
        ];
        assert_eq!(replies.each_ref().map(|reply| reply.status), [mcp, web], "{header:?}");
        for reply in replies {
            assert!(!reply.headers.contains_key("access-control-allow-origin"));
            assert_eq!(reply.headers["x-content-type-options"], "nosniff");
        }
    }
    // A page may send these without asking first.
    for kind in ["text/plain", "application/x-www-form-urlencoded"] {
        let headers = [("origin", "http://localhost:3000"), ("content-type", kind)];
        assert_eq!(server.send("POST", "/mcp", &headers, &ping.to_string()).status, 415);
    }
}
