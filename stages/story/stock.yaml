# Story ingredients that suit any world. A small model follows an opening far more closely than a
# request, so each opening states the event, then stops where the model has something to invent.
names: [Ada, Bram, Cleo, Dario, Edda, Felix, Greta, Hugo, Ines, Jonas, Kira, Leo, Nadia, Otto]
womens_names: [Ada, Cleo, Edda, Greta, Ines, Kira, Nadia]   # the other names are men's
colours: [yellow, red, green, blue, white, grey, orange, violet]
clothes: [coat, jacket, scarf, hat]
times: [morning, afternoon, evening, night]
weather: [sunny, foggy, rainy, windy, cloudy, clear, stormy]
places: [the market, the old bridge, the tower, the garden, the workshop, the hilltop, the station,
         the library, the ruins, the river, the great hall, the cave]
things: [a brass key, a torn map, a silver bell, a music box, a glass bottle, a red notebook,
         a pocket watch, a small lantern, a gold ring, a broken compass, a wooden flute,
         a blue stone, a tiny mirror, a black feather, an old coin, a painted mask, a tin whistle,
         a locked chest, a faded portrait, a copper kettle, a green umbrella, a toy boat,
         a little telescope, a paper kite, a chess piece, a velvet purse, an iron crown]
visitors: [an old sailor, a young messenger, a tall stranger, a tired doctor, a nervous cook,
           a lost child, an old woman, a proud merchant, a shy painter, a grumpy guard,
           a travelling musician, a retired captain, a clever tailor, a muddy gardener,
           a famous explorer, a quiet clockmaker, a cheerful mechanic, a worried teacher]

# The first that a premise calls for and that has a list gives it. What any is `without` is left out.
backdrops:
  - signs: [space, spaceship, starship, spacecraft, galaxy, orbit, planet, asteroid, comet, astronaut,
            lunar, martian, mars, venus, jupiter, saturn, pluto, europa, ganymede, moonbase, moon base,
            moon colony, on the moon]
    without: [sunny, foggy, rainy, windy, snowy, stormy, cloudy, moon, dog, river, garden, umbrella,
              kite, forest, beach, windmill, farm]
    home: the base
    clothes: [spacesuit, jumpsuit]
    times: [night]
    weather: [starry, quiet]
    places: [the airlock, the crater, the landing pad, the observatory, the greenhouse dome,
             the radio mast, the cargo bay, the old mine]
    things: [a star chart, a power cell, a dented helmet, a signal beacon, a glowing crystal,
             a tiny drone, a black meteorite, a sealed canister, a magnetic boot, a packet of seeds]
    visitors: [a stranded pilot, a dusty miner, a young cadet, an old astronomer, a shy alien,
               a tired navigator, a lost tourist, a cheerful mechanic]
  - signs: [underwater, undersea, seabed, sunken, reef, mermaid, atlantis, under the sea,
            under the ocean, bottom of the sea, bottom of the ocean, sea floor, ocean floor, deep sea]
    without: [sunny, foggy, rainy, windy, snowy, stormy, cloudy, oven, hot, dusty, lamp, river, kite,
              umbrella]
    home: the grotto
    weather: [calm, murky, quiet]
    places: [the kelp forest, the shipwreck, the coral garden, the trench, the sandbank, the sea cave]
    things: [a black pearl, a spiral shell, a rusty anchor, a glass bottle, a gold ring, an old coin,
             a locked chest, a coral comb]
    visitors: [an old turtle, a nervous crab, a lost seahorse, a proud lobster, a shy eel,
               a young dolphin, a grumpy pufferfish]
  - signs: [desert, drought, sahara, dune, oasis, outback, arid, wasteland]
    without: [foggy, rainy, snowy, stormy, river, umbrella, sailor, boat, muddy, coat]
    weather: [hot, dusty, dry, clear]
    places: [the old well, the dunes, the dry creek, the red rocks, the ruins, the canyon, the cave]
  - signs: [arctic, antarctic, antarctica, polar, glacier, tundra, iceberg, siberia, frozen,
            north pole, south pole]
    without: [rainy, garden, gardener, umbrella, kite]
    weather: [snowy, icy, windy, clear]
    places: [the ice cave, the frozen bay, the supply hut, the ridge, the glacier, the old camp]
  - signs: [winter, snow, christmas]
    weather: [snowy, frosty, cloudy, clear]
  - signs: [jungle, rainforest, tropical, amazon, savanna, savannah, caribbean]
    without: [snowy, station, coat, scarf]
    weather: [hot, humid, rainy, sunny]
    places: [the waterfall, the river, the clearing, the ruins, the lagoon, the tallest tree]
  - signs: [underground, subterranean, anthill]
    without: [sunny, foggy, rainy, windy, snowy, stormy, cloudy, window, moon, kite, umbrella]
    weather: [quiet, cool]
    places: [the long tunnel, the storeroom, the deep chamber, the old shaft, the great hall]
  - signs: [animal]
    places: [the old oak, the pond, the meadow, the river, the hilltop, the hollow log, the cave]
    visitors: [a sleepy badger, a young rabbit, a shy mouse, an old tortoise, a muddy duck,
               a proud magpie, a worried squirrel, a grumpy toad, a clever crow]
  - signs: [medieval, mediaeval, middle ages, roman, viking, pharaoh, gladiator, knight, samurai,
            feudal, aztec, inca, babylon, byzantine, prehistoric, stone age, bronze age, iron age,
            renaissance, tudor, ancient rome, ancient greece, ancient greek, ancient egypt,
            ancient china, ancient india, ancient persia, ancient athens, ancient times]
    without: [station, watch, machine, button, telescope, umbrella, mechanic, clockmaker, compass,
              notebook, diary, alarm, label, paper, car, phone, camera, train, radio, computer,
              photograph, museum, factory, scientist, reporter]
    clothes: [tunic, cloak, robe]
    things: [a bronze key, a sealed scroll, a clay jar, a silver cup, a gold ring, an oil lamp,
             a wooden flute, a blue stone, an old coin, a painted mask, a bone comb, a leather purse]

plots:
  - title: "[{thing}|Who Lost {thing}?|{hero} and {thing}]"
    beats:
      - what: "{hero} finds {a_thing} and looks at it closely."
        opening: "[Something lay|Someone had left something] [by the door|on the step|in a corner]. It was {a_thing}. {hero} [picked it up and|turned it over and|knelt down and]"
      - what: "{hero} and {friend} wonder who lost {thing}."
        opening: '{hero} showed {thing} to {friend}. "[Who|Where did|Have you ever]'
        pause: true
      - what: "They go to {place} to look for the owner."
        opening: "[To find the owner, they carried {thing} to {place}|They decided to ask about it at {place}]. [On the way,|When they got there,]"
        pause: true
      - what: "Nobody knows the owner, but they find a clue."
        opening: 'Nobody there knew whose it was. Then {friend} [noticed|spotted|found] tiny words on {thing}. They said, "'
      - what: "The clue leads to {visitor}, who owns {thing}."
        opening: 'The words led them to {far}, where {a_visitor} [sat alone|was searching the ground]. "[That is mine|You found it]!" cried {visitor}. "I'
      - what: "{visitor} tells why {thing} matters so much."
        opening: '"Why does it mean so much to you?" asked {hero}. {visitor} [smiled|sighed]. "[Long ago, my|It was a gift from my|When I was small,]'
      - what: "{hero} gives {thing} back, and gets a present in return."
        opening: "{hero} [handed over|gave back] {thing}. [In return|To say thank you], {visitor} gave {hero} a"
  - title: "[The Theft of {thing}|Who Took {thing}?|The Thief at {home}]"
    gentle: false
    beats:
      - what: "{hero} discovers that {thing} has been stolen."
        opening: '{hero} kept {a_thing} [on a high shelf|in a locked drawer], but now it was gone. "[Someone has|Who would|We have been]'
      - what: "{hero} and {friend} search for clues."
        opening: "{hero} and {friend} searched for clues. [Under the window|Behind the door|On the floor], the thief had dropped a"
        pause: true
      - what: "They follow the trail to {place}."
        opening: "The trail led to {place}. They [crept closer and|hid in the shadows and|waited there until]"
        pause: true
      - what: "They see {visitor} with {thing}, and give chase."
        opening: '[Out came|There stood] {a_visitor}, holding {thing}. "Stop!" shouted {hero}. {visitor} [ran|turned and|jumped]'
      - what: "They corner {visitor}, who confesses."
        opening: 'They cornered {visitor} at {far}. "[All right, I took it|I am no thief]," {visitor} [panted|said]. "I [only needed it to|took it because]'
      - what: "{hero} gets {thing} back and makes a deal."
        opening: '{hero} took {thing} back and thought for a moment. "[Here is what we will do|I will let you go, on one condition]. You'
  - title: "[The Way Home|{visitor}|A Knock at the Door]"
    beats:
      - what: "{a_visitor} arrives, lost, and asks for help."
        opening: 'There was a knock, and in came {a_visitor}. "[I am lost|Please help me find my way home]," said {visitor}. "I'
      - what: "{visitor} describes home."
        opening: '"What does your home look like?" asked {friend}. {visitor} [thought hard|sat down]. "[It has a|From my window I can see]'
        pause: true
      - what: "They try {place}, but it is the wrong place."
        opening: 'First they tried {place}, but {visitor} [frowned|looked around sadly]. "[No, this is not it|This is all wrong].'
        pause: true
      - what: "{visitor} shows them {a_thing} from home, and {hero} has an idea."
        opening: '{visitor} took out {a_thing}. "This is all I have from home." {hero} stared at it. "[I have seen|I know where]'
      - what: "They hurry to {far} and find the house."
        opening: "They hurried to {far}, and there at last was the right door. [It flew open, and out ran|{visitor} knocked, and]"
      - what: "They share a meal and say goodbye."
        opening: "{visitor} made them stay for supper. [They ate|On the table there was|There were bowls of]"
  - title: "[The Long Dark|Trouble at {place}|The Rescue of {visitor}]"
    gentle: false
    beats:
      - what: "An alarm sounds, and {friend} brings bad news."
        opening: 'An alarm [rang out|began to wail]. {friend} rushed in. "{a_visitor} is trapped at {place}! [Bring|We have to]'
      - what: "{hero} packs quickly and they set out."
        opening: "{hero} grabbed a rope and {a_thing}, and they [ran|raced] for {place}. [Ahead of them,|Halfway there,]"
        pause: true
      - what: "They hear {visitor} calling for help."
        opening: 'A faint voice came from [below|behind a fallen wall]. "Help!" called {visitor}. "[My|I cannot|The]'
      - what: "Their first try fails."
        opening: "{hero} threw the rope, but it [snapped|was too short]. [{friend} tried to|The ground shook, and]"
        pause: true
      - what: "{hero} uses {thing} in a clever way."
        opening: 'Then {hero} remembered {thing}. "I have a plan. [If we|We can use this to]'
      - what: "They pull {visitor} to safety."
        opening: "[It worked|With one last heave, it was done]. {visitor} crawled out, [dusty but unhurt, and|laughing with relief, and]"
  - title: "[The Sound at {place}|What {friend} Heard|The Strange Noise]"
    beats:
      - what: "{hero} hears a strange sound."
        opening: "Then {hero} heard a strange [humming|tapping|whistling] from far away. It sounded like"
      - what: "{hero} and {friend} guess what it could be."
        opening: '{friend} had heard it too. "[Maybe it is a|I think it must be a|What if it is a]'
        pause: true
      - what: "They follow the sound to {place}, but find something else."
        opening: "They followed the sound to {place} and [peeked inside|looked all around]. But all they found was a"
        pause: true
      - what: "The sound comes again, from {far}."
        opening: "The sound came again, louder now, from {far}. {hero} [tiptoed|took a deep breath and]"
      - what: "It is only {a_visitor} with {a_thing}."
        opening: 'It was only {a_visitor}, trying to mend {a_thing}. "[Sorry about the noise|I hope I did not frighten you]," said {visitor}. "I'
      - what: "They help to mend {thing}, and the noise stops."
        opening: "{friend} held {thing} still while {hero} fixed it with a"
  - title: "[A Surprise for {friend}|The Present|The Secret Party]"
    beats:
      - what: "{hero} has forgotten the birthday of {friend}."
        opening: 'Then {hero} remembered. It was {friend}''s birthday, and there was no present! "[Oh no|Think]," {hero} whispered. "'
      - what: "{hero} tries to make a cake, and it goes wrong."
        opening: "{hero} tried to bake a cake in secret, but [the oven|the flour|it came out]"
      - what: "At {place}, {hero} meets {a_visitor} who has {a_thing}."
        opening: 'So {hero} went to {place}, where {a_visitor} had {a_thing} for sale. "[I want no money|Keep your coins]," said {visitor}. "But you must'
      - what: "{hero} works hard to earn {thing}."
        opening: "{hero} set to work at once. [First,|The hardest part was]"
      - what: "{friend} nearly finds out."
        opening: 'Back at {home}, {friend} was waiting. "What are you hiding behind your back?" {hero} [blushed|coughed]. "'
      - what: "{hero} gives {thing} to {friend}."
        opening: '"Happy birthday!" said {hero}, and held out {thing}. {friend} [gasped and|stared at it, and then]'
  - title: "[The Race to {far}|The Wager|First to {far}]"
    beats:
      - what: "{a_visitor} boasts and challenges {hero} to a race."
        opening: 'Along came {a_visitor}, boasting loudly. "Race me to {far}, and the winner gets {a_thing}! [Nobody has ever|I am faster than]'
      - what: "{hero} and {friend} make a plan."
        opening: '"[We can never win|We are too slow]," said {friend}. {hero} grinned. "[I know a|We will take the]'
        pause: true
      - what: "The race begins, and {visitor} takes the lead."
        opening: "The race began. {visitor} shot ahead, past the"
        pause: true
      - what: "At {place}, they find {visitor} in trouble."
        opening: 'At {place} they found {visitor}, stuck fast. "[Wait|Do not leave me]!" cried {visitor}. "My'
      - what: "They stop to help."
        opening: "{hero} could have won easily, but turned back. Together, {hero} and {friend} [pulled|pushed]"
      - what: "They finish together, and {visitor} gives them {thing}."
        opening: 'They reached {far} side by side. {visitor} held out {thing}. "[This is yours|You have earned this].'
  - title: "[The Message in {thing}|The Hidden Door|The Riddle of {far}]"
    beats:
      - what: "A parcel arrives with {a_thing} and a riddle."
        opening: 'A parcel arrived with no name on it. In it were {a_thing} and a note. {hero} read it aloud: "[Look for|Bring this to|Find the]'
      - what: "{hero} and {friend} puzzle over the note."
        opening: '"What can it mean?" asked {hero}. {friend} [read it twice|thought about it]. "[It must be|Perhaps]'
        pause: true
      - what: "At {place}, {a_visitor} gives them a hint."
        opening: 'At {place} they showed the note to {a_visitor}. "Try {far}," whispered {visitor}. "But [watch out for|whatever you do, do not]'
        pause: true
      - what: "They find a hidden door at {far}."
        opening: "At {far} they found a little door, hidden behind a"
        pause: true
      - what: "{thing} opens the door."
        opening: "{hero} held up {thing}, and the door swung open. [Inside, they saw|The room was full of]"
      - what: "They learn who sent the parcel."
        opening: '{visitor} stepped in behind them. "It was I who sent the parcel. I [wanted you to|needed someone to]'
  - title: "[The Quarrel|The Broken Promise|Sorry, Said {hero}]"
    beats:
      - what: "{hero} breaks {a_thing} that belongs to {friend}."
        opening: "{friend} had one treasure, {a_thing}. {hero} only meant to look at it, but it slipped and"
      - what: "They quarrel."
        opening: '"You broke it!" cried {friend}. "[You never|That was my|How could you]'
      - what: "{friend} leaves, and {hero} is alone."
        opening: "{friend} stormed off. Alone at {home}, {hero} [gathered up the pieces and|sat down and]"
      - what: "{hero} asks {a_visitor} to mend {thing}."
        opening: '{hero} took the pieces to {a_visitor} at {place}. "I can mend it," said {visitor}, "but I will need a'
      - what: "{hero} searches for {friend}."
        opening: "When {thing} was whole again, {hero} went looking. {friend} was at {far}, [sitting|staring at]"
      - what: "{hero} says sorry, and they make up."
        opening: '"I am sorry," said {hero}, holding out {thing}. {friend} looked up. "'
  - title: "[The Impostor|The False Claim|A Liar at {home}]"
    gentle: false
    beats:
      - what: "{a_visitor} claims to own {home}."
        opening: 'In marched {a_visitor}, waving a paper. "This says that {home} is mine now. You have [until tomorrow to|one day to]'
      - what: "{friend} suspects a lie."
        opening: '{friend} waited until {visitor} had gone. "[Something is wrong with that paper|That was a lie]. Did you notice'
        pause: true
      - what: "They follow {visitor} to {place} and listen."
        opening: 'They followed {visitor} to {place} and listened at the door. "The fools believed me," said a voice. "[Soon I will|Tomorrow I will]'
      - what: "They are nearly caught."
        opening: "Then {friend} [sneezed|knocked something over]. The door flew open, and"
      - what: "{hero} sets a trap with {a_thing}."
        opening: 'Safe at {home}, {hero} laid {a_thing} on the table. "This is our bait. When {visitor} comes, we will'
        pause: true
      - what: "The trap works, and {visitor} admits the lie."
        opening: 'The trap worked. "[All right|Let me go]!" wailed {visitor}. "The paper is a fake. I'
      - what: "{visitor} leaves for good."
        opening: "{hero} tore the paper in two, and {visitor} [fled|slunk away]"
  - title: "[The Delivery|Handle with Care|A Parcel for {visitor}]"
    beats:
      - what: "{friend} brings a box that must be delivered today."
        opening: '{friend} came in with a box. "This must reach {a_visitor} at {far} today. [And we must not|The label says]'
        pause: true
      - what: "The box does something odd on the way."
        opening: "They had carried it as far as {place} when the box began to"
      - what: "They argue about opening it."
        opening: '"Just one look," begged {friend}. {hero} held the lid down. "'
        pause: true
      - what: "They drop the box and chase it."
        opening: "Then {hero} tripped. The box [tumbled|slid|bounced] away, straight toward a"
      - what: "They deliver the box to {visitor}."
        opening: 'They reached {far} just in time, with the box a little dented. "At last!" said {visitor}. "I have waited'
      - what: "{visitor} opens the box and shows what {thing} does."
        opening: 'In the box lay {a_thing}. "Watch this," said {visitor}, and'
  - title: "[Where Is {friend}?|The Empty Chair|The Search for {friend}]"
    gentle: false
    beats:
      - what: "{friend} is missing."
        opening: "{friend} was late, and {friend} was never late. {hero} [called out, but|went to look, and found only]"
      - what: "At {place}, {a_visitor} has seen something."
        opening: 'At {place}, {hero} stopped {a_visitor}. "Have you seen {friend}?" {visitor} nodded. "[An hour ago|I saw]'
      - what: "{hero} goes on alone to {far}."
        opening: "{hero} went on alone to {far}. [The only sound was|It was very dark, and]"
      - what: "{hero} finds {friend} locked in."
        opening: 'Something thumped behind a heavy door. "{hero}, is that you?" called {friend}. "I [came here to|was looking for]'
      - what: "{hero} breaks the door open."
        opening: "{hero} had to get that door open, and the only tool in sight was a"
      - what: "{friend} is free, and shows {a_thing}."
        opening: 'The door gave way, and {friend} tumbled out, clutching {a_thing}. "I found it for you, because'
  - title: "[The Swap|A Fair Trade|{a_thing} for a Song]"
    beats:
      - what: "{hero} wants {a_thing} that belongs to {a_visitor}."
        opening: 'Past the door came {a_visitor}, carrying {a_thing}. {hero} wanted it at once. "I will swap it," said {visitor}, "but only for a'
      - what: "{hero} and {friend} wonder where to get that."
        opening: '"Where will we find one of those?" asked {hero}. "Try {place}," said {friend}. "[I once saw|They have]'
        pause: true
      - what: "They search {place}."
        opening: "They searched {place} from top to bottom. [At the very back|Under a heap of junk], {friend} found"
        pause: true
      - what: "At {far}, {visitor} looks at what they brought."
        opening: 'They caught up with {visitor} at {far}. "This is not what I asked for," said {visitor}. "It is better! It reminds me of'
      - what: "They swap, and {hero} takes {thing} home."
        opening: "So they shook hands, and {thing} was theirs. {hero} carried it home and put it"
  - title: "[The Dream of {far}|What {hero} Dreamed]"
    beats:
      - what: "{hero} tells {friend} a dream."
        opening: '"I had the oddest dream," {hero} told {friend}. "I was at {far}, and there was a [giant|talking|golden]'
        pause: true
      - what: "They go to see whether the dream is true."
        opening: "There was only one way to find out, so they set off. As they passed {place},"
        pause: true
      - what: "{far} is almost as in the dream."
        opening: "{far} looked just as it had in the dream, except for the"
      - what: "They dig and find {a_thing}."
        opening: '"This is the spot," said {hero}. They lifted a loose stone, and under it lay {a_thing}, wrapped in'
      - what: "{hero} remembers hiding it long ago."
        opening: '{hero} began to laugh. "I hid this here myself, years ago! I was afraid that'
  - title: "[The Machine|{friend} Has an Idea|The Great Invention]"
    beats:
      - what: "{friend} has built a machine."
        opening: '{friend} dragged in a machine made of springs and {a_thing}. "I built it myself. It [makes|can turn]'
      - what: "They switch it on."
        opening: "{hero} pressed the button. The machine [coughed, and|hummed, and out came]"
      - what: "The machine will not stop, and runs away."
        opening: "But it would not stop. It rolled out of the door and off toward {place}, spraying"
        pause: true
      - what: "It chases {a_visitor}."
        opening: 'They found it at {place}, chasing {a_visitor} in circles. "Call it off!" yelled {visitor}. "It has my'
      - what: "{hero} stops the machine."
        opening: "{hero} jumped on top and pulled out {thing}. The machine gave one last"
      - what: "They clean up, and {friend} has a new idea."
        opening: 'It took hours to clean up. "Next time," said {friend}, "I will build a'
  - title: "[The Show at {place}|Stage Fright|One Night Only]"
    beats:
      - what: "{a_visitor} needs {hero} to sing in a show."
        opening: 'In burst {a_visitor}. "Our singer is ill, and the show is today! {hero}, you must [sing the song about|come and]'
      - what: "{hero} practises, badly."
        opening: "{hero} tried a few notes. It sounded like a"
      - what: "{friend} gives {hero} {a_thing} for luck."
        opening: '{friend} handed over {a_thing}. "This is for luck. If you get scared, just'
        pause: true
      - what: "On stage at {place}, {hero} forgets the words."
        opening: "{place} was packed. {hero} walked on stage and forgot every word. In the front row, a"
      - what: "{hero} makes up a new song."
        opening: '{hero} squeezed {thing} and made up a new song on the spot: "Oh, the'
      - what: "The crowd cheers."
        opening: "The crowd cheered and threw"
  - title: "[The Egg|What Hatched at {home}|The Small Guest]"
    beats:
      - what: "{friend} brings home an egg."
        opening: '{friend} came in, carrying a [speckled|huge|warm blue] egg. "I found it near {place}. I think it'
      - what: "The egg hatches."
        opening: "The shell cracked, and out climbed a tiny creature with"
      - what: "The creature makes a mess."
        opening: "The creature was hungry. Before anyone could stop it, it ate the"
        pause: true
      - what: "{a_visitor} knows where its mother lives."
        opening: 'They showed it to {a_visitor}. "Its mother lives at {far}," said {visitor}. "You will know her by her'
        pause: true
      - what: "They bring the creature to its mother."
        opening: "At {far}, a great shadow fell over them. The little creature squeaked and ran to its mother, who"
  # The next two give only the shape, and the model invents what the story is about.
  - title: "[Third Time Lucky|A Day of Trouble|{hero} Tries Again]"
    beats:
      - what: "{friend} reports a problem."
        opening: '{friend} hurried in. "We have a problem. The [big|old|only]'
      - what: "{hero} tries to solve it, and makes it worse."
        opening: "First {hero} tried [pushing|shouting at|tying] the"
        pause: true
      - what: "{friend} tries, and fails too."
        opening: 'That only made things worse. "Let me try," said {friend}, and fetched a'
        pause: true
      - what: "{a_visitor} gives them advice."
        opening: 'Just then {a_visitor} looked in. "You are doing it all wrong. All you need is a'
      - what: "The third try works."
        opening: "They tried it, and this time it worked. The"
  - title: "[The Secret of {place}|What {visitor} Knew|An Old Tale]"
    gentle: false
    beats:
      - what: "{a_visitor} tells {hero} and {friend} an old tale."
        opening: '{a_visitor} came by with an old map. "Have you heard the tale? Underneath {place} there is a'
      - what: "{hero} and {friend} decide to go and see."
        opening: '"Do you believe it?" asked {friend}. {hero} was already packing a'
        pause: true
      - what: "They climb down under {place}."
        opening: "At {place} they found steps leading down. The walls were covered with"
        pause: true
      - what: "They see it with their own eyes."
        opening: "And there it was, just as {visitor} had said: the"
      - what: "They tell everyone what they found."
        opening: 'They climbed back up into the light. "Everyone should see this," said {hero}. "Tomorrow we will'

# About what the premise says that the hero does. A lone hero skips the scenes with {friend}.
work_plots:
  - title: "[{case} at {place}|{case} and {thing}]"
    beats:
      - what: "{a_visitor} brings news of {a_case} at {place}."
        opening: 'In ran {a_visitor}. "Come quickly! We have {a_case} at {place}, and only you can help. [It began when|All I know is that]'
      - what: "{hero} asks {friend} to come along."
        opening: '"{a_case}," {hero} told {friend}. "Come with me, and bring the'
        pause: true
      - what: "{hero} looks into {case} at {place}, and finds {a_thing}."
        opening: "At {place}, {hero} searched for any trace of {case}. In a corner lay {a_thing}, [marked with|smelling of]"
        pause: true
      - what: "{hero} questions a witness about {case}."
        opening: '"Tell me what you know about {case}," said {hero}. A witness stepped forward. "Last night I saw'
      - what: "{thing} leads {hero} to {far}."
        opening: "{hero} looked at {thing} again, and understood. It could only have come from {far}, because"
      - what: "{hero} finds the one behind it, who confesses."
        opening: 'At {far}, {hero} held up {thing}. "This is yours." The culprit turned pale. "Yes, it was me. I did it because'
      - what: "{visitor} thanks {hero}."
        opening: 'That was the end of {case}. "How did you know?" asked {visitor}. {hero} smiled. "The'
  - title: "[The Wrong Suspect|{visitor} Is Blamed]"
    beats:
      - what: "{a_visitor} is blamed because of {a_case}, and begs for help."
        opening: '{a_visitor} came to {hero} in tears. "There is talk of {a_case} at {place}, and everyone blames me! But I was'
      - what: "{friend} doubts the story."
        opening: '"Do you believe that?" asked {friend}. "I do," said {hero}, "because'
        pause: true
      - what: "{hero} goes to {place} to {verb} {case}."
        opening: "To clear {visitor}, {hero} would have to {verb} {case}. At {place}, the first clue was a"
        pause: true
      - what: "{hero} sets a trap with {a_thing}."
        opening: "{hero} left {a_thing} at {far} as bait, and hid. Before long,"
      - what: "The true culprit is caught, and explains."
        opening: '"So it was you," said {hero}, stepping out. The culprit sighed. "I only wanted to'
      - what: "{visitor} is cleared."
        opening: "By the next day everyone knew the truth about {case}. {visitor} brought {hero} a"
  - title: "[{a_job} for {visitor}|{job} and {thing}]"
    beats:
      - what: "{a_visitor} asks {hero} to {verb} {a_job}."
        opening: 'In came {a_visitor}. "Can you {verb} {a_job} by tomorrow? It is no ordinary one. [You see, it|The trouble is that]'
      - what: "{hero} and {friend} talk about {job}."
        opening: '"We have never had {a_job} like this," said {friend}. "[How will we|What if]'
        pause: true
      - what: "{hero} tries to {verb} {job}, and it goes wrong."
        opening: "{hero} tried to {verb} {job} in the usual way, but"
        pause: true
      - what: "At {place}, {hero} gets an idea from {a_thing}."
        opening: 'At {place}, {hero} came upon {a_thing}. "That is just what {job} needs! If I'
      - what: "{hero} manages to {verb} {job}."
        opening: "With {thing}, {hero} set about it once more. This time {job}"
      - what: "{visitor} is delighted."
        opening: '{visitor} came back and saw {job}. "You did it! Now I can'
  - title: "[{visitor} Learns the Trade|A Lesson for {visitor}]"
    beats:
      - what: "{a_visitor} wants to learn to {work}."
        opening: 'Along came {a_visitor}. "Please teach me to {work}," said {visitor}. "I have always'
      - what: "{hero} explains how to {work}."
        opening: '"The first rule of {working}," said {hero}, "is to'
        pause: true
      - what: "{visitor} tries, and makes a mess."
        opening: "{visitor} had a try, and at once [dropped|mixed up|forgot] the"
      - what: "{friend} cheers {visitor} up."
        opening: '{friend} sat down beside {visitor}. "On my first day, I'
        pause: true
      - what: "{hero} is in trouble, and {visitor} remembers the lesson."
        opening: "Later it was {hero} who got into trouble. {visitor} remembered the first rule, and quickly"
      - what: "{hero} gives {visitor} {a_thing}."
        opening: '"Now you know how to {work}," said {hero}, and gave {visitor} {a_thing}. "Use it when'
  - title: "[{hero} Against {visitor}|The Contest at {place}]"
    beats:
      - what: "{a_visitor} claims to be better at {working}."
        opening: 'Up strode {a_visitor}. "I can {work} better than you, and I will prove it at {place}. My secret is'
      - what: "{friend} helps {hero} to prepare."
        opening: '"Nobody knows more about {working} than you," said {friend}. "Remember the time you'
      - what: "{hero} gets ready."
        opening: "{hero} packed everything that it takes to {work}: a"
        pause: true
      - what: "At {place}, {visitor} shows off, and it goes wrong."
        opening: "At {place}, {visitor} went first. It all looked splendid, until the"
      - what: "{hero} puts it right."
        opening: "{hero} had not spent years {working} for nothing, and knew just what to do. First,"
      - what: "{visitor} admits defeat."
        opening: '"You win," said {visitor}, handing over {a_thing}. "Will you show me how you'
  - title: "[Lost Without {thing}|No Work Without {thing}]"
    beats:
      - what: "{hero} cannot {work}, because {a_thing} is broken."
        opening: 'There was a crack. {hero} always kept {a_thing} at hand, and now it lay in pieces. "How can I {work} without it? I need it to'
      - what: "{friend} offers something else."
        opening: '"Try this instead," said {friend}, holding out a'
        pause: true
      - what: "{hero} asks {a_visitor} at {place} for another."
        opening: 'At {place}, {hero} asked {a_visitor} for another. "There are none left," said {visitor}. "But tell me, why do you {work}?" {hero} thought about it. "Because'
        pause: true
      - what: "{hero} finds a new way to {work}."
        opening: "On the way home, {hero} thought of a new way to {work}. All it took was a"
      - what: "The new way is better."
        opening: "It worked even better than the old way. Soon the"
  - title: "[A Visit from {visitor}|{visitor} Takes Notes]"
    beats:
      - what: "{a_visitor} comes to judge the work of {hero}."
        opening: 'There stood {a_visitor}, looking stern. "I am here to judge whether you are fit to {work}. Show me your'
      - what: "Something goes wrong at the worst moment."
        opening: "{hero} had hardly begun when the"
      - what: "{friend} tries to hide the mess."
        opening: "{friend} tried to hide the mess behind a"
        pause: true
      - what: "{hero} tells the truth about {working}."
        opening: '"The truth is," said {hero}, "that the hardest part of {working} is'
        pause: true
      - what: "{hero} puts it right while {visitor} looks on."
        opening: "Then, while {visitor} looked on, {hero} put it all right by"
      - what: "{visitor} gives the verdict."
        opening: '"You may go on {working}," said {visitor} at last. "I have never seen such'

# A guest comes to a lone hero, when the plot needs two.
arrivals:
  - what: "{a_visitor} comes by, and stays for the day."
    opening: '{a_visitor} [came by|was passing], and stayed to keep {hero} company for the day. "[I am on my way to|I have never seen]'

beginnings:
  - "was [busy|hard at work on the]"
  - "[opened|looked out of] the window and saw"
  - "was just about to"
  - "sat down to eat a"
  - "was trying to fix the"
  - "was tidying up the"
  - "was busy {working}, as usual. [Today the|First came the]"
  - "was getting ready to {work}, and reached for the"

detours:
  - what: "{hero} and {friend} talk about what to do next."
    opening: '"[What now|What should we do|Any ideas]?" asked {hero}. {friend} [thought for a moment|looked around|frowned]. "'
  - what: "{friend} admits a worry, and {hero} answers."
    opening: '{friend} [had gone quiet|hung back]. "[I am worried about|What if we|I keep thinking about]'
  - what: "{hero} tells {friend} a memory."
    opening: '"This reminds me of something," {hero} told {friend}. "[Once, when I|Years ago, I|My grandmother]'
  - what: "They stop for something to eat."
    opening: "{hero} was [getting hungry|too hungry to think], so {friend} [unwrapped|brought out|found] a"
  - what: "A noise startles them, but it is harmless."
    opening: "Something [rustled|clattered|moved] behind them. {hero} [spun around|froze], but it was only a"
  - what: "{friend} does something clumsy."
    opening: "{friend} [took a step back|tried to help] and [bumped into|knocked over|tripped over] a"
  - what: "{hero} stops to look and listen."
    opening: "{hero} [stood still|paused] and [listened|looked up]. [Somewhere nearby, a|High above, a|Far off, a]"
  - what: "{hero} and {friend} disagree, and {hero} decides."
    opening: '"[I do not like this|This is a bad idea|We are wasting time]," said {friend}. "We should'
  - what: "{friend} makes {hero} laugh."
    opening: '{friend} tried to cheer {hero} up. "[Do you remember when|Did I ever tell you about]'
  - what: "{hero} notices a small thing that was missed before."
    opening: '"Wait," said {hero}, pointing. "[Look at that|Do you see that|What is that]'
  - what: "{hero} remembers some good advice."
    opening: '{hero} remembered an old piece of advice: "[Never|Always|When in doubt,]'
  - what: "{hero} has a doubt, and goes on."
    opening: "For a moment {hero} wanted to give up. [What if the|But then the]"

endings:
  - what: "The last scene: {hero} and {friend} go home and talk about the day."
    opening: 'It was late when {hero} and {friend} [settled down|sat down] at {home}. "[What a day|We did it]," said {friend}. "'
  - what: "The last scene: a quiet meal at {home}."
    opening: "That night at {home}, {hero} and {friend} [shared a|drank hot|finished the last of the]"
  - what: "The last scene: {hero} writes one line about the day."
    opening: 'That night at {home}, {hero} opened the diary and wrote, "Today'
  - what: "The last scene: {hero} and {friend} say good night."
    opening: '"Same time tomorrow?" asked {friend}, when it was all over. {hero} [laughed|smiled]. "'
  - what: "The last scene: {hero} rests at {home} and thinks about the day."
    opening: "It was late when {hero} sat down at {home}. The best part of the day had been"

last_words:
  - "Then {hero} [put out the lamp|closed the door|hung up a coat], and [all was quiet|the day was done|that was that]."
  - "And [so ended|that was the end of] a [long|strange|busy] day at {home}."
  - "{friend} [laughed about it|told the story|talked of nothing else] for [a week|days|a month] afterward."

sleepy_endings:
  - what: "The last scene: {hero} and {friend} go to bed."
    opening: "That night at {home}, {hero} [yawned and|pulled up the blanket and|curled up under a]"
  - what: "The last scene: {hero} and {friend} say good night."
    opening: 'The moon rose over {home}. "Good night, {hero}," [whispered|murmured] {friend}. "'
  - what: "The last scene: {hero} goes to bed."
    opening: "Back at {home}, {hero} [snuggled down and thought about the|gave a great yawn and]"

sleepy_last_words:
  - "[Soon|Before long|In no time at all], {hero} was [fast|sound] asleep."
  - "And one by one, everyone at {home} [fell asleep|drifted off to sleep]."
