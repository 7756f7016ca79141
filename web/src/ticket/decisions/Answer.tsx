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

export function Asking({ icon: Icon, text, at }: { icon: LucideIcon; text: string; at: string }) {
  return (
    <header class="asking row">
      <Icon />
      <strong class="grow">{text}</strong>
      <Ago time={at} />
    </header>
  );
}

/** Stands in for the answers on a page that is not signed in. */
export function SignInFirst() {
  return (
    <Notice icon={KeyRound} tone="info">
      <p>
        <WithCode text={t.signIn} />
      </p>
    </Notice>
  );
}

/** What the place that shows a decision says about it. */
export interface Setting {
  /** The shortcuts are this decision's, among those on screen. */
  hasKeys: boolean;
  /** The server refused the answer, and the decision is pending again. */
  onRefused?(): void;
}

/** A form that closes takes the focus with it, which would leave the keys nothing to scroll. */
export const leaveForm = () =>
  document.activeElement?.closest<HTMLElement>("[tabindex='-1']")?.focus({ preventScroll: true });

/** Whether an answer's form is open. A draft opens it, but only asking for it moves the focus into it. */
export function useForm(hasDraft: boolean) {
  const isOpen = useSignal(hasDraft);
  const summons = useSignal(0);
  const ref = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (summons.value > 0) ref.current?.querySelector<HTMLElement>("textarea, button")?.focus();
  }, [summons.value]);

  function open() {
    isOpen.value = true;
    summons.value += 1;
  }
  function cancel() {
    leaveForm();
    isOpen.value = false;
  }
  return { isOpen: isOpen.value, ref, open, cancel };
}

interface Props extends Setting {
  /** Names the draft of the reason. */
  name: string;
  yes: string;
  /** Each resolves to null when refused. */
  approve(): Promise<unknown>;
  deny(reason: string): Promise<unknown>;
  /** Stands between the two buttons. */
  otherAnswer?: ComponentChildren;
  denialOption?: ComponentChildren;
}

export function Answer({ name, yes, hasKeys, onRefused, otherAnswer, denialOption, ...send }: Props) {
  const reason = draft(`${name}:denial`, "");
  const denial = useForm(reason.peek() !== "");

  async function settle(answer: Promise<unknown>) {
    if (await answer) reason.value = "";
    else onRefused?.();
  }
  const approve = () => settle(send.approve());
  const deny = () => settle(send.deny(reason.value));
  useShortcuts(hasKeys ? { approve: denial.isOpen ? undefined : approve, deny: denial.open } : {});

  if (!denial.isOpen) {
    return (
      <div class="answer row wrap">
        <Button variant="primary" icon={Check} keys={hasKeys ? "a" : undefined} onClick={approve}>
          {yes}
        </Button>
        {otherAnswer}
        <Button variant="outline" keys={hasKeys ? "d" : undefined} onClick={denial.open}>
          {t.deny}
        </Button>
      </div>
    );
  }
  return (
    <Form form={denial} submit={t.deny} onSubmit={deny} option={denialOption}>
      <TextArea
        class="boxed"
        label={t.reason}
        placeholder={t.reasonHint}
        value={reason.value}
        onText={(text) => {
          reason.value = text;
        }}
      />
    </Form>
  );
}

interface FormProps {
  form: ReturnType<typeof useForm>;
  submit: string;
  onSubmit(): void;
  option?: ComponentChildren;
  children: ComponentChildren;
}

export function Form({ form, submit, onSubmit, option, children }: FormProps) {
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
