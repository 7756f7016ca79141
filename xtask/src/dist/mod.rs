//! What users install, for this platform. Nothing is published.

mod archive;
mod dsh;
mod licences;
mod npm;
mod vscode;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::cargo::release_binary;
use crate::install;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What every package is made from.
pub struct Kit<'a> {
    sh: &'a Shell,
    binary: &'a Path,
    out: PathBuf,
    notices: String,
}

pub fn run(sh: &Shell) -> Result<()> {
    let binary = release_binary(sh)?;
    for package in Kit::new(sh, &binary, "target/dist")?.all()? {
        println!("{}", package.display());
    }
    Ok(())
}

impl<'a> Kit<'a> {
    pub fn new(sh: &'a Shell, binary: &'a Path, out: &str) -> Result<Self> {
        install::npm_packages(sh, ".")?;
        install::npm_packages(sh, "web")?;
        sh.remove_path(out)?;
        Ok(Self { sh, binary, out: sh.create_dir(out)?, notices: licences::of_dependencies(sh)? })
    }

    pub fn all(&self) -> Result<Vec<PathBuf>> {
        Ok(vec![
            self.archive()?,
            self.vsix()?,
            self.dsh_plugin()?,
            self.npm_launcher()?,
            self.npm_binary()?,
        ])
    }

    /// A folder to pack, with the licences, and the binary in `bin`.
    fn stage(&self, name: &str, bin: &str) -> Result<PathBuf> {
        let folder = self.sh.create_dir(self.out.join("unpacked").join(name))?;
        let program = format!("dostuff{}", std::env::consts::EXE_SUFFIX);
        self.sh.copy_file(self.binary, self.sh.create_dir(folder.join(bin))?.join(program))?;
        self.sh.copy_file("LICENSE", &folder)?;
        self.sh.write_file(folder.join("THIRD-PARTY-LICENSES.txt"), &self.notices)?;
        Ok(folder)
    }

    fn npm_pack(&self, folder: &Path) -> Result<PathBuf> {
        let (npm, out, _inside) = (install::npm()?, &self.out, self.sh.push_dir(folder));
        Ok(out.join(
            cmd!(self.sh, "{npm} pack --silent --ignore-scripts --pack-destination {out}")
                .read()?,
        ))
    }

    /// Each file keeps its path within `from`.
    fn copy(&self, from: &str, names: &[&str], to: &Path) -> Result<()> {
        for name in names {
            self.sh
                .write_file(to.join(name), self.sh.read_binary_file(Path::new(from).join(name))?)?;
        }
        Ok(())
    }
}

/// As Node and VS Code name them.
pub fn platform() -> (&'static str, &'static str) {
    use std::env::consts::{ARCH, OS};
    let os = match OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let arch = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    (os, arch)
}
