"use client";

import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Page } from "@/ui/content";

/** Most often a page that was left open while the hub was upgraded, or a chart that the connection dropped. */
export default function ErrorPage() {
  const { messages } = useLocale();
  return (
    <Page title={messages.shell.broken}>
      <Button onClick={() => window.location.reload()}>{messages.shell.reload}</Button>
    </Page>
  );
}
