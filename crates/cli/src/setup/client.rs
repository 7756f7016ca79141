//! The MCP clients, and dostuff's entry in the project config of each.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

pub use super::format::NAME;
use super::format::{Entry, Format};
use super::json::Json;
use super::toml::Toml;
use super::{Outcome, file};
use crate::error::{Error, Result};

/// The keys by which clients name a server over HTTP. Beside a command, they win or are refused.
const HTTP_KEYS: [&str; 6] =
    ["url", "httpUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var"];
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub struct Client {
    /// As `dostuff setup` takes it.
    pub key: &'static str,
    pub title: &'static str,
    /// From the top of the project.
    pub file: &'static str,
    /// What is left for the user to do.
    pub next_step: &'static str,
    format: &'static (dyn Format + Sync),
    /// Its entries have a `type`.
    typed: bool,
    /// It may start servers outside the project, and replaces `${workspaceFolder}` in arguments.
    names_workspace: bool,
    ssh_agent: SshAgent,
}

/// How a client is told to pass `SSH_AUTH_SOCK` on, without which a server cannot push over SSH.
#[derive(Clone, Copy)]
enum SshAgent {
    Inherited,
    /// In the list `env_vars`.
    ListedByName,
    /// In the object `env`, whose values may name variables.
    SetInEnv,
}

impl SshAgent {
    /// The key and its whole value, with what the user has there already.
    fn key(self, old: &Entry) -> Option<(&'static str, Value)> {
        const VARIABLE: &str = "SSH_AUTH_SOCK";
        match self {
            Self::Inherited => None,
            Self::ListedByName => {
                let mut names = old
                    .get("env_vars")
                    .map_or(Some(Vec::new()), |names| names.as_array().cloned())?;
                if !names.iter().any(|name| name == VARIABLE || name["name"] == VARIABLE) {
                    names.push(VARIABLE.into());
                }
                Some(("env_vars", names.into()))
            }
            Self::SetInEnv => {
                let mut env =
                    old.get("env").map_or(Some(Map::new()), |env| env.as_object().cloned())?;
                env.entry(VARIABLE).or_insert_with(|| format!("${VARIABLE}").into());
                Some(("env", env.into()))
            }
        }
    }
}

pub static CLIENTS: [Client; 5] = [
    Client {
        key: "claude",
        title: "Claude Code",
        file: ".mcp.json",
        next_step: "Start Claude Code here, and approve the server when it asks.",
        format: &Json("mcpServers"),
        typed: true,
        names_workspace: false,
        ssh_agent: SshAgent::Inherited,
    },
    Client {
        key: "codex",
        title: "Codex",
        file: ".codex/config.toml",
        next_step: "Start Codex here. It reads this file once you trust the project.",
        format: &Toml("mcp_servers"),
        typed: false,
        names_workspace: false,
        ssh_agent: SshAgent::ListedByName,
    },
    Client {
        key: "cursor",
        title: "Cursor",
        file: ".cursor/mcp.json",
        next_step: "Turn the server on in Cursor's MCP settings.",
        format: &Json("mcpServers"),
        typed: true,
        names_workspace: true,
        ssh_agent: SshAgent::Inherited,
    },
    Client {
        key: "gemini",
        title: "Gemini CLI",
        file: ".gemini/settings.json",
        next_step: "Start Gemini CLI here, and trust the folder if it asks.",
        format: &Json("mcpServers"),
        typed: false,
        names_workspace: false,
        ssh_agent: SshAgent::SetInEnv,
    },
    Client {
        key: "vscode",
        title: "VS Code",
        file: ".vscode/mcp.json",
        next_step: "Start the server from VS Code's \"MCP: List Servers\".",
        format: &Json("servers"),
        typed: true,
        names_workspace: true,
        ssh_agent: SshAgent::Inherited,
    },
];

/// How an entry reaches the board.
#[derive(PartialEq)]
pub enum Route {
    Stdio { command: String, args: Vec<String> },
    Http { url: String },
    Neither,
}

impl Route {
    fn of(entry: &Entry) -> Self {
        let text = |key| Some(entry.get(key)?.as_str()?.to_owned());
        let args = entry.get("args").and_then(|args| serde_json::from_value(args.clone()).ok());
        match (text("url").or_else(|| text("httpUrl")), text("command")) {
            (Some(url), _) => Self::Http { url },
            (None, Some(command)) => Self::Stdio { command, args: args.unwrap_or_default() },
            (None, None) => Self::Neither,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Stdio { command, args } => {
                format!("`{}`", [std::slice::from_ref(command), args].concat().join(" "))
            }
            Self::Http { url } => url.clone(),
            Self::Neither => "an entry with no command".into(),
        }
    }
}

/// Whether a client in `root` would find this program. One with a variable is taken on trust.
pub fn can_run(command: &str, root: &Path) -> bool {
    command.contains("${") || which::which_in(command, std::env::var_os("PATH"), root).is_ok()
}

/// What the user asked the entry to hold, beyond the defaults.
pub struct EntryOptions {
    pub command: Option<String>,
    pub storage: Option<String>,
}

impl EntryOptions {
    /// An entry that starts the server in the user's own way stays as it is.
    fn launch(&self, client: &Client, old: Option<&Route>, root: &Path) -> (String, Vec<String>) {
        let (mut command, mut args) = (NAME.to_owned(), vec!["mcp".to_owned()]);
        if let Some(Route::Stdio { command: theirs, args: given }) = old {
            if self.command.is_none() && serves(given) && can_run(theirs, root) {
                (command, args) = (theirs.clone(), given.clone());
            } else if given.first().is_some_and(|first| first == "mcp") {
                args = given.clone();
            }
        }
        let has_workspace =
            args.iter().any(|arg| arg.starts_with("--workspace") || arg.starts_with("-C"));
        if client.names_workspace
            && !has_workspace
            && args.first().is_some_and(|first| first == "mcp")
        {
            args.extend(["--workspace".into(), "${workspaceFolder}".into()]);
        }
        if let Some(storage) = &self.storage {
            match args
                .iter()
                .position(|arg| arg == "--storage-dir")
                .and_then(|at| args.get_mut(at + 1))
            {
                Some(path) => path.clone_from(storage),
                None => args.extend(["--storage-dir".into(), storage.clone()]),
            }
        }
        (self.command.clone().unwrap_or(command), args)
    }
}

/// Whether these arguments start the stdio server.
pub fn serves(args: &[String]) -> bool {
    args.iter().any(|arg| arg == "mcp")
}

pub struct Registration {
    pub outcome: Outcome,
    pub command: String,
    /// What the entry held before, if it now reaches the board another way.
    pub replaced: Option<Route>,
}

/// One client's config in one project.
pub struct Config {
    client: &'static Client,
    root: PathBuf,
    pub path: PathBuf,
    mark: &'static str,
    text: String,
}

impl Client {
    /// A file that is not there reads as empty.
    pub fn config(&'static self, root: &Path) -> Result<Config> {
        let path = root.join(self.file).components().collect::<PathBuf>();
        let bytes = file::read(&path)?.unwrap_or_default();
        let mut config =
            Config { client: self, root: root.into(), path, mark: "", text: String::new() };
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        config.text = text.ok_or_else(|| config.unreadable("it is not UTF-8 text".into()))?;
        if let Some(rest) = config.text.strip_prefix(BYTE_ORDER_MARK) {
            (config.mark, config.text) = (BYTE_ORDER_MARK, rest.into());
        }
        Ok(config)
    }

    /// A config that holds the entry and nothing else.
    pub fn sample(&self, options: &EntryOptions, root: &Path) -> Result<String> {
        let (command, args) = options.launch(self, None, root);
        let sample = self.format.update("", &self.keys(&command, &args, &Entry::new()));
        Ok(sample.map_err(std::io::Error::other)?)
    }

    /// Those that differ from `old`.
    fn keys(&self, command: &str, args: &[String], old: &Entry) -> Entry {
        let typed = old.contains_key("type") || (self.typed && !old.contains_key("command"));
        let kind = if typed { json!("stdio") } else { Value::Null };
        [("type", kind), ("command", json!(command)), ("args", json!(args))]
            .into_iter()
            .chain(self.ssh_agent.key(old))
            .chain(HTTP_KEYS.map(|key| (key, Value::Null)))
            .filter(|(key, value)| old.get(*key).unwrap_or(&Value::Null) != value)
            .map(|(key, value)| (key.into(), value))
            .collect()
    }
}

impl Config {
    fn entry(&self) -> Result<Option<Entry>> {
        self.client.format.entry(&self.text).map_err(|cause| self.unreadable(cause))
    }

    pub fn route(&self) -> Result<Option<Route>> {
        Ok(self.entry()?.as_ref().map(Route::of))
    }

    pub fn register(&self, options: &EntryOptions) -> Result<Registration> {
        let entry = self.entry()?;
        let old = entry.as_ref().map(Route::of);
        let (command, args) = options.launch(self.client, old.as_ref(), &self.root);
        let keys = self.client.keys(&command, &args, &entry.unwrap_or_default());
        let outcome = match old {
            _ if keys.is_empty() => Outcome::Unchanged,
            Some(_) => Outcome::Updated,
            None => Outcome::Added,
        };
        if outcome != Outcome::Unchanged {
            self.save(self.client.format.update(&self.text, &keys))?;
        }
        let new = Route::Stdio { command: command.clone(), args };
        Ok(Registration { outcome, command, replaced: old.filter(|old| *old != new) })
    }

    pub fn unregister(&self) -> Result<Outcome> {
        if self.entry()?.is_none() {
            return Ok(Outcome::Absent);
        }
        let format = self.client.format;
        match format.remove(&self.text) {
            Ok(rest) if format.is_bare(&rest) && !self.path.is_symlink() => {
                file::remove(&self.path, &self.root)?;
            }
            rest => self.save(rest)?,
        }
        Ok(Outcome::Removed)
    }

    /// Only what reads back is written.
    fn save(&self, text: Result<String, String>) -> Result {
        let text = text.and_then(|text| self.client.format.entry(&text).map(|_| text));
        let text = text.map_err(|cause| self.unreadable(cause))?;
        file::replace(&self.path, &format!("{}{text}", self.mark))
    }

    fn unreadable(&self, cause: String) -> Error {
        let key = self.client.key;
        Error::new(
            "config",
            format!("cannot parse {}: {cause}", self.path.display()),
            format!(
                "the file was left alone. Mend it and try again; `dostuff setup {key} --print` shows the entry"
            ),
        )
    }
}
