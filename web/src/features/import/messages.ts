import { messages } from "../../i18n";

export const t = messages(
  {
    heading: "Import tickets",
    explanation:
      "Choose a JSON export of dostuff or DoStuff. What is new is added, nothing that was edited here is overwritten, and you can undo it.",
    choose: "Choose a file",
    importing: "Importing…",
    undo: "Undo the import",
    summary: (added: number, updated: number, unchanged: number, skipped: number) =>
      `${added} added, ${updated} updated, ${unchanged} unchanged, ${skipped} skipped`,
    line: (line: number) => `line ${line}`,
    skipped: (what: string) => `Skipped ${what}`,
    repaired: (what: string) => `Repaired ${what}`,
    renumbered: (from: string, to: string) => `The file's ${from} is now ${to}, since that number was taken`,
    more: (count: number) => `and ${count} more`,
    tooLarge: (name: string, limit: string) => `${name} is over the browser's limit of ${limit}.`,
    tooLargeHint: "Import it with `dostuff import`.",
  },
  {
    heading: "导入工单",
    explanation:
      "请选择 dostuff 或 DoStuff 导出的 JSON 文件。只会添加新内容，不会覆盖在这里做过的修改，并且可以撤销。",
    choose: "选择文件",
    importing: "正在导入……",
    undo: "撤销导入",
    summary: (added, updated, unchanged, skipped) =>
      `新增 ${added} 个，更新 ${updated} 个，未变 ${unchanged} 个，跳过 ${skipped} 个`,
    line: (line) => `第 ${line} 行`,
    skipped: (what) => `已跳过 ${what}`,
    repaired: (what) => `已修复 ${what}`,
    renumbered: (from, to) => `文件中的 ${from} 编号已被占用，现为 ${to}`,
    more: (count) => `另有 ${count} 条`,
    tooLarge: (name, limit) => `${name} 超过了浏览器导入的上限 ${limit}。`,
    tooLargeHint: "请用 `dostuff import` 导入。",
  },
);
