/**
 * This window's server.
 *
 * Invariant: each window has a server of its own, which ends when the window's end of its stdin
 * closes. So no window depends on another, and none leaves a process behind. Only one server of a
 * workspace offers MCP; when that one goes, the next takes its port.
 */

import { once } from "node:events";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { type Run, start } from "./binary";
import { invocation, ownFolder, settings } from "./settings";
import { showError, trouble } from "./trouble";

const WATCH_MS = 1000;
const FIRST_RETRY_MS = 250;
/** It is not started again after this many crashes, each within `STEADY_MS` of its start. */
const MOST_CRASHES = 5;
const STEADY_MS = 30_000;

interface Ready {
  port: number;
  storageDir: string;
  /** The server that offers MCP for this workspace, which may be this one. */
  mcp: { port: number; pid: number } | null;
}

export interface Serving extends Ready {
  /** Whoever shows it is the person. */
  key(): Promise<string>;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export class Server {
  private readonly changes = new vscode.EventEmitter<Serving | undefined>();
  /** It has started or stopped. */
  readonly onDidChange = this.changes.event;
  serving: Serving | undefined;

  private started: Promise<Serving> | undefined;
  private run: Run | undefined;
  private startedWith = "";
  private mcpPort: number | undefined;
  private crashes = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.OutputChannel,
  ) {}

  /** Starts it on first use. A failure stands until `restart`. */
  ready(): Promise<Serving> {
    return this.started ?? this.restart();
  }

  restart(pauseMs = 0): Promise<Serving> {
    const before = this.started?.catch(() => {});
    const started = Promise.all([before, sleep(pauseMs)])
      .then(() => this.stop())
      .then(() => this.launch());
    this.started = started;
    started.catch((error) => {
      if (this.started === started) void this.report(error);
    });
    return started;
  }

  /** For when the settings or the workspace's trust have changed. */
  reconsider(): void {
    const isDue = this.started
      ? this.startedWith !== this.wishes()
      : settings().get("mcp.enabled") || settings().get("sync.enabled");
    if (isDue) void this.restart();
  }

  async stop(): Promise<void> {
    const { run } = this;
    this.run = undefined;
    run?.child.stdin.end();
    await run?.ended;
  }

  private wishes = () => JSON.stringify(invocation(this.context));

  private async launch(): Promise<Serving> {
    this.startedWith = this.wishes();
    await mkdir(ownFolder(this.context).fsPath, { recursive: true });
    const command = ["serve", "--attached"];
    if (!settings().get("mcp.enabled")) command.push("--no-mcp");
    if (!vscode.workspace.isTrusted) command.push("--no-sync");
    const run = start(invocation(this.context, this.mcpPort), command, (line) => this.log.appendLine(line));
    this.run = run;
    const first = await Promise.race([once(createInterface(run.child.stdout), "line"), run.ended]);
    if (!Array.isArray(first)) throw first ?? trouble("offline", "the board's server stopped as it started");

    const ready: Ready = JSON.parse(first[0]);
    const key = () =>
      readFile(join(ready.storageDir, "key"), "utf8").then(
        (text) => text.trim(),
        () => "",
      );
    const serving = { ...ready, key };
    this.mcpPort = ready.mcp?.port ?? this.mcpPort;
    this.announce(serving);
    void this.watch(run, ready);
    return serving;
  }

  private async watch(run: Run, { mcp }: Ready): Promise<void> {
    const since = Date.now();
    const takeOver = setInterval(() => {
      if (!mcp || mcp.pid === run.child.pid || isAlive(mcp.pid)) return;
      clearInterval(takeOver);
      void this.restart();
    }, WATCH_MS);
    await run.ended;
    clearInterval(takeOver);
    this.announce(undefined);
    if (this.run !== run) return;

    this.crashes = Date.now() - since < STEADY_MS ? this.crashes + 1 : 1;
    this.log.appendLine("The server stopped unexpectedly.");
    if (this.crashes < MOST_CRASHES) void this.restart(FIRST_RETRY_MS * 2 ** (this.crashes - 1));
    else void this.report(trouble("offline", "the board's server keeps stopping", "its log may say why"));
  }

  private announce(serving: Serving | undefined): void {
    this.serving = serving;
    this.changes.fire(serving);
  }

  private async report(error: unknown): Promise<void> {
    const choice = await showError(error, "Try Again", "Show Log");
    this.crashes = 0;
    if (choice === "Show Log") this.log.show();
    if (choice === "Try Again") void this.restart();
  }
}
