//! The product through its real faces. One test binary, since each more would cost a link.

#![cfg(unix)]

mod commands;
mod durability;
mod import;
mod mcp;
mod policy;
mod serve;
mod support;
mod text;
mod workspace;
