import * as Radix from "@radix-ui/react-dialog";
import { Trash2, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { type Mutation, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { useCloseOnBack } from "@/lib/back";
import { cn } from "@/lib/cn";
import { Button } from "./button";
import { Form } from "./form";

type DialogProps = { title: string; note?: string; wide?: boolean; onClose: () => void; children: ReactNode };

/** A sheet from the bottom on a phone, and a box in the middle elsewhere. It is open while it is drawn. */
export function Dialog({ title, note, wide, onClose, children }: DialogProps) {
  const { messages } = useLocale();
  const [opener] = useState(document.activeElement);
  useCloseOnBack(onClose);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-end justify-center bg-[#06101499] sm:items-center sm:p-6">
          <Radix.Content
            {...(note ? {} : { "aria-describedby": undefined })}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={cn(
              "max-h-[92dvh] w-full space-y-4 overflow-y-auto rounded-t-3xl border bg-card p-5 pb-[max(1.25rem,env(safe-area-inset-bottom))] shadow-2xl outline-none sm:rounded-3xl sm:p-6",
              wide ? "sm:max-w-3xl" : "sm:max-w-md",
            )}
          >
            <div className="flex items-start justify-between gap-3">
              <div className="min-w-0">
                <Radix.Title className="text-xl font-semibold tracking-tight">{title}</Radix.Title>
                {note && <Radix.Description className="mt-1 text-muted">{note}</Radix.Description>}
              </div>
              <Radix.Close asChild>
                <Button variant="ghost" size="icon" className="-mt-2 -mr-2" aria-label={messages.common.close}>
                  <X />
                </Button>
              </Radix.Close>
            </div>
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A button, and the dialog that it opens. */
export function DialogButton({
  dialog,
  ...props
}: Parameters<typeof Button>[0] & { dialog: (close: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...props} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

type Question = { title: string; note: string; onConfirm: (send: Mutation["send"]) => void };
type ConfirmProps = Question & { submit: string } & ComponentProps<typeof Button>;

/** A button that asks before it does something that cannot be taken back. */
export function Confirm({ title, note, submit, onConfirm, ...button }: ConfirmProps) {
  const { messages } = useLocale();
  const mutation = useMutation();
  const dialog = (close: () => void) => (
    <Dialog title={title} note={note} onClose={close}>
      <Form danger mutation={mutation} submit={submit} onSubmit={() => onConfirm(mutation.send)} />
      <Button className="w-full" onClick={close}>
        {messages.common.cancel}
      </Button>
    </Dialog>
  );
  return <DialogButton dialog={dialog} {...button} />;
}

/** The remove button at the end of a list's row. */
export function Remove(question: Question) {
  const { remove } = useLocale().messages.common;
  return (
    <Confirm variant="ghost" size="icon" aria-label={`${remove}: ${question.title}`} submit={remove} {...question}>
      <Trash2 />
    </Confirm>
  );
}
