import { messages } from "../../i18n";

export const t = messages(
  {
    views: "Views",
    project: (name: string) => `Project: ${name}`,
    projects: "Project",
    editProject: "Project settings",
    newProject: "New project",
    export: "Export tickets as JSON",
    settings: "Settings",
    theme: "Theme",
    system: "Match the system",
    light: "Light",
    dark: "Dark",
    language: "Language",
    offline: "Reconnecting… What you type is kept. If the server has stopped, run `dostuff open`.",
    signedOut:
      "You are not signed in, so this page has only an agent's rights. To sign in, run `dostuff open` in the project's folder.",
    ticket: "Ticket",
  },
  {
    views: "视图",
    project: (name) => `项目：${name}`,
    projects: "项目",
    editProject: "项目设置",
    newProject: "新建项目",
    export: "将工单导出为 JSON",
    settings: "设置",
    theme: "主题",
    system: "跟随系统",
    light: "浅色",
    dark: "深色",
    language: "语言",
    offline: "正在重新连接……已输入的内容不会丢失。如果服务已停止，请运行 `dostuff open`。",
    signedOut: "尚未登录，此页面只有智能体的权限。请在项目目录中运行 `dostuff open` 登录。",
    ticket: "工单",
  },
);
