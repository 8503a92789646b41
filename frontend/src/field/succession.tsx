/** How a season ended, and the ways between a field's seasons. */

import { ChevronRight, Sprout } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { DialogButton } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { Link } from "@/ui/link";
import { FieldDialog } from "./field-dialog";

type Props = { field: Schemas["Field"] };

/** What an ended field offers: its next season, or the one that has followed it already. */
export function NextSeason({ field }: Props) {
  const t = useLocale().messages.seasons;
  if (field.season_of) {
    return (
      <Button size="small" asChild>
        <Link href={href("/field/", { id: field.season_of })}>{t.present}</Link>
      </Button>
    );
  }
  return (
    <ForWriters>
      <DialogButton
        variant="primary"
        size="small"
        dialog={(close) => <FieldDialog next field={field} onClose={close} />}
      >
        <Sprout />
        {t.next}
      </DialogButton>
    </ForWriters>
  );
}

export function SeasonEnd({ field: { id } }: Props) {
  const t = useLocale().messages.seasons;
  const report = useApi("/api/v1/fields/{id}/report", { path: { id } });
  return (
    <Loaded query={report}>
      {({ targets }) =>
        targets.length > 0 && (
          <Card title={t.ended}>
            <ul className="divide-y">
              {targets.map(({ id, name, watched, ending, summary }) => (
                <li key={id} className="space-y-0.5 py-2.5 first:pt-0 last:pb-0">
                  <p className="font-semibold">{name}</p>
                  {watched && <p>{ending}</p>}
                  <p className="text-muted">{summary}</p>
                </li>
              ))}
            </ul>
          </Card>
        )
      }
    </Loaded>
  );
}

export function PastSeasons({ field: { id } }: Props) {
  const { messages, format } = useLocale();
  const past = useApi("/api/v1/fields/{id}/seasons", { path: { id } }).data?.items;
  if (!past?.length) return null;
  return (
    <Card title={messages.seasons.past}>
      <ul className="divide-y">
        {past.map(({ id, name, crop_name, planted, harvest }) => (
          <li key={id}>
            <Link href={href("/field/", { id })} className="flex min-h-11 items-center justify-between gap-3 py-2">
              <span className="min-w-0">
                <span className="block font-semibold text-brand">{name}</span>
                <span className="block caption">
                  {crop_name} · {format.date(planted)} – {format.date(harvest)}
                </span>
              </span>
              <ChevronRight className="size-5 shrink-0 text-muted" />
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
