import { useLayoutEffect } from "preact/hooks";

/** Reports a press anywhere but in the nodes that `inside` gives. */
export function useOutsidePress(inside: () => unknown[], onPress: () => void): void {
  useLayoutEffect(() => {
    const listener = (event: Event) => {
      if (!event.composedPath().some((node) => inside().includes(node))) onPress();
    };
    document.addEventListener("pointerdown", listener);
    return () => document.removeEventListener("pointerdown", listener);
  });
}
