//! Where a board's folder really is, and whether that is inside the workspace.

use std::path::{Component, Path, PathBuf};

use crate::Repository;

/// Where DoStuff keeps its board, and where ours is outside a repository.
pub const BESIDE_CODE: &str = ".vscode/dostuff";
pub const DATABASE: &str = "board.db";

pub(crate) fn has_board(storage: &Path) -> bool {
    storage.join(DATABASE).exists()
}

/// Follows symbolic links and `..` in an absolute path, whose end need not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = dunce::canonicalize(path) {
        return resolved;
    }
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    resolved
}

/// The folder that the board in `storage` really occupies, if that is outside the workspace.
///
/// Another repository inside the workspace counts as outside, and so does any part of a git
/// directory other than the board's usual folder.
pub(crate) fn place_outside(
    storage: &Path,
    root: &Path,
    repository: Option<&Repository>,
) -> Option<PathBuf> {
    let tops: Vec<PathBuf> = match repository {
        Some(repository) => {
            [&repository.top].into_iter().chain(&repository.main).map(|top| resolve(top)).collect()
        }
        None => vec![resolve(root)],
    };
    let usual = repository.map(|repository| resolve(&repository.default_storage()));
    let is_inside = |folder: &Path| {
        Some(folder) == usual.as_deref()
            || tops.iter().any(|top| {
                let mut between = folder.ancestors().take_while(|each| each != top);
                folder.starts_with(top) && !between.any(is_repository_or_its_data)
            })
    };
    // The files in the folder may be links too. A link that leads nowhere would be written through.
    let links = storage
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.path().read_link().ok());
    let linked_folders =
        links.filter_map(|target| Some(resolve(&storage.join(target)).parent()?.to_owned()));
    [resolve(storage)].into_iter().chain(linked_folders).find(|folder| !is_inside(folder))
}

fn is_repository_or_its_data(folder: &Path) -> bool {
    [".git", ".jj"].iter().any(|name| {
        folder.join(name).exists()
            || folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
    })
}
