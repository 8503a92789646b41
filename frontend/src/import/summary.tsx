import { type Channel, useChannels, valueOf } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { TimeChart } from "@/charts";
import { channelTone } from "@/charts/parts";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { Disclosure, Fact, Facts, Table } from "@/ui/content";
import { Notice } from "@/ui/feedback";
import { Problems } from "./problems";

const PREVIEW_ROWS = 5;

export function Preview({ part }: { part: Schemas["PreviewPart"] }) {
  const { messages, format } = useLocale();
  const t = messages.import;
  const { first_reading: start, last_reading: end, tz, rows } = part;
  const channels = useChannels();
  const columns = part.columns.flatMap((column) => {
    const channel = channels.find(({ id }) => id === column.channel);
    return channel ? { ...column, channel } : [];
  });
  // Rain may come in another form, such as a counter, which is shown as the file has it. Its own column is then empty.
  const asGiven = Object.keys(rows[0]?.as_given ?? {});
  const filled = channels.filter(({ id }) =>
    rows.some((row) => (valueOf(row, id) ?? valueOf(row, `${id}_raw`)) !== null),
  );
  // Counts become percent only once they are stored, with the station's calibration.
  function cell(row: object, channel: Channel) {
    const value = valueOf(row, channel.id);
    return value === null ? format.number(valueOf(row, `${channel.id}_raw`)) : format.measure(channel, value);
  }

  return (
    <div className="space-y-3 rounded-xl bg-page p-4">
      <Facts>
        <Fact name={messages.history.from}>{start ? format.dateAndClock(start, tz) : MISSING}</Fact>
        <Fact name={messages.history.to}>{end ? format.dateAndClock(end, tz) : MISSING}</Fact>
        <Fact name={t.readings}>{format.number(part.readings)}</Fact>
      </Facts>
      <Contents summary={part} />
      <Charts part={part} />
      <Table label={t.firstRows} columns={[t.time, ...filled.map(({ name }) => name), ...asGiven]}>
        {rows.slice(0, PREVIEW_ROWS).map((row, index) => (
          <tr key={index} className="whitespace-nowrap">
            <td>
              {format.day(row.time, tz)} {format.seconds(row.time, tz)}
            </td>
            {filled.map((channel) => (
              <td key={channel.id}>{cell(row, channel)}</td>
            ))}
            {asGiven.map((label) => (
              <td key={label}>{format.number(row.as_given[label], 2)}</td>
            ))}
          </tr>
        ))}
      </Table>
      <Disclosure title={t.howRead}>
        <Facts className="grid-cols-1 text-sm sm:grid-cols-2">
          <Fact name={t.format}>{part.format}</Fact>
          <Fact name={t.time}>{`${part.time}; ${part.zone}`}</Fact>
          {columns.map(({ channel, label, unit }) => (
            <Fact key={channel.id} name={channel.name}>{`${label}; ${unit}`}</Fact>
          ))}
          {part.unused.length > 0 && <Fact name={t.unused}>{part.unused.join("; ")}</Fact>}
        </Facts>
      </Disclosure>
    </div>
  );
}

/** Accounts for every line of the file. */
export function Outcome({ summary }: { summary: Schemas["ImportSummary"] }) {
  const { messages, format } = useLocale();
  return (
    <>
      <Facts className="lg:grid-cols-6">
        <Fact name={messages.common.station}>{summary.station}</Fact>
        {(["lines", "stored", "duplicate", "ignored", "rejected"] as const).map((name) => (
          <Fact key={name} name={messages.import.counts[name]}>
            {format.number(summary[name])}
          </Fact>
        ))}
      </Facts>
      <Contents summary={summary} />
    </>
  );
}

/** The file's channels, what the station already has of them for the same days, and what may be wrong. */
function Contents({ summary }: { summary: Schemas["ImportSummary"] }) {
  const { columns, notes, overlaps, blanked } = summary;
  const { messages, format } = useLocale();
  const channels = useChannels([...new Set(columns.map(({ channel }) => channel))]);
  return (
    <>
      <dl>
        <Fact name={messages.import.channels}>{channels.map(({ name }) => name).join(", ")}</Fact>
      </dl>
      {[...notes, ...overlaps].map((text) => (
        <Notice key={text} tone="warning">
          {text}
        </Notice>
      ))}
      <Problems of={summary} />
      {blanked > 0 && <p className="caption">{messages.import.blanked({ count: format.number(blanked) })}</p>}
    </>
  );
}

function Charts({ part: { chart, tz } }: { part: Schemas["PreviewPart"] }) {
  const channels = useChannels(["temperature", "humidity"]);
  const times = chart.map(({ time }) => Date.parse(time));
  const [from = 0, to = 0] = [times[0], times.at(-1)];
  return channels.map((channel) => {
    const points = chart.flatMap((row, index) => {
      const mean = valueOf(row, channel.id);
      return mean === null ? [] : { time: times[index]!, mean };
    });
    if (points.length < 2 || from === to) return null;
    const trace = { name: channel.name, tone: channelTone(channel), step: (to - from) / points.length, points };
    return (
      <figure key={channel.id}>
        <figcaption className="text-sm font-semibold">{channel.name}</figcaption>
        <div className="h-36">
          <TimeChart label={channel.name} channel={channel} zone={tz} from={from} to={to} traces={[trace]} />
        </div>
      </figure>
    );
  });
}
