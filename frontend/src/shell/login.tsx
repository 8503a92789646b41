import { api } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { LanguageChoice } from "@/settings/choices";
import { CARD, Page } from "@/ui/content";
import { Form, Input } from "@/ui/form";
import { Logo } from "./logo";

/** Drawn in place of the page that was asked for, so a link from an alert still leads there. */
export function LoginPage() {
  const { messages } = useLocale();
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col items-center justify-center gap-6 p-4">
      <Logo />
      <div className={cn(CARD, "w-full p-5")}>
        <Page title={messages.shell.logIn}>
          <LoginForm />
        </Page>
      </div>
      <LanguageChoice hideLabel />
    </main>
  );
}

export function LoginForm() {
  const { messages } = useLocale();
  const mutation = useMutation();
  const logIn = (password: string) =>
    mutation.send((query) => api.POST("/api/internal/session", { params: { query }, body: { password } }));
  const hint = (
    <>
      {messages.shell.passwordHint} <code className="whitespace-nowrap">dewline password</code>
    </>
  );
  return (
    <Form mutation={mutation} submit={messages.shell.logIn} onSubmit={({ text }) => logIn(text("password") ?? "")}>
      <Input
        label={messages.shell.password}
        hint={hint}
        name="password"
        type="password"
        autoComplete="current-password"
        required
      />
    </Form>
  );
}
