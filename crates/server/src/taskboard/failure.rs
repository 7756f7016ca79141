//! Taskboard's error codes, and ours in its spelling.

use axum::response::{IntoResponse, Response};
use dostuff_model::Refusal;
use dostuff_store::Error;
use serde_json::{Value, json};

use crate::hints;
use crate::pool::QueueFull;

pub(super) enum Failure {
    Api(ApiFailure),
    Store(Error),
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct ApiFailure {
    status: u16,
    code: &'static str,
    message: String,
    details: Option<Value>,
}

impl Failure {
    pub fn new(status: u16, code: &'static str, message: impl Into<String>) -> Self {
        Self::Api(ApiFailure { status, code, message: message.into(), details: None })
    }

    pub(super) fn field(name: &str, wanted: &str) -> Self {
        Self::new(400, "INVALID_FIELD", format!("{name} must be {wanted}"))
    }

    pub(super) fn unless_version(given: u64, actual: u64) -> Result<(), Self> {
        if given == actual {
            return Ok(());
        }
        Err(Self::Api(ApiFailure {
            status: 409,
            code: "VERSION_CONFLICT",
            message: format!(
                "it has changed since version {given}, and is at {actual}; read it again"
            ),
            details: Some(json!({ "expectedVersion": given, "actualVersion": actual })),
        }))
    }
}

/// A write ends with this error in order to be taken back.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Api(failure) => Self::Abandoned(Box::new(failure)),
            Failure::Store(error) => error,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Abandoned(reason) => match reason.downcast() {
                Ok(failure) => Self::Api(*failure),
                Err(other) => Self::Store(Error::Abandoned(other)),
            },
            other => Self::Store(other),
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Store(refusal.into())
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<QueueFull> for Failure {
    fn from(_: QueueFull) -> Self {
        Self::new(503, "BUSY", "too many writes are waiting; try again in a second")
    }
}

fn code_of(error: &Error, ours: &str) -> (u16, &'static str) {
    match (error, ours) {
        (Error::Refused(Refusal::NoProject { .. }), _) => (404, "PROJECT_NOT_FOUND"),
        (Error::Refused(Refusal::ProjectExists { .. }), _) => (409, "PROJECT_EXISTS"),
        (Error::Refused(Refusal::Cycle { .. }), _) => (409, "RELATION_CYCLE"),
        (_, "secret") => (422, "SECRET"),
        (_, "not-found" | "trashed") => (404, "TASK_NOT_FOUND"),
        (_, "invalid" | "too-large" | "ambiguous") => (400, "INVALID_FIELD"),
        (_, "needs-person") => (403, "NEEDS_PERSON"),
        (_, "held") => (409, "HELD"),
        (_, "lane-full") => (409, "LANE_FULL"),
        (_, "busy") => (503, "BUSY"),
        _ => (500, "INTERNAL_ERROR"),
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, code, message, details) = match self {
            Self::Api(ApiFailure { status, code, message, details }) => {
                (status, code, message, details)
            }
            Self::Store(error) => {
                let problem = error.problem(hints::for_taskboard);
                let (status, code) = code_of(&error, problem.code);
                let asks = matches!(error, Error::Refused(Refusal::SignOff { .. }));
                (status, code, problem.to_string(), asks.then(|| json!({ "signOff": true })))
            }
        };
        let mut error = json!({ "code": code, "message": message });
        if let Some(details) = details {
            error["details"] = details;
        }
        super::reply(status, json!({ "error": error }))
    }
}
