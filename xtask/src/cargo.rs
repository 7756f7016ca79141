//! Calls to cargo.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Cmd, Shell};

/// The cargo that started this chore.
pub fn cargo(sh: &Shell) -> Cmd<'_> {
    sh.cmd(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Runs `cargo build` with `args`, and gives the path of the `dostuff` binary.
pub fn build(sh: &Shell, args: &[&str]) -> Result<PathBuf> {
    let build = cargo(sh).arg("build").args(args);
    eprintln!("$ {build}");
    let output = Command::from(build.arg("--message-format=json-render-diagnostics"))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the build failed");
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map_while(Result::ok)
        .filter(|built| built["target"]["name"] == "dostuff" && built["profile"]["test"] == false)
        .find_map(|built| built["executable"].as_str().map(PathBuf::from))
        .context("the build made no dostuff binary")
}

/// The one in `DOSTUFF_BIN`, or else a release build.
pub fn release_binary(sh: &Shell) -> Result<PathBuf> {
    match std::env::var_os("DOSTUFF_BIN") {
        Some(binary) => Ok(std::path::absolute(binary)?),
        None => build(sh, &["--locked", "--release"]),
    }
}
