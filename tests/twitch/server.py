"""A chat server on loopback."""

from rigs.waiting import until


class Server:
    """As much of Twitch's IRC as an anonymous reader sees."""

    def __init__(self):
        self.heard = []
        self.writers = []
        self.lets_join = self.answers_pings = True

    async def serve(self, reader, writer):
        self.writers.append(writer)
        async for raw in reader:
            self.heard.append(line := raw.decode().removesuffix("\r\n"))
            if line.startswith("NICK justinfan"):
                self.send(":tmi.twitch.tv 001 justinfan1 :Welcome, GLHF!")
            elif line.startswith("JOIN") and self.lets_join:
                self.send(f":justinfan1!justinfan1@justinfan1.tmi.twitch.tv {line}")
            elif line.startswith("PING") and self.answers_pings:
                self.send(":tmi.twitch.tv PONG tmi.twitch.tv :storycast")

    def send(self, line):
        self.writers[-1].write(f"{line}\r\n".encode())

    def say(self, login, text, tags="badges=;mod=0", room="#tales"):
        self.send(f"@{tags} :{login}!{login}@{login}.tmi.twitch.tv PRIVMSG {room} :{text}")

    async def joined(self, count=1):
        await until(lambda: self.heard.count("JOIN #tales") >= count)
