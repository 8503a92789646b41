"use client";

/** "Add a station": choose a way in, set the device up, and watch its first reading arrive. */

import { FileUp } from "lucide-react";
import { api, type Schemas } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { LIMITS } from "@/api/limits";
import { useLocale } from "@/i18n/locale";
import { oneOf, useUrlState } from "@/lib/url";
import { useSession } from "@/shell/session";
import { StationIdInput, ZoneInput } from "@/stations/inputs";
import { Button } from "@/ui/button";
import { Card, Code, Page } from "@/ui/content";
import { Loaded, Notice, toast } from "@/ui/feedback";
import { Choice, Form, Input } from "@/ui/form";
import { Link } from "@/ui/link";
import { Arrival } from "./arrival";
import { ConsoleSetup } from "./console";
import { ConsoleSensors } from "./sensors";

const WAYS = ["console", "usb", "mqtt", "file"] as const;

export function ConnectPage() {
  const { messages } = useLocale();
  const t = messages.connect;
  const [url, setUrl] = useUrlState();
  const id = url.get("id");
  const way = oneOf(WAYS, url.get("way")) ?? "console";
  const mayWrite = useSession()?.may_write;
  return (
    <Page title={id ? t.titleFor({ id }) : t.title} back={{ href: "/stations/", label: messages.pages.stations }}>
      {mayWrite ? (
        <div className="max-w-3xl space-y-4 lg:space-y-5">
          <Card title={t.way}>
            <Choice
              hideLabel
              label={t.way}
              options={WAYS}
              name={(each) => t.ways[each]}
              value={way}
              onChange={(way) => setUrl({ way })}
            />
            <p className="text-muted">{t.about[way]}</p>
            {way === "file" ? <ImportLink /> : !id && <NewStation onAdded={(id) => setUrl({ id })} />}
          </Card>
          {id && way !== "file" && <Steps key={id} id={id} way={way} />}
        </div>
      ) : (
        <Notice>{t.needsLogin}</Notice>
      )}
    </Page>
  );
}

function ImportLink() {
  const { messages } = useLocale();
  return (
    <Button variant="primary" asChild>
      <Link href="/import/">
        <FileUp />
        {messages.welcome.importButton}
      </Link>
    </Button>
  );
}

function NewStation({ onAdded }: { onAdded: (id: string) => void }) {
  const t = useLocale().messages.connect;
  const zone = useSession()?.zone ?? undefined;
  const mutation = useMutation();
  return (
    <Form
      mutation={mutation}
      submit={t.add}
      onSubmit={({ text }) => {
        const body = { id: text("id") ?? "", zone: text("zone") };
        mutation.send(
          (query) => api.POST("/api/internal/stations", { params: { query }, body }),
          (station) => onAdded(station.id),
        );
      }}
    >
      <StationIdInput />
      <ZoneInput defaultValue={zone} required />
    </Form>
  );
}

function Steps({ id, way }: { id: string; way: Exclude<(typeof WAYS)[number], "file"> }) {
  const station = useApi("/api/internal/stations/{id}/now", { path: { id } }, { every: POLL.live });
  const hub = useApi("/api/internal/ways-in", {}).data;
  return (
    <Loaded query={station}>
      {(station) => (
        <>
          {way === "console" && hub && <ConsoleSetup station={id} hub={hub} />}
          {way === "mqtt" && hub && <Topic station={station} hasBroker={hub.has_mqtt} />}
          {way === "usb" && <Usb station={id} />}
          <ConsoleSensors station={station} />
          {/* The station's findings already say why posts and messages are not understood. */}
          <Arrival station={station} explain={way === "usb"} />
        </>
      )}
    </Loaded>
  );
}

function Usb({ station }: { station: string }) {
  const t = useLocale().messages.connect;
  return (
    <Card title={t.usb}>
      <p>{t.usbNote}</p>
      <Code>{`dewline run --serial auto --station ${station}`}</Code>
      <p>{t.usbService}</p>
      <Code>{`sudo dewline install --serial auto --station ${station}`}</Code>
    </Card>
  );
}

// `+` is a whole level, and `#` is the whole of the last one.
const TOPIC_FILTER = String.raw`\s*((\+|[^+#\/]*)\/)*(\+|#|[^+#\/]*)\s*`;

function Topic({ station: { id, topic }, hasBroker }: { station: Schemas["StationNow"]; hasBroker: boolean }) {
  const t = useLocale().messages.connect;
  const mutation = useMutation();
  return (
    <Card title={t.ways.mqtt} note={topic && hasBroker && t.listening({ topic })}>
      {!hasBroker && <Notice tone="warning">{t.noBroker}</Notice>}
      <Form
        mutation={mutation}
        submit={t.topicSave}
        onSubmit={({ text }) => {
          const body = { topic: text("topic")?.trim() || null };
          mutation.send(
            (query) => api.PATCH("/api/v1/stations/{id}", { params: { path: { id }, query }, body }),
            () => toast(t.saved),
          );
        }}
      >
        <Input
          label={t.topic}
          hint={t.topicHint}
          name="topic"
          maxLength={LIMITS.topic}
          pattern={TOPIC_FILTER}
          title={t.topicHint}
          defaultValue={topic ?? ""}
          autoCapitalize="none"
          spellCheck={false}
        />
      </Form>
    </Card>
  );
}
