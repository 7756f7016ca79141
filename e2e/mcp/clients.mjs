/** Both generations of the official MCP client, behind one face. */

import assert from "node:assert/strict";
import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { binary } from "../support/board.mjs";

const second = {
  Client: v2.Client,
  Stdio: v2Stdio.StdioClientTransport,
  Http: v2.StreamableHTTPClientTransport,
  listRoots: "roots/list",
};

export const SDKS = [
  {
    name: "sdk 1.x",
    Client,
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
    listRoots: ListRootsRequestSchema,
  },
  { name: "client 2.x", ...second },
  // It first probes for a later protocol, and must find its way back to the handshake.
  { name: "client 2.x, negotiating", ...second, options: { versionNegotiation: { mode: "auto" } } },
];

export const stdio = (sdk, board, cwd = board.workspace) =>
  new sdk.Stdio({ command: binary(), args: ["mcp"], cwd, env: board.env });

export const http = (sdk, board) => new sdk.Http(new URL("/mcp", board.url));

/** Connects until the test `t` ends. `roots` are the URLs of the folders that the client has open. */
export async function connect(t, sdk, transport, roots) {
  const capabilities = roots ? { roots: {} } : {};
  const client = new sdk.Client({ name: "test-agent", version: "1.0.0" }, { capabilities, ...sdk.options });
  if (roots) client.setRequestHandler(sdk.listRoots, () => ({ roots: roots.map((uri) => ({ uri })) }));
  t.after(() => client.close());
  await client.connect(transport);
  return client;
}

async function textOf(client, name, args, refused) {
  const { content, isError = false } = await client.callTool({ name, arguments: args });
  assert.equal(content.length, 1);
  assert.equal(isError, refused, `${name}: ${content[0].text}`);
  return content[0].text;
}

/** The parsed answer of a call that must succeed. */
export const call = async (client, name, args) => JSON.parse(await textOf(client, name, args, false));

/** The text of a call that must be refused. */
export const refusal = (client, name, args) => textOf(client, name, args, true);
