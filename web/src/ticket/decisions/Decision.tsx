/** The parts that every kind of decision shares. */

import "./decision.css";
import { useSignal } from "@preact/signals";
import { Check, KeyRound, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useShortcuts } from "../../shortcuts/bindings";
import { onKeys } from "../../shortcuts/keys";
import { draft } from "../../state/drafts";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { t as ui } from "../../ui/messages";
import { Notice, WithCode } from "../../ui/Notice";
import { TextArea } from "../../ui/TextArea";
import { t } from "./messages";

export function DecisionHeading({ icon: Icon, text, at }: { icon: LucideIcon; text: string; at: string }) {
  return (
    <header class="asking row">
      <Icon />
      <strong class="grow">{text}</strong>
      <Ago time={at} />
    </header>
  );
}

/** Replaces the decision buttons on a page that is not signed in. */
export function SignInFirst() {
  return (
    <Notice icon={KeyRound} tone="info">
      <p>
        <WithCode text={t.signIn} />
      </p>
    </Notice>
  );
}

/** The props that a view passes to any decision that it shows. */
export interface DecisionProps {
  /** Of the decisions on screen, this is the one that the keyboard shortcuts act on. */
  hasKeys: boolean;
  /** Called when the server refuses the decision, so that it is pending again. */
  onRefused?(): void;
}

/**
 * Moves the focus to the panel before a form closes. Otherwise the focus is lost, and the arrow keys no
 * longer scroll.
 */
export const leaveForm = () =>
  document.activeElement?.closest<HTMLElement>("[tabindex='-1']")?.focus({ preventScroll: true });

/**
 * Tracks whether a decision's form is open. It starts open if there is a draft, but only `open` moves the
 * focus into it.
 */
export function useDecisionForm(hasDraft: boolean) {
  const isOpen = useSignal(hasDraft);
  const focusRequests = useSignal(0);
  const ref = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (focusRequests.value > 0) ref.current?.querySelector<HTMLElement>("textarea, button")?.focus();
  }, [focusRequests.value]);

  function open() {
    isOpen.value = true;
    focusRequests.value += 1;
  }
  function cancel() {
    leaveForm();
    isOpen.value = false;
  }
  return { isOpen: isOpen.value, ref, open, cancel };
}

interface Props extends DecisionProps {
  /** The key under which the draft of the denial's reason is stored. */
  name: string;
  approveLabel: string;
  /** `approve` and `deny` resolve to null if the server refuses. */
  approve(): Promise<unknown>;
  deny(reason: string): Promise<unknown>;
  /** An extra button, shown between Approve and Deny. */
  extraButton?: ComponentChildren;
  denialOption?: ComponentChildren;
}

export function DecisionButtons({
  name,
  approveLabel,
  hasKeys,
  onRefused,
  extraButton,
  denialOption,
  ...send
}: Props) {
  const reason = draft(`${name}:denial`, "");
  const denial = useDecisionForm(reason.peek() !== "");

  async function finish(result: Promise<unknown>) {
    if (await result) reason.value = "";
    else onRefused?.();
  }
  const approve = () => finish(send.approve());
  const deny = () => finish(send.deny(reason.value));
  useShortcuts(hasKeys ? { approve: denial.isOpen ? undefined : approve, deny: denial.open } : {});

  if (!denial.isOpen) {
    return (
      <div class="answer row wrap">
        <Button variant="primary" icon={Check} keys={hasKeys ? "a" : undefined} onClick={approve}>
          {approveLabel}
        </Button>
        {extraButton}
        <Button variant="outline" keys={hasKeys ? "d" : undefined} onClick={denial.open}>
          {t.deny}
        </Button>
      </div>
    );
  }
  return (
    <DecisionForm form={denial} submit={t.deny} onSubmit={deny} option={denialOption}>
      <TextArea
        class="boxed"
        label={t.reason}
        placeholder={t.reasonHint}
        value={reason.value}
        onText={(text) => {
          reason.value = text;
        }}
      />
    </DecisionForm>
  );
}

interface FormProps {
  form: ReturnType<typeof useDecisionForm>;
  submit: string;
  onSubmit(): void;
  option?: ComponentChildren;
  children: ComponentChildren;
}

export function DecisionForm({ form, submit, onSubmit, option, children }: FormProps) {
  return (
    <form
      ref={form.ref}
      class="answer answer-form"
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={onKeys({ "mod+Enter": onSubmit, Escape: form.cancel })}
    >
      {children}
      <div class="row wrap">
        {option}
        <div class="row push">
          <Button onClick={form.cancel}>{ui.cancel}</Button>
          <Button variant="primary" keys="mod+Enter" onClick={onSubmit}>
            {submit}
          </Button>
        </div>
      </div>
    </form>
  );
}
