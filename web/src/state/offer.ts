import { signal } from "@preact/signals";
import type { Card } from "../api/types";

/** A card that was lifted in another page, and waits for a lane to be picked. */
export const offered = signal<Card | null>(null);
