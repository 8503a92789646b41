"""A farm whose clock runs on, with every job that falls due."""

from types import SimpleNamespace

from dewline.agronomy.crops import Crops
from dewline.alerts import operations, outbox, targets, wording
from dewline.fields import records
from dewline.locales import render
from dewline.times import DAY, HOUR, MINUTE
from tests.support.farm import START, Farm, fair


def wet(time):
    """Twelve wet hours a night at about 21 °C, which makes soybean rust high on the third."""
    temperature, _, soil, light = fair(time)
    return (
        round(21 + (temperature - 22) / 5, 1),
        60 + time // HOUR % 2 if 8 <= time % DAY // HOUR < 20 else 96,
        soil,
        light,
    )


def dry(time):
    temperature, humidity, soil, light = wet(time)
    return temperature, min(humidity, 75), soil, light


class Watch(Farm):
    def __init__(self, folder, targets=(), time=START, **settings):
        """`alerts_dry_soil` stands for the setting `alerts.dry_soil`."""
        sections = ("alerts_", "forecast_")
        flags = {key.replace("_", ".", key.startswith(sections)): value for key, value in settings.items()}
        super().__init__(folder, **{"alerts.targets": list(targets), "backup.keep": 0} | flags)
        self.time = self._measured = time
        self._stream = f"from-{time}"

    def live(self, weather, duration, every=None, only=None):
        """Measure on from the present, running the jobs at the end or at `every` interval."""
        runs = []
        for _ in range(duration // (every or duration)):
            start, span = max(self.time, self._measured), every or duration
            self._measured = start + span
            self.measure(weather, span, start=start, step=min(span, 15 * MINUTE), stream=self._stream)
            runs += self.work(only)
        return runs

    def wait(self, duration, only=None):
        self.time += duration
        return self.work(only)

    def work(self, only=None):
        runs = self.hub.engine.run_now(only)
        assert not [run for run in runs if run.failed and run.job not in ("heartbeat", "deliver", "broken")]
        return runs

    def record(self, kind, field="north", **values):
        with self.hub.db.write() as connection:
            return records.add(connection, Crops(), self.time, field, kind, **values)

    def open(self):
        with self.hub.db.read() as connection:
            return operations.every(connection)

    def titles(self):
        return [render(alert.title) for alert in self.open()]

    def targets(self):
        with self.hub.db.read() as connection:
            return {each.name: each.progress for each in targets.with_progress(connection, self.hub.settings)}


def _said(payload):
    """Its title, urgency and whole text, without the link that ends it."""
    body = payload.bodies[0].removesuffix(f"\n{payload.link}")
    return SimpleNamespace(title=payload.title, body=body, urgency=payload.urgency)


class Listener(Watch):
    """Reads the news from the outbox, so nothing is sent."""

    def __init__(self, folder, hook, **options):
        super().__init__(folder, [hook.url], **options)
        self.hub.engine.pause("deliver")

    def news(self):
        """The notifications since the last call."""
        with self.hub.db.write() as connection:
            [target] = targets.every(self.hub.settings)
            waiting = outbox.waiting(connection, target.id)
            outbox.delivered(connection, target.id, waiting, self.time)
        self.said = [_said(wording.merge([each], self.hub.settings, self.time)) for each in waiting.values()]
        return [each.title for each in self.said]
