/**
 * Chinese for the problems that have a code but no cause: failures of the store, the settings and sync.
 * One code can stand for several failures, so its words must be true of them all.
 */

import type { Wording } from "./wording";

const UNCHANGED = "没有做任何改动。";
const KEPT = "你的改动仍保存在本地。";

export const CODES: Partial<Record<string, Wording>> = {
  // The store and the settings.
  invalid: ["无法执行此操作", "请检查给出的内容后重试"],
  damaged: [
    "看板的数据已损坏",
    "如果损坏的是附件，请重新添加原文件；否则请运行 `dostuff doctor --restore BACKUP` 从备份恢复",
  ],
  replaced: ["看板刚刚被替换或删除", "现在的看板没有任何改动。请重试"],
  moved: ["看板的存放位置已改变", `${UNCHANGED}请重启服务`],
  internal: [
    "SQLite 返回了意外的错误",
    `${UNCHANGED}可用 \`dostuff doctor\` 检查看板；如果看板完好，则是 dostuff 的缺陷`,
  ],
  newer: ["数据的格式比当前的 dostuff 更新", `${KEPT}请升级 dostuff`],
  "read-only": ["无法写入看板所在的文件夹", "请允许写入该文件夹"],
  "disk-full": ["磁盘空间不足", `${UNCHANGED}请释放一些空间后重试`],
  busy: ["另一个程序长时间占用着看板", "请等它结束或将它关闭，然后重试"],
  storage: ["无法使用看板的文件", "请检查文件夹是否存在且可写，以及磁盘是否还有空间"],
  "needs-person": [
    "看板的存放位置需要用户确认",
    "请在自己的终端中运行 `dostuff config set storagePath PATH`",
  ],
  "dubious-ownership": [
    "此仓库属于另一个用户，因此看板是只读的",
    "如果你信任它的所有者，请运行 `git config --global --add safe.directory PATH`",
  ],
  "other-user": ["此看板属于本机的另一个用户", "如果它是你的，请打开 `dostuff open` 显示的链接"],

  // Sync.
  "no-repo": ["此看板不在 git 仓库中，没有可同步的远程仓库", "请运行 `git init`，并添加远程仓库"],
  "no-remote": [
    "此仓库没有设置中指定的远程仓库",
    "请用 `git remote add` 添加，或在 sync.remote 中指定另一个。如果不再同步，请把 sync.enabled 设为 false",
  ],
  "bad-ref": [
    "设置中的引用名称无效",
    "请给出完整名称，如 refs/heads/dostuff-log；sync.ref 与 sync.logRef 不能相同",
  ],
  unreachable: ["无法连接远程仓库", `${KEPT}请在 \`git fetch\` 恢复正常后再同步`],
  credentials: [
    "远程仓库需要凭据，而 git 没有",
    `${KEPT}请配置好凭据，使 \`git push\` 无需输入即可成功，然后再同步`,
  ],
  rejected: [
    "远程仓库拒绝了推送",
    `${KEPT}请确认你有推送权限；要抹除远程的内容，还须允许强制推送该引用。如果托管平台只接受分支，请在每个克隆中运行 \`dostuff config set sync.logRef refs/heads/dostuff-log\``,
  ],
  "not-joined": [
    "还没有用户同意同步此看板",
    "没有发送任何内容。请点“立即同步”，或在自己的终端中运行 `dostuff sync` 来确认",
  ],
  stale: ["远程仓库的地址或引用刚刚发生了变化", "没有向那里发送任何内容。请重新同步"],
  crowded: ["其他克隆总是抢先推送，因此改动尚未推送", "请重新同步"],
  "foreign-ref": [
    "远程仓库中的该引用不是 dostuff 的日志，因此没有改动它",
    "请在 sync.logRef 中指定一个未使用的引用",
  ],
  cancelled: ["同步已取消", "你的改动仍保存在本地"],
  "no-git": ["无法运行 git", "请安装 git，并把它加入 PATH"],
  "old-git": ["git 的版本过旧", "请安装更新的 git，并把它放在 PATH 的最前面"],
  git: ["git 运行失败", `${KEPT}请检查磁盘是否还有空间，以及 git 文件夹是否可写`],
};
