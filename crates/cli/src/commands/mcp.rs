use dostuff_server::mcp::{Caller, stdio};

use crate::app::App;
use crate::error::Result;
use crate::serving::SyncFlag;
use crate::terminal;

/// Serve MCP over stdio, for an agent's client to start
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claude mcp add dostuff -- dostuff mcp")]
pub struct Args {
    #[command(flatten)]
    sync: SyncFlag,
}

pub fn run(app: &App, args: Args) -> Result {
    let caller = Caller {
        agent: app.globals.agent.clone().or_else(terminal::agent_name),
        idempotency_key: None,
    };
    Ok(stdio::serve(
        app.workspace()?,
        app.globals.workspace.is_some(),
        !args.sync.no_sync,
        &caller,
    )?)
}
