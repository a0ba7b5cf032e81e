"""All that we use of the private names of aiomqtt, and of the paho client inside it.

aiomqtt has no way to hang up without cancelling the will, leaves the socket open after a failed
handshake, and connects on a thread that would delay our exit.
"""

import socket

import aiomqtt


class ClientParts:
    """Good for one connection, since aiomqtt makes new futures for the next."""

    def __init__(self, client: aiomqtt.Client) -> None:
        self.paho = client._client
        self.connected = client._connected
        self.disconnected = client._disconnected
        self.connect = client._client_connect
        """Blocks until the socket is open."""
        self.on_publish = client._on_publish
        self.on_disconnect = client._on_disconnect

    def hang_up(self) -> None:
        """Close the socket without a word, and take it off the event loop."""
        if isinstance(self.paho.socket(), socket.socket):
            self.paho._sock_close()
