//! `dostuff` on npm is a launcher. Its optional dependencies, one to a platform, hold the binary.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{Kit, VERSION, platform};

impl Kit<'_> {
    pub fn npm_launcher(&self) -> Result<PathBuf> {
        let folder = self.out.join("unpacked/npm");
        self.copy("hosts/npm", &["package.json", "launch.js", "README.md"], &folder)?;
        self.sh.copy_file("LICENSE", &folder)?;
        self.npm_pack(&folder)
    }

    pub fn npm_binary(&self) -> Result<PathBuf> {
        let (folder, (os, arch)) = (self.stage("npm-binary", "bin")?, platform());
        let manifest = json!({
            "name": format!("dostuff-{os}-{arch}"), "version": VERSION, "license": "MIT", "os": [os], "cpu": [arch],
            "description": "The binary that the package dostuff runs",
        });
        self.sh
            .write_file(folder.join("package.json"), serde_json::to_string_pretty(&manifest)?)?;
        self.npm_pack(&folder)
    }
}
