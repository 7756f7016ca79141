//! Rewrites the generated files. The test that finds one stale is also what writes it.

use anyhow::Result;
use xshell::Shell;

use crate::cargo::cargo;

pub fn run(sh: &Shell) -> Result<()> {
    let test = cargo(sh).args([
        "test",
        "--workspace",
        "--exclude",
        "xtask",
        "--test",
        "types",
        "--test",
        "suite",
        "fresh_from_the_code",
    ]);
    Ok(test.env("DOSTUFF_CODEGEN", "1").run()?)
}
