import { ChevronDown, CloudSun, type LucideIcon, Search, Shield, ShieldCheck, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { Badge, Card } from "@/ui/content";
import { withCommands } from "@/ui/feedback";
import { LevelBadge, Week } from "@/ui/level";
import { Link } from "@/ui/link";
import { FieldDoubts } from "./level-banner";

type Props = { field: Schemas["Field"]; target: Schemas["TargetRisk"] };

const COVER_ICONS = { none: Shield, covered: ShieldCheck, ended: ShieldOff };

export const anchorOf = ({ id }: Schemas["TargetRisk"]) => `target-${id}`;

/** Each disease and pest says one thing, and opens on what is behind it. The worst is open at first. */
export function Targets({ field }: { field: Schemas["Field"] }) {
  const { messages } = useLocale();
  if (!field.targets.length) return null;
  return (
    <Card id="targets" title={messages.today.eachPest} className="space-y-2 pb-1 sm:pb-2">
      <FieldDoubts field={field} />
      <ul className="divide-y">
        {field.targets.map((target, index) => (
          <li key={target.id}>
            <details id={anchorOf(target)} open={index === 0} className="group">
              <summary className="list-none space-y-0.5 py-3 [&::-webkit-details-marker]:hidden">
                <span className="flex items-center gap-2">
                  <span className="min-w-0 flex-1 font-semibold">{target.name}</span>
                  <TargetBadge target={target} />
                  <ChevronDown className="size-4 shrink-0 text-brand transition-transform group-open:rotate-180" />
                </span>
                <span className="block">
                  {target.headline} {!target.watched && withCommands(target.reason)}
                </span>
              </summary>
              <Grounds field={field} target={target} />
            </details>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function TargetBadge({ target: { watched, level } }: Pick<Props, "target">) {
  const { messages } = useLocale();
  if (watched) return <LevelBadge level={level} />;
  return <Badge className="rounded-lg border border-dashed border-edge bg-card">{messages.targets.notWatched}</Badge>;
}

function Grounds({ field, target }: Props) {
  const { messages, format } = useLocale();
  const t = messages.targets;
  const { cover, sprayed, covered_until: until, product, seen } = target;
  const isLead = ({ id }: Schemas["ModelRisk"]) => id === target.model;
  const models = field.models
    .filter((model) => model.target === target.id && model.kind !== "scouting")
    .sort((a, b) => Number(isLead(b)) - Number(isLead(a)));
  return (
    <div className="space-y-3 pb-4 text-sm">
      {target.action !== field.action && <p className="font-medium">{target.action}</p>}
      <dl className="space-y-3 rounded-xl bg-well p-3">
        <Ground icon={COVER_ICONS[cover]} name={messages.timeline.cover}>
          {cover === "none" || !sprayed || !until
            ? t.cover.none
            : t.cover[cover]({ sprayed: format.day(sprayed), until: format.day(until) })}{" "}
          {product && t.product({ product })}
        </Ground>
        <Ground icon={Search} name={t.seen}>
          {seen.map(({ reason }) => reason).join(" ") || t.nothingSeen}
        </Ground>
        {models.length > 0 && (
          <Ground icon={CloudSun} name={t.weather({ level: messages.levels.name[target.pressure] })}>
            {models.map((model) => (
              <div key={model.id} className="space-y-1 pb-1.5">
                <p className="flex items-center justify-between gap-2">
                  <span className="min-w-0">
                    <Link href={`${href("/field/", { id: field.id, model: model.id })}#season`} className="link">
                      {model.title}
                    </Link>
                    {models.length > 1 && ` · ${isLead(model) ? t.leads : t.secondOpinion}`}
                  </span>
                  {target.watched && models.length > 1 && <LevelBadge level={model.level} />}
                </p>
                {target.watched && <Week days={model.recent} />}
                {target.watched && model.reason !== target.headline && <p>{withCommands(model.reason)}</p>}
              </div>
            ))}
          </Ground>
        )}
      </dl>
      {target.notes.length > 0 && <p className="text-muted">{withCommands(target.notes.join(" "))}</p>}
    </div>
  );
}

function Ground({ icon: Icon, name, children }: { icon: LucideIcon; name: string; children: ReactNode }) {
  return (
    <div className="relative pl-7">
      <dt className="font-semibold">
        <Icon className="absolute top-0.5 left-0 size-4.5 text-muted" />
        {name}
      </dt>
      <dd>{children}</dd>
    </div>
  );
}
