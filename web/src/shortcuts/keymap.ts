/** Every shortcut's keys and name. Features supply the behaviour, with `useShortcuts`. */

import { messages } from "../i18n";

/** `mod` is Ctrl, or Cmd on a Mac. Letters are lower case, with `shift+` spelled out. */
export const KEYMAP = {
  newTicket: ["c"],
  search: ["/"],
  undo: ["mod+z"],
  help: ["?"],
  close: ["Escape"],
  next: ["j", "ArrowDown"],
  previous: ["k", "ArrowUp"],
  left: ["h", "ArrowLeft"],
  right: ["l", "ArrowRight"],
  moveDown: ["shift+j", "shift+ArrowDown"],
  moveUp: ["shift+k", "shift+ArrowUp"],
  moveLeft: ["shift+h", "shift+ArrowLeft"],
  moveRight: ["shift+l", "shift+ArrowRight"],
  toggleThinking: ["["],
  toggleComplete: ["]"],
  status: ["s"],
  priority: ["p"],
  editDescription: ["e"],
  note: ["n"],
  approve: ["a"],
  deny: ["d"],
} as const satisfies Record<string, readonly [string, ...string[]]>;

export type Shortcut = keyof typeof KEYMAP;

/** How the help dialog lays them out. */
export const GROUPS = {
  anywhere: ["newTicket", "search", "undo", "help", "close"],
  ticket: ["status", "priority", "editDescription", "note", "approve", "deny"],
  board: [
    "next",
    "previous",
    "left",
    "right",
    "moveDown",
    "moveUp",
    "moveLeft",
    "moveRight",
    "toggleThinking",
    "toggleComplete",
  ],
} as const satisfies Record<string, readonly Shortcut[]>;

export const groupNames = messages<Record<keyof typeof GROUPS, string>>(
  { anywhere: "Anywhere", ticket: "Ticket", board: "Board" },
  { anywhere: "通用", ticket: "工单", board: "看板" },
);

export const shortcutNames = messages<Record<Shortcut, string>>(
  {
    newTicket: "New ticket",
    search: "Search",
    undo: "Undo",
    help: "Keyboard shortcuts",
    close: "Close",
    next: "Next ticket",
    previous: "Previous ticket",
    left: "Lane to the left",
    right: "Lane to the right",
    moveDown: "Move down",
    moveUp: "Move up",
    moveLeft: "Move one lane left",
    moveRight: "Move one lane right",
    toggleThinking: "Show or hide Thinking",
    toggleComplete: "Show or hide Complete",
    status: "Change status",
    priority: "Change priority",
    editDescription: "Edit the description",
    note: "Write a note",
    approve: "Approve",
    deny: "Deny",
  },
  {
    newTicket: "新建工单",
    search: "搜索",
    undo: "撤销",
    help: "键盘快捷键",
    close: "关闭",
    next: "下一个工单",
    previous: "上一个工单",
    left: "左侧泳道",
    right: "右侧泳道",
    moveDown: "下移",
    moveUp: "上移",
    moveLeft: "移到左侧泳道",
    moveRight: "移到右侧泳道",
    toggleThinking: "展开或收起“构思中”",
    toggleComplete: "展开或收起“已完成”",
    status: "更改状态",
    priority: "更改优先级",
    editDescription: "编辑描述",
    note: "写备注",
    approve: "批准",
    deny: "驳回",
  },
);
