use dostuff_config::{Inputs, Workspace};
use dostuff_server::mcp::{self, Caller};

use crate::app::App;
use crate::error::{Error, Result};
use crate::input;
use crate::output::Out;

/// Call an MCP tool, with no server and an agent's rights
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff call get_ticket '{\"query\": \"DS-042\"}'")]
pub struct Args {
    /// The tool's name
    tool: String,
    /// Its arguments; - reads stdin
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// The same call with this key within ten minutes repeats the first one's reply
    #[arg(long, value_name = "KEY")]
    idempotency_key: Option<String>,
}

pub fn run(app: &App, args: Args) -> Result {
    let text = if args.arguments == "-" { input::text_file("-".as_ref())? } else { args.arguments };
    let mut arguments = serde_json::from_str(&text).map_err(|error| {
        Error::new(
            "invalid",
            format!("the arguments are not JSON: {error}"),
            "give an object, such as '{\"query\": \"42\"}'",
        )
    })?;
    let caller = Caller { idempotency_key: args.idempotency_key, ..app.mcp_caller() };
    let workspace =
        Workspace::find(&Inputs { caller: dostuff_config::Caller::Agent, ..app.inputs() })?;
    let mut board = app.board_of(workspace)?;
    if let Some((awaited, timeout)) = mcp::awaited_by(&args.tool, &arguments)
        && let Some(awaited) = awaited.pinned(&mut board)
    {
        mcp::pin_arguments(&mut arguments, &awaited);
        let start = std::time::Instant::now();
        awaited.wait(&mut board, || start.elapsed() >= timeout);
    }
    Out::new().verbatim(&mcp::call(&mut board, &caller, &args.tool, &arguments)?)
}
