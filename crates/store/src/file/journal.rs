//! Which of SQLite's journals is safe in a folder.
//!
//! The write-ahead log (WAL) needs shared memory, which network and virtual-machine mounts do not
//! keep coherent. No list of those is ever complete, so WAL is used only where it is known to work.

use std::path::Path;

use crate::Workspace;

/// The value for `PRAGMA journal_mode`.
pub(crate) fn mode(workspace: &Workspace) -> &'static str {
    if !workspace.forces_rollback_journal() && is_local(&workspace.storage) {
        "wal"
    } else {
        "delete"
    }
}

#[cfg(target_os = "linux")]
fn is_local(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|mount| is_local_type(mount.f_type as u32))
}

/// `magic` is a file system's type, as `statfs` gives it.
#[cfg(target_os = "linux")]
fn is_local_type(magic: u32) -> bool {
    const EXT: u32 = 0xEF53;
    const XFS: u32 = 0x5846_5342;
    const BTRFS: u32 = 0x9123_683E;
    const F2FS: u32 = 0xF2F5_2010;
    const ZFS: u32 = 0x2FC1_2FC1;
    const BCACHEFS: u32 = 0xCA45_1A4E;
    const TMPFS: u32 = 0x0102_1994;
    const OVERLAY: u32 = 0x794C_7630;
    [EXT, XFS, BTRFS, F2FS, ZFS, BCACHEFS, TMPFS, OVERLAY].contains(&magic)
}

#[cfg(target_os = "macos")]
fn is_local(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|mount| {
        let name = mount.f_fstypename.map(|letter| letter as u8);
        name.starts_with(b"apfs\0") || name.starts_with(b"hfs\0")
    })
}

/// The real path of a mapped network drive is a UNC path.
#[cfg(windows)]
fn is_local(folder: &Path) -> bool {
    use std::path::{Component, Prefix};
    folder.canonicalize().is_ok_and(|real| match real.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::VerbatimDisk(_)),
        _ => false,
    })
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
fn is_local(_: &Path) -> bool {
    false
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_system_that_is_known_to_be_local_gets_a_write_ahead_log() {
        for (name, magic, is_local) in [
            ("ext4", 0xEF53, true),
            ("btrfs", 0x9123_683E, true),
            ("Docker Desktop's bind mount", 0x6A65_6A63, false),
            ("Ceph", 0x00C3_6400, false),
            ("Lustre", 0x0BD0_0BD0, false),
            ("AFS", 0x5346_414F, false),
            ("NFS", 0x6969, false),
            ("FUSE", 0x6573_5546, false),
            ("one that is not invented yet", 0x1234_5678, false),
        ] {
            assert_eq!(is_local_type(magic), is_local, "{name}");
        }
    }
}
