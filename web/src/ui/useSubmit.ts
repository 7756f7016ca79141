import { useSignal } from "@preact/signals";

/** Submits a form, ignoring repeats while it is being sent, and keeps the error of the last attempt. */
export function useSubmit(send: () => Promise<void>) {
  const sending = useSignal(false);
  const refusal = useSignal<unknown>(null);
  async function submit(): Promise<void> {
    if (sending.value) return;
    sending.value = true;
    refusal.value = null;
    try {
      await send();
    } catch (error) {
      refusal.value = error;
    }
    sending.value = false;
  }
  return { submit, refusal: refusal.value };
}
