import { messages } from "../../i18n";

export const t = messages(
  {
    heading: "New ticket",
    titleHint: "What needs doing?",
    descriptionHint: "Add a description, in Markdown",
    criteriaHint: "How will you know that it is done?",
    attach: "Attach files",
    notKept: "This browser could not store the files, so a reload would drop them from the draft.",
    discard: "Discard draft",
    another: "Create another",
    create: "Create ticket",
    filed: (id: string) => `Created ${id}`,
  },
  {
    heading: "新建工单",
    titleHint: "要做什么？",
    descriptionHint: "添加描述，支持 Markdown",
    criteriaHint: "怎样才算完成？",
    attach: "添加附件",
    notKept: "浏览器无法保存这些文件，刷新页面后草稿将不再包含它们。",
    discard: "丢弃草稿",
    another: "继续新建",
    create: "创建工单",
    filed: (id) => `已创建 ${id}`,
  },
);
