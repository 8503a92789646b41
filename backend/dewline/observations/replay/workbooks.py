"""An Excel workbook's sheet, as lines of CSV."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from dewline.errors import BadInput
from dewline.formats.cells import quoted
from dewline.formats.detect.columns import some
from dewline.formats.detect.guess import has_air
from dewline.formats.detect.roles import SAMPLE_LINES
from dewline.formats.options import Need, Undecided
from dewline.locales import message
from dewline.observations.replay.spool import Spool

# Unpacked. A workbook's texts are all held in memory while it is read.
_MOST_BYTES = 256 * 2**20


def is_workbook(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile):
        if path.is_file() and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return "xl/workbook.xml" in archive.namelist()
    return False


def read_sheet(path: Path, name: str, wanted: str | None) -> Spool:
    """The sheet that is `wanted`, or else the only one with temperature or humidity."""
    # It is slow to import, and seldom needed.
    import openpyxl  # type: ignore[import-untyped]

    with zipfile.ZipFile(path) as archive:
        if sum(each.file_size for each in archive.infolist()) > _MOST_BYTES:
            raise BadInput("replay.file.too_large", name=name, most=_MOST_BYTES // 2**20)
    try:
        # Its warnings are of styles and charts. It is given the open file, as an upload's path has no suffix.
        with (
            warnings.catch_warnings(action="ignore"),
            path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            return Spool((0, line) for line in _lines(sheets[_chosen(sheets, name, wanted)]))
    except BadInput:
        raise
    except Exception as error:  # a damaged workbook fails in whichever way its zip or XML does
        raise BadInput("replay.file.workbook", name=name, problem=str(error)[:200]) from None


def _chosen(sheets: dict[str, Any], name: str, wanted: str | None) -> str:
    if wanted is not None:
        for title in sheets:
            if title.strip().casefold() == wanted.strip().casefold():
                return title
        raise BadInput("replay.sheet.unknown", name=name, sheet=quoted(wanted), sheets=some([*sheets]))
    heads = {title: list(islice(_lines(sheet), SAMPLE_LINES)) for title, sheet in sheets.items()}
    filled = [title for title, head in heads.items() if any(head)] or [*sheets][:1]
    titles = filled if len(filled) == 1 else [title for title in filled if has_air(heads[title])] or filled
    if len(titles) > 1:
        raise Undecided(name, [Need("sheet", message("need.sheet", sheets=some(titles)), "NAME", tuple(titles))])
    return titles[0]


def _lines(sheet: Any) -> Iterator[bytes]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the sheet short
    width = 0
    for row in sheet.iter_rows(values_only=True):
        cells = [_text(cell) for cell in row]
        width = max(width, len(cells))
        line = io.StringIO()
        if any(cells):
            csv.writer(line, lineterminator="").writerow(cells + [""] * (width - len(cells)))
        yield line.getvalue().encode()


def _text(cell: object) -> str:
    if isinstance(cell, datetime):  # it is kept as a fraction of a day, so 21:00 may come back as 20:59:59.999
        return (cell + timedelta(seconds=0.5)).isoformat(" ", "seconds")
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return "" if cell is None else " ".join(str(cell).split())
