//! Each error code. None of these requests changes the board.

use serde_json::{Value, json};

use super::{Api, assert_fails, id};

#[test]
fn a_bad_request_is_named() {
    let api = Api::with(&["One", "Two", "Three"]);
    api.ok("POST /projects", json!({ "name": "Lab" }));
    api.ok("POST /tasks", json!({ "title": "Away", "projectId": "lab" }));
    api.ok("POST /tasks/LOCAL-1/relations/parent/LOCAL-2", json!({ "version": 1 }));
    api.ok("POST /tasks/LOCAL-3/archive", json!({ "version": 1 }));
    let comment = api.ok("POST /tasks/LOCAL-1/comments", json!({ "body": "Hi" }))["comment"].take();
    let (before, none, v1, v2) =
        (api.repo.export(), Value::Null, json!({ "version": 1 }), json!({ "version": 2 }));

    for (call, body, expected) in [
        ("POST /tasks", json!([]), "400 INVALID_BODY"),
        ("PATCH /tasks/LOCAL-1", v2.clone(), "400 INVALID_BODY"),
        ("POST /tasks", json!({ "title": "A", "colour": "red" }), "400 UNKNOWN_FIELD"),
        ("GET /tasks?colour=red", none.clone(), "400 UNKNOWN_QUERY_PARAMETER"),
        ("GET /projects?status=todo", none.clone(), "400 UNKNOWN_QUERY_PARAMETER"),
        ("GET /tasks?status=soon", none.clone(), "400 INVALID_QUERY_PARAMETER"),
        ("GET /tasks?archived=all&archived=true", none.clone(), "400 INVALID_QUERY_PARAMETER"),
        ("GET /tasks/%E0%A4", none.clone(), "400 INVALID_PATH"),
        ("POST /projects", json!({ "name": "A", "id": "-a" }), "400 INVALID_FIELD"),
        (
            "PUT /local/project-mappings/lab",
            json!({ "workspacePath": "here" }),
            "400 INVALID_FIELD",
        ),
        ("POST /tasks/LOCAL-1/move", json!({ "status": "todo" }), "400 INVALID_FIELD"),
        ("POST /tasks/LOCAL-1/relations/likes/LOCAL-2", v2.clone(), "400 INVALID_FIELD"),
        ("POST /tasks/LOCAL-1/relations/blocks/LOCAL-1", v2.clone(), "400 SELF_RELATION"),
        ("POST /tasks/LOCAL-1/relations/blocks/LAB-1", v2.clone(), "400 CROSS_PROJECT_RELATION"),
        ("GET /nothing", none.clone(), "404 NOT_FOUND"),
        ("POST /tasks", json!({ "title": "A", "projectId": "nowhere" }), "404 PROJECT_NOT_FOUND"),
        ("GET /tasks/LOCAL-9", none.clone(), "404 TASK_NOT_FOUND"),
        ("DELETE /comments/nothing", v1.clone(), "404 COMMENT_NOT_FOUND"),
        ("GET /attachments/a~b/content", none.clone(), "404 ATTACHMENT_NOT_FOUND"),
        ("DELETE /tasks/LOCAL-1/relations/blocks/LOCAL-2", v2.clone(), "404 RELATION_NOT_FOUND"),
        ("PUT /tasks", v1.clone(), "405 METHOD_NOT_ALLOWED"),
        (&format!("DELETE /comments/{}", id(&comment)), v2.clone(), "409 VERSION_CONFLICT"),
        ("POST /projects", json!({ "name": "lab" }), "409 PROJECT_EXISTS"),
        (
            "POST /tasks/LOCAL-3/move",
            json!({ "version": 2, "status": "todo" }),
            "409 TASK_ARCHIVED",
        ),
        ("POST /tasks/LOCAL-1/restore", v2.clone(), "409 TASK_NOT_ARCHIVED"),
        ("POST /tasks/LOCAL-1/relations/parent/LOCAL-2", v2.clone(), "409 RELATION_EXISTS"),
        ("POST /tasks/LOCAL-2/relations/parent/LOCAL-1", v1.clone(), "409 RELATION_CYCLE"),
        (
            "PATCH /tasks/LOCAL-1",
            json!({ "version": 2, "projectId": "lab" }),
            "409 CROSS_PROJECT_RELATION",
        ),
        (
            "POST /tasks",
            json!({ "title": "A", "description": "x".repeat(1 << 20) }),
            "413 BODY_TOO_LARGE",
        ),
    ] {
        api.fails(call, body, expected);
    }
    for (name, value) in [
        ("title", json!(" ")),
        ("title", json!("x".repeat(241))),
        ("description", json!("x".repeat(100_001))),
        ("status", json!("Planned")),
        ("labels", json!(["a", "a"])),
        ("sortOrder", json!("1")),
        ("dueDate", json!("2026-02-30")),
        ("recurrence", json!({ "interval": 1, "unit": "day" })),
        ("developmentContext", json!({ "type": "worktree" })),
        ("threadId", json!(7)),
    ] {
        let mut body = json!({ "title": "A" });
        body[name] = value;
        api.fails("POST /tasks", body, "400 INVALID_FIELD");
    }

    let conflict = api.fails("POST /tasks/LOCAL-1/archive", v1, "409 VERSION_CONFLICT");
    assert_eq!(conflict["details"], json!({ "expectedVersion": 1, "actualVersion": 2 }));
    let post = |kind, body| api.server.send("POST", "/api/tasks", &[("content-type", kind)], body);
    assert_fails(post("application/json", "{"), "400 INVALID_JSON");
    assert_fails(post("text/plain", "{}"), "415 UNSUPPORTED_MEDIA_TYPE");
    assert_fails(api.upload("/tasks/LOCAL-1", "..%2Fa", "text/plain", "x"), "400 INVALID_FILENAME");
    assert_fails(
        api.send("POST /tasks", &[("x-taskboard-user-id", "lin")], json!({ "title": "A" })),
        "400 INVALID_ACTOR",
    );
    assert_fails(
        api.send("GET /tasks", &[("host", "board.example")], none.clone()),
        "403 INVALID_HOST",
    );
    assert_fails(
        api.send("GET /tasks", &[("origin", "https://board.example")], none),
        "403 INVALID_ORIGIN",
    );
    assert_eq!(api.repo.export(), before);
}

#[test]
fn a_board_that_cannot_be_read_is_an_internal_error() {
    let api = Api::with(&["One"]);
    rusqlite::Connection::open(api.repo.database())
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    api.fails("GET /tasks", Value::Null, "500 INTERNAL_ERROR");
}
