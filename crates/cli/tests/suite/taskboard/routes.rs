//! What each route answers when all is well.

use serde_json::{Value, json};

use super::{Api, id};
use crate::support::{assert_includes, texts};

#[test]
fn projects_are_made_open_and_local_is_always_there() {
    let api = Api::new();
    assert_eq!(api.server.get("/health").json(), json!({ "status": "ok" }));
    assert_includes(
        &api.get("/projects"),
        json!({ "projects": [{ "id": "local", "name": "全局", "issueCount": 0 }] }),
    );

    let made = api.send("POST /projects", &[], json!({ "name": " Shop App " }));
    assert_eq!(made.status, 201);
    assert_includes(
        &made.json()["project"],
        json!({ "id": "shop-app", "name": "Shop App", "workspacePath": null, "source": "local" }),
    );
    let mapping = json!({ "projectId": "shop-app", "workspacePath": "/srv/shop" });
    assert_eq!(
        api.ok("PUT /local/project-mappings/shop-app", json!({ "workspacePath": "/srv/shop" })),
        mapping
    );
    let task = api.ok(
        "POST /tasks",
        json!({ "title": "Pay", "projectId": "shop-app", "status": "done", "labels": ["pay"] }),
    );
    assert_eq!(task["task"]["identifier"], "SHOPAPP-1");

    api.repo.person("new Ours").success();
    let projects = api.get("/projects")["projects"].take();
    assert_eq!(texts(&projects, "id"), ["local", "default", "shop-app"]);
    assert_includes(&projects[2], json!({ "issueCount": 1, "workspacePath": "/srv/shop" }));
    assert_eq!(projects[2]["labels"][11], "pay");
}

#[test]
fn an_issue_has_every_field_and_gives_back_what_was_written() {
    let api = Api::new();
    let written = json!({
        "title": "Pay", "description": "By card", "status": "todo", "priority": "urgent", "labels": ["b", "a"],
        "sortOrder": 250.5, "workflowId": "w1", "startDate": "2026-01-02", "dueDate": "2026-02-03",
        "developmentContext": { "type": "worktree", "path": "/srv/pay", "branch": "pay" },
        "recurrence": { "interval": 2, "unit": "week" }, "threadId": "s1",
    });
    let made = api.send("POST /tasks", &[], written.clone());
    assert_eq!(made.status, 201);
    let task = made.json()["task"].take();
    assert_includes(&task, written);
    assert_eq!(api.get(&format!("/tasks/{}", id(&task)))["task"], task);
    let mut shape = task.to_string().replace(id(&task), "ID");
    shape = shape.replace(task["createdAt"].as_str().unwrap(), "TIME");
    insta::assert_snapshot!(
        serde_json::to_string_pretty(&shape.parse::<Value>().unwrap()).unwrap()
    );

    let cleared = json!({ "workflowId": null, "developmentContext": null, "recurrence": null, "dueDate": null, "threadBinding": null });
    let mut patch = cleared.clone();
    patch["version"] = 1.into();
    let task = api.ok("PATCH /tasks/LOCAL-1", patch)["task"].take();
    assert_includes(&task, cleared);
    assert_includes(&task, json!({ "version": 2, "threadId": null }));

    let binding = json!({ "threadId": "s2", "codexProjectId": "p", "codexProjectKind": "local", "codexHostId": "h", "workspacePath": "/srv" });
    let task = api.ok(
        "PATCH /tasks/LOCAL-1",
        json!({ "version": 2, "assigneeTarget": "current-user", "threadBinding": binding }),
    );
    assert_includes(
        &task["task"],
        json!({ "threadId": "s2", "threadBinding": binding, "legacyLocalThreadId": null, "assignee": { "type": "user", "name": "ada" } }),
    );
}

#[test]
fn lists_follow_the_columns_and_can_be_searched_and_paged() {
    let api = Api::with(&["One", "Two", "Three", "Four"]);
    let titles = |query: &str| texts(&api.get(&format!("/tasks{query}"))["tasks"], "title");
    assert_eq!(titles(""), ["Four", "Three", "Two", "One"]);
    api.ok("POST /tasks/LOCAL-4/move", json!({ "version": 1, "status": "done" }));
    api.ok("POST /tasks/LOCAL-3/move", json!({ "version": 1, "status": "blocked" }));
    api.ok("POST /tasks/LOCAL-2/move", json!({ "version": 1, "status": "backlog" }));
    assert_eq!(titles("?projectId=local"), ["One", "Two", "Three", "Four"]);
    assert_eq!(titles("?status=backlog"), ["One", "Two"]);
    assert_eq!(titles("?status=blocked"), ["Three"]);
    assert_eq!(titles("?projectId=nowhere"), [""; 0]);
    assert_eq!(titles("?q=thr"), ["Three"]);
    assert_includes(
        &api.get("/tasks?limit=1&offset=1"),
        json!({ "tasks": [{ "title": "Two" }], "total": 4 }),
    );

    let task = api
        .ok("POST /tasks/LOCAL-3/move", json!({ "version": 2, "status": "todo", "sortOrder": 7 }));
    assert_includes(&task["task"], json!({ "status": "todo", "sortOrder": 7.0, "version": 3 }));
    assert!(
        api.ok("POST /tasks/LOCAL-1/archive", json!({ "version": 1 }))["task"]["archivedAt"]
            .is_string()
    );
    assert_eq!(
        (titles("?archived=true").len(), titles("?archived=all").len(), titles("").len()),
        (1, 4, 3)
    );
    assert_includes(
        &api.ok("POST /tasks/LOCAL-1/restore", json!({ "version": 2 }))["task"],
        json!({ "archivedAt": null, "version": 3 }),
    );

    api.ok("POST /projects", json!({ "name": "Lab" }));
    let task = api
        .ok("PATCH /tasks/LOCAL-1", json!({ "version": 3, "projectId": "lab", "threadId": "s1" }));
    assert_includes(
        &task["task"],
        json!({ "identifier": "LOCAL-1", "projectId": "lab", "threadId": null }),
    );
}

#[test]
fn a_relation_raises_only_the_first_issues_version() {
    let api = Api::with(&["One", "Two", "Three", "Four"]);
    let relate = |method: &str, path: &str, version: u32| {
        api.ok(&format!("{method} /tasks/LOCAL-1/relations/{path}"), json!({ "version": version }))
    };
    assert_includes(
        &relate("POST", "blocked_by/LOCAL-2", 1),
        json!({
            "task": { "version": 2, "relations": { "blockedBy": [{ "identifier": "LOCAL-2", "status": "backlog" }] } },
            "relatedTask": { "version": 1, "relations": { "blocks": [{ "identifier": "LOCAL-1" }] } },
        }),
    );
    api.fails(
        "POST /tasks/LOCAL-1/relations/parent/LOCAL-2",
        json!({ "version": 2 }),
        "409 RELATION_CYCLE",
    );
    relate("POST", "parent/LOCAL-4", 2);
    relate("POST", "parent/LOCAL-3", 3);
    relate("POST", "related/LOCAL-3", 4);
    assert_includes(
        &relate("DELETE", "blocked_by/LOCAL-2", 5),
        json!({
            "task": { "relations": { "parent": { "title": "Three" }, "blockedBy": [], "related": [{ "title": "Three" }] } },
            "relatedTask": { "relations": { "blocks": [] } },
        }),
    );
    assert_eq!(
        api.ok("GET /tasks/LOCAL-4", Value::Null)["task"]["relations"]["subIssues"],
        json!([])
    );
}

#[test]
fn comments_and_files_leave_the_issues_version_alone() {
    let api = Api::with(&["One"]);
    let made = api.send(
        "POST /tasks/LOCAL-1/comments",
        &[],
        json!({ "body": " Hello ", "threadId": "s1" }),
    );
    let comment = made.json()["comment"].take();
    assert_eq!(made.status, 201);
    assert_includes(
        &comment,
        json!({ "body": "Hello", "threadId": "s1", "authorType": "agent", "version": 1 }),
    );
    api.ok("POST /tasks/LOCAL-1/comments", json!({ "body": "" }));
    let path = format!("/comments/{}", id(&comment));
    let edited = api.ok(&format!("PATCH {path}"), json!({ "version": 1, "body": "Hi" }));
    assert_includes(
        &edited["comment"],
        json!({ "version": 2, "threadId": "s1", "createdAt": comment["createdAt"] }),
    );
    assert_eq!(texts(&api.get("/tasks/LOCAL-1/comments")["comments"], "body"), ["Hi", ""]);

    let own = api.upload("/tasks/LOCAL-1", "caf%C3%A9.txt", "text/plain; charset=utf-8", "menu");
    assert_eq!(own.status, 201);
    let own = own.json()["attachment"].take();
    assert_includes(
        &own,
        json!({ "filename": "café.txt", "contentType": "text/plain", "size": 4, "commentId": null }),
    );
    let page = api.upload(&path, "a.html", "text/html", "<script>").json()["attachment"].take();
    assert_eq!(api.get("/tasks/LOCAL-1/attachments")["attachments"], json!([own]));
    assert_eq!(api.get(&format!("{path}/attachments"))["attachments"], json!([page]));
    assert_eq!(page["commentId"], comment["id"]);
    for (method, file, how, shown, body) in [
        ("GET", &own, "content", "inline", "menu"),
        ("HEAD", &own, "content", "inline", ""),
        ("GET", &own, "download", "attachment", "menu"),
        ("GET", &page, "content", "attachment", "<script>"),
    ] {
        let reply =
            api.server.send(method, &format!("/api/attachments/{}/{how}", id(file)), &[], "");
        let disposition = reply.headers["content-disposition"].to_str().unwrap();
        assert_eq!((disposition.split(';').next().unwrap(), &*reply.body), (shown, body));
    }

    assert_eq!(api.send(&format!("DELETE {path}"), &[], json!({ "version": 2 })).status, 204);
    api.fails(
        &format!("GET /attachments/{}/content", id(&page)),
        Value::Null,
        "404 ATTACHMENT_NOT_FOUND",
    );
    assert_eq!(api.get("/tasks/LOCAL-1")["task"]["version"], 1);
}

#[test]
fn activities_give_each_change_before_and_after() {
    let api = Api::with(&["One", "Two"]);
    api.ok(
        "PATCH /tasks/LOCAL-1",
        json!({ "version": 1, "title": "Uno", "labels": ["a"], "priority": "high" }),
    );
    api.ok("POST /tasks/LOCAL-1/move", json!({ "version": 2, "status": "blocked" }));
    api.ok("POST /tasks/LOCAL-1/comments", json!({ "body": "No activity" }));
    api.ok("POST /tasks/LOCAL-1/relations/blocks/LOCAL-2", json!({ "version": 3 }));
    api.repo.person("edit LOCAL-1 --due 2026-05-01").success();
    let change = |field, before: Value, after: Value| json!({ "field": field, "before": before, "after": after });
    assert_includes(
        &api.get("/tasks/LOCAL-1/activities")["activities"],
        json!([
            { "actorType": "agent", "changes": [
                change("title", json!("One"), json!("Uno")), change("priority", json!("none"), json!("high")),
                change("labels", json!([]), json!(["a"])),
            ] },
            { "changes": [change("status", json!("backlog"), json!("blocked"))] },
            { "changes": [change("relation", json!(null), json!({ "type": "blocks", "identifier": "LOCAL-2", "title": "Two" }))] },
            { "actorType": "user", "actorName": "ada", "changes": [change("dueDate", json!(null), json!("2026-05-01"))] },
        ]),
    );
    assert_eq!(api.get("/tasks/LOCAL-1")["task"]["version"], 5);
}

#[test]
fn of_sixteen_writes_with_one_version_one_succeeds() {
    let api = Api::with(&["Same"]);
    let mut statuses: Vec<_> = std::thread::scope(|scope| {
        let write = || {
            api.send("PATCH /tasks/LOCAL-1", &[], json!({ "version": 1, "title": "Same" })).status
        };
        let writers: Vec<_> = (0..16).map(|_| scope.spawn(write)).collect();
        writers.into_iter().map(|writer| writer.join().unwrap()).collect()
    });
    statuses.sort();
    assert_eq!(statuses, [&[200][..], &[409; 15]].concat());
}

#[test]
fn a_long_list_is_the_same_whole_as_in_one_page() {
    let api = Api::new();
    let rows: String = (0..601).map(|number| format!("Row {number}\n")).collect();
    api.repo.run("import -").stdin(format!("Title\n{rows}")).output().success();
    let whole = api.get("/tasks")["tasks"].take();
    assert_eq!(whole.as_array().unwrap().len(), 601);
    assert!(whole == api.get("/tasks?limit=1000")["tasks"]);
}
