use dostuff_config::{Caller, Inputs, absolute_folder};
use dostuff_server::mcp::stdio;

use crate::app::App;
use crate::error::Result;
use crate::serving::SyncFlag;

/// Serve MCP over stdio, for an agent's client to start
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claude mcp add dostuff -- dostuff mcp")]
pub struct Args {
    #[command(flatten)]
    sync: SyncFlag,
}

pub fn run(app: &App, args: Args) -> Result {
    let inputs =
        Inputs { folder: absolute_folder(app.folder())?, caller: Caller::Agent, ..app.inputs() };
    let is_named = app.globals.workspace.is_some();
    Ok(stdio::serve(inputs, is_named, !args.sync.no_sync, app.mcp_caller())?)
}
