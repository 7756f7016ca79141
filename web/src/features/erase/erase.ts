import { api } from "../../api/client";
import type { Redacted, RedactionOrder } from "../../api/types";
import { transport } from "../../platform";
import { forgetErased } from "./forget";

/** Erases from the board, then from this page and the board's other pages. */
export async function erase(order: RedactionOrder): Promise<Redacted> {
  const redacted = await api.redact(order);
  const text = "text" in order.erase ? order.erase.text : null;
  transport.announceErasure(text);
  await forgetErased(text);
  return redacted;
}
