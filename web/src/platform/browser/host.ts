import { showError, showToast } from "../../state/toasts";
import type { Host } from "..";
import { t } from "./messages";

export const browserHost: Host = {
  openUrl(url) {
    window.open(url, "_blank", "noopener,noreferrer");
  },

  // A web page may not open local files; the full path is the next best thing.
  openFile(path, root) {
    const full = path.startsWith(".") ? `${root}/${path.replace(/^\.\//, "")}` : path;
    this.copyText(full).then(() => showToast({ text: t.pathCopied(full) }), showError);
  },

  openAttachment(path, name) {
    Object.assign(document.createElement("a"), { href: path, download: name }).click();
  },

  pickFiles: () =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
      input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
      input.click();
    }),

  copyText: (text) => navigator.clipboard.writeText(text),
};
