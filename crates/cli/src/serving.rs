//! Starting the HTTP server, for `serve`, `open` and `demo`.

use dostuff_server::registry::{self, Entry, Lock};
use dostuff_server::{Assets, Options, Server};
use dostuff_store::{Board, Key, Setting, Settings, Workspace, now};
use dostuff_sync::Background;

use crate::error::{Error, Result};
use crate::{output, terminal};

const ASSETS: Assets = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

#[derive(clap::Args, Default)]
pub struct SyncFlag {
    /// Do not sync, whatever the settings say
    #[arg(long)]
    pub no_sync: bool,
}

/// The flag, else the setting. A privileged port counts as none.
pub fn preferred_port(flag: Option<u16>, settings: &Settings) -> u16 {
    Some(flag.unwrap_or(settings.number(Setting::McpPort) as u16))
        .filter(|port| *port >= 1024)
        .unwrap_or(0)
}

pub fn bind(board: Board, port: u16) -> Result<Server> {
    let server = Server::bind(board, Options { port, assets: ASSETS, person: terminal::person() })?;
    if port != 0 && server.port()? != port {
        output::warn(&format!("port {port} is busy, so this serves on {}", server.port()?));
    }
    Ok(server)
}

/// Serves, listed in the registry, until a signal. `ready` hears the port.
pub fn serve(
    mut board: Board,
    port: Option<u16>,
    takeover: bool,
    sync: &SyncFlag,
    ready: impl FnOnce(u16) -> Result,
) -> Result {
    let (settings, workspace) = (board.settings()?, board.workspace().clone());
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    let reported = workspace.as_reported(&settings);
    let path = &reported.root;
    let lock = Lock::take();
    if let Some(other) =
        registry::entries().iter().find(|entry| entry.serves(path)).filter(|_| !takeover)
    {
        let message = format!(
            "{} is already served on port {} by process {}",
            path.display(),
            other.port,
            other.pid
        );
        return Err(Error::new(
            "served",
            message,
            "use that server, or pass --takeover to run another",
        )
        .exiting(3));
    }
    if let Err(error) = Key::ensure(&workspace) {
        output::warn(&format!("nobody can sign in: {error}"));
    }
    let server = bind(board, preferred_port(port, &settings))?;
    let port = server.port()?;
    let _syncing = (!sync.no_sync).then(|| Background::start(workspace));
    let outcome = server.run(|| {
        let entry = Entry::new(path, reported.name(), port, now());
        if let Err(error) = lock.and_then(|lock| lock.record(Some(entry))) {
            output::warn(&format!(
                "scripts will not find this server: cannot write {}: {error}",
                registry::path().display()
            ));
        }
        ready(port)
    });
    let _ = Lock::take().and_then(|lock| lock.record(None));
    outcome
}

pub fn address(port: u16) -> String {
    format!("http://127.0.0.1:{port}/")
}

/// The code is in the fragment, which a browser does not send, log or pass on.
pub fn sign_in_link(workspace: &Workspace, port: u16) -> Result<String> {
    Ok(format!("{}#code={}", address(port), Key::issue_code(workspace)?))
}

/// With a link of its own, so that a printed one stays good.
pub fn open_browser(workspace: &Workspace, port: u16) -> Result {
    if open::that_detached(sign_in_link(workspace, port)?).is_err() {
        output::warn("no browser could be started");
    }
    Ok(())
}
