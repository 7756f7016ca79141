//! `dostuff serve`: the time of an MCP call, the server's memory, and what it costs an agent to read.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::http::Client;
use super::report::{Row, Unit, median};
use super::site::Site;

const ROUNDS: usize = 501;

pub fn measure(site: &Site) -> Result<Vec<Row>> {
    let mut server = Server::start(site)?;
    let mut client = Client::connect(server.port()?)?;
    let (greeting, _) = client.request("initialize", json!({}))?;
    let instructions = greeting["instructions"].as_str().context("there are no instructions")?;
    let tools = client.request("tools/list", json!({}))?.0.to_string();
    let idle = super::site::memory(server.0.id(), "VmRSS");

    let mut tickets = site.unfinished();
    let mut time = |tool: &str, arguments: fn(String) -> Value| {
        let calls = tickets.by_ref().take(ROUNDS).map(|ticket| {
            let params = json!({ "name": tool, "arguments": arguments(ticket.to_string()) });
            Ok(client.request("tools/call", params)?.1)
        });
        let time = median(calls.collect::<Result<_>>()?);
        anyhow::Ok(Row::new(&format!("MCP `{tool}`"), time, Unit::Millis))
    };
    let mut rows = vec![
        time("get_ticket", |id| json!({ "query": id }))?.at_most(1.0),
        time("list_issues", |_| json!({ "status": "Planned" }))?.at_most(1.0),
        time("update_ticket_progress", |id| json!({ "id": id, "recordEntry": "Tests pass" }))?
            .at_most(3.0),
    ];

    // The largest answer that the server gives: every unfinished ticket, unpaged.
    client.request("resources/read", json!({ "uri": "dostuff://tickets" }))?;
    let memory =
        [("idle", idle, 15.0), ("peak", super::site::memory(server.0.id(), "VmHWM"), 60.0)];
    rows.extend(memory.into_iter().filter_map(|(when, size, most)| {
        Some(Row::new(&format!("Server memory, {when}"), size?, Unit::Mebibytes).at_most(most))
    }));
    rows.extend([
        Row::new("MCP instructions", instructions.len() as f64, Unit::Bytes).at_most(1_500.0),
        Row::new("MCP `tools/list`", tools.len() as f64, Unit::Bytes).at_most(9_000.0),
    ]);
    Ok(rows)
}

/// Ends when dropped.
struct Server(Child);

impl Server {
    fn start(site: &Site) -> Result<Self> {
        Ok(Self(site.dostuff().args(["serve", "--port", "0"]).stdout(Stdio::piped()).spawn()?))
    }

    /// Waits until the server is ready.
    fn port(&mut self) -> Result<u16> {
        let ready = self.0.stdout.as_mut().and_then(|out| BufReader::new(out).lines().next());
        let ready: Value = serde_json::from_str(&ready.context("the server did not start")??)?;
        Ok(serde_json::from_value(ready["port"].clone())?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
