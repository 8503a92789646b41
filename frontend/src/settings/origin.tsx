import { Lock } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";

/** Says where a setting is given, if that is somewhere that the dashboard cannot change. */
export function SetIn({ origin }: { origin: Schemas["AlertTarget"]["origin"] }) {
  const t = useLocale().messages.settings;
  if (!origin) return null;
  return (
    <span className="flex gap-1.5 caption">
      <Lock className="mt-0.5 size-4 shrink-0" />
      {t.setIn[origin]}
    </span>
  );
}
