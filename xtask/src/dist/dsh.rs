use std::path::PathBuf;

use anyhow::Result;

use super::Kit;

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
        self.npm_pack(&folder)
    }
}
