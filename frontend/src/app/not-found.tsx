"use client";

import { useLocale } from "@/i18n/locale";
import { Page } from "@/ui/content";
import { Link } from "@/ui/link";

export default function NotFound() {
  const { messages } = useLocale();
  return (
    <Page title={messages.shell.notFound}>
      <Link href="/" className="link">
        {messages.shell.goHome}
      </Link>
    </Page>
  );
}
