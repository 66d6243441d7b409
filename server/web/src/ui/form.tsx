// A form that cannot be sent twice at once, and that shows why it failed.

import type { ComponentChildren } from "preact";
import { useOnce } from "./buttons";
import { clearToast } from "./toasts";

interface FormProps {
  verb: string;
  action(): unknown;
  /** Puts the button beside the fields. */
  inline?: boolean;
  /** Whether something is lost by it. */
  drastic?: boolean;
  children?: ComponentChildren;
}

export function Form({ verb, action, inline, drastic, children }: FormProps) {
  const [isBusy, run] = useOnce(action);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    clearToast();
    void run();
  };
  return (
    <form class={inline ? "inline" : "stack"} onSubmit={onSubmit}>
      {children}
      <button type="submit" class={drastic ? "danger" : "primary"} aria-disabled={isBusy}>
        {verb}
      </button>
    </form>
  );
}
