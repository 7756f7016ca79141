//! The files that hold a source's attachments.

use std::path::{Path, PathBuf};

use dostuff_model::{Attachment, hash_of, limits};

use crate::text::bytes_of;

/// Gives an attachment the hash of its file, and notes that file in `found`; or else gives a remark.
/// A link that leads out of the source's folder is not followed, since the bytes would be synced.
pub(crate) fn find_bytes(
    attachment: &mut Attachment,
    folder: Option<&Path>,
    file: impl FnOnce(&Path) -> Option<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Option<String> {
    let inside = folder.and_then(|folder| {
        let folder = folder.canonicalize().ok()?;
        let path = file(&folder.join("attachments"))?.canonicalize().ok()?;
        (path.starts_with(&folder) && path.is_file()).then_some(path)
    });
    let trouble = match inside.map(|path| (bytes_of(&path, limits::ATTACHMENT_BYTES), path)) {
        Some((Ok(bytes), path)) => {
            (attachment.hash, attachment.size_bytes) = (Some(hash_of(&bytes)), bytes.len() as u64);
            found.push(path);
            return None;
        }
        Some((Err(refusal), _)) => refusal.to_string(),
        None => "its file is not beside the database".into(),
    };
    Some(format!("only the name of {:?} is kept: {trouble}", attachment.name))
}
