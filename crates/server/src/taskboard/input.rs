//! Reading a request as strictly as Taskboard does.

use axum::extract::{FromRequest, Request};
use axum::http::Method;
use axum::middleware::Next;
use dostuff_model::{Field, limits};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::{Failure, Result};
use crate::request::{self, header_text};

/// Its limit for a description and for a comment.
pub(super) const TEXT_CHARS: usize = 100_000;
/// What any write to an issue may carry.
const THREAD_KEYS: [&str; 2] = ["threadId", "threadBinding"];
/// A binding's parts besides its id, each with its key under `extra`.
pub(super) const BINDING: [(&str, &str); 4] = [
    ("codexProjectId", "thread_codex_project_id"),
    ("codexProjectKind", "thread_codex_project_kind"),
    ("codexHostId", "thread_codex_host_id"),
    ("workspacePath", "thread_workspace_path"),
];

pub(super) fn decoded(text: &str) -> Option<String> {
    let is_escape = |rest: &str| {
        rest.get(..2).is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let text = text.split('%').skip(1).all(is_escape).then_some(text)?;
    Some(percent_decode_str(text).decode_utf8().ok()?.into())
}

/// Only the list of issues takes a query.
pub(super) async fn check_address(request: Request, next: Next) -> Result {
    let uri = request.uri();
    decoded(uri.path()).ok_or_else(|| {
        Failure::new(400, "INVALID_PATH", "the path is not percent-encoded UTF-8")
    })?;
    let is_list = uri.path() == "/tasks" && request.method() == Method::GET;
    let known: &[&str] =
        if is_list { &["projectId", "status", "archived", "q", "limit", "offset"] } else { &[] };
    let parameters: Vec<(String, String)> =
        request::parse_query(uri.query().unwrap_or_default()).unwrap_or_default();
    let names: Vec<&str> = parameters.iter().map(|(name, _)| name.as_str()).collect();
    if let Some(name) =
        known.iter().find(|name| names.iter().filter(|given| given == name).count() > 1)
    {
        return Err(Failure::new(400, "INVALID_QUERY_PARAMETER", format!("{name} is given twice")));
    }
    match names.iter().find(|name| !known.contains(name)) {
        Some(name) => Err(Failure::new(
            400,
            "UNKNOWN_QUERY_PARAMETER",
            format!("this route has no parameter {name:?}"),
        )),
        None => Ok(next.run(request).await),
    }
}

pub(super) async fn bytes(body: axum::body::Body, limit: u64) -> Result<axum::body::Bytes> {
    request::read_body(body, "the request", limit).await.map_err(|problem| match problem.code {
        "too-large" => Failure::new(413, "BODY_TOO_LARGE", problem.to_string()),
        _ => Failure::new(400, "INVALID_BODY", problem.to_string()),
    })
}

/// A JSON object. Its texts are read trimmed.
pub(super) struct Fields(Map<String, Value>);

impl<S: Sync> FromRequest<S> for Fields {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let kind =
            header_text(request.headers(), "content-type").and_then(|kind| kind.split(';').next());
        let is_json = kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case("application/json"));
        let bytes = bytes(request.into_body(), limits::REQUEST_BYTES as u64).await?;
        if !is_json {
            return Err(Failure::new(
                415,
                "UNSUPPORTED_MEDIA_TYPE",
                "send the header Content-Type: application/json",
            ));
        }
        match serde_json::from_slice(&bytes) {
            Ok(Value::Object(fields)) => Ok(Self(fields)),
            Err(error) if !bytes.is_empty() => {
                Err(Failure::new(400, "INVALID_JSON", format!("the body is not JSON: {error}")))
            }
            _ => Err(Failure::new(400, "INVALID_BODY", "the body must be a JSON object")),
        }
    }
}

pub(super) fn required<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Failure::field(name, "given"))
}

pub(super) fn one_of<T: Copy>(name: &str, word: &str, table: &[(&str, T)]) -> Result<T> {
    let words = || table.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
    let found = table.iter().find(|(known, _)| *known == word);
    found
        .map(|(_, value)| *value)
        .ok_or_else(|| Failure::field(name, &format!("one of {}", words())))
}

impl Fields {
    pub fn only(&self, known: &[&str]) -> Result<()> {
        match self.0.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(Failure::new(
                400,
                "UNKNOWN_FIELD",
                format!("there is no field {key:?}; use {}", known.join(", ")),
            )),
            None => Ok(()),
        }
    }

    /// Like `only`, for a write that may name its conversation.
    pub fn only_threaded(&self, known: &[&str]) -> Result<()> {
        self.only(&[known, &THREAD_KEYS].concat())
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// It may be empty.
    pub fn prose(&self, name: &str, most: usize) -> Result<Option<String>> {
        let read = |value: &Value| {
            let text = value.as_str().map(str::trim).filter(|text| text.chars().count() <= most);
            text.map(String::from)
                .ok_or_else(|| Failure::field(name, &format!("text of at most {most} characters")))
        };
        self.get(name).map(read).transpose()
    }

    pub fn text(&self, name: &str, most: usize) -> Result<Option<String>> {
        match self.prose(name, most)? {
            Some(text) if text.is_empty() => Err(Failure::field(name, "more than blank")),
            text => Ok(text),
        }
    }

    /// Null is read as empty, which clears a field.
    pub fn nullable(&self, name: &str, most: usize) -> Result<Option<String>> {
        if self.get(name) == Some(&Value::Null) {
            Ok(Some(String::new()))
        } else {
            self.text(name, most)
        }
    }

    /// Null is read as an object with no fields.
    pub fn object(&self, name: &str, known: &[&str]) -> Result<Option<Self>> {
        let inner = match self.get(name) {
            None => return Ok(None),
            Some(Value::Null) => Self(Map::new()),
            Some(Value::Object(fields)) if !fields.is_empty() => Self(fields.clone()),
            Some(_) => {
                return Err(Failure::field(
                    name,
                    &format!("null, or an object with {}", known.join(", ")),
                ));
            }
        };
        inner.only(known).map(|()| Some(inner))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn choice<T: Copy>(&self, name: &str, table: &[(&str, T)]) -> Result<Option<T>> {
        self.get(name)
            .map(|word| one_of(name, word.as_str().unwrap_or_default().trim(), table))
            .transpose()
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        let read = |value: &Value| {
            value
                .as_f64()
                .filter(|number| number.abs() < 1e15)
                .ok_or_else(|| Failure::field(name, "a number below 1e15"))
        };
        self.get(name).map(read).transpose()
    }

    pub fn version(&self) -> Result<u64> {
        let version = self.get("version").and_then(Value::as_u64).filter(|version| *version > 0);
        version.ok_or_else(|| Failure::field("version", "the whole number that you last read"))
    }

    pub fn thread(&self) -> Result<Thread> {
        let known = [&["threadId"], &BINDING.map(|(name, _)| name)[..]].concat();
        let mut thread = Thread { id: self.text("threadId", 256)?, extra: Vec::new() };
        let binding = self.object("threadBinding", &known)?;
        if binding.is_none() && thread.id.is_none() {
            return Ok(thread);
        }
        let mut bound = thread.id.clone();
        if let Some(binding) = &binding {
            binding.choice("codexProjectKind", &[("local", ()), ("remote", ())])?;
            bound = binding.text("threadId", 256)?;
            if !binding.is_empty() {
                thread.id = Some(required("threadBinding.threadId", bound.clone())?);
            }
        }
        thread.extra.push((Field::THREAD.into(), json!(bound)));
        for (name, key) in BINDING {
            let part = binding
                .as_ref()
                .map(|binding| binding.text(name, limits::PATH_CHARS))
                .transpose()?;
            thread.extra.push((key.into(), json!(part.flatten())));
        }
        Ok(thread)
    }
}

/// The conversation that a write comes from.
pub(super) struct Thread {
    pub id: Option<String>,
    /// What binds the issue to it.
    pub extra: Vec<(String, Value)>,
}
