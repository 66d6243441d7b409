// Small panels that ask one thing.

import { useSignal } from "@preact/signals";
import { t } from "../text/messages";
import { Button } from "./buttons";
import { TextField } from "./fields";
import { Form } from "./form";
import { openPanel, Panel, useClose } from "./panels";

/** Asks before something that cannot be undone. */
export function confirmThen(verb: string, consequence: string, action: () => unknown): void {
  openPanel(<Confirmation verb={verb} consequence={consequence} action={action} />);
}

function Confirmation({ verb, consequence, action }: { verb: string; consequence: string; action(): unknown }) {
  const close = useClose();
  const proceed = () => {
    close();
    return action();
  };
  return (
    <Panel title={`${verb}?`}>
      <p>{consequence}</p>
      <div class="choices">
        <Button onPress={close}>{t("cancel")}</Button>
        <Button class="danger" onPress={proceed}>
          {verb}
        </Button>
      </div>
    </Panel>
  );
}

interface NameProps {
  title: string;
  name: string | null | undefined;
  required?: boolean;
  /** Resolves to whether the name was accepted. */
  give(name: string): Promise<boolean>;
}

export function NamePanel({ title, name: present, required, give }: NameProps) {
  const [name, close] = [useSignal(present ?? ""), useClose()];
  return (
    <Panel title={title}>
      <Form verb={t("save")} action={async () => (await give(name.value.trim())) && close()}>
        <TextField label={t("field-name")} value={name} required={required} autofocus />
      </Form>
    </Panel>
  );
}
