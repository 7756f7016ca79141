/**
 * Loads the feed in pages. The server limits a page by events but resumes after a command, so each page is
 * trimmed to whole commands.
 */

import { infiniteQueryOptions } from "@tanstack/preact-query";
import { api } from "../../api/client";
import type { CommandId, Event } from "../../api/types";
import type { Agent } from "./agent";

const PAGE_SIZE = 60;

/** What one command did, to one ticket or to many. */
export interface FeedCommand {
  events: [Event, ...Event[]];
  /** The command fills a whole page, so it probably has more events than are listed. */
  truncated: boolean;
}

/** Groups consecutive items for which `together` is true. */
export function groupConsecutive<T>(items: T[], together: (a: T, b: T) => boolean): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && together(group[0], item)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

async function readPage(agent: Agent | undefined, before: CommandId | null) {
  const events = await api.activity({
    ...(agent !== undefined && { agent: agent ?? "" }),
    ...(before && { before }),
    limit: String(PAGE_SIZE + 1),
  });
  const hasMore = events.length > PAGE_SIZE;
  const commands = groupConsecutive(events, (a, b) => a.command === b.command);
  const truncated = hasMore && commands.length === 1;
  // The limit may have fallen inside the last command, so the next page starts with it.
  if (hasMore && !truncated) commands.pop();
  return {
    commands: commands.map((events): FeedCommand => ({ events, truncated })),
    next: hasMore ? commands.at(-1)?.[0].command : undefined,
  };
}

export const feedQuery = (agent: Agent | undefined) =>
  infiniteQueryOptions({
    queryKey: ["activity", { agent }],
    queryFn: ({ pageParam }) => readPage(agent, pageParam),
    initialPageParam: null as CommandId | null,
    getNextPageParam: ({ next }) => next,
  });
