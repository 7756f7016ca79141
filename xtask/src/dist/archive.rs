use std::path::PathBuf;

use anyhow::Result;
use xshell::cmd;

use super::{Kit, VERSION, platform};

/// Each shell with the name that it looks for.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "dostuff.bash"),
    ("zsh", "_dostuff"),
    ("fish", "dostuff.fish"),
    ("powershell", "_dostuff.ps1"),
];

impl Kit<'_> {
    pub fn archive(&self) -> Result<PathBuf> {
        let (sh, binary, (os, arch)) = (self.sh, self.binary, platform());
        let name = format!("dostuff-{VERSION}-{os}-{arch}");
        let folder = self.stage(&name, "")?;
        sh.copy_file("README.md", &folder)?;
        let docs = sh.create_dir(folder.join("docs"))?;
        sh.read_dir("docs")?.iter().try_for_each(|page| sh.copy_file(page, &docs))?;
        for (shell, file) in COMPLETIONS {
            sh.write_file(
                folder.join("completions").join(file),
                cmd!(sh, "{binary} completions {shell}").read()? + "\n",
            )?;
        }
        let pages = sh.create_dir(folder.join("man/man1"))?;
        cmd!(sh, "{binary} completions --man {pages}").run()?;

        // Windows' tar writes a zip when the name asks for one.
        let file = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
        let _inside = sh.push_dir(&self.out);
        cmd!(sh, "tar -a -c -f {file} -C unpacked {name}").run()?;
        Ok(self.out.join(file))
    }
}
