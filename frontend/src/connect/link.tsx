import { Cable, Plus } from "lucide-react";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Link } from "@/ui/link";

/** To "Add a station", or with `station` to the same steps for one that exists. */
export function ConnectLink({ station }: { station?: string }) {
  const t = useLocale().messages.connect;
  return (
    <ForWriters>
      <Button variant={station ? "outline" : "primary"} asChild>
        <Link href={station ? href("/stations/add/", { id: station }) : "/stations/add/"}>
          {station ? <Cable /> : <Plus />}
          {station ? t.open : t.title}
        </Link>
      </Button>
    </ForWriters>
  );
}
