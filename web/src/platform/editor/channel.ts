import type { Route } from "..";
import type { Setup, ToExtension, ToPage } from "./protocol";

declare function acquireVsCodeApi(): {
  postMessage(message: ToExtension): void;
  getState(): Route | undefined;
  setState(route: Route): void;
};

export const editor = acquireVsCodeApi();
export const setup = { ...document.documentElement.dataset } as unknown as Setup;

type Message<Kind> = Extract<ToPage, { kind: Kind }>;

export function on<Kind extends ToPage["kind"]>(kind: Kind, handle: (message: Message<Kind>) => void): void {
  addEventListener("message", ({ data, origin }) => {
    if (origin === location.origin && data?.kind === kind) handle(data);
  });
}
