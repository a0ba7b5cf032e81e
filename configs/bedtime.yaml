# Slow, safe stories for the end of the day. Each one ends in sleep.
version: 1

models:
  speech: [{backend: piper, model: en_GB-cori-high}]

channels:
  main:
    premise: Pip the hedgehog and Willow the owl live in a quiet wood where everyone is kind.
    system: >-
      You write gentle bedtime stories for small children, with short sentences, easy words and
      friendly dialogue, in the past tense.
    rating: children
    gentle: true        # no thieves, no accidents
    temperature: 0.7    # calm and predictable
    detours: 1          # short stories
    speed: 0.9

    # The first character is the hero. `look` goes into every picture of them.
    cast:
      - {name: Pip, who: a small curious hedgehog, look: a small round hedgehog in a red scarf}
      - name: Willow
        who: a wise old owl
        look: a fluffy grey owl with round glasses
        voice: en_US-ljspeech-medium
    # The first place is home.
    places: [the cottage, the lily pond, the old oak, the meadow, the windmill, the stone bridge,
             the apple orchard, the hilltop]
    things: [a silver bell, a tiny lantern, a music box, a patchwork quilt, a blue teapot,
             a wooden flute, a paper boat, a woolly hat, a golden acorn, a picture book]
    visitors: [a sleepy badger, a little rabbit, a shy mouse, an old tortoise, a muddy duckling,
               a busy squirrel, a round frog, a young deer]
    times: [evening, night]
    weather: [clear, starry, misty, snowy]
    scenery: a gentle forest
    style: children's picture book, watercolour, warm lamplight, soft pastel colours
    negative: scary, dark, sharp teeth

    # The channel's own plots take turns with the built-in ones. See docs/stories.md.
    plots:
      - title: "[The Fallen Star|{hero} and the Little Star]"
        beats:
          - what: A little star falls from the sky.
            opening: Just then, a little star fell out of the sky and landed in the grass. It was as small as a
          - what: The star wants to go home.
            opening: '"Are you hurt?" asked {hero}. The little star sniffed. "[I miss my|I only wanted to]'
          - what: They carry the star to {place}.
            opening: "{hero} and {friend} wrapped the star in a leaf and carried it to {place}. Its light"
            pause: true
          - what: "{a_visitor} has an idea."
            opening: 'There they met {a_visitor}. "A star needs a song to fly," said {visitor}. "Sing about'
          - what: They sing, and the star floats home.
            opening: So they sang, very softly, and the little star began to rise. Up it went, past the
      - title: "{visitor} Who Could Not Sleep"
        beats:
          - what: "{a_visitor} cannot sleep."
            opening: 'Tap, tap! At the door stood {a_visitor}. "I cannot sleep," said {visitor}. "I keep thinking about'
          - what: "{hero} makes a warm drink."
            opening: "{hero} warmed some milk and stirred in a spoonful of"
          - what: They take a slow walk to {place}.
            opening: But {visitor} was still awake, so they took a slow walk to {place}. They counted the
            pause: true
          - what: "{friend} tells a tiny tale."
            opening: '"Close your eyes," said {friend}. "Think of a soft, warm'
          - what: "{visitor} falls asleep."
            opening: "{visitor} gave a great big yawn, curled up, and dreamed of"
