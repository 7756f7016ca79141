/** Chinese for what an undo has left alone. */

import type { Kept } from "../../api/types";
import { fieldNoun } from "../../ticket/fields";
import { type ByKind, lookUp } from "./wording";

const MAX_LISTED = 5;

const KEPT: ByKind<Kept, string> = {
  field: ({ owner, field }) => `${owner} 的${fieldNoun(field)}此后又被修改过，已保留`,
  accepted: ({ id }) => `${id} 的工作已由用户验收，已保留`,
  unreviewed: ({ id }) => `${id} 此后又被智能体修改过，需要重新审阅，已保持原样`,
  ticket: ({ id }) => `${id} 已有其他人处理或关联，已保留`,
  task: ({ id, task }) => `${id} 的任务“${task}”已由用户勾选，已保留`,
  project: ({ name }) => `项目“${name}”一经创建便不能撤销，已保留`,
};

/** Returns the lines that follow a refusal's first line. Each starts with a line break. */
export function whatWasKept(kept: Kept[]): string {
  const lines = kept.slice(0, MAX_LISTED).flatMap((item) => lookUp(KEPT, item) ?? []);
  if (kept.length > lines.length) lines.push(`另有 ${kept.length - lines.length} 项已保留`);
  return lines.map((line) => `\n${line}`).join("");
}
