//! The remote and the refs that the settings name, and where they really are.

use std::path::{Path, PathBuf};

use dostuff_config::{Setting, Settings, Source};
use dostuff_git::plumbing::{Plumbing, RemoteUrls};
use dostuff_store::Board;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, SyncOptions};

/// Everything that decides where a board is sent. No URL here holds a password.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    pub url: String,
    /// Usually just `url`.
    pub push_urls: Vec<String>,
    pub log_ref: String,
    /// DoStuff's ref, which is bridged where the remote has it.
    pub bridge_ref: String,
}

impl std::fmt::Display for Destination {
    /// Where pushes go, and whatever else differs from the usual.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}", self.push_urls.join(" and "), self.log_ref)?;
        if self.bridge_ref != Setting::SyncRef.default_value() {
            write!(f, ", and {} for DoStuff", self.bridge_ref)?;
        }
        if self.push_urls != [self.url.as_str()] {
            write!(f, "; fetched from {}", self.url)?;
        }
        f.write_str(")")
    }
}

pub(crate) struct Target {
    pub git: Plumbing,
    /// The remote's name.
    pub remote: String,
    /// As git has them.
    pub urls: RemoteUrls,
    pub destination: Destination,
}

impl Target {
    /// Does not talk to the remote.
    pub fn of(board: &mut Board, options: &SyncOptions) -> Result<Self> {
        let settings = board.settings()?;
        let workspace = board.workspace();
        let (Some(git), Some(repository)) = (workspace.git()?, &workspace.repository) else {
            return Err(Error::NoRepo);
        };
        git.check_version()?;
        // A remote's relative path then means the same place from every worktree.
        let top = repository.main.as_ref().unwrap_or(&repository.top);
        let git = Plumbing::new(git, top, options.attended, options.stop.clone());

        let remote = settings.text(Setting::SyncRemote).trim().to_owned();
        let urls = git.remote_urls(&remote)?.ok_or_else(|| Error::NoRemote(remote.clone()))?;
        let destination = Destination {
            url: place_of(&urls.fetch, top),
            push_urls: urls.push.iter().map(|url| place_of(url, top)).collect(),
            log_ref: ref_name(&git, &settings, Setting::SyncLogRef)?,
            bridge_ref: ref_name(&git, &settings, Setting::SyncRef)?,
        };
        if destination.log_ref == destination.bridge_ref {
            return Err(Error::BadRef { setting: Setting::SyncLogRef, name: destination.log_ref });
        }
        Ok(Self { git, remote, urls, destination })
    }

    /// The commits that the log's ref and DoStuff's have on the remote.
    pub fn tips(&self) -> Result<[Option<String>; 2]> {
        let Destination { log_ref, bridge_ref, .. } = &self.destination;
        self.git
            .tips(&self.remote, [log_ref, bridge_ref])
            .map_err(|error| Error::on_the_way(&self.remote, error))
    }

    /// A cycle can take minutes, and the remote's name may come to mean another place meanwhile.
    pub fn check_unchanged(&self) -> Result<()> {
        if self.git.remote_urls(&self.remote)?.as_ref() != Some(&self.urls) {
            return Err(Error::RemoteChanged(self.remote.clone()));
        }
        Ok(())
    }
}

/// A name outside `refs/` is a branch's.
pub(crate) fn full_ref_name(given: &str) -> String {
    let given = given.trim();
    if given.starts_with("refs/") { given.into() } else { format!("refs/heads/{given}") }
}

fn ref_name(git: &Plumbing, settings: &Settings, setting: Setting) -> Result<String> {
    let given = settings.text(setting).trim();
    let name = full_ref_name(given);
    if settings.source(setting) == Source::Default || git.is_ref_name(&name)? {
        Ok(name)
    } else {
        Err(Error::BadRef { setting, name: given.into() })
    }
}

/// The place that a remote's URL names: without credentials, and with a relative path made absolute.
fn place_of(url: &str, top: &Path) -> String {
    let place = match url.split_once("://") {
        Some((scheme, rest)) if scheme.starts_with("http") => {
            let authority = rest.split('/').next().unwrap_or(rest);
            let host_start = authority.rfind('@').map_or(0, |at| at + 1);
            format!("{scheme}://{}", &rest[host_start..])
        }
        // As for git, a colon before any slash makes it a host's address.
        _ if url.split('/').next().is_some_and(|first| first.contains(':')) => url.into(),
        _ if Path::new(url).is_absolute() || url.starts_with('~') => url.into(),
        _ => {
            let path: PathBuf = top.join(url);
            dunce::canonicalize(&path).unwrap_or(path).to_string_lossy().into_owned()
        }
    };
    place.trim_end_matches('/').into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_place_has_no_credentials_and_no_relative_path() {
        for (url, place) in [
            ("https://ada:s3cret@example.com/shop@2.git/", "https://example.com/shop@2.git"),
            ("ssh://ada@example.com/shop.git", "ssh://ada@example.com/shop.git"),
            ("git@example.com:shop.git", "git@example.com:shop.git"),
            ("file:///srv/shop.git", "file:///srv/shop.git"),
            ("/srv/shop.git", "/srv/shop.git"),
            ("mirrors/shop.git", "/no/such/clone/mirrors/shop.git"),
        ] {
            assert_eq!(place_of(url, Path::new("/no/such/clone")), place);
        }
    }
}
