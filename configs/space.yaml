# A ship's voyage, one strange world at a time.
version: 1

models:
  speech: [{backend: piper, model: en_US-ljspeech-medium}]

channels:
  main:
    premise: Captain Imara and the robot Bolt fly the starship Heron to unknown planets.
    system: >-
      You are a science fiction novelist. You write brisk scenes with action, strange sights and
      dialogue, in plain words and the past tense.
    temperature: 0.85
    speed: 1.05

    cast:
      - name: Imara
        who: a bold woman, the captain
        look: a woman in an orange spacesuit
        voice: en_GB-cori-high
      - name: Bolt
        who: a polite robot who worries
        look: a small white robot with blue eyes
        voice: en_US-john-medium
    places: [the starship, the ice moon, the red desert, the crystal cave, the space station,
             the alien jungle, the crater, the ruined tower]
    things: [a star chart, a glowing crystal, a power cell, a metal sphere, a silver helmet,
             a signal beacon, a data cube, a tiny drone, a black meteorite]
    visitors: [a blue alien, a stranded pilot, a rusty android, an asteroid miner, a space trader,
               a young cadet, an old astronomer]
    times: [night]
    weather: [starry, clear]
    scenery: an alien planet under the stars
    style: retro science fiction paperback cover, vivid colours, vast scale

    plots:
      - title: "[The Signal from {place}|Distress Call]"
        beats:
          - what: The ship picks up a distress call.
            opening: 'The radio crackled. "Distress call from {place}, Captain," said {friend}. "It says'
            pause: true
          - what: They land at {place}.
            opening: They landed at {place} and opened the hatch. The ground was covered in
            pause: true
          - what: They find {a_visitor} beside a wreck.
            opening: 'Beside a wrecked shuttle sat {a_visitor}. "Keep your voices down," said {visitor}. "There is a creature here that'
          - what: The creature appears.
            opening: The creature rose up behind the wreck. It had
          - what: "{hero} sees that it only wants {a_thing}."
            opening: '"It is not hunting us," said {hero}. "It wants this." {hero} threw it {a_thing}, and the creature'
          - what: They lift off with {visitor}.
            opening: They ran for the ship with {visitor} and fired the engines. Below them,
      - title: "[The Meteor Storm|Hull Breach]"
        beats:
          - what: Meteors hit the ship.
            opening: Something struck the hull, and every light turned red. "Meteors!" cried {friend}. "We have lost the
          - what: "{hero} goes outside to repair the ship."
            opening: "{hero} sealed a helmet and climbed out of the airlock. The hole in the hull was"
          - what: The safety line snaps.
            opening: Then the safety line snapped. {hero} drifted away from the ship, toward
          - what: "{friend} comes to the rescue."
            opening: '"Hold on, Captain!" {friend} leapt from the airlock, holding a'
          - what: They patch the hull with {a_thing}.
            opening: Together they patched the hull with {a_thing} and crawled inside. The engines
            pause: true
    events:
      - what: They see something strange in the sky.
        opening: '"Captain, look up," said {friend}. Across the stars drifted a huge'
      - what: "{friend} reports a scan."
        opening: '{friend} ran a scan. "That is odd. My sensors show'
