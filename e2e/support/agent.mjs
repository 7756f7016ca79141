import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/** Connects the official MCP client. Returns a function that calls a tool and parses its answer. */
export async function connectAgent(t, board) {
  const client = new Client({ name: "test-agent", version: "1.0.0" });
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", board.url)));
  t.after(() => client.close());
  return async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    assert.ok(!isError, `${name}: ${content[0].text}`);
    return JSON.parse(content[0].text);
  };
}
