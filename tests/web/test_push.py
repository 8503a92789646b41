"""Posts from devices and consoles. The uploads' layouts follow ecowitt2mqtt's fixtures and WeeWX's interceptor."""

import socket
import sqlite3
from urllib.parse import urlencode

import pytest

from dewline import times
from dewline.doctor import push as doctor
from dewline.formats import frame
from dewline.observations import derive
from dewline.times import DAY, HOUR, MINUTE, SECOND
from dewline.web import push
from tests.support.api import bearer, client_of, ok, refused, serving
from tests.support.bridges import FakeClock
from tests.support.farm import START, Farm
from tests.support.servers import free_port

PASSKEY = "0A1B2C3D4E5F60718293A4B5C6D7E8F9"
INDOORS = {"tempinf": 71.6, "humidityin": 45, "indoortempf": 71.6, "indoorhumidity": 45}
AIR = {"tempf": 59.0, "humidity": 93}
LINES = "/api/v1/stations/north/lines"


class Device:
    """The sender for the station `north`, with the hub's clock in its hand."""

    def __init__(self, farm, clock):
        self.farm, self.clock, self.api = farm, clock, client_of(farm.hub)
        ok(self.api.post("/api/internal/stations", json={"id": "north"}), 201)
        self.token = ok(self.api.post("/api/internal/stations/north/tokens"), 201)["token"]
        self.headers = {"Authorization": f"Bearer {self.token}"}
        self.wait(0)

    def wait(self, span):
        self.clock.now += span
        self.farm.time = self.clock.time()

    def upload(self, *, after=MINUTE, lag=0, **values):
        self.wait(after)
        date = f"{times.to_datetime(self.clock.time() - lag, 'UTC'):%Y-%m-%d %H:%M:%S}"
        form = {"PASSKEY": PASSKEY, "stationtype": "GW2000A_V2.1.4", "dateutc": date} | INDOORS | values
        assert self.api.post(f"/push/{self.token}", data=form).text == "success\n"

    def send(self, text, **headers):
        return ok(self.api.post(LINES, data=text, headers=self.headers | headers))["stored"]

    def choose(self, columns):
        ok(self.api.patch("/api/v1/stations/north", json={"columns": columns}))

    def column(self, name):
        derive.finish(self.farm.hub.db, self.farm.hub.on_first_reading)
        return [float(row[name]) if row[name] else None for row in self.farm.export("readings")]

    def ages(self):
        return [self.clock.time() - times.parse(row["time"]) for row in self.farm.export("readings")]

    def notices(self):
        return {each["kind"]: each["text"] for each in ok(self.api.get("/api/v1/stations/north"))["notices"]}


@pytest.fixture
def device(farm, monkeypatch):
    clock = FakeClock(booted=START - MINUTE)
    monkeypatch.setattr(push, "SystemClock", lambda: clock)
    return Device(farm, clock)


def test_a_stations_token_sends_its_lines_and_does_nothing_else(device):
    api, headers = device.api, device.headers
    assert device.send(frame.encode(1, 0, 20, 80, 500, 100) + b"\r\n\r\nT=21 H=81\n") == 2
    for method, path in [
        ("POST", "/api/v1/stations/south/lines"),
        ("GET", "/api/v1/stations/north"),
        ("PATCH", "/api/v1/stations/north"),
        ("GET", "/metrics"),
        ("POST", "/api/internal/stations/north/tokens"),
    ]:
        assert refused(api.open(path, method=method, headers=headers), 403)["code"] == "station_token"
    assert "stations" not in api.get("/api/v1/health", headers=headers).text


def test_wrong_tokens_store_nothing(device, dewline):
    api, form = device.api, urlencode(AIR)
    general = bearer(device.farm.hub)
    for token in ("", "wrong", device.token[:-1], device.token + "a", "a" * 24, general["Authorization"].split()[1]):
        refused(api.post(f"/push/{token}", data=form), 401)
    refused(api.post(LINES, data=form, headers={"Authorization": "Bearer wrong"}), 401)
    refused(api.post(LINES, data=form, headers=bearer(device.farm.hub, "viewer", read_only=True)), 403)
    refused(api.post("/api/v1/stations/south/lines", data=form, headers=general), 404)
    refused(api.post("/api/internal/stations/north/tokens", headers=general), 403)
    assert api.head(f"/push/{device.token}?{form}").status_code == 405
    assert "send lines of north" in dewline("token", "list").stdout
    dewline("token", "revoke", "north")
    refused(api.post(f"/push/{device.token}", data=form), 401)
    assert device.farm.export("raw") == []


def test_the_command_refuses_a_token_that_could_send_nothing(device, dewline):
    assert "north" in dewline("token", "add", "a", "--station", "norht").stderr
    assert "cannot be --read-only" in dewline("token", "add", "a", "--station", "north", "--read-only").stderr


@pytest.mark.parametrize(
    "target",
    [
        "/push/{token}?{form}",
        "/push/{token}/?{form}",
        "/push/{token}??{form}",
        "/push/{token}?&{form}",
        "/push/{token}&{form}",
        "/push/{token}/{form}",
        "/push/{token}{form}",
        "//push/{token}?{form}",
        "push/{token}?{form}",
        "/push/{token}/weatherstation/updateweatherstation.php?{form}",
        "/weatherstation/updateweatherstation.php?PASSWORD={token}&tempf=59.0&humidity=93",
    ],
)
def test_a_query_is_found_however_the_firmware_joins_it_to_the_path(target, tmp_path):
    with Farm(tmp_path, port=free_port()) as farm, serving(farm.hub):
        token = Device(farm, FakeClock()).token
        form = "tempf=59.0&ID=IX1&PASSWORD=top%26a=secret&humidity=93&dateutc=now&softwaretype=Weather%20logger"
        with socket.create_connection(("127.0.0.1", farm.hub.settings.port), 60) as connection:
            connection.sendall(f"GET {target.format(token=token, form=form)} HTTP/1.0\r\n\r\n".encode())
            assert b" 200 " in connection.recv(100)
        assert [(row["temperature"], row["humidity"]) for row in farm.export("readings")] == [("15", "93")]
        assert not [word for word in (token, "top", "secret") if word in str(farm.export("raw"))]


def test_no_secret_reaches_the_database_or_the_log(device, caplog):
    caplog.set_level("DEBUG")
    device.upload(**AIR)
    device.api.get(f"/push/{device.token}?MAC=00:0E:C6:00:07:10&ID={device.token}&PASSWORD=rain&shine&tempf=60")
    device.send(f'{{"temperature":20,"password":"open sesame","sent_by":"{device.token}"}}\nT=21 api_key=hunter2')
    with device.farm.hub.db.read() as connection:
        stored = str(connection.execute("SELECT * FROM lines, streams").fetchall()) + caplog.text
    assert not [each for each in (PASSKEY, device.token, "00:0E", "shine", "sesame", "hunter2") if each in stored]
    assert {15, 20} <= set(device.column("temperature"))


def test_a_post_that_cannot_be_committed_is_refused_and_its_retry_is_stored(device, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(derive, "store", fail)
        refused(device.api.post(LINES, data="T=20 H=50", headers=device.headers), 503)
    assert device.send("T=20 H=50") == 1


def test_a_repeat_is_stored_once_even_after_a_reboot(device):
    device.upload(**AIR)
    device.clock.boot_id, device.api = "boot-2", client_of(device.farm.hub)
    device.upload(after=HOUR, lag=HOUR, **AIR)
    assert len(device.farm.export("raw")) == 1
    assert [device.send("T=20 H=50"), device.send("T=20 H=50")] == [1, 0]
    device.wait(10 * SECOND)
    assert device.send("T=20 H=50") == 1  # the weather has not changed
    assert [device.send("T=20 H=50", **{"Idempotency-Key": key}) for key in "ab"] == [1, 1]
    device.wait(HOUR)
    assert device.send("T=20 H=50", **{"Idempotency-Key": "a"}) == 0


@pytest.mark.parametrize(
    ("date", "age"),
    [
        ("2025-02-28 23:51:00", 10 * MINUTE),
        ("2025-2-28 9:1:0", 15 * HOUR),
        ("now", 0),
        ("2000-01-01 00:00:12", 0),
        ("2025-03-01 03:01:00", 0),
        ("2025-02-31 00:00:00", 0),
        ("0-0-0 0:0:0", 0),
    ],
)
def test_a_consoles_time_is_believed_only_if_it_is_plausible(device, date, age):
    device.upload(dateutc=date, **AIR)
    assert device.ages() == [age]


def test_a_backlog_keeps_its_times_but_a_console_on_local_time_loses_them(device):
    for minutes in (30, 20, 10):
        device.upload(after=3 * SECOND, lag=minutes * MINUTE, **AIR)
    assert [age // MINUTE for age in device.ages()] == [30, 20, 10]
    for _ in range(3):
        device.upload(lag=3 * HOUR, **AIR)
    assert device.ages()[-2:] == [MINUTE, 0]


def test_lines_may_give_their_own_times(device):
    seconds = START // SECOND
    device.send(
        f'{{"time":"2025-02-28T20:00:00-03:00","temperature":1}}\n{{"ts":{seconds - 60},"temperature":2}}\n'
        '{"time":"2025-02-28T20:00:00","temperature":3}'
    )
    assert device.column("temperature") == [1, 2, 3]
    assert [round(age / MINUTE) for age in device.ages()] == [60, 1, 0]


def test_posts_are_retimed_when_the_hubs_clock_is_put_right(device):
    device.clock.is_synced = False
    device.send("T=20 H=50")
    device.clock.booted, device.clock.is_synced = device.clock.booted + DAY, True
    device.wait(MINUTE)
    device.send("T=21 H=50")
    assert (device.column("temperature"), device.ages()) == ([20, 21], [MINUTE, 0])


def test_past_its_limits_a_post_is_refused_and_counted(device):
    for path in (LINES, f"/push/{device.token}"):
        for body in ("T=20 H=50\n" * 501, "x" * 9000, "T=20 H=50" * 8000):
            refused(device.api.post(path, data=body, headers=device.headers), 413)
        refused(device.api.post(path, data="\n", headers=device.headers), 400)
    assert [device.send(f"T={n} H=50\n" * 500) for n in (20, 21)] == [500, 500]
    too_fast = device.api.post(LINES, data="T=22 H=50\n" * 10, headers=device.headers)
    assert (too_fast.status_code, too_fast.headers["Retry-After"]) == (429, "5")
    device.wait(5 * SECOND)
    assert device.send("T=22 H=50\n" * 10) == 10
    assert device.notices()["posts_too_fast"].startswith("10 lines")
    device.wait(DAY)
    device.send("T=23 H=50")
    assert "posts_too_fast" not in device.notices()


def test_indented_json_is_one_line_and_a_list_is_a_line_for_each_object(device):
    assert device.send('{\n  "temperature": 20,\n  "humidity": 50\n}\n') == 1
    device.wait(MINUTE)
    assert device.send('[{"temperature": 21, "humidity": 51}, {"temperature": 22, "humidity": 52}]') == 2
    assert device.column("humidity") == [50, 51, 52]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"dailyrainin": 0.5, "yearlyrainin": 9, "rainratein": 2}, {"dailyrainin": 0.01, "yearlyrainin": 9.04}),
        ({"rainin": 0.3, "dailyrainin": 0.3, "yearlyrainin": -9999}, {"rainin": 0.3, "dailyrainin": 0.34}),
        ({"drain_piezo": 0.1, "yrain_piezo": 4.1}, {"drain_piezo": 0.14, "yrain_piezo": 4.14}),
        ({"yearlyrainin": 3, "yrain_piezo": 4}, {"yearlyrainin": 3.04, "yrain_piezo": 4.1}),
        ({"yearlyrainin": 0, "yrain_piezo": 0}, {"yearlyrainin": 0, "yrain_piezo": 0.04}),
    ],
    ids=["midnight", "last hour", "piezo", "both gauges", "no tipping gauge"],
)
def test_rain_comes_from_one_gauges_total(device, first, second):
    device.upload(**AIR, **first)
    device.upload(**AIR, **second)
    assert device.column("rain") == [None, pytest.approx(1.016, abs=0.01)]


def test_a_lost_outdoor_sensor_is_a_gap_and_no_other_stands_in(device):
    extra = {"temp1f": 70, "humidity1": 40, "soilhum2": 30}
    device.upload(**AIR, **extra, soilhum1=41, windspeedmph=4.47, windgustmph=20)
    for _ in range(10):
        device.upload(**extra, **dict.fromkeys(("tempf", "humidity", "windspeedmph"), -9999))
    assert [device.column(name) for name in ("temperature", "humidity", "soil", "wind")] == [[15], [93], [41], [2]]
    assert "tempf, humidity, soilhum1" in device.notices()["console_lost"]


def test_an_extra_thermometer_is_read_once_it_is_chosen_and_an_indoor_one_never(device):
    device.upload()
    assert "indoor values are never read" in device.notices()["console_no_air"]
    device.upload(temp1f=70, humidity1=40, temp2f=50, humidity2=88, soilmoisture1=10, soilmoisture2=20)
    assert "--columns temp1f=temperature" in device.notices()["console_choose_air"]
    assert "soilmoisture1" in device.notices()["console_several"]
    device.choose("tempinf=temperature")
    assert (device.column("temperature"), "console_unknown_key" in device.notices()) == ([None], True)
    device.choose("temp2f=temperature,soilmoisture2=soil")
    assert [device.column(name) for name in ("temperature", "humidity", "soil")] == [[10], [88], [20]]
    assert not [kind for kind in device.notices() if kind.startswith("console")]


def test_the_metric_dialect_is_read(device):
    device.upload(outtemp=1.4, outhumi=98, intemp=22.8, yearlyrain=10.5)
    device.upload(outtemp=1.4, outhumi=98, intemp=22.8, yearlyrain=10.8)
    assert [device.column(name)[-1] for name in ("temperature", "humidity", "rain")] == [1.4, 98, 0.3]


def test_two_consoles_on_one_token_are_a_finding(device):
    for key in "ABCD" * 2:  # four, since any two share a stream one time in 256
        device.upload(PASSKEY=key, **AIR)
    assert "two_bridges" in device.notices()


def test_lines_that_give_no_reading_say_why(device):
    device.send('{"temperature": 21')
    assert "the JSON is cut short" in device.notices()["posts_not_understood"]
    device.send("temperature=21.5&humidity=77")
    assert (device.column("humidity"), "posts_not_understood" in device.notices()) == ([77], False)


def test_the_doctor_follows_a_station_from_its_token_to_its_silence(device):
    def states():
        return [(check.state, check.text) for check in doctor.check(device.farm.hub.settings, device.clock.time())]

    (_, unreachable), waiting = states()
    assert "no console or other device can reach the hub" in unreachable
    assert waiting == ("warning", "north has a token, and has sent nothing yet.")
    device.upload(**AIR)
    assert states() == [("ok", "north last posted 0 s ago, from 127.0.0.1.")]
    device.wait(2 * HOUR)
    assert states()[0][0] == "warning"


def test_the_dashboard_is_told_the_address_that_the_browser_used(tmp_path):
    with Farm(tmp_path, host="0.0.0.0", password="dew on the leaves") as farm:
        api, headers = client_of(farm.hub), bearer(farm.hub)
        for host, address, port in (("192.168.1.7:8080", "192.168.1.7", 8080), ("pi.local:8080", None, 8080)):
            found = ok(api.get("/api/internal/ways-in", headers=headers | {"Host": host}))
            assert (found["address"], found["port"], found["only_local"]) == (address, port, False)
