import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { LANGUAGES } from "@/i18n/catalogue";
import { UNITS, useLocale } from "@/i18n/locale";
import { oneOf } from "@/lib/url";
import { useSession } from "@/shell/session";
import { Card } from "@/ui/content";
import { Loaded, toast } from "@/ui/feedback";
import { Checkbox, Form, type FormValues, Input, Options, Select } from "@/ui/form";
import { UNIT_NAMES } from "./choices";
import { SetIn } from "./origin";

export const useHubSettings = () => useApi("/api/internal/settings", {}, { keep: true });

/** The hub's own language, units and quiet hours. */
export function Notifications() {
  const t = useLocale().messages.settings;
  const settings = useHubSettings();
  return (
    <Card title={t.notifications} note={t.notificationsNote}>
      {/* The key starts the form afresh when they are changed from elsewhere. */}
      <Loaded query={settings}>{(saved) => <Choices key={JSON.stringify(saved)} saved={saved} />}</Loaded>
    </Card>
  );
}

function Choices({ saved }: { saved: Schemas["HubSettings"] }) {
  const { common, settings: t } = useLocale().messages;
  const { origins } = saved;
  const mutation = useMutation();
  const zone = useSession()?.zone ?? "UTC";
  const [isQuiet, setQuiet] = useState(saved.quiet_from !== null);

  function save({ text }: FormValues) {
    // A disabled input gives null, and what is undefined is not sent.
    const body = {
      language: text("language") ?? undefined,
      units: oneOf(UNITS, text("units")),
      ...(origins.quiet_hours ? {} : { quiet_from: text("from"), quiet_to: text("to") }),
    };
    mutation.send(
      (query) => api.PATCH("/api/internal/settings", { params: { query }, body }),
      () => toast(t.saved),
    );
  }

  const choice = (name: "language" | "units") => ({
    name,
    defaultValue: saved[name],
    disabled: origins[name] !== null,
    hint: origins[name] && <SetIn origin={origins[name]} />,
  });

  return (
    <Form mutation={mutation} submit={common.save} onSubmit={save}>
      <Select label={t.hubLanguage} {...choice("language")}>
        <Options of={LANGUAGES.map(({ code, name }) => ({ id: code, name }))} />
      </Select>
      <Select label={t.hubUnits} {...choice("units")}>
        <Options of={UNITS.map((id) => ({ id, name: UNIT_NAMES[id] }))} />
      </Select>
      <fieldset disabled={origins.quiet_hours !== null} className="min-w-0 space-y-2">
        <Checkbox label={t.quiet} checked={isQuiet} onChange={(event) => setQuiet(event.target.checked)} />
        {isQuiet && (
          <>
            <div className="grid grid-cols-2 gap-3">
              <Input required type="time" name="from" label={t.quietFrom} defaultValue={saved.quiet_from ?? "21:00"} />
              <Input required type="time" name="to" label={t.quietTo} defaultValue={saved.quiet_to ?? "06:00"} />
            </div>
            <p className="caption">{t.quietHint({ zone })}</p>
          </>
        )}
        <SetIn origin={origins.quiet_hours} />
      </fieldset>
    </Form>
  );
}
