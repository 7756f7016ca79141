//! The faces that programs use: the web API with its events, MCP, and Taskboard's API.
//!
//! Invariant: no rule and no SQL lives here. A face turns its input into a command and an actor,
//! and renders what the store answers.

mod app;
mod feed;
mod guard;
mod listen;
pub mod mcp;
mod peer;
mod pool;
pub mod registry;
mod request;
mod signals;
mod spool;
mod taskboard;
mod web;

pub use app::Assets;
pub use listen::{Options, Server};
pub use web::typescript;
