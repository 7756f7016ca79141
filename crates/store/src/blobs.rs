//! The bytes of attachments, in files named by their hash.
//!
//! Invariant: the bytes are on disk before the change that names them is committed. They are
//! never removed, since an undo can bring an attachment back.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use dostuff_model::{
    Actor, Applied, Attachment, Command, NewAttachment, Patch, Refusal, Time, hash_of,
};

use crate::{Error, Reader, Result, Workspace, Writer};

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

impl Workspace {
    /// None unless `hash` is one, so that an imported value cannot name another file.
    pub(crate) fn blob_path(&self, hash: &str) -> Option<PathBuf> {
        let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| self.storage.join("blobs").join(&hash[..2]).join(hash))
    }

    pub fn has_blob(&self, hash: &str) -> bool {
        self.blob_path(hash).is_some_and(|path| path.exists())
    }

    pub fn blob(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        match self.blob_path(hash).map(fs::read) {
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                Err(Error::from(error).within(&self.storage))
            }
            read => Ok(read.and_then(Result::ok)),
        }
    }

    /// Gives the hash.
    pub fn store_blob(&self, bytes: &[u8]) -> Result<String> {
        let hash = hash_of(bytes);
        let store = |path: PathBuf| {
            let folder = path.with_file_name("");
            self.prepare_storage()?;
            fs::create_dir_all(&folder)?;
            let mut scratch = tempfile::NamedTempFile::new_in(&folder)?;
            scratch.write_all(bytes)?;
            scratch.as_file().sync_all()?;
            Ok(scratch.persist(path).map(drop).map_err(|lost| lost.error)?)
        };
        let stored = self.blob_path(&hash).filter(|path| !path.exists()).map_or(Ok(()), store);
        stored.map(|()| hash).map_err(|error: Error| error.within(&self.storage))
    }
}

impl Writer<'_> {
    pub fn attach(&mut self, actor: &Actor, ticket: &str, files: &[NewFile]) -> Result<Applied> {
        self.attach_at(actor, ticket, files, crate::now())
    }

    /// Like `attach`, as if the clock said `at`. For sample boards.
    pub fn attach_at(
        &mut self,
        actor: &Actor,
        ticket: &str,
        files: &[NewFile],
        at: Time,
    ) -> Result<Applied> {
        let describe = |file: &NewFile| NewAttachment {
            name: file.name.clone(),
            mime_type: file.mime_type.clone(),
            size_bytes: file.bytes.len() as u64,
            hash: hash_of(&file.bytes),
        };
        let added: Vec<_> = files.iter().map(describe).collect();
        let applied = self.apply_at(
            actor,
            &Command::edit(ticket, Patch { add_attachments: added, ..Patch::default() }),
            at,
        )?;
        files.iter().try_for_each(|file| self.keep_bytes(&file.bytes))?;
        Ok(applied)
    }

    /// Stores the bytes of an attachment, except in a rehearsal.
    pub fn keep_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        if self.keep { self.workspace.store_blob(bytes).map(drop) } else { Ok(()) }
    }
}

impl Reader<'_> {
    /// A ticket's attachment, by its id or file name, with its bytes.
    pub fn attachment(&self, ticket: &str, wanted: &str) -> Result<(Attachment, Vec<u8>)> {
        let ticket = self.ticket(&self.resolve(ticket)?.guid)?;
        let file = ticket.attachment(wanted)?.clone();
        let bytes = file.hash.as_deref().map(|hash| self.workspace.blob(hash)).transpose()?;
        let bytes = bytes.flatten().ok_or_else(|| {
            Refusal::invalid(
                format!("this board has the name of {:?}, but not its bytes", file.name),
                "it was too large to sync, or came in a JSON export; attach it again",
            )
        })?;
        Ok((file, bytes))
    }
}
