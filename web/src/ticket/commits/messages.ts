import { messages } from "../../i18n";

export const t = messages(
  {
    commits: "Commits",
    copySha: (sha: string) => `Copy ${sha}`,
    openInEditor: "Open the commit in the editor",
    missing: "Not in this repository",
    moreFiles: (count: number) => (count === 1 ? "1 more file" : `${count} more files`),
    moreLines: (count: number) => `Show more (${count} lines left)`,
    binary: "Binary",
    created: "New",
    deleted: "Deleted",
    mode: (from: string, to: string) => `Mode ${from} → ${to}`,
    empty: "This commit changes no files.",
    truncated: (sha: string) => `This diff is over 1 MiB. For the rest, run \`git show ${sha}\`.`,
  },
  {
    commits: "提交",
    copySha: (sha) => `复制 ${sha}`,
    openInEditor: "在编辑器中打开此提交",
    missing: "此仓库中没有这个提交",
    moreFiles: (count) => `另有 ${count} 个文件`,
    moreLines: (count) => `显示更多（还有 ${count} 行）`,
    binary: "二进制",
    created: "新增",
    deleted: "已删除",
    mode: (from, to) => `权限 ${from} → ${to}`,
    empty: "此提交没有改动文件。",
    truncated: (sha) => `差异超过 1 MiB。其余部分请运行 \`git show ${sha}\` 查看。`,
  },
);
