# Crime in a city where it is always night.
version: 1

models:
  speech: [{backend: piper, model: en_US-john-medium}]

channels:
  main:
    premise: Vane is a private detective in a rainy city in 1947. Lola, a reporter, helps him.
    system: >-
      You are a crime novelist. You write hard-boiled scenes with short, dry sentences and sharp
      dialogue, in the third person and the past tense.
    temperature: 0.85
    speed: 0.95
    abbreviations: [Det., Lt.]   # their full stops end no sentence

    cast:
      - {name: Vane, who: a tired man who trusts nobody, look: a man in a trench coat and fedora}
      - name: Lola
        who: a quick-witted woman
        look: a woman with a black bob and a red coat
        voice: en_US-ljspeech-medium   # speaks her dialogue
    places: [the office, the docks, the jazz club, the railway station, the pawnshop, the warehouse,
             the Grand Hotel, the all-night diner, the iron bridge]
    things: [a diamond ring, a black ledger, a silver lighter, a torn photograph, a locker key,
             a jade statue, a pearl necklace, a leather briefcase, a gold watch, a forged passport]
    visitors: [a nervous banker, a rich widow, a crooked cop, a nightclub singer, a retired boxer,
               a pale bookkeeper, a cab driver, a smiling lawyer]
    times: [night]
    weather: [rainy, foggy, stormy]
    scenery: city streets
    style: film noir still, black and white, hard shadows, wet asphalt, 1940s
    negative: bright colours, cartoon

    plots:
      - title: "[The Case of {thing}|The Client Who Lied]"
        beats:
          - what: "{a_visitor} hires {hero} to find {a_thing}."
            opening: 'The door opened and {a_visitor} walked in, dripping. "I need you to find {a_thing}," said {visitor}. "It was taken from'
          - what: "{friend} does not trust the client."
            opening: '{friend} watched the client leave. "That story stinks. [Did you see|Nobody pays that much for]'
            pause: true
          - what: They search {place} and find a clue.
            opening: "{place} smelled of smoke and wet wool. {hero} searched the back room and found a"
            pause: true
          - what: A thug warns them off.
            opening: 'A big man blocked the way out. "Drop the case," he growled, "or'
          - what: At {far}, they catch {visitor} with {thing}.
            opening: 'At {far}, {visitor} was waiting, with {thing} in plain sight. "You had it all along," said {hero}. "You only hired me to'
          - what: The police take {visitor} away.
            opening: "{visitor} made a run for it, but {friend} had called the police. The handcuffs"
      - title: "[Midnight at {place}|The Price of Silence]"
        beats:
          - what: The telephone rings. The caller is being blackmailed.
            opening: 'The telephone rang. It was {a_visitor}, scared. "Someone is blackmailing me. They know that I'
          - what: "{hero} reads the blackmail note."
            opening: '{hero} held the blackmail note up to the lamp. It said, "Bring'
            pause: true
          - what: They watch the drop at {place}.
            opening: At midnight they left the money at {place} and waited in the car. A figure in a
          - what: They chase the blackmailer.
            opening: The figure grabbed the bag and ran. {hero} gave chase, down
          - what: The blackmailer is the victim's own brother.
            opening: '{hero} caught him at {far}. It was the client''s own brother. "I needed the money," he said. "I owe'
          - what: "{hero} burns the evidence."
            opening: "{hero} took the letters from him, struck a match, and"
    # Detours: scenes that fit into the middle of any plot.
    events:
      - what: A car is following them.
        opening: A black sedan had been behind them for six blocks. {friend} checked the
      - what: "{hero} thinks over a coffee."
        opening: "{hero} drank a cup of coffee that tasted like"
