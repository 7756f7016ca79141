//! The bytes of attachments, in files named by their hash.
//!
//! Invariant: the bytes are on disk before the change that names them is committed. They are
//! never removed, since an undo can bring an attachment back.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use dostuff_model::{Actor, Applied, Attachment, Command, NewAttachment, Patch, Refusal};
use sha2::{Digest, Sha256};

use crate::{Reader, Result, Workspace, Writer};

#[derive(Clone, Debug)]
pub struct NewFile {
    pub name: String,
    pub mime_type: String,
    pub bytes: Vec<u8>,
}

impl NewFile {
    /// Takes the type from the name.
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            mime_type: mime_guess::from_path(name).first_or_octet_stream().to_string(),
            bytes,
        }
    }
}

/// None unless `hash` is one, so that an imported value cannot name another file.
fn path(workspace: &Workspace, hash: &str) -> Option<PathBuf> {
    let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| workspace.storage.join("blobs").join(&hash[..2]).join(hash))
}

impl Writer<'_> {
    pub fn attach(&mut self, actor: &Actor, ticket: &str, files: &[NewFile]) -> Result<Applied> {
        let describe = |file: &NewFile| NewAttachment {
            name: file.name.clone(),
            mime_type: file.mime_type.clone(),
            size_bytes: file.bytes.len() as u64,
            hash: hex::encode(Sha256::digest(&file.bytes)),
        };
        let added: Vec<_> = files.iter().map(describe).collect();
        let applied = self.apply(
            actor,
            &Command::edit(ticket, Patch { add_attachments: added.clone(), ..Patch::default() }),
        )?;
        for (file, added) in files.iter().zip(added).filter(|_| self.keep) {
            let Some(path) = path(self.workspace, &added.hash).filter(|path| !path.exists()) else {
                continue;
            };
            let folder = path.with_file_name("");
            fs::create_dir_all(&folder)?;
            let mut scratch = tempfile::NamedTempFile::new_in(&folder)?;
            scratch.write_all(&file.bytes)?;
            scratch.as_file().sync_all()?;
            scratch.persist(path).map_err(|lost| lost.error)?;
        }
        Ok(applied)
    }
}

impl Reader<'_> {
    /// A ticket's attachment, by its id or file name, with its bytes.
    pub fn attachment(&self, ticket: &str, wanted: &str) -> Result<(Attachment, Vec<u8>)> {
        let ticket = self.ticket(&self.resolve(ticket)?.guid)?;
        let file = ticket.attachment(wanted)?.clone();
        match file.hash.as_deref().and_then(|hash| path(self.workspace, hash)).map(fs::read) {
            Some(Ok(bytes)) => Ok((file, bytes)),
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => {
                let message =
                    format!("this board has the name of {:?}, but not its bytes", file.name);
                Err(Refusal::invalid(message, "a JSON export carries no files; attach it again")
                    .into())
            }
        }
    }
}
