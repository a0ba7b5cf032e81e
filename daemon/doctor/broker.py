"""Whether an outside broker lets the daemon in. It logs in as the daemon would, and leaves."""

import asyncio
import secrets
import socket
import ssl

import aiomqtt

from daemon.config.sections.mqtt import MqttSettings
from daemon.doctor.finding import Finding
from daemon.mqtt.connection import Connection, broker_address, failure_reason

_TIMEOUT_S = 10.0


async def _visit(settings: MqttSettings) -> None:
    # With the daemon's own name it would throw the daemon out, and with a will mark it offline.
    connection = Connection(settings, f"sc-doctor-{secrets.token_hex(4)}", None, lambda _: None)
    try:
        async with asyncio.timeout(_TIMEOUT_S):
            await connection.open()
            await connection.leave()
    finally:
        connection.close()


def _cure(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            "Set mqtt.ca_file to the authority that signed the broker's certificate, "
            "and name the broker in mqtt.broker as that certificate does"
        )
    if isinstance(error, aiomqtt.exceptions.MqttConnectError):
        return "Give the login that the broker knows; for an older broker, set mqtt.protocol: 3.1.1"
    if isinstance(error, socket.gaierror | ConnectionRefusedError | TimeoutError):
        return "Start the broker, or correct the host and port in mqtt.broker"
    return (
        "Write mqtts:// for a port with TLS and mqtt:// for one without; "
        "check mqtt.ca_file, and mqtt.cert_file if the broker asks for a certificate"
    )


def check_broker(settings: MqttSettings) -> Finding:
    broker = settings.broker.get_secret_value()
    if broker in ("embedded", "off"):
        return Finding("broker", "ok", f"mqtt.broker is {broker}")
    address = "{}:{}".format(*broker_address(settings))
    try:
        asyncio.run(_visit(settings))
    except (OSError, aiomqtt.MqttError) as error:
        detail = f"no connection to {address}: {failure_reason(error)}"
        return Finding("broker", "fail", detail, _cure(error))
    how = "with TLS" if broker.lower().startswith("mqtts") else "without TLS"
    return Finding("broker", "ok", f"{address} accepts the daemon, {how}")
