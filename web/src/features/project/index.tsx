import { signal } from "@preact/signals";
import type { Project } from "../../api/types";
import { project } from "../../state/session";
import { lazy } from "../../ui/lazy";

const ProjectDialog = lazy(async () => (await import("./ProjectDialog")).ProjectDialog);

const opened = signal<{ project?: Project } | null>(null);

export function startProject(): void {
  opened.value = {};
}

export function editProject(): void {
  opened.value = { project: project.value };
}

function close(): void {
  opened.value = null;
}

export const ProjectForm = () => opened.value && <ProjectDialog {...opened.value} onClose={close} />;
