"""The same readings, written in each kind of file that `dewline replay` takes."""

from collections.abc import Callable, Sequence
from pathlib import Path

import openpyxl  # type: ignore[import-untyped]

from benchmarks.weather import Sample
from dewline import times

Layout = Callable[[Path, Sequence[Sample]], Path]  # writes a file in that folder


def _text(line: Callable[[str, Sample], str], header: str = "") -> Layout:
    """`line` is given a sample's time as "2025-03-14 18:30:00", and the sample."""

    def write(folder: Path, samples: Sequence[Sample]) -> Path:
        lines = (line(f"{times.to_datetime(each.time):%Y-%m-%d %H:%M:%S}", each) + "\r\n" for each in samples)
        (path := folder / "readings.txt").write_text(header + "".join(lines), encoding="utf-8", newline="")
        return path

    return write


frames = _text(lambda at, s: f"[{at}] {s.frame().decode()}")
frames_with_rain = _text(lambda at, s: f"[{at}] {s.frame(rain=True).decode()}")
frames_after_unix_time = _text(lambda _, s: f"{s.time / 1000:.6f} {s.frame().decode()}")
json_lines = _text(
    lambda at, s: f'[{at}] {{"temperature":{s.temperature},"humidity":{s.humidity},"soil":{s.soil},"light":{s.light}}}'
)
eight_channels = _text(
    lambda at, s: (
        f'[{at}] {{"temperature":{s.temperature},"humidity":{s.humidity},"soil":{s.soil},"light":{s.light},'
        f'"rain_total_mm":{0.2 * s.tips:.1f},"leaf_wetness":{s.leaf},"wind":{s.wind},"solar":{s.solar}}}'
    )
)
csv = _text(
    lambda at, s: f"{at},{s.temperature},{s.humidity},{s.soil},{s.light}", "time,temperature,humidity,soil,light\r\n"
)
portuguese_csv = _text(
    lambda at, s: f"{at[8:10]}/{at[5:7]}/{at[:4]};{at[11:]};{s.temperature};{s.humidity};{s.soil}".replace(".", ","),
    "Data;Hora;Temperatura (°C);Umidade (%);Solo\r\n",
)
labelled_text = _text(lambda at, s: f"[{at}] Humidity: {s.humidity}%  Temperature: {s.temperature}°C  Soil: {s.soil}")
several_lines = _text(
    lambda at, s: f"[{at}] Temperature: {s.temperature} °C\r\n[{at}] Humidity: {s.humidity} %\r\n[{at}] Soil: {s.soil}"
)
row_for_each_value = _text(
    lambda at, s: f"{at},{s.temperature},temperature\r\n{at},{s.humidity},humidity", "_time,_value,_field\r\n"
)


def workbook(folder: Path, samples: Sequence[Sample]) -> Path:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["time", "temperature", "humidity", "soil"])
    for each in samples:
        sheet.append([times.to_datetime(each.time).replace(tzinfo=None), each.temperature, each.humidity, each.soil])
    book.save(path := folder / "readings.xlsx")
    return path
