import { ArrowLeftRight, Plus, RadioTower, X } from "lucide-react";
import { useState } from "react";
import { useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Simulated, StateBadge } from "@/stations/status";
import { Button } from "@/ui/button";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { Search } from "@/ui/form";
import { MAX_COMPARED } from "./comparison";

const MAX_LISTED = 12;

export function StationPicker({
  ids,
  total,
  onChange,
}: {
  ids: string[];
  total: number;
  onChange: (ids: string[]) => void;
}) {
  const { messages } = useLocale();
  const pick = (then: (id: string) => string[]) =>
    function dialog(close: () => void) {
      return <PickDialog taken={ids} onPick={(id) => onChange(then(id))} onClose={close} />;
    };
  return (
    <div className="flex flex-wrap items-center gap-2">
      {ids.map((id) => (
        <Chip
          key={id}
          id={id}
          onRemove={ids.length > 1 ? () => onChange(ids.filter((each) => each !== id)) : undefined}
        />
      ))}
      {total > 1 && ids.length === 1 && (
        <DialogButton variant="ghost" size="small" dialog={pick((id) => [id])}>
          <ArrowLeftRight />
          {messages.history.switch}
        </DialogButton>
      )}
      {ids.length < Math.min(total, MAX_COMPARED) && (
        <DialogButton variant="ghost" size="small" dialog={pick((id) => [...ids, id])}>
          <Plus />
          {messages.history.compare}
        </DialogButton>
      )}
    </div>
  );
}

function Chip({ id, onRemove }: { id: string; onRemove?: () => void }) {
  const { messages } = useLocale();
  const station = useApi("/api/v1/stations/{id}", { path: { id } }).data;
  return (
    <div className="flex min-h-11 min-w-0 items-center gap-2 rounded-xl border bg-card px-3 font-semibold">
      <RadioTower className="size-4 shrink-0 text-muted" />
      <span className="truncate">{id}</span>
      {station?.simulated && <Simulated />}
      {onRemove && (
        <Button
          variant="ghost"
          size="icon"
          className="-mr-3 -ml-1"
          aria-label={`${messages.common.remove}: ${id}`}
          onClick={onRemove}
        >
          <X />
        </Button>
      )}
    </div>
  );
}

function PickDialog({
  taken,
  onPick,
  onClose,
}: {
  taken: string[];
  onPick: (id: string) => void;
  onClose: () => void;
}) {
  const { messages } = useLocale();
  const [q, setQ] = useState("");
  const stations = useApi("/api/v1/stations", { query: { q, limit: MAX_LISTED } }, { keep: true });
  return (
    <Dialog title={messages.history.choose} onClose={onClose}>
      <Search label={messages.stations.search} value={q} onChange={setQ} />
      <Loaded query={stations}>
        {({ items, total }) => (
          <div className="space-y-1.5">
            {items.map(({ id, state }) => (
              <Button
                key={id}
                className="w-full justify-between"
                disabled={taken.includes(id)}
                onClick={() => {
                  onPick(id);
                  onClose();
                }}
              >
                <span className="truncate">{id}</span>
                <StateBadge state={state} />
              </Button>
            ))}
            {total === 0 && <p className="text-muted">{messages.common.noMatch}</p>}
            {total > MAX_LISTED && <p className="caption">{messages.common.of({ part: MAX_LISTED, whole: total })}</p>}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
