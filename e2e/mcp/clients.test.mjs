import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { call, connect, http, refusal, SDKS, stdio } from "./clients.mjs";

const SHA = "0123456789abcdef0123456789abcdef01234567";

async function worksATicket(client, board) {
  const title = "Fix login, 登录";
  const { id } = await call(client, "create_ticket", { title, type: "Bug", tasks: ["Add a test"] });
  await call(client, "update_ticket_draft", { id, tags: ["auth"] });
  await call(client, "update_ticket_description", { id, description: "It times out.\nOften." });
  await board.edit(id, { status: "Planned" });

  const { issues } = await call(client, "list_issues", { status: "Planned" });
  assert.deepEqual(
    issues.map((issue) => [issue.id, issue.title]),
    [[id, title]],
  );
  const { ticket } = await call(client, "get_ticket", { query: "登录" });
  assert.deepEqual([ticket.description, ticket.tags], ["It times out.\nOften.", ["auth"]]);

  await call(client, "update_ticket_status", { id, status: "Working" });
  const taskUpdates = [{ id: ticket.tasks[0].id, done: true }];
  await call(client, "update_ticket_progress", { id, taskUpdates, recordEntry: "Found it", commit: SHA });
  await call(client, "update_ticket_status", { id, status: "Verification" });
  const finish = await refusal(client, "update_ticket_status", { id, status: "Complete" });
  assert.match(finish, /request_ticket_complete/);
  await call(client, "request_ticket_complete", { id, note: "The new test passes" });
  const waiting = await call(client, "get_ticket", { query: id, view: "status" });
  assert.equal(waiting.ticket.pendingClose.target, "Complete");

  await board.command({ op: "decide", tickets: [id], verdict: "approved" });
  assert.match(await refusal(client, "get_ticket", { query: id, view: "status" }), /Complete/);
  const stored = await board.ticket(id);
  assert.deepEqual([stored.status, stored.tasks[0].done, stored.commits[0].sha], ["Complete", true, SHA]);
}

async function listsTools(client) {
  const { tools } = await client.listTools();
  assert.ok(tools.some((tool) => tool.name === "get_ticket" && tool.annotations.readOnlyHint));
  for (const { name, inputSchema } of tools) {
    assert.doesNotMatch(JSON.stringify(inputSchema), /"\$ref"|"anyOf"|"type":\[/, `${name} is not flat`);
  }
}

async function readsResources(client, board) {
  const read = async (uri) => (await client.readResource({ uri })).contents[0];
  const { id } = await board.create("Draw the logo");
  const bytes = Buffer.from([0, 159, 146, 150]);
  writeFileSync(join(board.workspace, "logo.bin"), bytes);
  board.cli("attach", id, "logo.bin");

  const { resources } = await client.listResources();
  assert.ok(resources.some(({ uri }) => uri === "dostuff://tickets"));
  for (const { uri, mimeType } of resources) assert.equal((await read(uri)).mimeType, mimeType);

  const { tickets, detailUriTemplate } = JSON.parse((await read("dostuff://tickets")).text);
  assert.deepEqual(
    tickets.map((row) => row.id),
    [id],
  );
  const { resourceTemplates } = await client.listResourceTemplates();
  assert.ok(resourceTemplates.some(({ uriTemplate }) => uriTemplate === detailUriTemplate));
  const { ticket } = JSON.parse((await read(detailUriTemplate.replace("{id}", id))).text);
  assert.deepEqual(Buffer.from((await read(ticket.attachments[0].uri)).blob, "base64"), bytes);
  await assert.rejects(read("dostuff://tickets/DS-999"), /DS-999/);
}

async function getsTheWorkflow(client) {
  const instructions = client.getInstructions();
  assert.match(instructions, /request_ticket_complete/);
  const { prompts } = await client.listPrompts();
  assert.ok(prompts.some(({ name }) => name === "workflow"));
  const { messages } = await client.getPrompt({ name: "workflow" });
  const { contents } = await client.readResource({ uri: "dostuff://instructions/workflow" });
  assert.deepEqual([messages[0].content.text, contents[0].text], [instructions, instructions]);
}

const STORIES = {
  "works a ticket until a person accepts it": worksATicket,
  "lists tools with flat schemas": listsTools,
  "reads tickets and attachments as resources": readsResources,
  "gets one workflow as instructions, prompt and resource": getsTheWorkflow,
};

for (const sdk of SDKS) {
  for (const transport of [stdio, http]) {
    describe(`${sdk.name} over ${transport.name}`, () => {
      for (const [name, story] of Object.entries(STORIES)) {
        test(name, async (t) => {
          const board = await startBoard(t);
          await story(await connect(t, sdk, transport(sdk, board)), board);
        });
      }
    });
  }
}
