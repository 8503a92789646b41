from contextlib import closing

import pytest

from dewline_edge.bridge import Bridge
from dewline_edge.sources import SourceError
from dewline_edge.sources.serial import Port
from dewline_edge.state import read_states
from tests.support.bridges import Recorder, running
from tests.support.waiting import until
from tests.support.ways_in import PortServer

# pyserial's RFC 2217 client names its thread in the old way.
pytestmark = pytest.mark.filterwarnings("ignore:set(Daemon|Name):DeprecationWarning")
either = pytest.mark.parametrize("telnet", [False, True], ids=["socket", "rfc2217"])


def failure(name):
    with pytest.raises(SourceError) as raised, closing(Port(name)) as port:
        port.read()
    assert "USB" not in str(raised.value)
    return str(raised.value)


@either
def test_a_lost_server_is_reported_as_the_networks_trouble_and_read_again_when_it_is_back(telnet, tmp_path):
    hub = Recorder()
    with PortServer(telnet) as server, running(Bridge(tmp_path, "north", Port(server.url, 19200), hub).run):
        until(lambda: server.send(b"before\n") and b"before" in hub.texts(), "a line", pause=0.1)
        server.stop()
        problem = until(lambda: read_states(tmp_path)[0].problem, "the problem")
        assert server.url in problem
        assert "the network" in problem
        server.start()
        until(lambda: server.send(b"after\n") and b"after" in hub.texts(), "a line again", pause=0.1)
        until(lambda: not read_states(tmp_path)[0].problem, "the problem to end")
    assert server.line.baudrate == (19200 if telnet else 9600)


@either
def test_a_server_that_is_not_there_is_named_with_the_cause(telnet):
    url = PortServer(telnet).url
    assert failure(url).startswith(f"Cannot connect to {url} (Connection refused).")


def test_a_plain_server_taken_for_rfc2217_is_told_apart():
    with PortServer() as server:
        assert "use socket:// instead" in failure(server.url.replace("socket", "rfc2217"))


@pytest.mark.parametrize("name", ["socket://127.0.0.1", "tcp://127.0.0.1:1", "socket://:1", "loop://", "socket://[:x"])
def test_an_address_of_another_form_is_refused_before_anything_starts(name, dewline):
    done = dewline("bridge", "--serial", name)
    assert (done.returncode, done.stdout) == (2, "")
    assert "socket://HOST:PORT" in done.stderr
