//! How a command fails: the cause, the next step and an exit code.

use std::io;

use dostuff_model::{Problem, Refusal};

use crate::hints;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    pub problem: Problem,
    pub exit: u8,
    /// Why the caller did not count as a person, when that is what went wrong.
    pub note: Option<String>,
}

impl Error {
    pub fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Problem::new(code, message, hint).into()
    }

    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new("usage", message, hint).exiting(2)
    }

    pub fn file(verb: &str, path: &std::path::Path, error: &io::Error) -> Self {
        Self::new(
            "file",
            format!("cannot {verb} {}: {error}", path.display()),
            "check the path, and try again",
        )
    }

    pub fn exiting(self, exit: u8) -> Self {
        Self { exit, ..self }
    }

    pub fn explaining(self, why_an_agent: Option<&str>) -> Self {
        let note =
            why_an_agent.filter(|_| matches!(self.problem.code, "needs-person" | "not-joined"));
        Self { note: note.map(|why| format!("you count as an agent, because {why}")), ..self }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let hint = match problem.code {
            "read-only" => Some(hints::FOR_READ_ONLY_BOARD.into()),
            _ => problem.hint,
        };
        // The cause is for a page that words a problem itself.
        Self { problem: Problem { hint, cause: None, ..problem }, exit: 1, note: None }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        refusal.problem(hints::for_refusal).into()
    }
}

impl From<dostuff_store::Error> for Error {
    fn from(error: dostuff_store::Error) -> Self {
        error.problem(hints::for_refusal).into()
    }
}

impl From<dostuff_config::Error> for Error {
    fn from(error: dostuff_config::Error) -> Self {
        error.problem().into()
    }
}

impl From<dostuff_sync::Error> for Error {
    fn from(error: dostuff_sync::Error) -> Self {
        error.problem(hints::for_refusal).into()
    }
}

impl From<io::Error> for Error {
    /// A reader that has seen enough, such as `head`, is no failure.
    fn from(error: io::Error) -> Self {
        let exit = u8::from(error.kind() != io::ErrorKind::BrokenPipe);
        Self::from(Problem { code: "io", message: error.to_string(), hint: None, cause: None })
            .exiting(exit)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}
