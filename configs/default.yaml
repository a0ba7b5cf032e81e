# The built-in settings, written out. Every key is optional: keep only what you change.
# `storycast check -c FILE --json` shows every key, and `storycast doctor -c FILE` tries them.
# What is edited in the browser wins over this file. `storycast check -c FILE` lists those keys.
version: 1

# Stories, edits, incidents and recordings. null: $STATE_DIRECTORY, else the user's state folder.
state_dir: null

# true lets `storycast drill` damage a model on purpose.
drills: false

# text suits a terminal and journald. json writes one object a line.
log_format: text

http:
  listen: 127.0.0.1:8750
  # Needed to listen beyond loopback. Take it from the environment: ${STORYCAST_TOKEN}
  token: null

mqtt:
  # embedded, off, mqtt://HOST:PORT or mqtts://HOST:PORT
  broker: embedded
  # Where the embedded broker listens.
  listen: 127.0.0.1:1883
  prefix: storycast

webrtc:
  # null: every local address, loopback too.
  addresses: null
  # STUN and TURN servers, for viewers outside your network.
  ice_servers: []

moderation:
  # Words and phrases that never air.
  blocklist: []

# Each list is in order of preference. The next entry stands in while one is broken.
models:
  text:
    - backend: transformers
      # auto is the best SmolLM2 that this machine can carry. A hub name or a folder is kept to.
      model: auto
      # auto converts a text or image model for the CPU, if it then proves as good. off never does.
      tuning: auto
  image:
    - backend: diffusers
      model: IDKiro/sdxs-512-dreamshaper
    # Paints landscapes with no model.
    - backend: sketch
  # Left out, this is Kokoro where the machine has room for it, and otherwise Piper.
  # speech:
  #   - backend: kokoro
  #   - backend: piper
  #     model: en_US-ljspeech-medium

# Each channel tells its own story. All share the models.
channels:
  main:
    premise: Mira keeps a lighthouse, and a fox brings her letters.
    # children, general or mature
    rating: general
    temperature: 0.8
    # 0 paints for every segment, if there is time. 30 spares a small machine.
    picture_every_s: 0
    # To rest, and unload the models, while nobody watches:
    # on_demand: true
    # To tell other things at other times of day, in the top-level `timezone` or the machine's:
    # shows: {bedtime: {gentle: true}}
    # schedule: [{at: "08:00"}, {at: "19:00", show: bedtime}, {at: "21:00", show: "off"}]
    # Further destinations, such as rtmp://… or srt://…
    outputs: []
