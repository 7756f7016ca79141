//! Installs what the tests need. Each step does nothing when its part is already there.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use which::which;
use xshell::{Shell, cmd};

/// The names that `e2e/support/browser.mjs` looks for.
const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

/// Finds `npm.cmd` on Windows too.
pub fn npm() -> Result<PathBuf> {
    which("npm").context("npm is not on the PATH; install Node.js 20 or later")
}

/// The packages that the lock file in `folder` names.
pub fn npm_packages(sh: &Shell, folder: &str) -> Result<()> {
    let _inside = sh.push_dir(folder);
    let (lock, installed) = (sh.read_file("package-lock.json")?, "node_modules/.installed-lock");
    if sh.read_file(installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    eprintln!("Installing the npm packages of {folder}/package.json");
    let npm = npm()?;
    cmd!(sh, "{npm} ci --include=dev --ignore-scripts --no-audit --no-fund").run()?;
    Ok(sh.write_file(installed, lock)?)
}

/// Chromium, and fonts with which it can show Chinese.
pub fn browser(sh: &Shell) -> Result<()> {
    let has_browser = env::var_os("DOSTUFF_CHROMIUM").is_some()
        || BROWSERS.iter().any(|name| which(name).is_ok());
    let has_fonts = !cfg!(target_os = "linux")
        || cmd!(sh, "fc-list :lang=zh").read().is_ok_and(|fonts| !fonts.is_empty());
    let mut missing = Vec::new();
    if !has_browser {
        missing.push("chromium");
    }
    if !has_fonts {
        missing.extend(["fontconfig", "fonts-noto-cjk"]);
    }
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    ensure!(
        which("apt-get").is_ok(),
        "the browser tests need what Debian calls: {names}\n\
         Install that, and set DOSTUFF_CHROMIUM if the browser is not on the PATH."
    );
    ensure!(
        cmd!(sh, "id -u").read()? == "0",
        "the browser tests need packages that only root can install\n\
         Run: sudo apt-get install {names}"
    );
    eprintln!("Installing {names} for the browser tests");
    let _unattended = sh.push_env("DEBIAN_FRONTEND", "noninteractive");
    cmd!(sh, "apt-get -qq update").run()?;
    Ok(cmd!(sh, "apt-get -qq install --no-install-recommends {missing...}").run()?)
}

/// Node 22 or later, for the MCP conformance suite. Outside CI the suite may go without and skip.
pub fn node_22(sh: &Shell) -> Result<Option<PathBuf>> {
    let prefix = sh.current_dir().join("target/node-22");
    let own = prefix.join(if cfg!(windows) { "node.exe" } else { "bin/node" });
    let mut known = which("node").into_iter().chain([own.clone()]);
    if let Some(node) = known.find(|node| major_version(sh, node) >= Some(22)) {
        return Ok(Some(node));
    }
    if which("micromamba").is_err() {
        let lack = "the MCP conformance suite needs Node 22, or micromamba to install it with";
        if env::var_os("CI").is_some() {
            bail!(lack);
        }
        eprintln!("warning: {lack}; it will be skipped");
        return Ok(None);
    }
    eprintln!("Installing Node 22 into target/ for the MCP conformance suite");
    cmd!(sh, "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge nodejs=22")
        .run()?;
    Ok(Some(own))
}

fn major_version(sh: &Shell, node: &Path) -> Option<u32> {
    let version = cmd!(sh, "{node} --version").read().ok()?;
    version.strip_prefix('v')?.split('.').next()?.parse().ok()
}
