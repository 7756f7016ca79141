import type { Failure } from "../../api/types";
import { ApiError } from "..";
import { t } from "./messages";

export async function http<T>(
  method: string,
  path: string,
  body?: unknown,
  token?: string | null,
): Promise<T> {
  const headers = new Headers();
  const init: RequestInit = { method, headers, cache: "no-store" };
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body instanceof Blob) {
    headers.set("Content-Type", body.type || "application/octet-stream");
    init.body = body;
  } else if (body !== undefined) {
    headers.set("Content-Type", "application/json");
    init.body = JSON.stringify(body);
  }

  const response = await fetch(path, init).catch(() => {
    throw new ApiError({ code: "offline", message: t.unreachable, hint: t.unreachableHint });
  });
  if (response.ok) return response.json();
  const failure: Partial<Failure> | null = await response.json().catch(() => null);
  throw new ApiError(failure?.error ?? { code: "http", message: t.unexpected(response.status), hint: null });
}
