# Each key lists the words for one kind. `tall` is in hundredths of a grown person; small animals
# are enlarged, as picture books do. As nature made it, a kind is `art` (a Twemoji figure) or
# `layers` (a drawing of ours, whose first colour is the coat, with a face put in at `eyes`).
# Upright, it has a `face` from `heads.yaml`, a `skin` and perhaps a `tail`. A `pet` gets up only
# for clothes or a trade. `head` is where a hat sits, from tail (0) to nose (1), or 0 for none.
# `coats` are the colours that it comes in.
monkey ape chimp chimpanzee lemur baboon gibbon: {art: 🐒, tall: 50, head: 0.72, face: monkey, skin: a06c44, tail: long}
orangutan: {art: 🦧, tall: 68, head: 0.5}
dog puppy pup hound terrier spaniel collie sheepdog beagle retriever labrador corgi dachshund dalmatian bulldog pug mutt greyhound: {art: 🐕, tall: 48, head: 0.76, coats: d99e82 e8c070 8a6a58 e6e2da, face: dog, skin: d8a070, tail: long, pet: yes}
poodle: {art: 🐩, tall: 50, head: 0.72}
cat kitten kitty tomcat tabby siamese: {art: 🐈, tall: 42, coats: f5a54a 9aa4b4 ece6dc 5a5668, face: cat, skin: f5a54a, tail: long, pet: yes}
tiger: {art: 🐅, tall: 52, head: 0.86, face: tiger, skin: f49838, tail: long}
leopard cheetah jaguar panther lynx cougar puma bobcat: {art: 🐆, tall: 48, head: 0.86}
donkey mule: {art: 🫏, tall: 80, head: 0.76}
horse pony mare stallion foal: {art: 🐎, tall: 96, coats: c1694f e2d8cc 7a5648 d8a860}
bison yak: {art: 🦬, tall: 84}
ox oxen bull: {art: 🐂, tall: 76, head: 0.84}
buffalo: {art: 🐃, tall: 80}
cow calf cattle: {art: 🐄, tall: 76, head: 0.84, face: cow, skin: f4f0ec, pet: yes}
pig piglet hog: {art: 🐖, tall: 44, head: 0.72, face: pig, skin: f8b8bc, pet: yes}
ram: {art: 🐏, tall: 54}
sheep lamb ewe: {art: 🐑, tall: 52, head: 0.72, face: sheep, skin: f4f0e8, tail: puff, pet: yes}
goat: {art: 🐐, tall: 64, head: 0.78, face: goat, skin: e4dcd0, pet: yes}
camel dromedary: {art: 🐪, tall: 112, head: 0.84}
llama alpaca: {art: 🦙, tall: 98}
giraffe: {art: 🦒, tall: 135, head: 0.74}
elephant: {art: 🐘, tall: 108, head: 0.7, face: elephant, skin: a4b0c0}
mammoth: {art: 🦣, tall: 112, head: 0.68}
hippo hippopotamus: {art: 🦛, tall: 62, head: 0.7}
mouse mice dormouse vole shrew: {art: 🐁, tall: 30, head: 0.6, coats: d8dce4 c8a888 a0a0b0, face: mouse, skin: c0c0cc, tail: thin}
rat possum opossum: {art: 🐀, tall: 34, head: 0.66, face: mouse, skin: 8c8490, tail: thin}
squirrel chipmunk: {art: 🐿, tall: 40, head: 0.76, face: squirrel, skin: c8703c, tail: plume}
beaver capybara wombat marmot groundhog platypus: {art: 🦫, tall: 42, head: 0.72, face: beaver, skin: 946040, tail: flat}
bat: {art: 🦇, tall: 36, head: 0.5, moves: flies}
skunk: {art: 🦨, tall: 42}
kangaroo wallaby: {art: 🦘, tall: 90, head: 0.82}
badger wolverine: {art: 🦡, tall: 34, head: 0.76, face: badger, skin: 80848c}
turkey: {art: 🦃, tall: 48, head: 0.84}
hen chicken rooster cockerel quail pheasant: {art: 🐓, tall: 42, coats: e6e8ec d08850 e8c890}
chick duckling canary: {art: 🐤, tall: 28, head: 0.7}
bird robin sparrow wren finch songbird nightingale bluebird hummingbird woodpecker kingfisher lark swallow jay cardinal starling: {art: 🐦, tall: 27, head: 0.68, coats: d85848 5890d0 b08058}
penguin puffin: {art: 🐧, tall: 52, head: 0.5}
dove pigeon gull seagull albatross: {art: 🕊, tall: 36, head: 0.76, moves: flies}
duck mallard: {art: 🦆, tall: 36, head: 0.7}
swan: {art: 🦢, tall: 50, head: 0.76}
owl owlet: {art: 🦉, tall: 42, head: 0.5}
dodo kiwi: {art: 🦤, tall: 52, head: 0.7}
flamingo: {art: 🦩, tall: 80, head: 0.82}
peacock: {art: 🦚, tall: 66, head: 0.5}
parrot macaw toucan cockatoo budgie: {art: 🦜, tall: 42, head: 0.68}
crow raven magpie blackbird jackdaw: {art: 🐦‍⬛, tall: 32, head: 0.68}
goose geese gosling pelican: {art: 🪿, tall: 54, head: 0.76}
phoenix firebird: {art: 🐦‍🔥, tall: 70, head: 0.5, moves: flies}
crocodile alligator: {art: 🐊, tall: 46, head: 0.62}
turtle tortoise terrapin: {art: 🐢, tall: 32, head: 0.86}
lizard gecko newt salamander chameleon iguana: {art: 🦎, tall: 36}
snake serpent python cobra eel: {art: 🐍, tall: 44, head: 0.62}
dinosaur brontosaurus diplodocus sauropod stegosaurus: {art: 🦕, tall: 135, head: 0.82}
tyrannosaurus rex raptor: {art: 🦖, tall: 120, head: 0.72}
whale orca narwhal: {art: 🐋, tall: 85, head: 0.7, moves: swims}
dolphin porpoise: {art: 🐬, tall: 62, head: 0.62, moves: swims}
seal walrus manatee sealion: {art: 🦭, tall: 52, head: 0.78}
fish salmon trout cod herring sardine minnow carp tadpole tuna catfish koi: {art: 🐟, tall: 30, head: 0.66, moves: swims}
goldfish angelfish clownfish: {art: 🐠, tall: 34, head: 0.66, moves: swims}
pufferfish blowfish: {art: 🐡, tall: 32, head: 0.66, moves: swims}
jellyfish: {art: 🪼, tall: 46, head: 0.5, moves: swims}
squid cuttlefish: {art: 🦑, tall: 58, head: 0.5, moves: swims}
shrimp prawn krill: {art: 🦐, tall: 28, head: 0.5, moves: swims}
crab: {art: 🦀, tall: 34, head: 0.5}
lobster crayfish: {art: 🦞, tall: 42, head: 0.5}
snail slug: {art: 🐌, tall: 30, head: 0.4}
caterpillar grub centipede: {art: 🐛, tall: 30}
beetle bug insect: {art: 🪲, tall: 30, head: 0.5}
grasshopper cricket locust mantis: {art: 🦗, tall: 28}
cockroach: {art: 🪳, tall: 30, head: 0.5}
scorpion: {art: 🦂, tall: 34, head: 0.6}
mosquito gnat: {art: 🦟, tall: 28, head: 0.5, moves: flies}
housefly bluebottle: {art: 🪰, tall: 26, head: 0.5, moves: flies}
worm earthworm bookworm: {art: 🪱, tall: 28}
germ microbe amoeba: {art: 🦠, tall: 34, head: 0.4}
snowman snowmen: {art: ⛄, tall: 84, head: 0}
teddy: {art: 🧸, tall: 44, head: 0.5}

gorilla: {face: monkey, tall: 98, skin: 4a5058}
raccoon tanuki redpanda: {face: raccoon, tall: 44, skin: 8c98a4, tail: bushy}
lion lioness: {face: lion, tall: 72, skin: f4c050, tail: long}
moose elk: {face: moose, tall: 104, skin: 946040}
boar warthog tapir anteater: {face: boar, tall: 56, skin: 8c6450}
hamster gerbil chinchilla guineapig: {face: hamster, tall: 30, skin: f0b860}
koala: {face: koala, tall: 44, skin: 99aab5}
panda: {face: panda, tall: 64, skin: 3c4048}
frog toad: {face: frog, tall: 34, skin: 77b255}
alien martian: {face: alien, tall: 54, skin: 98d880, coats: 98d880 b898e0 78c8e0}

octopus octopuses kraken:
  tall: 62
  head: 0.5
  eyes: -8,64,2.1
  coats: b078d0 f08868 e880a8 68b8c0
  layers: |
    b078d0 o 0,66,30,33; - 11 -14,42 -18,16 -28,6 -36,10; - 11 14,42 18,16 28,6 36,10; - 10 -22,46 -40,30 -52,32 -54,44; - 10 22,46 42,36 52,44 50,58
    9c64bc - 10 -4,38 -6,14 -12,5; - 10 5,38 7,14 13,5
    f8d8e8 o -41,28,1.8; o -50,30,1.8; o 43,33,1.8; o 52,40,1.8; o -26,5,1.8; o 27,5,1.8
    glass o -12,86,8,5
ghost phantom spectre specter spirit poltergeist:
  tall: 66
  head: 0.5
  moves: flies
  eyes: -6,68,2.4
  layers: |
    eef4fc ~ -34,2! -30,50 -24,86 2,100 27,86 32,50 34,2! 23,12 12,0! 0,12 -11,0! -22,12; - 12 28,48 44,58; - 12 -28,48 -42,40
fox vixen kitsune:
  face: fox
  skin: ee7228
  tail: bushy
  tall: 54
  head: 0.7
  layers: |
    ee7228 ~ -10,2! -35,0 -58,8 -70,28 -66,52! -52,38 -38,24 -15,20!; ~ -20,0! -27,16 -20,38 -4,56 0,70! 22,66! 25,50 20,30 19,6 25,0!
    ee7228 ~ -3,66 -2,80! -1,102! 11,86! 15,86! 22,101! 25,82! 30,75 44,70! 40,65 26,60 10,58
    fff4e4 ~ -66,52! -70,30 -66,18! -61,27! -55,23! -54,31! -47,32! -54,40; ~ 43,69! 38,64 26,59 25,48 19,32! 12,48 10,62 6,70! 22,68
    shade ~ -8,30! 5,22 7,6! 11,0! 11,22 2,31
    38202a 12,18 19.5,18 19,5 25,0 12,0; o 43,70,2.4; o 23,76,1.8; 1,96 8,86 1,84
wolf wolves coyote husky werewolf jackal hyena dingo:
  face: fox
  skin: 8890a4
  tail: bushy
  tall: 62
  head: 0.7
  layers: |
    8890a4 ~ -15,2! -35,0 -52,8 -57,26! -42,16 -20,16!; ~ -22,0! -28,16 -20,38 -8,56 -6,72! 22,70! 26,50 20,30 19,6 25,0!
    8890a4 ~ -8,62 -6,82! -3,102! 8,88! 13,88! 19,101! 24,85! 31,79 46,76! 44,67 28,61 10,58
    eef0f4 ~ 45,72! 42,66 27,59 26,48 19,30! 12,46 8,58 2,68! 24,70
    shade ~ -8,30! 5,22 7,6! 11,0! 11,22 2,31; -2,96 4,87 -3,85
    24222e o 45,75,2.8; o 22,79,1.8
rabbit bunny hare:
  face: rabbit
  skin: dcc8b8
  tail: puff
  tall: 48
  head: 0.84
  coats: dcc8b8 f2eee8 b08c70 a8a8b4
  layers: |
    dcc8b8 ~ -26,0! -34,18 -22,40 2,48 20,42 20,20 18,7 26,0!; ~ 4,54 14,67 30,62 39,50 28,42 10,42
    dcc8b8 ~ 12,62! 0,78 -4,98 9,88 19,64!; ~ 17,64! 15,84 20,100 26,84 24,62!
    shade ~ -16,26! -2,22 0,6! 8,0! 3,8! 1,24
    fffaf2 o -36,14,9
    e89aa0 ~ 13,68! 4,80 0,93! 8,83; o 38,51,2.2
    2a2230 o 25,56,2.2
hedgehog porcupine echidna armadillo pangolin:
  face: hedgehog
  skin: e8c8a0
  tail: spines
  tall: 32
  head: 0.62
  layers: |
    6a4838 -70,4 -86,22 -70,28 -82,48 -62,50 -68,74 -46,68 -44,92 -26,78 -14,100 -2,80 16,94 20,72
    e8c8a0 ~ 20,60 50,48 88,28! 60,10 40,0! -40,0!
    6a4838 -70,4 20,76 42,76 34,56 30,30 14,4
    241c24 o 87,29,6; o 54,34,4
deer stag fawn reindeer doe antelope gazelle caribou:
  tall: 105
  layers: |
    b0703e ~ -28,50 -10,52 8,53 15,62 17,72! 25,72! 25,58 22,42 12,33 -8,33 -26,35 -32,43; ~ 15,70 20,77 28,75 37,69! 35,66 24,65; ~ 18,74! 11,76 7,82! 15,80
    b0703e -31,44 -18,36 -26,20 -25,0 -28,0 -30,21 -28,30; -22,38 -13,36 -19,20 -15,0 -18,0 -23,20; 13,38 21,42 18,20 19,0 16,0 15,20; 6,36 13,36 10,19 9,0 6,0 7,19
    f0e0c8 20,76 22,76 20,85 27,93 19,87 17,92 20,101 15,93 8,99 15,90 17,86 8,88 18,83; ~ -29,50! -36,53! -33,44; o -18,46,1.1; o -10,47,1.1; o -13,42,1.1; o -3,45,1.1
    241c24 o 26,72,1; o 36,68,1.4
bear grizzly cub:
  face: bear
  skin: 96603c
  tall: 96
  head: 0.55
  coats: 96603c 74492f b88450
  layers: |
    96603c o -9,94,6; o 15,95,6; o 4,81,18,16; ~ -14,72 -26,46 -26,18 -14,8 16,8 26,22 24,48 16,72; - 15 -12,16 -12,7 -8,7; - 15 12,16 12,7 17,7; - 11 16,60 28,48 31,40
    dcb88c o 5,34,14,20; o 13,77,9,7; o -9,94,3; o 15,95,3
    shade - 11 -14,58 -20,44 -15,34
    241c24 o 16,80,3,2.2; o 3,85,1.6; o 15,86,1.6; - 1 10,74.5 13,73.5 16,74.5
dragon wyvern pterodactyl:
  tall: 112
  head: 0.84
  coats: c8504c 58a070 5880c8 9868c0
  layers: |
    c8504c ~ -8,4! -36,2 -58,14 -66,38! -52,24 -34,20 -14,28!
    a03c40 ~ -4,50! -14,74 -24,92! -44,84 -60,66! -48,66 -44,54! -34,57 -28,44! -18,46
    f6d488 -66,34 -73,48 -60,44; 10,92 2,104 17,96; 19,95 17,107 26,95; 4,84 -3,82 4,76; 4,73 -4,70 2,64
    c8504c ~ -14,0! -24,18 -14,44 2,62 6,82! 24,80! 22,60 28,36 22,12 30,0!; ~ 4,84 12,96 26,95 34,88 46,86 47,76 34,72 14,72; - 6 18,50 30,44 35,47
    f6d488 ~ 21,70! 22,58 28,36 21,10! 10,20 10,44
    shade ~ -14,28! 2,24 4,8! 12,0! 7,9! 5,26
    241c24 o 24,87,2; o 42,83,1; - 1 30,78 35,76.5 42,77
axolotl:
  tall: 38
  head: 0.74
  eyes: 34,60,2.5
  layers: |
    f8b8c4 ~ 10,46 -30,40 -64,42 -96,62! -84,28 -50,14 0,10 34,22; - 11 -30,20 -34,6 -26,6; - 11 18,20 18,6 27,6
    e8608c - 8 20,72 4,94; - 8 14,60 -8,72; - 8 14,48 -8,50; - 8 66,74 80,95; - 8 74,62 94,74; - 8 74,50 95,52
    f8b8c4 o 44,54,36,28
mole gopher:
  tall: 40
  head: 0.5
  layers: |
    5c5468 ~ -30,0! -38,36 -26,80 2,98 28,86 52,68! 32,58 34,26 28,0!
    8c8498 o 12,30,17,24
    f4a8b0 o 53,69,7; o 36,42,10,7; o -4,40,10,7; o -12,4,14,5; o 22,4,14,5
    18141c o 20,77,3.2
ant termite:
  tall: 40
  head: 0.8
  coats: a84c34 6a4840 c87038
  layers: |
    a84c34 o -44,38,28,21; o -4,40,16,13; o 30,58,22,20
    5a2c24 - 4 -12,34 -26,18 -30,2; - 4 -4,32 -2,16 -6,2; - 4 4,34 18,20 22,2; - 3 24,76 20,92 10,98; - 3 38,76 44,92 56,96
    ffffff o 37,62,7
    241c24 o 39,62,3.6; - 2 35,48 41,46 46,49
shark:
  tall: 56
  head: 0.72
  moves: swims
  layers: |
    7890a8 ~ -70,44! -30,62 20,72 66,60 90,42! 60,22 10,14 -36,24; ~ -8,66! -10,100! 26,68!; ~ -60,42! -94,82! -84,42! -92,12!
    eef2f6 ~ 89,41! 60,22 10,14 -30,23! 20,34
    607890 ~ 26,30! -2,0! 2,28!
    241c24 o 58,50,3.5; - 2 50,33 62,30 72,33; - 1.5 30,52 28,40; - 1.5 23,52 21,40
unicorn pegasus:
  tall: 108
  head: 0.72
  layers: |
    f6f0f8 ~ -34,54 -8,55 10,60 18,80! 32,78! 28,58 24,36 0,30 -30,32 -40,42; ~ 17,78 24,87 34,82 47,70 43,64 28,68; - 7 -31,38 -33,20 -31,3; - 7 -21,36 -21,3; - 7 10,36 9,3; - 7 19,38 21,3; 20,84 20,94 27,86
    e890c8 ~ 25,88! 12,82 8,68 0,56! 14,60 20,74; ~ -36,52! -50,48 -52,30 -58,16! -44,24 -40,42
    f8cc58 28,85 41,103 34,82; # -34.5,4 -27.5,0; # -24.5,4 -17.5,0; # 5.5,4 12.5,0; # 17.5,4 24.5,0
    241c24 o 32,77,1.5
zebra:
  tall: 92
  layers: |
    f2f0ec ~ -38,60 -8,61 10,66 18,88! 34,86! 30,62 26,40 0,33 -34,35 -44,47; ~ 18,86 26,95 37,90 51,76 46,70 30,75; - 8 -34,42 -36,22 -34,4; - 8 -23,40 -23,4; - 8 10,40 9,4; - 8 20,42 22,4; 21,92 21,103 29,94
    2c2a34 ~ 23,96! 12,86 4,64! 12,67 18,84; o 47,75,5; o 35,85,1.6; - 3 -43,54 -49,44 -49,30; -35,61 -29,61 -33,38; -23,61 -17,61 -20,38; -11,61 -5,62 -8,38; 1,63 7,65 5,40; 13,72 15,78 29,62; 17,82 18,86 30,72; # -38,5 -30,0; # -27,5 -19,0; # 5,5 13,0; # 18,5 26,0; # -40,24 -32,21; # -27,22 -19,19; # 5,22 13,19; # 17,24 25,21
rhino rhinoceros triceratops:
  tall: 74
  head: 0.66
  layers: |
    9aa0b0 ~ -66,60 -46,88 0,92 36,84 62,66 84,48 78,30 52,30 30,24 -50,22; [ -60,40 -38,0 5; [ 8,40 30,0 5; 30,82 30,102 44,80
    shade [ -32,24 -16,0 4; ~ 26,78! 20,54 32,30! 25,54
    f4ecd8 ~ 68,58! 80,72 86,92! 90,68 84,48!; 56,68 64,80 66,60
    241c24 o 54,54,2.8
sloth:
  tall: 56
  head: 0.55
  layers: |
    a88c70 o 0,32,26,32; o 4,76,25,22; - 13 18,50 34,30 34,8; - 13 -10,8 10,7
    f0e0c4 o 8,75,19,15
    6a5040 - 7 2,78 -6,73; - 7 15,78 23,73
    shade - 12 -16,50 -24,30 -16,14
    241c24 o 2,78,2; o 15,78,2; o 9,73,3,2; - 1.3 3,68 9,66 15,68
starfish:
  tall: 32
  head: 0.5
  eyes: -8,52,1.8
  layers: |
    f49058 - 20 0,46 0,90; - 20 0,46 40,60; - 20 0,46 -40,60; - 20 0,46 26,10; - 20 0,46 -26,10; o 0,46,24
seahorse:
  tall: 46
  head: 0.45
  moves: swims
  layers: |
    f4b448 o 2,84,14; - 7 10,82 30,76; ~ -8,78! -10,56 -8,34 -2,22! 6,30 18,46 8,72!; - 7 -2,30 -4,14 4,4 14,8 12,16
    e07848 -9,60 -26,64 -22,50 -26,40 -9,44; -10,90 -14,100 -4,96 0,104 6,97
    241c24 o 6,86,2.2
monster beast creature yeti troll ogre bigfoot slime blob:
  tall: 92
  head: 0.5
  coats: 7ab0d8 a888d0 78b880 e89070
  layers: |
    7ab0d8 ~ -26,12 -34,44 -26,78 0,90 26,78 34,44 26,12; [ -24,20 -4,0 6; [ 4,20 26,0 6; - 11 26,56 40,42 42,30; - 11 -28,56 -40,42 -40,30
    f8ecd0 ~ -22,80! -28,92 -24,102! -19,92 -12,87!; ~ 22,80! 28,92 24,102! 19,92 12,87!; o 3,30,18,15
    ffffff o -5,70,7; o 14,70,7
    241c24 o -3,70,3; o 16,70,3; ~ -10,57! 20,57! 14,49 4,47 -4,50
    ffffff -5,57 1,57 -2,52; 9,57 15,57 12,52
eagle hawk falcon vulture griffin gryphon:
  tall: 52
  head: 0.68
  layers: |
    8a6244 ~ 22,70! 26,44 14,18 -10,14! -44,4! -34,20! -16,52 -4,72!
    f4b838 - 3 0,15 0,2 8,2; - 3 10,17 11,2 19,2; ~ 22,92! 34,88 37,76! 31,80 22,79!
    fffaf0 ~ -6,66! -4,88 10,99 24,92 25,76 24,62! 16,66! 11,59! 4,66!
    5c4030 ~ 6,60! 8,36 -10,20 -34,16! -16,48
    241c24 o 17,87,2; - 1.2 13,91.5 22,89.5
heron stork egret ostrich emu:
  tall: 86
  head: 0.62
  layers: |
    b8c4d4 ~ 12,58 -2,62 -20,52 -32,36! -10,37 8,44; - 5.5 8,54 15,66 9,80 11,92; o 13,94,7,5
    e8a840 18,97 40,92 18,91; - 1.8 -6,39 -8,20 -6,1 2,1; - 1.8 0,40 2,20 0,1 8,1
    shade ~ 4,55! -4,42 -30,37! -14,52
    241c24 o 15,95,1.2; - 1.2 9,98 -2,96
otter weasel ferret stoat meerkat mongoose:
  face: otter
  skin: 946848
  tail: long
  tall: 56
  head: 0.72
  coats: 946848 b08860 7c5c4c
  layers: |
    946848 ~ -8,2! -30,1 -52,14! -30,13 -12,24!; ~ -14,2! -19,26 -10,58 -6,76! 18,76! 20,52 21,22 16,6! 25,0!; o 8,84,18,14; o -6,95,4; o 19,96,3.6; - 7 14,58 25,48
    f0dcc0 o 9,36,10,24; o 14,78,12,7.5
    shade - 7 -4,58 2,44 8,44
    241c24 o 17,83,3.4,2.4; o 5,88,1.8; o 21,89,1.7; - 0.9 12,77 17,76 21,77; - 0.5 24,80 35,82; - 0.5 24,78 34,75; - 0.5 7,80 -3,81
bee bumblebee honeybee wasp firefly:
  tall: 36
  head: 0.76
  moves: flies
  eyes: 22,46,2.3
  layers: |
    f8c838 o -14,36,40,29
    d8f0fc o -30,80,14,20; o -8,80,12,20
    40343c -52,40 -68,34 -52,30; ~ -38,59! -42,36 -38,13! -28,9! -32,36 -28,63!; ~ -16,65! -20,36 -16,7! -5,8! -9,36 -5,64!; ( 2.4 24,66 22,80 14,88; ( 2.4 38,66 44,80 52,86; o 14,88,4; o 52,86,4; - 3 -22,9 -24,1; - 3 0,10 2,1
    fcd860 o 30,42,27
butterfly moth dragonfly:
  tall: 44
  head: 0.5
  moves: flies
  eyes: -7,68,1.4
  coats: f09040 68a8e8 e880b0 b090e0
  layers: |
    f09040 ~ -4,46! -24,84 -56,90 -58,58 -34,42! -48,22 -34,4 -14,14; ~ 4,46! 24,84 56,90 58,58 34,42! 48,22 34,4 14,14
    fff4dc o -40,70,9; o 40,70,9; o -30,22,5; o 30,22,5
    584858 o 0,32,7,24; ( 1.8 -4,78 -7,92 -14,98; ( 1.8 4,78 7,92 14,98
    f8dcb8 o 0,66,15
ladybird ladybug:
  tall: 32
  head: 0.8
  eyes: 30,40,2.2
  layers: |
    e04838 ~ -62,14! -54,56 -18,78 18,58 28,14!
    40343c o -38,44,8; o -14,60,7; o -10,30,9; o -46,22,5; - 4 -42,14 -46,2; - 4 -18,14 -18,2; - 4 8,14 12,2; o 36,38,28; ( 2.6 34,62 34,78 26,88; ( 2.6 48,60 56,76 66,80; o 26,88,4; o 66,80,4
    f8dcb8 o 40,35,22
spider tarantula:
  tall: 36
  head: 0.5
  eyes: -10,58,2.2
  coats: 8878a8 a88060 7890a8
  layers: |
    50445c ( 4 -20,56 -50,76 -68,40; ( 4 -20,48 -48,54 -62,14; ( 4 -20,40 -40,34 -48,2; ( 4 -14,34 -24,22 -26,2; ( 4 20,56 50,76 68,40; ( 4 20,48 48,54 62,14; ( 4 20,40 40,34 48,2; ( 4 14,34 24,22 26,2
    8878a8 o 0,56,34,30
stingray manta:
  tall: 40
  head: 0.6
  moves: swims
  eyes: 2,48,2
  layers: |
    7898b8 ~ 10,76 36,62 72,66! 46,34 10,22 -26,34 -56,66! -18,62; ( 3 4,26 -12,8 -44,4
clam mussel scallop:
  tall: 32
  head: 0.5
  eyes: -10,42,2
  layers: |
    c8a0d0 ~ -46,44! -40,78 0,94 40,78 46,44!; ~ -50,24! -30,4 0,0 30,4 50,24!
    f8c8c0 o 0,38,42,20
    shade - 2 -26,80 -16,58; - 2 0,90 0,60; - 2 26,80 16,58
