"""Prints a story as it airs: python mqtt_consumer.py [--port 1883] [--suggest TEXT]"""

import argparse
import asyncio
import json

import aiomqtt


async def follow(args: argparse.Namespace) -> None:
    base = f"{args.prefix}/{args.channel}"
    async with aiomqtt.Client(args.host, args.port) as client:
        for topic in (f"{base}/segment", f"{base}/reply", f"{args.prefix}/availability"):
            await client.subscribe(topic, qos=1)
        if args.suggest:
            command = {"action": "suggest", "text": args.suggest}
            await client.publish(f"{base}/command", json.dumps(command), qos=1)
        async for message in client.messages:
            if message.topic.matches(f"{base}/segment"):
                segment = json.loads(message.payload)
                print(f"{segment['seq']}: {segment['text']}", flush=True)
            else:
                print(f"[{message.topic}] {message.payload.decode()}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=1883)
    parser.add_argument("--prefix", default="storycast")
    parser.add_argument("--channel", default="main")
    parser.add_argument("--suggest", help="an idea for the story")
    try:
        asyncio.run(follow(parser.parse_args()))
    except aiomqtt.MqttError as error:
        raise SystemExit(f"MQTT: {error}") from None
    except KeyboardInterrupt:
        pass
