import io
import re

import pytest

from dewline import times
from dewline.errors import BadInput
from dewline.web import access
from dewline.web.app import create_app
from dewline.web.routes import ROUTES, login
from tests.support.api import PASSWORD, bearer, client_of, ok, refused
from tests.support.farm import Farm

SESSION = "/api/internal/session"
STATIONS = "/api/v1/stations"
PAUSE = "/api/v1/jobs/tidy/pause"
OPEN = {("GET", "/api/v1/health"), ("GET", "/api/v1/openapi.json"), ("GET", SESSION), ("POST", SESSION)}


@pytest.fixture(autouse=True)
def _quick_hashing(monkeypatch):
    monkeypatch.setattr(access, "_HASHING", "scrypt:256:1:1")


@pytest.fixture
def hub_with(tmp_path):
    farms = []

    def make(**flags):
        farms.append(Farm(tmp_path / "farm", **flags))
        return farms[-1].hub

    yield make
    for farm in farms:
        farm.hub.close()


def log_in(client, password=PASSWORD, **more):
    return client.post(SESSION, json={"password": password}, **more)


def served(client):
    """From Flask's own table, so that a route cannot slip past by not being in ours."""
    rules = client.application.url_map.iter_rules()
    every = {(method, rule.rule) for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}}
    assert len(every) == len(ROUTES)
    return [(method, re.sub(r"<\w+>", "1", path)) for method, path in every - OPEN]


def test_every_route_refuses_a_caller_who_is_not_logged_in(hub_with):
    client = client_of(hub_with(password=PASSWORD))
    for method, path in served(client):
        assert refused(client.open(path, method=method, json={}), 401)["code"] == "login_needed", path


def test_public_read_opens_every_reading_route_but_tokens_and_logs_and_no_writing_route(hub_with):
    client = client_of(hub_with(password=PASSWORD, public_read=True))
    for method, path in served(client):
        is_closed = method != "GET" or path in ("/api/internal/tokens", "/api/v1/runs/1/log")
        assert (client.open(path, method=method).status_code == 401) == is_closed, path


def test_every_writing_route_refuses_a_read_only_token_a_forged_form_and_another_site(farm, api):
    token, form = bearer(farm.hub, read_only=True), create_app(farm.hub).test_client()
    for method, path in served(api):
        if method != "GET":
            assert refused(api.open(path, method=method, headers=token), 403)["code"] == "read_only"
            assert refused(form.open(path, method=method), 403)["code"] == "csrf"
            foreign = api.open(path, method=method, headers={"Origin": "http://other.example"})
            assert refused(foreign, 403)["code"] == "origin"
    ok(api.get(STATIONS, headers=token))


def test_the_local_user_may_write_until_a_password_is_set(api, dewline, monkeypatch):
    ok(api.post(PAUSE, headers={"Origin": "http://localhost"}), 204)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
    assert dewline("password").returncode == 0
    refused(api.post(PAUSE), 401)
    ok(log_in(api), 204)
    ok(api.post(PAUSE), 204)


@pytest.mark.parametrize("origin", ["null", "", "http://localhost:3000", "http://localhost.other.example"])
def test_only_the_same_origin_will_do(api, origin):
    refused(api.get(STATIONS, headers={"Origin": origin}), 403)


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "pi.local", "192.0.2.7:8000"])
@pytest.mark.parametrize("path", ["/", STATIONS, "/api/v1/health"])
def test_on_loopback_no_other_name_is_answered(api, host, path):
    assert "public_url" in refused(api.get(path, headers={"Host": host}), 421)["detail"]


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1:8000", "[::1]:8000"])
def test_a_tunnel_may_use_any_loopback_name_and_port(api, host):
    ok(api.post(PAUSE, headers={"Host": host, "Origin": f"http://{host}"}), 204)


def test_a_proxy_does_not_pass_for_the_local_user(api):
    assert refused(api.get(STATIONS, headers={"X-Forwarded-For": "192.0.2.7"}), 403)["code"] == "no_password"
    assert refused(api.get(STATIONS, environ_base={"REMOTE_ADDR": "192.0.2.7"}), 403)["code"] == "no_password"


@pytest.mark.parametrize("flags", [{"host": "0.0.0.0"}, {"host": ""}, {"public_url": "https://farm.example"}])
def test_a_hub_that_others_can_reach_will_not_start_without_a_password(hub_with, flags):
    with pytest.raises(BadInput, match="dewline password"):
        create_app(hub_with(public_read=True, **flags))


def test_on_a_network_it_answers_to_addresses_and_private_names_only(hub_with):
    client = client_of(hub_with(host="0.0.0.0", password=PASSWORD, public_read=True))
    for host in ("192.0.2.7:8000", "raspberrypi.local:8000", "serve:8000"):
        ok(client.get(STATIONS, headers={"Host": host}))
    refused(client.get(STATIONS, headers={"Host": "other.example"}), 421)


@pytest.mark.parametrize("host", ["farm.example", "127.0.0.1:8000"])
def test_a_named_proxy_works_whether_or_not_it_passes_the_host_on(hub_with, host):
    client = client_of(hub_with(public_url="https://farm.example:443/", password=PASSWORD))
    headers = {"Host": host, "Origin": "https://farm.example", "X-Forwarded-For": "192.0.2.7"}
    refused(client.post(PAUSE, headers=headers), 401)
    cookie = log_in(client, headers=headers).headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))
    ok(client.post(PAUSE, headers=headers), 204)


def test_health_reveals_nothing_without_a_login(hub_with):
    client = client_of(hub_with(password=PASSWORD))
    assert ok(client.get("/api/v1/health")) == {"status": "up", "hub": None}
    log_in(client)
    assert ok(client.get("/api/v1/health"))["hub"]["database_bytes"] > 0


def test_a_login_ends_on_logging_out_even_if_its_cookie_was_copied(hub_with):
    client = client_of(hub_with(password=PASSWORD))
    log_in(client)
    copied = client.get_cookie("dewline_login").value
    assert ok(client.get(SESSION))["via"] == "login"
    ok(client.delete(SESSION), 204)
    client.set_cookie("dewline_login", copied)
    refused(client.get(STATIONS), 401)


def test_a_login_outlasts_a_restart_but_not_a_new_password(hub_with):
    client = client_of(hub_with(password=PASSWORD))
    log_in(client)
    create_app(hub_with(password=PASSWORD))
    ok(client.get(STATIONS))
    create_app(hub_with(password="another password"))
    refused(client.get(STATIONS), 401)


def test_a_login_expires(tmp_path):
    with Farm(tmp_path, password=PASSWORD) as farm:
        client = client_of(farm.hub)
        log_in(client)
        farm.time += access.LOGIN_LASTS
        refused(client.get(STATIONS), 401)


def test_guessing_is_limited_for_one_address_and_for_all(tmp_path):
    with Farm(tmp_path, password=PASSWORD) as farm:
        client = client_of(farm.hub)

        def attempt(number, password):
            return log_in(client, password, environ_base={"REMOTE_ADDR": f"192.0.2.{number}"})

        for _ in range(login.FROM_ONE_ADDRESS):
            refused(attempt(1, "a guess"), 401)
        farm.time += times.MINUTE
        assert attempt(1, PASSWORD).headers["Retry-After"] == "240"
        ok(attempt(2, PASSWORD), 204)
        for number in range(login.FROM_ALL - login.FROM_ONE_ADDRESS):
            refused(attempt(10 + number, "a guess"), 401)
        refused(attempt(3, PASSWORD), 429)
        farm.time += login.WINDOW
        ok(attempt(1, PASSWORD), 204)


def test_a_new_password_lifts_the_lock(api, dewline, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"a forgotten one\n{PASSWORD}\n"))
    dewline("password")
    for _ in range(login.FROM_ONE_ADDRESS):
        refused(log_in(api), 401)
    refused(log_in(api), 429)
    dewline("password")
    ok(log_in(api), 204)


def test_changing_the_password_takes_the_old_one_and_ends_the_other_logins(farm, api):
    ok(api.post("/api/internal/password", json={"new": PASSWORD}), 204)
    other = client_of(farm.hub)
    ok(log_in(other), 204)
    refused(api.post("/api/internal/password", json={"current": "a guess", "new": "another password"}), 403)
    refused(api.post("/api/internal/password", json={"current": PASSWORD, "new": "short"}), 400)
    ok(other.get(STATIONS))
    ok(api.post("/api/internal/password", json={"current": PASSWORD, "new": "another password"}), 204)
    ok(api.get(STATIONS))
    refused(other.get(STATIONS), 401)


def test_a_password_from_the_settings_is_changed_only_there(hub_with):
    client = client_of(hub_with(password=PASSWORD))
    log_in(client)
    change = client.post("/api/internal/password", json={"current": PASSWORD, "new": "another password"})
    assert "DEWLINE_PASSWORD" in refused(change, 400)["detail"]


def test_no_token_reaches_targets_settings_tokens_the_password_or_a_backup(farm, api):
    token = bearer(farm.hub)
    owners = [route for route in ROUTES if route.need == "own"]
    assert {"targets", "test", "settings", "tokens", "password", "backup"} <= {x.path.split("/")[-1] for x in owners}
    for route in owners:
        assert refused(api.open(route.path, method=route.method, headers=token), 403)["code"] == "owner_only"


def test_a_token_works_until_it_is_revoked(hub_with, dewline):
    client = create_app(hub_with(password=PASSWORD)).test_client()
    headers = {"Authorization": f"Bearer {dewline('token', 'add', 'grafana').stdout.strip()}"}
    ok(client.post(PAUSE, headers=headers), 204)
    assert dewline("token", "add", "grafana").returncode == 2
    assert "grafana" in dewline("token", "list").stdout
    assert "Did you mean 'grafana'" in dewline("token", "revoke", "grafan").stderr
    assert dewline("token", "revoke", "grafana").returncode == 0
    assert refused(client.get(STATIONS, headers=headers), 401)["code"] == "token"


def test_the_database_holds_no_secret(hub_with):
    hub = hub_with(password=PASSWORD)
    client = client_of(hub)
    log_in(client)
    secrets = (PASSWORD, client.get_cookie("dewline_login").value, bearer(hub)["Authorization"].split()[1])
    stored = b"".join(path.read_bytes() for path in hub.settings.data.glob("dewline.db*") if path.is_file())
    assert not any(secret.encode() in stored for secret in secrets)


def test_a_short_password_is_refused(dewline, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("short\n"))
    done = dewline("password")
    assert done.returncode == 2
    assert "8 to 256 characters" in done.stderr


def test_an_accent_may_be_typed_either_way():
    assert access.matches(access.hash_password("planta\u00e7\u00e3o"), "plantac\u0327a\u0303o")
