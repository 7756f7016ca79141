import { messages } from "../../i18n";
import { secretInChinese } from "../../i18n/secrets";
import { secretQuestion } from "../../state/secrets";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";

const t = messages(
  {
    title: (secret: string) => `This looks like ${secret}. Store it anyway?`,
    inFile: (name: string) => `It is in the file “${name}”.`,
    risk: "The board keeps everything in its history, even what is edited out later, and a sync pushes it to the remote.",
    decline: "Don’t store",
    store: "Store anyway",
  },
  {
    title: (secret) => `这看起来像${secretInChinese(secret)}。仍要保存吗？`,
    inFile: (name) => `它在文件“${name}”中。`,
    risk: "看板会把所有内容留在历史中，即使之后改掉也一样；同步还会把它推送到远程仓库。",
    decline: "不保存",
    store: "仍然保存",
  },
);

/** Asks whether to store what looks like a secret, while there is such a question. */
export function SecretQuestion() {
  if (!secretQuestion.value) return null;
  const { secret, fileName, answer } = secretQuestion.value;
  const title = t.title(secret);
  return (
    <Dialog
      key={secretQuestion.value}
      label={title}
      class="confirmation compact"
      onClose={() => answer(false)}
    >
      <header class="dialog-header">
        <h2>{title}</h2>
      </header>
      <div class="dialog-body">
        {fileName && <p>{t.inFile(fileName)}</p>}
        <p>{t.risk}</p>
      </div>
      <footer class="row wrap">
        <Button variant="outline" onClick={() => answer(true)}>
          {t.store}
        </Button>
        <Button variant="primary" autofocus onClick={() => answer(false)}>
          {t.decline}
        </Button>
      </footer>
    </Dialog>
  );
}
