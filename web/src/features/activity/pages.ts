/**
 * Loads the feed in pages. The server limits a page by events but resumes after a command, so each page is
 * trimmed to whole commands.
 */

import { infiniteQueryOptions } from "@tanstack/preact-query";
import { api } from "../../api/client";
import type { CommandId, Event } from "../../api/types";
import type { Agent } from "./agent";

const PAGE = 60;

/** What one command did, to one ticket or to many. */
export interface Deed {
  events: [Event, ...Event[]];
  /** The command fills a whole page, so it probably has more events than are listed. */
  cutShort: boolean;
}

/** Groups consecutive items for which `together` is true. */
export function runsOf<T>(items: T[], together: (a: T, b: T) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && together(run[0], item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

async function readPage(agent: Agent | undefined, before: CommandId | null) {
  const events = await api.activity({
    ...(agent !== undefined && { agent: agent ?? "" }),
    ...(before && { before }),
    limit: String(PAGE + 1),
  });
  const more = events.length > PAGE;
  const commands = runsOf(events, (a, b) => a.command === b.command);
  const cutShort = more && commands.length === 1;
  // The limit may have fallen inside the last command, so the next page starts with it.
  if (more && !cutShort) commands.pop();
  return {
    deeds: commands.map((events): Deed => ({ events, cutShort })),
    next: more ? commands.at(-1)?.[0].command : undefined,
  };
}

export const feedQuery = (agent: Agent | undefined) =>
  infiniteQueryOptions({
    queryKey: ["activity", { agent }],
    queryFn: ({ pageParam }) => readPage(agent, pageParam),
    initialPageParam: null as CommandId | null,
    getNextPageParam: ({ next }) => next,
  });
