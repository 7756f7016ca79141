import { ApiError } from "..";
import { accepted, encode } from "../answer";
import { t } from "../messages";

export async function http<T>(
  method: string,
  path: string,
  body?: unknown,
  token?: string | null,
): Promise<T> {
  const headers = new Headers();

  if (token) headers.set("Authorization", `Bearer ${token}`);
  const sent = encode(body);
  if (sent) headers.set("Content-Type", sent.type);

  const response = await fetch(path, { method, headers, body: sent?.content, cache: "no-store" }).catch(
    () => {
      throw new ApiError({ code: "offline", message: t.unreachable, hint: t.unreachableHint });
    },
  );
  return (await accepted(response)).json();
}
