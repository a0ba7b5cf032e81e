"""Records a channel over WebRTC: whep_consumer.py http://127.0.0.1:8750/main/whep out.mp4 10

Set STORYCAST_TOKEN if the stream is private.
"""

import argparse
import asyncio
import os

import aiohttp
import aioice.ice
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from aiortc.contrib.media import MediaRecorder
from yarl import URL

# aiortc leaves out loopback, which is the only address of a machine with no network.
_usual_addresses = aioice.ice.get_host_addresses
aioice.ice.get_host_addresses = lambda **kinds: [*_usual_addresses(**kinds), "127.0.0.1"]


async def record(url: str, file: str, seconds: float) -> None:
    token = os.environ.get("STORYCAST_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
    video = peer.addTransceiver("video", "recvonly").receiver
    audio = peer.addTransceiver("audio", "recvonly").receiver
    try:
        await peer.setLocalDescription()
        async with aiohttp.ClientSession(headers=headers) as http:
            offer = peer.localDescription.sdp
            reply = await http.post(url, data=offer, headers={"Content-Type": "application/sdp"})
            if reply.status != 201:
                raise SystemExit(f"refused with {reply.status}: {await reply.text()}")
            await peer.setRemoteDescription(RTCSessionDescription(await reply.text(), "answer"))

            # `await video.track.recv()` gives each decoded frame, to do with as you like.
            first = await asyncio.wait_for(video.track.recv(), 30)
            print(f"receiving {first.width}x{first.height}")
            recorder = MediaRecorder(file)
            recorder.addTrack(video.track)
            recorder.addTrack(audio.track)
            await recorder.start()
            await asyncio.sleep(seconds)
            await recorder.stop()
            await http.delete(reply.url.join(URL(reply.headers["Location"])))
    finally:
        await peer.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("file")
    parser.add_argument("seconds", type=float, nargs="?", default=10)
    asyncio.run(record(**vars(parser.parse_args())))
