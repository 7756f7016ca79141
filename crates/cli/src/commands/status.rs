use dostuff_server::registry::{self, Entry};
use serde_json::json;

use crate::app::App;
use crate::error::Result;
use crate::output::{Out, one_line};

/// List the running servers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff status")]
pub struct Args {}

pub fn run(app: &App, _: Args) -> Result {
    let (entries, mut out) = (registry::entries(), Out::new());
    if app.globals.json {
        let describe = |entry: &Entry| {
            let mut server = json!(entry);
            server["live"] = entry.is_live().into();
            server
        };
        let servers: Vec<_> = entries.iter().map(describe).collect();
        return out.json(&json!({ "count": servers.len(), "servers": servers }));
    }
    if entries.is_empty() {
        out.line("No servers are running. Start one with `dostuff open` or `dostuff serve`.")?;
    }
    for entry in &entries {
        let (path, since) = (one_line(&entry.workspace_path), one_line(&entry.started_at));
        let state = if entry.is_live() { "live" } else { "dead" };
        out.line(format_args!(
            "{path}\tport {}\tpid {} ({state})\tsince {since}",
            entry.port, entry.pid
        ))?;
    }
    out.finish()
}
