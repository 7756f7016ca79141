import { signal } from "@preact/signals";
import type { Card } from "../api/types";

/** A card that was dragged in the editor's sidebar. The board shows it until the user picks a lane for it. */
export const pendingMove = signal<Card | null>(null);
