import { FileClock, FlaskConical, Hourglass, Radio, Unplug } from "lucide-react";
import { offlineSince, type Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { Badge } from "@/ui/content";
import { Notice } from "@/ui/feedback";

const STATE_STYLES = {
  live: { tone: "info", Icon: Radio },
  silent: { tone: "error", Icon: Unplug },
  imported: { tone: "plain", Icon: FileClock },
  waiting: { tone: "plain", Icon: Hourglass },
} as const;

export function StateBadge({ state }: { state: Schemas["Station"]["state"] }) {
  const { messages } = useLocale();
  const { tone, Icon } = STATE_STYLES[state];
  // While the hub is unreachable, the station may no longer be live.
  if (offlineSince.useValue() !== null && state === "live") return null;
  return (
    <Badge tone={tone}>
      <Icon />
      {messages.stations.states[state]}
    </Badge>
  );
}

export function Simulated() {
  const { messages } = useLocale();
  return (
    <Badge tone="strong">
      <FlaskConical />
      {messages.shell.simulated}
    </Badge>
  );
}

export function Findings({ findings }: { findings: Schemas["Notice"][] }) {
  if (!findings.length) return null;
  return (
    <div className="space-y-2">
      {findings.map(({ kind, severity, text }, index) => (
        <Notice key={`${kind}${index}`} tone={severity === "warning" ? "warning" : "info"}>
          {text}
        </Notice>
      ))}
    </div>
  );
}
