import gzip
import json
import threading

import pytest

from dewline.observations.replay import importing
from dewline.web import uploads
from tests.support.api import ok, refused
from tests.support.waiting import until

UPLOADS = "/api/internal/uploads"
# The third of April, or the fourth of March.
TABLE = b"time,temperature,humidity\n" + b"".join(b"03/04/2024 %02d:00,2%d.5,80\n" % (n, n) for n in range(6))


def upload(api, content=TABLE, name="shed.csv"):
    return f"{UPLOADS}/{ok(api.post(UPLOADS, query_string={'name': name}, data=content), 201)['id']}"


def finished(api, path):
    until(lambda: ok(api.get(path))["state"] in ("done", "failed"), "the end of the import", 120)
    return ok(api.get(path))


def test_a_file_is_previewed_imported_and_taken_back(farm, api):
    path = upload(api)
    (need,) = ok(api.post(f"{path}/preview", json={}))["needs"]
    assert need["option"] == "date_order"
    refused(api.post(f"{path}/import", json={}), 400)

    options = {"date_order": "dmy", "tz": "America/Sao_Paulo", "crop": "potato"}
    (part,) = ok(api.post(f"{path}/preview", json=options))["parts"]
    assert (part["rows"][0]["time"], part["rows"][0]["temperature"]) == ("2024-04-03T03:00:00+00:00", 20.5)
    assert farm.export("readings") == []

    ok(api.post(f"{path}/import", json=options), 202)
    done = finished(api, path)
    assert (done["state"], done["done"], done["total"], done["summaries"][0]["stored"]) == ("done", 7, 7, 6)
    assert ok(api.get("/api/v1/fields/shed"))["crop"] == "potato"
    assert list((farm.hub.settings.data / "uploads").iterdir()) == []

    (listed,) = ok(api.get("/api/v1/imports"))["items"]
    ok(api.delete(f"/api/v1/imports/{listed['id']}"), 204)
    assert (farm.export("readings"), ok(api.get("/api/v1/stations"))["items"]) == ([], [])


@pytest.mark.parametrize("folder", ["../", "{tmp}/", "C:\\logs\\"])
def test_a_name_is_never_a_path(farm, api, tmp_path, folder):
    path = upload(api, name=folder.format(tmp=tmp_path) + "shed.csv")
    assert ok(api.get(path))["name"] == "shed.csv"
    assert list(tmp_path.rglob("shed.csv")) == []


def test_a_hopeless_or_swelling_file_is_refused_by_its_own_name(api, monkeypatch):
    assert refused(api.post(f"{upload(api, b'')}/preview", json={}), 400)["detail"] == "shed.csv is empty."
    monkeypatch.setattr(uploads, "MOST_UNPACKED_BYTES", 2**20)
    path = upload(api, gzip.compress(TABLE + b"\n" * 2**21))
    assert "more than 1 MiB" in refused(api.post(f"{path}/preview", json={}), 400)["detail"]


def test_only_the_newest_uploads_are_kept(farm, api):
    first, *_ = (upload(api) for _ in range(uploads.KEPT + 1))
    assert refused(api.get(first), 404)["code"] == "upload_gone"
    assert len(list((farm.hub.settings.data / "uploads").iterdir())) == uploads.KEPT


def test_one_import_runs_at_a_time_and_a_failed_one_can_be_tried_again(api, monkeypatch):
    go_on, options = threading.Event(), {"date_order": "dmy"}

    def fail(*_, **__):
        go_on.wait()
        raise OSError("No space left on device")

    first, second = upload(api), upload(api)
    with monkeypatch.context() as patch:
        patch.setattr(importing.Importer, "store", fail)
        ok(api.post(f"{first}/import", json=options), 202)
        overlapping = api.post(f"{second}/import", json=options), api.delete("/api/v1/imports/1")
        go_on.set()
        assert [response.status_code for response in overlapping] == [409, 409]
        assert finished(api, first)["error"] == "No space left on device"
    ok(api.post(f"{first}/import", json=options), 202)
    assert finished(api, first)["state"] == "done"


DAMAGED = TABLE + b"03/04/2024 07:00,2x,8y\n"


def test_the_command_and_the_api_give_the_same_summary(api, dewline, tmp_path):
    (tmp_path / "Talhão 3.csv").write_bytes(DAMAGED)
    command = (
        "--data",
        tmp_path / "other",
        "replay",
        tmp_path / "Talhão 3.csv",
        "--date-order=dmy",
        "--tz=UTC",
        "--json",
    )
    path, options = upload(api, DAMAGED, "Talhão 3.csv"), {"date_order": "dmy", "tz": "UTC"}

    (previewed,) = json.loads(dewline(*command, "--preview").stdout)["files"]
    (part,) = ok(api.post(f"{path}/preview", json=options))["parts"]
    assert part["rows"] == previewed["preview"]

    (printed,) = json.loads(dewline(*command).stdout)["files"]
    ok(api.post(f"{path}/import", json=options), 202)
    assert printed == finished(api, path)["summaries"][0] | {"new_readings": 6}
    assert (printed["station"], printed["reasons"]) == (
        "talhao-3",
        [{"line": 8, "reason": "'2x' is not a number", "text": "03/04/2024 07:00,2x,8y"}],
    )


@pytest.mark.parametrize(
    "options",
    [{"crop": "soybeen"}, {"station": "North Field"}, {"tz": "Mars/Olympus"}, {"columns": "tempo"}, {"interval": "0"}],
    ids=str,
)
def test_the_command_and_the_api_refuse_alike(api, dewline, tmp_path, options):
    (tmp_path / "shed.csv").write_bytes(TABLE)
    flags = [f"--{name}={value}" for name, value in options.items()]
    said = dewline("--data", tmp_path / "other", "replay", tmp_path / "shed.csv", *flags).stderr
    for step in ("preview", "import"):
        assert (
            refused(api.post(f"{upload(api)}/{step}", json=options), 404 if "crop" in options else 400)["detail"]
            in said
        )


def test_needs_summaries_and_refusals_are_in_the_requests_language(api):
    preview = f"{upload(api, DAMAGED)}/preview?lang=pt"
    assert "mais de uma ordem" in ok(api.post(preview, json={}))["needs"][0]["reason"]
    (part,) = ok(api.post(preview, json={"date_order": "dmy"}))["parts"]
    assert (part["format"], part["reasons"][0]["reason"]) == (
        "uma tabela separada por vírgulas",
        "'2x' não é um número",
    )
    assert refused(api.post(f"{upload(api, b'')}/preview?lang=pt", json={}), 400)["detail"] == "shed.csv está vazio."


def test_columns_are_offered_with_their_values_and_chosen_by_key(api):
    rows = b"".join(b"2024-04-03 0%d:00:00 UTC,%d,21.5,44\n" % (n, n + 1) for n in range(3))
    path = upload(api, b"created_at,entry_id,field1,field2\n" + rows)
    asked = ok(api.post(f"{path}/preview", json={}))
    assert asked["needs"][0]["channels"] == ["temperature", "humidity"]
    assert asked["columns"][2] == {"key": "field 1", "name": "field1", "values": ["21.5"] * 3, "role": None}

    answered = ok(api.post(f"{path}/preview", json={"columns": "field 1=temperature,field 2=humidity"}))
    assert [column["role"] for column in answered["columns"]] == ["time", None, "temperature", "humidity"]
    assert [(x["temperature"], x["humidity"]) for x in answered["parts"][0]["chart"]] == [(21.5, 44)] * 3


def test_sensors_are_offered_and_chosen_by_name(api):
    path = upload(api, b"time,name,temp\n2024-04-03 01:00,crop,14\n2024-04-03 01:00,shed,24\n")
    asked = ok(api.post(f"{path}/preview", json={}))
    assert asked["sensors"][1] == {"name": "shed", "lines": 1, "first": {"temperature": "24"}}
    (part,) = ok(api.post(f"{path}/preview", json={"sensor": "shed"}))["parts"]
    assert (part["sensor"], [row["temperature"] for row in part["rows"]]) == ("shed", [24])


def test_a_column_whose_unit_is_in_doubt_is_offered(api):
    path = upload(api, b"time,temp,Wind Speed\n2024-04-03 01:00,14,3\n2024-04-03 02:00,14,4\n")
    (offer,) = ok(api.post(f"{path}/preview", json={}))["parts"][0]["offers"]
    answer = {"columns": f"{offer['column']}={offer['choices'][0]}"}
    assert ok(api.post(f"{path}/preview", json=answer))["parts"][0]["rows"][0]["wind"] == 3


def test_an_import_keeps_its_warnings_and_its_rejected_lines(api):
    path = upload(api, TABLE + b"03/04/2024 07:00,<b>,?!\n" * 6)
    ok(api.post(f"{path}/import", json={"date_order": "dmy"}), 202)
    finished(api, path)
    (listed,) = ok(api.get("/api/v1/imports"))["items"]
    assert listed["warnings"][0].startswith("50 % of its readings are rejected")
    assert listed["reasons"][0] == {"line": 8, "reason": "'<b>' is not a number", "text": "03/04/2024 07:00,<b>,?!"}
