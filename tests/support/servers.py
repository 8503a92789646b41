"""Throw-away RabbitMQ, Redis and Mosquitto servers on loopback, each with a plain port and a TLS port.

Set TEST_RABBITMQ_BIN to the folder that holds another build's `rabbitmq-server` to test against that build.
"""

import contextlib
import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import warnings
from pathlib import Path

import pika
import pytest
import trustme
from paho.mqtt import publish

from dewline_edge.broker import EXCHANGE, HISTORY, LIVE
from tests.support.waiting import until

# Distinctive, so that a test can search logs and errors for it.
PASSWORD = "s3cret-of-the-farm"
# The wrapper in /usr/sbin changes user and works in /var/lib.
DEBIAN_RABBITMQ_BIN = "/usr/lib/rabbitmq/bin"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name, path=None):
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


def issue_certificate(folder):
    """Write ca.pem, cert.pem and key.pem. The certificate is good for 127.0.0.1, and so not for `localhost`."""
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    certificate.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    return folder / "ca.pem"


class Process:
    """A command in a process group of its own, which can be killed and started again. Its output goes to `log`."""

    def __init__(self, command, log, env=None):
        self.command, self.log, self.env = [str(word) for word in command], Path(log), env
        self.child = None

    @property
    def running(self):
        return self.child is not None and self.child.poll() is None

    def start(self):
        self.launch()
        self.wait()

    def wait(self):
        """Until it is ready, for a command that can tell."""

    def launch(self):
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(
                self.command,
                env=self.env,
                cwd=self.log.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self):
        if self.child and self.child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()

    def output(self):
        return self.log.read_text(errors="replace")

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()


class Server(Process):
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__([], folder / "server.log")
        self.port, self.tls_port = free_port(), free_port()
        self.ca_file = issue_certificate(folder)

    def wait(self):
        def ready():
            assert self.running, f"{self.command[0]} ended:\n{self.output()[-2000:]}"
            return listening(self.port) and listening(self.tls_port)

        until(ready, f"{self.command[0]} to listen", 180, 0.1)


class Redis(Server):
    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}"
        self.tls_url = f"rediss://:{PASSWORD}@127.0.0.1:{self.tls_port}"
        options = {
            "bind": "127.0.0.1",
            "port": self.port,
            "save": "",
            "requirepass": PASSWORD,
            "tls-port": self.tls_port,
            "tls-cert-file": folder / "cert.pem",
            "tls-key-file": folder / "key.pem",
            "tls-auth-clients": "no",
        }
        self.command = [program("redis-server")]
        for name, value in options.items():
            self.command += [f"--{name}", str(value)]


class Mosquitto(Server):
    """It keeps its sessions through a `kill` as far as they were saved, which `save` does."""

    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"mqtt://farm:{PASSWORD}@127.0.0.1:{self.port}"
        self.tls_url = f"mqtts://farm:{PASSWORD}@127.0.0.1:{self.tls_port}"
        self._saved = folder / "mosquitto.db"
        self.command = [program("mosquitto", f"{os.environ['PATH']}:/usr/sbin"), "-c", str(folder / "mosquitto.conf")]
        subprocess.run([program("mosquitto_passwd"), "-c", "-b", folder / "users", "farm", PASSWORD], check=True)
        (folder / "mosquitto.conf").write_text(
            f"user {getpass.getuser()}\npassword_file {folder}/users\n"
            f"persistence true\npersistence_location {folder}/\nset_tcp_nodelay true\n"
            f"listener {self.port} 127.0.0.1\n"
            f"listener {self.tls_port} 127.0.0.1\ncertfile {folder}/cert.pem\nkeyfile {folder}/key.pem\n"
            "log_type subscribe\nlog_type notice\nlog_type error\n"
        )

    def save(self):
        self._saved.unlink(missing_ok=True)
        self.child.send_signal(signal.SIGUSR1)
        until(self._saved.exists, "Mosquitto to save")

    def subscriptions(self, topic_filter):
        """How many times a client has subscribed to it, at QoS 1."""
        return self.output().count(f" 1 {topic_filter}\n")

    def send(self, *messages, qos=1, retain=False):
        """Publish each (topic, payload), by a client that shares no code with Dewline's. A dict goes as JSON."""
        texts = [(topic, json.dumps(each) if isinstance(each, dict) else each, qos, retain) for topic, each in messages]
        publish.multiple(texts, "127.0.0.1", self.port, auth={"username": "farm", "password": PASSWORD})


class Rabbit(Server):
    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"amqp://farm:{PASSWORD}@127.0.0.1:{self.port}/%2F"
        self.tls_url = f"amqps://farm:{PASSWORD}@127.0.0.1:{self.tls_port}/%2F"
        self._bin = os.environ.get("TEST_RABBITMQ_BIN", DEBIAN_RABBITMQ_BIN)
        self.command = [program("rabbitmq-server", self._bin)]
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = 127.0.0.1:{self.port}\n"
            f"listeners.ssl.1 = 127.0.0.1:{self.tls_port}\n"
            f"ssl_options.certfile = {folder}/cert.pem\n"
            f"ssl_options.keyfile = {folder}/key.pem\n"
            "ssl_options.verify = verify_none\n"
            f"default_user = farm\ndefault_pass = {PASSWORD}\n"
        )
        (folder / "plugins").write_text("[].\n")
        (folder / "env").touch()
        on_loopback = "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}"
        # Erlang's schedulers spin while they wait, which starves the tests on a small machine.
        quiet = "+sbwt none +sbwtdcpu none +sbwtdio none"
        self.env = os.environ | {
            "PATH": os.pathsep.join((self._bin, os.environ["PATH"])),
            "HOME": str(folder),
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(free_port()),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "env"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            "RABBITMQ_NODENAME": "test@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": f"{on_loopback} {quiet}",
            "RABBITMQ_CTL_ERL_ARGS": f"{on_loopback} {quiet}",
        }
        self._epmd = Process([program("epmd", self.env["PATH"])], folder / "epmd.log", self.env)

    def launch(self):
        if not self._epmd.running:
            self._epmd.start()
        super().launch()

    def __exit__(self, *_):
        self.kill()
        self._epmd.kill()

    def control(self, *words):
        """Run rabbitmqctl, which takes a second or more."""
        command = [program("rabbitmqctl", self._bin), "--quiet", *words]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=True, timeout=120).stdout

    @contextlib.contextmanager
    def channel(self):
        """A client that shares no code with Dewline's."""
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            connection = pika.BlockingConnection(pika.URLParameters(self.url))
        with connection:
            yield connection.channel()

    def clear(self):
        with self.channel() as channel:
            channel.queue_delete(HISTORY)
            channel.queue_delete(LIVE)
            channel.exchange_delete(EXCHANGE)

    def waiting(self, queue):
        """How many messages a queue holds that no consumer has been given."""
        with self.channel() as channel:
            return channel.queue_declare(queue, passive=True).method.message_count

    def take(self, queue):
        """Empty a queue, and return the bodies. A queue that does not exist is empty."""
        bodies = []
        with self.channel() as channel, contextlib.suppress(pika.exceptions.ChannelClosedByBroker):
            while (body := channel.basic_get(queue, auto_ack=True)[2]) is not None:
                bodies.append(body)
        return bodies
