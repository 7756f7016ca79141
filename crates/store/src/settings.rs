//! Settings, from `DOSTUFF_*`, then `.vscode/settings.json`, then an editor's own, then the board,
//! then the defaults.
//!
//! They are read afresh for each request, so a running server follows an edit at once.

use std::str::FromStr;
use std::{env, fmt, fs};

use dostuff_model::Refusal;
use serde_json::{Value, json};

use crate::Workspace;

/// An editor's settings for the server that it starts, as `settings.json` would have them.
const FROM_EDITOR: &str = "DOSTUFF_EDITOR_SETTINGS";
/// When set, the workspace's `settings.json` is not read.
const UNTRUSTED: &str = "DOSTUFF_UNTRUSTED";

#[derive(Clone, Copy)]
enum Shape {
    Flag(bool),
    Number {
        default: u64,
        max: u64,
    },
    /// Above zero, and not always whole.
    Amount(u32),
    Text(&'static str),
}

macro_rules! settings {
    ($($variant:ident: $key:literal, $env:expr, $shape:expr, $about:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Setting { $($variant),+ }

        impl Setting {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// As in `settings.json`, without the leading `dostuff.`.
            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key),+ }
            }

            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => $about),+ }
            }

            pub fn variable(self) -> Option<&'static str> {
                match self { $(Self::$variant => $env),+ }
            }

            fn shape(self) -> Shape {
                match self { $(Self::$variant => $shape),+ }
            }
        }
    };
}

settings! {
    ActiveLaneCap: "activeLaneCap", Some("DOSTUFF_ACTIVE_LANE_CAP"), Shape::Number { default: 6, max: 1_000_000 },
        "Tickets that each active lane holds; 0 for no cap";
    AutoSave: "autoSave", None, Shape::Flag(true), "The web board saves as you type";
    ClaimLeaseMinutes: "claimLeaseMinutes", Some("DOSTUFF_CLAIM_LEASE_MINUTES"), Shape::Amount(60),
        "A claim lapses this long after its holder's last write";
    McpEnabled: "mcp.enabled", None, Shape::Flag(false), "An editor serves MCP; `serve` always does";
    McpInstructions: "mcp.instructions", Some("DOSTUFF_MCP_INSTRUCTIONS"), Shape::Text(""),
        "Replaces the instructions that agents get";
    McpPort: "mcp.port", Some("DOSTUFF_MCP_PORT"), Shape::Number { default: 0, max: 65_535 },
        "The port to serve on; below 1024, any free one";
    McpRecordLimit: "mcp.recordLimit", Some("DOSTUFF_MCP_RECORD_LIMIT"), Shape::Number { default: 3, max: 500 },
        "Latest notes that an agent reads; 0 for all";
    McpWorkspaceOverride: "mcp.workspaceOverride", None, Shape::Text(""), "The path that a server reports as its workspace";
    StoragePath: "storagePath", Some("DOSTUFF_STORAGE_DIR"), Shape::Text(""), "The board's folder, from the workspace";
    SyncEnabled: "sync.enabled", None, Shape::Flag(false), "A running server syncs by itself";
    SyncIntervalMinutes: "sync.intervalMinutes", None, Shape::Number { default: 5, max: 120 },
        "How often it looks for others' changes; 0 for only after a write";
    SyncLogRef: "sync.logRef", None, Shape::Text("refs/dostuff/log"), "The ref on the remote that holds the log";
    SyncMaxAttachmentBytes: "sync.maxAttachmentSyncBytes", None, Shape::Number { default: 5 << 20, max: u32::MAX as u64 },
        "A larger attachment stays in this clone";
    SyncRef: "sync.ref", None, Shape::Text("refs/dostuff/state"), "DoStuff's ref, bridged where the remote has it";
    SyncRemote: "sync.remote", None, Shape::Text("origin"), "The name of the git remote";
    SyncAttachments: "sync.syncAttachments", None, Shape::Flag(true), "The bytes of attachments travel too";
    WriteStorageGitignore: "writeStorageGitignore", None, Shape::Flag(true), "Keep a board outside .git from being committed";
}

impl Setting {
    /// Reads a value as a person types it.
    pub fn parse(self, text: &str) -> Result<Value, Refusal> {
        let value = match self.shape() {
            Shape::Flag(_) => match text.trim().to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => json!(true),
                "false" | "off" | "no" | "0" => json!(false),
                _ => Value::Null,
            },
            Shape::Number { .. } => {
                json!(text.parse::<u64>().ok().filter(|_| !text.starts_with('+')))
            }
            Shape::Amount(_) => {
                text.parse::<serde_json::Number>().map(Value::Number).unwrap_or_default()
            }
            Shape::Text(_) => json!(text),
        };
        Some(value).filter(|value| self.accepts(value)).ok_or_else(|| {
            Refusal::invalid(
                format!("{text:?} is not a value for {}", self.key()),
                format!("give {}", self.expects()),
            )
        })
    }

    /// These say where the board is, so the board cannot hold them.
    pub fn locates_board(self) -> bool {
        matches!(self, Self::StoragePath | Self::WriteStorageGitignore)
    }

    fn accepts(self, value: &Value) -> bool {
        match self.shape() {
            Shape::Flag(_) => value.is_boolean(),
            Shape::Number { max, .. } => value.as_u64().is_some_and(|number| number <= max),
            Shape::Amount(_) => value.as_f64().is_some_and(|amount| amount > 0.0 && amount <= 1e6),
            Shape::Text(_) => value.is_string(),
        }
    }

    fn expects(self) -> String {
        match self.shape() {
            Shape::Flag(_) => "true or false".into(),
            Shape::Number { max, .. } => format!("a whole number from 0 to {max}"),
            Shape::Amount(_) => "a number above 0, up to 1000000".into(),
            Shape::Text(_) => "text".into(),
        }
    }

    fn default_value(self) -> Value {
        match self.shape() {
            Shape::Flag(default) => json!(default),
            Shape::Number { default, .. } => json!(default),
            Shape::Amount(default) => json!(default),
            Shape::Text(default) => json!(default),
        }
    }
}

impl FromStr for Setting {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let key = text.strip_prefix("dostuff.").unwrap_or(text);
        let found =
            Self::ALL.iter().copied().find(|setting| setting.key().eq_ignore_ascii_case(key));
        found.ok_or_else(|| {
            Refusal::invalid(format!("there is no setting {text:?}"), "`dostuff config` lists them")
        })
    }
}

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Flag,
    Variable(&'static str),
    File,
    Editor,
    Board,
    Default,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("flag"),
            Self::Variable(name) => write!(f, "env {name}"),
            Self::File => f.write_str("settings.json"),
            Self::Editor => f.write_str("editor"),
            Self::Board => f.write_str("board"),
            Self::Default => f.write_str("default"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// In the order of `Setting::ALL`.
    values: Vec<(Value, Source)>,
    /// What was ignored, and why.
    pub warnings: Vec<String>,
}

impl Settings {
    pub(crate) fn read(workspace: &Workspace, stored: Vec<(String, Value)>) -> Self {
        let path = &workspace.settings_file;
        let mut warnings = Vec::new();
        let bytes = if env::var_os(UNTRUSTED).is_some() {
            Vec::new()
        } else {
            fs::read(path).unwrap_or_default()
        };
        let editor: Value =
            serde_json::from_str(&env::var(FROM_EDITOR).unwrap_or_default()).unwrap_or_default();
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let file: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default())
            .unwrap_or_else(|error| {
                warnings.push(format!("ignoring {}: {error}", path.display()));
                Value::Null
            });
        let mut resolve = |setting: Setting| {
            let variable = setting.variable().and_then(|name| {
                Some((setting.parse(&env::var(name).ok()?).ok()?, Source::Variable(name)))
            });
            let key = format!("dostuff.{}", setting.key());
            let edited = find(&editor, &key).map(|value| (value.clone(), Source::Editor));
            let written = find(&file, &key).map(|value| {
                value
                    .as_str()
                    .and_then(|text| setting.parse(text).ok())
                    .unwrap_or_else(|| value.clone())
            });
            if written.as_ref().is_some_and(|value| !setting.accepts(value)) {
                warnings.push(format!(
                    "ignoring dostuff.{} in {}: it takes {}",
                    setting.key(),
                    path.display(),
                    setting.expects()
                ));
            }
            let kept = stored
                .iter()
                .find(|(key, _)| key == setting.key())
                .map(|(_, value)| (value.clone(), Source::Board));
            let usable = |(value, _): &(Value, Source)| {
                setting.accepts(value) && value.as_str().is_none_or(|text| !text.trim().is_empty())
            };
            let given = [variable, written.map(|value| (value, Source::File)), edited, kept]
                .into_iter()
                .flatten()
                .find(usable);
            given.unwrap_or_else(|| (setting.default_value(), Source::Default))
        };
        let values = Setting::ALL.iter().map(|setting| resolve(*setting)).collect();
        Self { values, warnings }
    }

    pub fn value(&self, setting: Setting) -> &Value {
        &self.values[setting as usize].0
    }

    pub fn source(&self, setting: Setting) -> Source {
        self.values[setting as usize].1
    }

    pub fn flag(&self, setting: Setting) -> bool {
        self.value(setting).as_bool().unwrap_or_default()
    }

    pub fn number(&self, setting: Setting) -> u32 {
        self.value(setting).as_u64().unwrap_or_default() as u32
    }

    pub fn amount(&self, setting: Setting) -> f64 {
        self.value(setting).as_f64().unwrap_or_default()
    }

    pub fn text(&self, setting: Setting) -> &str {
        self.value(setting).as_str().unwrap_or_default()
    }
}

/// The keys of `settings.json` may be dotted, nested, or some of each.
fn find<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let nested = || {
        key.match_indices('.').find_map(|(dot, _)| find(object.get(&key[..dot])?, &key[dot + 1..]))
    };
    object.get(key).or_else(nested)
}
