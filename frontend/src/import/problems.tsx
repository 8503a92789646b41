/** What is wrong with an import: why it may be misread, and the lines that were rejected. */

import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Card, Code, Disclosure } from "@/ui/content";
import { Notice } from "@/ui/feedback";

type Props = { of: Pick<Schemas["Import"], "warnings" | "rejected" | "reasons"> };

export function Problems({ of: { warnings, rejected, reasons } }: Props) {
  const { messages, format } = useLocale();
  const title = `${messages.stations.rejected}: ${format.number(rejected)}`;
  const lines = (
    <ul className="space-y-2 text-sm">
      {reasons.map(({ line, reason, text }) => (
        <li key={line} className="space-y-1">
          <p>
            <b>{messages.import.line({ number: line })}:</b> {reason}
          </p>
          {text && <Code>{text}</Code>}
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {warnings.map((text) => (
        <Notice key={text} tone="warning">
          {text}
        </Notice>
      ))}
      {rejected > 0 &&
        (reasons.length > 0 && !warnings.length ? (
          <Disclosure title={title}>{lines}</Disclosure>
        ) : (
          <div className="space-y-1">
            <p className="text-sm font-semibold">{title}</p>
            {lines}
          </div>
        ))}
    </>
  );
}

/** For a station's page, as its findings speak only of what arrives live. */
export function DoubtfulImports({ station }: { station: string }) {
  const { messages } = useLocale();
  const imports = useApi("/api/v1/imports", { query: { station, limit: 20 } }).data?.items;
  const doubtful = imports?.filter(({ warnings }) => warnings.length) ?? [];
  if (!doubtful.length) return null;
  return (
    <Card title={messages.import.doubtful}>
      {doubtful.map((each) => (
        <section key={each.id} className="space-y-2">
          <h3 className="font-semibold wrap-anywhere">{each.file}</h3>
          <Problems of={each} />
        </section>
      ))}
    </Card>
  );
}
