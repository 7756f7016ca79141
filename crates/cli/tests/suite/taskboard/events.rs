use serde_json::{Value, json};

use super::{Api, id};
use crate::support::assert_includes;

#[test]
fn each_write_by_any_process_raises_its_event() {
    let api = Api::with(&["One"]);
    let mut lines = api.server.stream("/api/events");
    lines.find(|line| line.starts_with(':')).unwrap();
    let mut expect = |kind: &str, part: Value| {
        assert_eq!(
            lines.find(|line| line.starts_with("event:")).unwrap(),
            format!("event: {kind}")
        );
        let data: Value = lines.next().unwrap()["data:".len()..].parse().unwrap();
        assert!(
            data["type"] == kind && data["at"].is_string() && data["projectId"].is_string(),
            "{data}"
        );
        assert_includes(&data, part);
    };

    api.ok("POST /projects", json!({ "name": "Lab" }));
    expect("project.created", json!({ "project": { "id": "lab" } }));
    let task = api.ok("POST /tasks", json!({ "title": "Two" }))["task"].take();
    expect("task.created", json!({ "taskId": task["id"], "task": task }));
    api.ok("PATCH /tasks/LOCAL-2", json!({ "version": 1, "labels": ["new"] }));
    expect("task.updated", json!({ "task": { "labels": ["new"] } }));
    expect("project.labels.updated", json!({ "project": { "id": "local" } }));
    api.repo.person("move LOCAL-2 planned").success();
    expect("task.moved", json!({ "task": { "status": "todo" } }));
    api.ok("POST /tasks/LOCAL-2/relations/blocked_by/LOCAL-1", json!({ "version": 3 }));
    expect(
        "task.relation.updated",
        json!({ "task": { "title": "Two" }, "relatedTask": { "title": "One" } }),
    );
    for (verb, version, kind) in [("archive", 4, "task.archived"), ("restore", 5, "task.restored")]
    {
        api.ok(&format!("POST /tasks/LOCAL-2/{verb}"), json!({ "version": version }));
        expect(kind, json!({ "taskId": task["id"] }));
    }

    let comment = api.ok("POST /tasks/LOCAL-2/comments", json!({ "body": "Hi" }))["comment"].take();
    expect("comment.created", json!({ "comment": comment }));
    let path = format!("/comments/{}", id(&comment));
    api.ok(&format!("PATCH {path}"), json!({ "version": 1, "body": "Ho" }));
    expect("comment.updated", json!({ "comment": { "body": "Ho" } }));
    api.upload(&path, "a.txt", "text/plain", "a");
    expect("attachment.created", json!({ "attachment": { "filename": "a.txt" } }));
    api.ok(&format!("DELETE {path}"), json!({ "version": 2 }));
    expect("attachment.deleted", json!({ "attachment": { "filename": "a.txt" } }));
    expect("comment.deleted", json!({ "comment": { "id": comment["id"] } }));
    api.repo.person("trash LOCAL-2").success();
    expect("task.deleted", json!({ "taskId": task["id"] }));
}
