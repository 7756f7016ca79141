//! Where a folder's board is.

use std::fs;
use std::path::{Path, PathBuf};

use dostuff_model::Refusal;

use crate::{Result, Setting, Settings, Source};

/// Where DoStuff keeps its board, and we ours outside git.
pub const BESIDE_CODE: &str = ".vscode/dostuff";
pub const TASKBOARD_DATA: &str = "TASKBOARD_DATA_DIR";
const SETTINGS: &str = ".vscode/settings.json";
const DATABASE: &str = "board.db";

#[derive(Clone, Debug, PartialEq)]
pub struct Workspace {
    /// The top of the worktree, or the folder that holds the board.
    pub root: PathBuf,
    /// The folder with `board.db`. It may not exist yet.
    pub storage: PathBuf,
    pub storage_source: Source,
    /// The git directory that all worktrees share.
    pub git_dir: Option<PathBuf>,
    pub(crate) settings_file: PathBuf,
}

impl Workspace {
    /// Looks upwards from `start`. It creates nothing.
    pub fn find(start: &Path, storage_flag: Option<&Path>) -> Result<Self> {
        let start = Self::folder(start)?;
        let (git_dir, top) = repository(&start).unzip();
        let within: Vec<&Path> = start
            .ancestors()
            .take_while(|dir| top.as_ref().is_none_or(|top| dir.starts_with(top)))
            .collect();
        let has_board = |dir: &&Path| dir.join(BESIDE_CODE).join(DATABASE).exists();
        let holder = within.iter().copied().find(has_board);
        let has_settings = |dir: &&Path| dir.join(SETTINGS).is_file();
        let configured = within.iter().copied().find(has_settings);

        let root = holder.or(top.as_deref()).unwrap_or(&start).to_owned();
        let settings_file = configured.unwrap_or(&root).join(SETTINGS);
        let mut workspace = Self {
            storage: root.join(BESIDE_CODE),
            storage_source: Source::Default,
            root,
            git_dir,
            settings_file,
        };
        let settings = Settings::read(&workspace, Vec::new());
        let of_taskboard = std::env::var_os(TASKBOARD_DATA).filter(|path| !path.is_empty());
        if let Some(path) = storage_flag {
            (workspace.storage, workspace.storage_source) =
                (std::path::absolute(path)?, Source::Flag);
        } else if let Some(path) = of_taskboard {
            (workspace.storage, workspace.storage_source) =
                (std::path::absolute(path)?, Source::Variable(TASKBOARD_DATA));
        } else if settings.source(Setting::StoragePath) != Source::Default {
            workspace.storage_source = settings.source(Setting::StoragePath);
            if let (Source::File, Some(dir)) = (workspace.storage_source, configured) {
                workspace.root = dir.to_owned();
            }
            let base =
                if workspace.storage_source == Source::Editor { &start } else { &workspace.root };
            workspace.storage = base.join(settings.text(Setting::StoragePath));
        } else if let (None, Some(git_dir)) = (holder, &workspace.git_dir) {
            // A board made before `git init` stays in the main worktree, and the others share it.
            let main = git_dir.parent().filter(|main| git_dir.ends_with(".git") && has_board(main));
            workspace.storage =
                main.map_or_else(|| git_dir.join("dostuff"), |main| main.join(BESIDE_CODE));
        }
        Ok(workspace)
    }

    /// The absolute path of a folder. Links are resolved only to be rid of `..`, past which the
    /// path's ancestors are not the folder's.
    pub fn folder(path: &Path) -> Result<PathBuf> {
        let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
        let whole =
            if climbs && cfg!(unix) { path.canonicalize() } else { std::path::absolute(path) };
        let folder = whole.ok().filter(|folder| folder.is_dir()).ok_or_else(|| {
            Refusal::invalid(
                format!("the workspace {} is not a folder", path.display()),
                "name a folder that exists",
            )
        })?;
        Ok(folder.components().collect())
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned()
    }

    /// As a server names it to agents and in the registry.
    pub fn as_reported(&self, settings: &Settings) -> Self {
        let root =
            self.root.join(settings.text(Setting::McpWorkspaceOverride)).components().collect();
        Self { root, ..self.clone() }
    }

    pub fn database(&self) -> PathBuf {
        self.storage.join(DATABASE)
    }

    /// Something marks this as a project's folder: a repository, a board or a setting.
    pub fn is_project(&self) -> bool {
        self.git_dir.is_some() || self.storage_source != Source::Default || self.database().exists()
    }

    /// Makes the storage folder, and keeps it out of git when it is in a worktree.
    pub(crate) fn prepare_storage(&self) -> Result<()> {
        fs::create_dir_all(&self.storage)?;
        let inside_git = self.git_dir.as_ref().is_some_and(|dir| self.storage.starts_with(dir));
        let ignore = self.storage.join(".gitignore");
        let wanted = Settings::read(self, Vec::new()).flag(Setting::WriteStorageGitignore);
        // In the workspace's own folder, it would hide the user's code from git.
        if wanted && !inside_git && !ignore.exists() && !self.root.starts_with(&self.storage) {
            fs::write(ignore, "*\n!.gitignore\n")?;
        }
        Ok(())
    }
}

/// The common git directory, and the top of the worktree.
fn repository(start: &Path) -> Option<(PathBuf, PathBuf)> {
    let (found, _) = gix_discover::upwards(start).ok()?;
    let (git_dir, worktree) = found.into_repository_and_work_tree_directories();
    let top = std::path::absolute(worktree.as_ref().unwrap_or(&git_dir)).ok()?;
    let common = match gix_discover::path::from_plain_file(&git_dir.join("commondir")) {
        Some(common) => dunce::canonicalize(git_dir.join(common.ok()?)).ok()?,
        None => std::path::absolute(git_dir).ok()?,
    };
    Some((common, top))
}
