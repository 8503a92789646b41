"""What a grower does on a `Farm`, and what they are told."""

from datetime import date, timedelta

from dewline import fields
from dewline.agronomy.crops import Crops
from dewline.fields import advice, records
from dewline.times import DAY, HOUR
from tests.support.farm import START, fair


def day(number):
    """The date so many days after the farm's clock starts."""
    return date(2025, 3, 1) + timedelta(days=number)


def dry(time):
    return fair(time)[0], 40 + time // HOUR % 7, 500, 500


def wet(time):
    """Twelve wet hours a night: 2 for rust at any of its temperatures from 20 to 28 °C."""
    return 21 + time // HOUR % 2, 60 if 8 <= time % DAY // HOUR < 20 else 97, 500, 500


class Grower:
    def __init__(self, farm):
        self.farm, self.hub, self.crops = farm, farm.hub, Crops(farm.hub.settings.data)

    def measure(self, weather, first, days, station="north"):
        """Hourly readings, from midnight on the day numbered `first`."""
        self.farm.measure(weather, round(days * DAY), start=START + round(first * DAY), step=HOUR, station=station)

    def do(self, function, *arguments, **values):
        with self.hub.db.write() as connection:
            result = function(connection, *arguments, **values)
        self.hub.run_pending_jobs()
        return result

    def plant(self, name, crop="soybean", first=0, last=120, station="north", **values):
        return self.do(
            fields.create, self.crops, name, station, crop, day(first), day(last), now=self.farm.time, **values
        )

    def change(self, field="north", **values):
        return self.do(fields.update, self.crops, field, now=self.farm.time, **values)

    def record(self, kind, *targets, field="north", **values):
        return self.do(records.add, self.crops, self.farm.time, field, kind, targets=targets, **values)

    def correct(self, record, **values):
        return self.do(records.update, self.crops, self.farm.time, record.id, **values)

    def write_crop(self, name, text):
        self.crops.folder.mkdir(exist_ok=True)
        (self.crops.folder / f"{name}.toml").write_text(text)

    def told(self, field="north"):
        with self.hub.db.read() as connection:
            return advice.get(connection, field, self.farm.time)

    def model(self, name, field="north"):
        return next(model for model in self.told(field).models if model.about.id == name)

    def page(self, **options):
        with self.hub.db.read() as connection:
            return advice.page(connection, self.farm.time, **options)

    def days(self, model, field="north"):
        return {row["date"]: row for row in self.farm.export("risk") if (row["field"], row["model"]) == (field, model)}

    def target(self, name, field="north"):
        return next(target for target in self.told(field).targets if target.id == name)

    def decided(self, target, field="north"):
        """The rows of `export advice`, by the number of their day."""
        rows = (row for row in self.farm.export("advice") if (row["field"], row["target"]) == (field, target))
        return {(date.fromisoformat(row["date"]) - day(0)).days: row for row in rows}
