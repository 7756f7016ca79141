//! An MCP client on one kept-alive connection, too small to show in the figures.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::site::millis;

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn connect(port: u16) -> Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok(Self(BufReader::new(stream)))
    }

    /// The request's result, and the milliseconds until its last byte. A refusal is an error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<(Value, f64)> {
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let (body, mut reply) = (body.to_string(), Vec::new());
        let time = millis(|| self.post(&body).map(|bytes| reply = bytes))?;
        let mut reply: Value = serde_json::from_slice(&reply)?;
        let result = reply["result"].take();
        ensure!(result.is_object() && result["isError"] != true, "{body} failed: {reply} {result}");
        Ok((result, time))
    }

    fn post(&mut self, body: &str) -> Result<Vec<u8>> {
        let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
        let request = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        self.0.get_mut().write_all(request.as_bytes())?;
        let mut length = 0;
        for line in self.0.by_ref().lines() {
            let line = line?.to_lowercase();
            if line.is_empty() {
                break;
            }
            if let Some(value) = line.strip_prefix("content-length: ") {
                length = value.parse()?;
            }
        }
        let mut reply = vec![0; length];
        self.0.read_exact(&mut reply)?;
        Ok(reply)
    }
}
