import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Commits `files`, a map from path to content, in the board's repository. Returns the sha. */
export function commit(board, message, files) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=builder", "-c", "user.email=builder@example.com", ...args], {
      cwd: board.workspace,
      env: board.env,
      encoding: "utf8",
    });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(board.workspace, path)), { recursive: true });
    writeFileSync(join(board.workspace, path), content);
  }
  git("add", "--", ...Object.keys(files));
  git("commit", "--quiet", "--message", message);
  return git("rev-parse", "HEAD").trim();
}
