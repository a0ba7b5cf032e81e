"""A real Mosquitto on loopback, and a subscriber that records what it delivers."""

import json
import os
import pwd
import socket
import subprocess
import threading
import time

import paho.mqtt.client as paho

from rigs.network import free_port


class Mosquitto:
    """`with Mosquitto(tmp_path) as broker:`, then `broker.url`. `settings` are config lines."""

    def __init__(self, folder, *settings, users=None, port=None):
        self.port = port or free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.log = folder / f"mosquitto-{self.port}.log"
        self.process = None
        self._config = folder / f"mosquitto-{self.port}.conf"
        # In a user namespace we are root, whatever $USER says.
        user = pwd.getpwuid(os.geteuid()).pw_name
        lines = [f"user {user}", f"listener {self.port} 127.0.0.1", *settings]
        lines.append(f"allow_anonymous {'false' if users else 'true'}")
        if users:
            passwords = folder / f"mosquitto-{self.port}.passwords"
            passwords.write_text("".join(f"{name}:{word}\n" for name, word in users.items()))
            subprocess.run(["mosquitto_passwd", "-U", passwords], check=True)
            lines.append(f"password_file {passwords}")
        self._config.write_text("\n".join(lines) + "\n")

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(["mosquitto", "-c", self._config], stderr=log)
        deadline = time.monotonic() + 30
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        self.stop()
        raise AssertionError(f"Mosquitto did not start:\n{self.log.read_text()}")

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Subscriber:
    """`with Subscriber(port) as seen:`. It runs in a thread, so it suits any kind of test."""

    def __init__(self, port, topic="#", protocol=paho.MQTTv311):
        self.messages = []
        subscribed = threading.Event()
        self._client = paho.Client(paho.CallbackAPIVersion.VERSION2, protocol=protocol)
        self._client.on_connect = lambda client, *_: client.subscribe(topic, 1)
        self._client.on_subscribe = lambda *_: subscribed.set()
        self._client.on_message = lambda _client, _data, message: self.messages.append(message)
        self._client.connect("127.0.0.1", port)
        self._client.loop_start()
        assert subscribed.wait(30), "the broker did not confirm the subscription"

    def payloads(self, topic):
        return [message.payload for message in list(self.messages) if message.topic == topic]

    def json(self, topic):
        return [json.loads(payload) for payload in self.payloads(topic) if payload]

    def publish(self, topic, payload, retain=False):
        payload = json.dumps(payload) if isinstance(payload, dict) else payload
        self._client.publish(topic, payload, 1, retain).wait_for_publish(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()
