# For MediaMTX, not for storycast: it takes channels by WHIP and serves them by WHEP and HLS.
#
#   MTX_AUTHINTERNALUSERS_0_PASS=$WHIP_PASSWORD mediamtx mediamtx.yml
#
# In storycast's config, for each channel:
#
#   outputs: ["whip+http://storycast:${WHIP_PASSWORD}@127.0.0.1:8889/main/whip"]
#
# Viewers open http://HOST:8889/main, or http://HOST:8888/main/index.m3u8 in an HLS player.

authInternalUsers:
  - user: storycast
    # No password has this hash, so nobody can publish until the variable above is set.
    pass: "sha256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
    permissions: [{action: publish}]
  - user: any
    permissions: [{action: read}]

webrtc: true
webrtcAddress: :8889
# All viewers share this one UDP port.
webrtcLocalUDPAddress: :8189
# Behind a router or in a container, list the public address.
webrtcAdditionalHosts: []
webrtcICEServers2: []

hls: true
hlsAddress: :8888

rtsp: false
rtmp: false
srt: false
api: false
metrics: false
pprof: false
playback: false

paths:
  all_others:
