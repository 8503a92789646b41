import { Check, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { FieldDialog } from "@/field/field-dialog";
import { setPreference, useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { href } from "@/lib/url";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { Link } from "@/ui/link";

// Its whole row is the target.
const ACTION = "text-left text-brand after:absolute after:inset-0";

/** What is left to do before a warning can reach the grower. It goes once all is done, or when it is hidden. */
export function FirstSteps({ today: { stations, fields } }: { today: Schemas["Today"] }) {
  const { messages, firstSteps } = useLocale();
  const t = messages.firstSteps;
  const [confirming, setConfirming] = useState(false);
  const isEmpty = !stations.length;
  const isWanted = isEmpty || (firstSteps === "shown" && stations.some(({ simulated }) => !simulated));
  const delivery = useApi("/api/internal/alerts/delivery", isWanted ? {} : null, { every: POLL.seldom }).data;
  if (!isWanted || !delivery) return null;

  const done = {
    station: stations.some(({ last_reading }) => last_reading),
    field: fields.items.some(({ confirmed }) => confirmed),
    alert: delivery.works,
  };
  const steps = Object.values(done);
  if (steps.every(Boolean)) return null;
  const waiting = done.station ? undefined : stations[0]?.id;

  return (
    <Card
      title={t.title}
      note={t.progress({ done: steps.filter(Boolean).length, total: steps.length })}
      action={
        !isEmpty && (
          <Button variant="ghost" size="small" className="-mr-3" onClick={() => setPreference("firstSteps", "hidden")}>
            {t.hide}
          </Button>
        )
      }
      className="space-y-2 pb-2 sm:pb-3"
    >
      <ol className="grid gap-x-6 lg:grid-cols-3">
        <Step number={1} done={done.station} name={t.station.name} note={t.station.note}>
          <Link href={waiting ? href("/stations/add/", { id: waiting }) : "/stations/add/"} className={ACTION}>
            {waiting ? t.station.waiting({ station: waiting }) : t.station.name}
          </Link>
        </Step>
        <Step number={2} done={done.field} name={t.field.name} note={done.station ? t.field.note : t.field.later}>
          {done.station && (
            <button type="button" aria-haspopup="dialog" className={ACTION} onClick={() => setConfirming(true)}>
              {t.field.name}
            </button>
          )}
        </Step>
        <Step number={3} done={done.alert} name={t.alert.name} note={t.alert.note}>
          <Link href="/settings/#targets" className={ACTION}>
            {t.alert.name}
          </Link>
        </Step>
      </ol>
      {confirming && <FieldDialog field={fields.items[0]} onClose={() => setConfirming(false)} />}
    </Card>
  );
}

type StepProps = { number: number; done: boolean; name: string; note: string; children: ReactNode };

/** `children` is the link or button that does the step, if it can be done yet. */
function Step({ number, done, name, note, children }: StepProps) {
  const { messages } = useLocale();
  const action = !done && children;
  return (
    <li className={cn("relative flex items-center gap-3 py-2", done && "max-lg:sr-only")}>
      <span
        className={cn(
          "grid size-7 shrink-0 place-items-center rounded-full font-bold",
          done ? "bg-brand text-on-brand" : "bg-brand-soft text-brand",
        )}
      >
        {done ? <Check role="img" aria-label={messages.firstSteps.done} className="size-4" /> : number}
      </span>
      <div className="min-w-0 flex-1">
        <p className={cn("font-semibold", done && "font-normal text-muted")}>{action || name}</p>
        {!done && <p className="caption">{note}</p>}
      </div>
      {action && <ChevronRight className="size-5 shrink-0 text-brand" />}
    </li>
  );
}
