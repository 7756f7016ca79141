//! Taskboard's REST API.

mod errors;
mod events;
mod rights;
mod routes;
mod service;

use serde_json::{Value, json};

use crate::support::{Reply, Repo, Server};

struct Api {
    server: Server,
    repo: Repo,
}

impl Api {
    fn new() -> Self {
        let repo = Repo::new();
        Self { server: repo.serve(), repo }
    }

    /// With LOCAL-1 and on.
    fn with(titles: &[&str]) -> Self {
        let api = Self::new();
        for title in titles {
            api.ok("POST /tasks", json!({ "title": title }));
        }
        api
    }

    /// `call` is a method, and a path under `/api`. Null is no body.
    fn send(&self, call: &str, headers: &[(&str, &str)], body: Value) -> Reply {
        let (method, path) = call.split_once(' ').unwrap();
        let headers = [&[("content-type", "application/json")], headers].concat();
        let path = format!("/api{path}");
        match body {
            Value::Null => self.server.send(method, &path, &headers, ""),
            body => self.server.send(method, &path, &headers, &body.to_string()),
        }
    }

    #[track_caller]
    fn ok(&self, call: &str, body: Value) -> Value {
        let reply = self.send(call, &[], body);
        assert!(reply.status < 300, "{call}: {reply:?}");
        if reply.status == 204 { Value::Null } else { reply.json() }
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null)
    }

    #[track_caller]
    fn fails(&self, call: &str, body: Value, expected: &str) -> Value {
        assert_fails(self.send(call, &[], body), expected)
    }

    fn upload(&self, owner: &str, name: &str, kind: &str, bytes: &str) -> Reply {
        let headers = [("content-type", kind), ("x-taskboard-filename", name)];
        self.server.send("POST", &format!("/api{owner}/attachments"), &headers, bytes)
    }
}

/// `expected` is a status and a code.
#[track_caller]
fn assert_fails(reply: Reply, expected: &str) -> Value {
    let error = reply.json()["error"].take();
    assert_eq!(
        format!("{} {}", reply.status, error["code"].as_str().unwrap_or_default()),
        expected,
        "{reply:?}"
    );
    assert!(error["message"].is_string());
    error
}

fn id(thing: &Value) -> &str {
    thing["id"].as_str().unwrap()
}
