import { messages } from "../../i18n";

export const t = messages(
  {
    tickets: "Linked tickets",
    keys: "Arrow keys go from ticket to ticket, Enter opens one, and Shift with an arrow moves it.",
    size: (tickets: string, links: string) =>
      `${tickets} tickets · ${links} ${links === "1" ? "link" : "links"}`,
    legend: "Legend",
    hide: (name: string) => `Hide “${name}”`,
    show: (name: string) => `Show “${name}”`,
    chain: "In a match's chain",
    more: (count: number) => `and ${count} more`,
    forces: "Forces",
    distance: "Link distance",
    repulsion: "Repulsion",
    spacing: "Node spacing",
    reset: "Reset the layout",
    truncated: (shown: string) =>
      `There are more linked tickets than one graph holds. These ${shown} are the latest and their chains; search or filter to see others.`,
    noLinks: "No tickets are linked yet",
    noLinksHint:
      "Open a ticket and add a link to say what blocks it or what it is part of, or run `dostuff link 1 blocks 2`.",
    noMatch: "No linked ticket matches",
    noMatchHint: "Only tickets that have a link appear here.",
    clearFilters: "Clear the filters",
    allHidden: "The legend hides every link",
    showAll: "Show everything",
  },
  {
    tickets: "有关联的工单",
    keys: "用方向键在工单间移动，按 Enter 打开，按 Shift 加方向键挪动位置。",
    size: (tickets, links) => `${tickets} 个工单 · ${links} 条关联`,
    legend: "图例",
    hide: (name) => `隐藏“${name}”`,
    show: (name) => `显示“${name}”`,
    chain: "位于匹配项的关联链上",
    more: (count) => `另有 ${count} 条`,
    forces: "布局",
    distance: "连线长度",
    repulsion: "斥力",
    spacing: "节点间距",
    reset: "重置布局",
    truncated: (shown) =>
      `有关联的工单太多，一张图放不下。这里是最近的 ${shown} 个及其关联链；搜索或筛选可查看其余工单。`,
    noLinks: "还没有互相关联的工单",
    noLinksHint: "打开一个工单并添加关联，说明它受谁阻塞、属于谁；也可以运行 `dostuff link 1 blocks 2`。",
    noMatch: "没有匹配的关联工单",
    noMatchHint: "这里只显示有关联的工单。",
    clearFilters: "清除筛选",
    allHidden: "图例隐藏了所有关联",
    showAll: "全部显示",
  },
);
