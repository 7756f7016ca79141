/**
 * The server's error messages are in English. These are Chinese versions of the most common ones, by error
 * code.
 */

import { messages } from ".";

type Words = { text: string; hint: string };

export const refusals = messages<Partial<Record<string, Words>>>(
  {},
  {
    "lane-full": { text: "目标泳道放不下更多工单", hint: "请先移出一个工单，或调高 activeLaneCap" },
    "needs-person": {
      text: "只有已登录的用户才能执行此操作",
      hint: "请在项目文件夹中运行 `dostuff open` 登录",
    },
    "other-user": {
      text: "此看板属于本机的另一个用户",
      hint: "如果它是你的，请打开 `dostuff open` 显示的链接",
    },
    stale: { text: "此字段刚被他人修改", hint: "请查看最新内容后再编辑" },
    trashed: { text: "该工单在回收站中", hint: "请先恢复它" },
  },
);
