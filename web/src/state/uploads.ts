/** Attaches files. The server makes a command of each one. */

import { api } from "../api/client";
import type { CommandId } from "../api/types";
import { refresh } from "./cache";
import { askingAboutSecrets } from "./secrets";
import { showError, showWarnings } from "./toasts";
import { recordAction } from "./undoStacks";
import { markSeen } from "./unread";

export interface UploadOptions {
  /** The files come with a new ticket. Undoing its filing takes them along, so they are no step of their own. */
  isPartOfFiling?: boolean;
}

let uploads: Promise<unknown> = Promise.resolve();

async function uploadOne(guid: string, file: File): Promise<CommandId | null> {
  try {
    const write = (keepSecrets: boolean) => api.attach(guid, file, { keepSecrets });
    const applied = await askingAboutSecrets(write, file.name);
    markSeen(applied.tickets);
    showWarnings(applied.warnings);
    return applied.command;
  } catch (error) {
    showError(error);
    return null;
  } finally {
    refresh();
  }
}

/** Attaches the files in order, as one step to undo. A file that is refused does not stop the others. */
export function upload(guid: string, files: File[], { isPartOfFiling }: UploadOptions = {}): Promise<void> {
  const finished = uploads.then(async () => {
    const commands: CommandId[] = [];
    for (const file of files) {
      const command = await uploadOne(guid, file);
      if (command) commands.push(command);
    }
    if (!isPartOfFiling) recordAction(commands);
  });
  uploads = finished;
  return finished;
}

/** Resolves once every upload begun so far has ended. */
export const allUploaded = (): Promise<unknown> => uploads;
