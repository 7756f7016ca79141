//! The manual's reference tables are what the binary says of itself. `cargo xtask codegen` writes them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Repo;

fn assert_fresh(page: &str, headers: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page);
    let lines = [headers.join(" | "), vec!["---"; headers.len()].join(" | ")]
        .into_iter()
        .chain(rows.map(|row| row.join(" | ")));
    let table: String = lines.map(|line| format!("| {line} |\n")).collect();
    let text = fs::read_to_string(&path).unwrap();
    let (before, rest) = text.split_once("<!-- generated -->\n").unwrap();
    let (committed, after) = rest.split_once("<!-- end -->").unwrap();
    if std::env::var_os("DOSTUFF_CODEGEN").is_some() {
        fs::write(path, format!("{before}<!-- generated -->\n{table}<!-- end -->{after}")).unwrap();
    } else {
        assert_eq!(committed, table, "docs/{page} is stale; run `cargo xtask codegen`");
    }
}

fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn code(value: &Value) -> String {
    if value.is_null() || value == "" { String::new() } else { format!("`{}`", words(value)) }
}

#[test]
fn the_commands_are_fresh_from_the_code() {
    let rows =
        Repo::new().commands(&[]).into_iter().map(|(name, about)| vec![format!("`{name}`"), about]);
    assert_fresh("cli.md", &["Command", "Does"], rows);
}

#[test]
fn the_settings_are_fresh_from_the_code() {
    let settings = Repo::new().agent("config --json").json()["settings"].take();
    let row = |it: &Value| {
        vec![code(&it["key"]), code(&it["value"]), code(&it["variable"]), words(&it["about"])]
    };
    assert_fresh(
        "settings.md",
        &["Key", "Default", "Variable", "Meaning"],
        settings.as_array().unwrap().iter().map(row),
    );
}

#[test]
fn the_tools_are_fresh_from_the_code() {
    let tools = Repo::new().mcp().request("tools/list", json!({}))["result"]["tools"].take();
    let row = |tool: &Value| {
        let schema = &tool["inputSchema"];
        let is_needed = |name: &str| {
            schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)))
        };
        let names = schema["properties"].as_object().unwrap().keys();
        let names: Vec<_> = names
            .map(|name| if is_needed(name) { format!("**{name}**") } else { name.clone() })
            .collect();
        vec![code(&tool["name"]), words(&tool["description"]), names.join(", ")]
    };
    assert_fresh(
        "mcp.md",
        &["Tool", "Does", "Arguments (bold if required)"],
        tools.as_array().unwrap().iter().map(row),
    );
}
