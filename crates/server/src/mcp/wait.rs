//! Waiting for a person's decision.
//!
//! The tool itself answers at once. Its transport asks again whenever the log grows, until the
//! answer is no longer "pending". So a waiter holds no lock, and between looks does nothing.

use std::time::{Duration, Instant};

use dostuff_model::Outcome;
use dostuff_store::Board;
use serde_json::Value;

use super::tools::{self, LONGEST_WAIT_SECONDS, WAIT_TOOL};

pub(super) const LOOK_EVERY: Duration = Duration::from_millis(100);

/// When a call of this tool should give up; none for any other call.
pub fn deadline(name: &str, arguments: &Value) -> Option<Instant> {
    let args = tools::named(name).filter(|_| name == WAIT_TOOL)?.read_args(arguments).ok()?;
    Some(
        Instant::now()
            + Duration::from_secs(args.get("timeoutSeconds").ok()?.unwrap_or(LONGEST_WAIT_SECONDS)),
    )
}

pub(super) fn deadline_of(message: &Value) -> Option<Instant> {
    let params = Some(&message["params"]).filter(|_| message["method"] == "tools/call")?;
    deadline(params["name"].as_str()?, &params["arguments"])
}

pub fn says_pending(text: &str) -> bool {
    serde_json::from_str::<Value>(text).is_ok_and(|payload| payload["verdict"] == Outcome::PENDING)
}

pub(super) fn is_pending(reply: &Option<Value>) -> bool {
    reply
        .as_ref()
        .and_then(|reply| reply["result"]["content"][0]["text"].as_str())
        .is_some_and(says_pending)
}

/// Asks again after each write by anyone, until the answer is not `pending` or `give_up` says so.
pub fn until<T>(
    board: &mut Board,
    mut ask: impl FnMut(&mut Board) -> T,
    pending: impl Fn(&T) -> bool,
    give_up: impl Fn() -> bool,
) -> T {
    loop {
        let seen = board.version().ok();
        let answer = ask(board);
        if !pending(&answer) {
            return answer;
        }
        loop {
            if give_up() {
                return answer;
            }
            std::thread::sleep(LOOK_EVERY);
            if board.version().ok() != seen {
                break;
            }
        }
    }
}
