import { messages } from "../../i18n";

export const t = messages(
  {
    heading: "Import tickets",
    explanation:
      "Choose or drop a file: an export or backup of dostuff, DoStuff's export, beads' JSONL, GitHub issues as JSON, or CSV from Jira, Linear or a spreadsheet.",
    promise:
      "What is new is added, and nothing that was edited here is overwritten. For a folder, such as Backlog.md's or Taskboard's, run `dostuff import`.",
    take: (name: string) => `Import ${name}`,
    dates: { "day-first": "Day first", "month-first": "Month first" },
    parts: (notes: number, tasks: number, links: number, files: number) =>
      `Notes: ${notes} · Tasks: ${tasks} · Links: ${links} · Attachments: ${files}`,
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
      "请选择或拖入文件：dostuff 的导出文件或备份、DoStuff 的导出文件、beads 的 JSONL、GitHub issue 的 JSON，或来自 Jira、Linear、电子表格的 CSV。",
    promise:
      "只会添加新内容，不会覆盖在这里做过的修改。要导入 Backlog.md 或 Taskboard 等文件夹，请运行 `dostuff import`。",
    take: (name) => `导入 ${name}`,
    dates: { "day-first": "日在前", "month-first": "月在前" },
    parts: (notes, tasks, links, files) =>
      `备注 ${notes} 条 · 任务 ${tasks} 个 · 关联 ${links} 个 · 附件 ${files} 个`,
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
