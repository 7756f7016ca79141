use std::path::PathBuf;

use anyhow::Result;

use serde_json::{Value, json};

use super::{Kit, VERSION, platform};

impl Kit<'_> {
    pub fn dsh_plugin(&self) -> Result<PathBuf> {
        let folder = self.stage("dsh", "bin")?;
        self.copy(
            "hosts/dsh",
            &["package.json", "cordis.patch.yml", "client.js", "README.md", "README.zh.md"],
            &folder,
        )?;
        let host = self.sh.create_dir(folder.join("host"))?;
        self.sh
            .read_dir("hosts/dsh/host")?
            .iter()
            .try_for_each(|file| self.sh.copy_file(file, &host))?;

        // It then refuses to install on another platform.
        let (manifest, (os, arch)) = (folder.join("package.json"), platform());
        let mut fields: Value = serde_json::from_str(&self.sh.read_file(&manifest)?)?;
        (fields["os"], fields["cpu"]) = (json!([os]), json!([arch]));
        self.sh.write_file(manifest, serde_json::to_string_pretty(&fields)?)?;
        let package = self.out.join(format!("dsh-dostuff-{VERSION}-{os}-{arch}.tgz"));
        std::fs::rename(self.npm_pack(&folder)?, &package)?;
        Ok(package)
    }
}
