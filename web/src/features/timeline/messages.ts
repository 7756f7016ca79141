import { messages } from "../../i18n";

export const t = messages(
  {
    scales: { day: "Days", week: "Weeks", month: "Months" },
    earlier: "Earlier",
    later: "Later",
    today: "Today",
    finished: "Finished too",
    empty: "No dated tickets",
    emptyHint: "Give a ticket a start or a due date, and it shows here.",
    goTo: (date: string) => `Go to ${date}`,
  },
  {
    scales: { day: "日", week: "周", month: "月" },
    earlier: "更早",
    later: "更晚",
    today: "今天",
    finished: "包含已结束的",
    empty: "没有设定日期的工单",
    emptyHint: "为工单设定开始或截止日期后，它会显示在这里。",
    goTo: (date) => `跳到${date}`,
  },
);
