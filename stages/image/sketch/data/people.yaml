# Parts face right. A body has its neck at 72; a head is a disc of radius 13 about 0,0.
parts:
  legs stand: |
    legs - 7 -5,38 -5,5; - 7 5,38 5,5
    shoes [ -9,5.5 3,0 2.7; [ 1.5,5.5 13,0 2.7
  legs walk: |
    legs - 7 -3,38 -7,20 -15,6; - 7 3,38 10,22 11,5
    shoes - 5.5 -17,6 -11,2.7; [ 7.5,5.5 19,0 2.7
  legs sit: |
    legs - 7 0,37 15,46 24,37; - 7 -2,36 14,36 29,36
    shoes - 5.5 31,35 33,42; - 5.5 24,35 29,35
  legs tail: |
    48b0a0 ~ -11,42! -10,20 -2,6 -18,6! -30,16! -27,4! -32,0! 0,0 11,18 11,42!
  far rest: "sleeve- - 6 8,65 13,53 13,43\nskin o 13,39.5,3.3"
  far out: "sleeve- - 6 8,65 16,54 25,58\nskin o 28,59.5,3.3"
  far hold: "sleeve- - 6 8,65 15,53 23,50\nskin o 26,49.5,3.3"
  far up: "sleeve- - 6 8,65 19,71 24,82\nskin o 25,85,3.3"
  far point: "sleeve- - 6 8,65 19,63 29,66\nskin o 32,67,3.3; - 1.8 33,68 38,69.6"
  far chin: "sleeve- - 6 8,64 17,55 14,65\nskin o 12.5,69,3.3"
  far hip: "sleeve- - 6 8,65 18,55 12,47\nskin o 10,45.5,3.3"
  near hip: "sleeve- - 6 -8.5,65 -18,55 -12,47\nskin o -9.5,45.5,3.3"
  near out: "sleeve- - 6 -8.5,65 -15,54 -23,58\nskin o -26,59.5,3.3"
  neck scarf: "tied - 6 -7,70 0,68 7,70; - 5 -4,68 -6,51\ntied+ # -8.3,55 -3.2,53.4"
  neck tie: "fffaf0 -4,72 7,72 2,62\ntied 0.4,69 3.6,69 4.4,55 2,52 -0.4,55"
  neck beads: f8d060 o -4,68,1.3; o -2,65.4,1.3; o 1,64,1.3; o 4,65,1.3; o 6,67.6,1.3; o 1,61,2
  bag satchel: "7c5434 - 1.6 7,69 -10,44\na87448 [ -17,46 -4,34 2\n7c5434 [ -17,46 -4,41 2"
  near rest: "sleeve- - 6 -8.5,65 -13,53 -12,43\nskin o -11.5,39.5,3.3"
  near hold: "sleeve- - 6 -8,65 -7,52 6,48\nskin o 9.5,47.5,3.3"
  near up: "sleeve- - 6 -8.5,65 -19,71 -24,82\nskin o -25,85,3.3"
  outfit shirt: |
    legs [ -9.5,42 9.5,30 4
    coat ~ -4,72! -11,66 -11.5,37! 11.5,37! 11,66 4,72!
    trim # -11.6,56 11.6,53; # -11.7,49 11.7,46
  outfit dress: |
    coat ~ -4,72! -10,66 -9,50! -18,20! 0,17 18,20! 9,50! 10,66 4,72!
    trim # -9.3,52 9.3,48.5; o -2,70,4,2.6; o 4,70,4,2.6; - 2 -16.5,23 0,20.5 16.5,23
  outfit coat: |
    coat ~ -4,72! -11,66 -12,46 -15,22! 0,20 14,22! 12,46 11,66 4,72!
    coat- - 0.8 3,68 3,21; o 6,58,1.1; o 6,50,1.1; o 6,42,1.1
    trim -6,72 3,72 -2,63; 3,72 8,71 7,64
  outfit robe: |
    coat ~ -4,72! -11,66 -13,40 -17,3! 0,2 16,3! 13,40 11,66 4,72!
    trim - 2.6 -12,46 0,44 12,46; - 2 -15.5,6 0,5 14.5,6; - 2.4 -5,71 2,62 6,71
  outfit apron: |
    coat ~ -4,72! -11,66 -11.5,34! 11.5,34! 11,66 4,72!
    fff8ec ~ -4,63! -5,50! -10,48! -11,22! 1,20 13,22! 11.5,48! 8,50! 8,63!; - 1.4 -3.5,63 -4,71; - 1.4 7.5,63 5,71
    shade [ -3,40 7,33 2
  outfit overalls: |
    coat ~ -4,72! -11,66 -11.5,40! 11.5,40! 11,66 4,72!
    legs [ -11.5,48 11.5,30 4; # -5,60 8,46; - 2 -4,60 -6,70; - 2 7,60 6.5,70
    f8d060 o -3,58,1.1; o 6,58,1.1
  outfit whites: |
    f6f6f2 ~ -4,72! -11,66 -12,46 -14,22! 0,21 14,22! 12,46 11,66 4,72!
    coat -3,72 6,72 6,36 0,36
    485068 - 1 -4,70 -5,58 -2,54; o -2,53,1.8
  outfit armour: |
    coat ~ -6,72! -16,50 -22,14! -2,14!
    c4ccd8 ~ -4,72! -12,66 -11,44! -13,30! 13,30! 11,44! 12,66 4,72!
    coat 0,64 9,64 9,52 4.5,47 0,52; # -11,45 11,42
  outfit spacesuit: |
    9aa3b8 [ -21,70 -6,42 4
    f4f4f8 [ -12,72 12,32 7
    coat # -12,44 12,40; [ -3,63 9,52 2; - 4 -7,71 7,71
  outfit fur: |
    skin ~ -5,72! -11,62 -14,42 -9,28 9,28 14,42 11,62 5,72!
    skin+++ o 3,46,8,13
    cloth - 6 -7,69 0,67.6 7,69; - 5 -4,67 -6,54
  outfit tin: |
    coat [ -14,70 14,30 4
    26305a [ -6,62 10,48 2
    light o -2,55,1.8; o 2.5,55,1.8; o 7,55,1.8
    coat- # -14,39 14,36
  outfit barrel: |
    coat o 0,49,17,22
    coat+ o 3,50,9
    light o 3,50,4.5
  outfit cone: |
    coat ~ -8,71! -18,22! 0,19 18,22! 8,71!
    coat+ # -13,46 13,42; # -15,36 15,32
    light o 2,58,3.5
  tail thin: f0a8a8 - 2.2 -10,34 -22,28 -30,34 -31,46 -36,52
  tail long: skin- - 4.6 -10,34 -22,32 -28,42 -27,56 -31,62
  tail bushy: "skin ~ -8,32! -24,24 -38,36 -38,62! -28,50 -10,44!\nskin++++ ~ -38,62! -40,46! -35,48! -32,45! -29,51"
  tail plume: skin- ~ -8,30! -26,30 -30,56 -42,66 -34,86 -18,78 -14,54
  tail puff: skin++++ o -15,34,6.5
  tail flat: skin-- ~ -8,36! -20,16 -36,4 -34,18 -14,42!
  tail spines: 6a4838 -2,76 -16,80 -14,70 -27,68 -19,59 -30,52 -20,47 -27,36 -16,36 -17,24 -6,30
  head person: |
    skin- [ -3,-8 4,-17 2
    skin o 0,0,13,13.4
    blush o -1.5,-4.6,2.8,2; o 10,-4.6,2,1.9
    skin- - 1.5 6,-1.4 7,-3 5.6,-3.4
  head box: |
    68748c # -3,-8 3,-17; - 1.4 0,12 0,19; [ -18,4 18,-4 2
    light o 0,20,2.4
    coat+ [ -15,13 15,-12 4
    e8f4f4 [ -6,8 14,-9.5 3
  head dome: |
    68748c # -3,-8 3,-17; - 1.4 -7,10 -12,19; - 1.4 7,10 12,19
    trim o -12,19,2.2; o 12,19,2.2
    coat+ ~ -16,-12! -14,6 0,15 14,6 16,-12!
    e8f4f4 o 4.5,-1.5,10,8.5
  head can: |
    68748c # -3,-8 3,-17
    trim -7,15 0,25 7,15
    coat+ [ -11,16 14,-13 2
    e8f4f4 [ -4,7 13,-10 2
  face calm: "eyes o 1,0.6,1.6,2; o 9,0.6,1.5,2\nffffff o 1.5,1.3,0.55; o 9.5,1.3,0.55\n8a3c3c - 1 2.6,-7 5,-8 7.6,-7"
  face talk: "eyes o 1,0.6,1.6,2; o 9,0.6,1.5,2\nffffff o 1.5,1.3,0.55; o 9.5,1.3,0.55\n7a2c34 ~ 2,-6.2! 8.2,-6.2! 7,-9 4,-9.3"
  face glad: "eyes - 1.1 -1,0 1,1.6 3,0; - 1.1 7.3,0 9,1.6 10.7,0\n7a2c34 ~ 1,-5.8! 9,-5.8! 7.5,-9.4 3.5,-9.8"
  face sad: "eyes o 1,0,1.4,1.6; o 9,0,1.3,1.6; - 0.8 -1.6,2.8 2.4,4.4; - 0.8 7.6,4.4 11,2.8\n8a3c3c - 1 2.6,-8.4 5,-7.2 7.6,-8.4"
  face cross: "eyes o 1,0,1.4,1.6; o 9,0,1.3,1.6; - 0.9 -1.6,4.2 2.8,2.6; - 0.9 7.2,2.6 11,4.2\n8a3c3c - 1 2.6,-7.8 7.6,-7.6"
  face amazed: "ffffff o 1,0.8,2.5; o 9,0.8,2.3\neyes o 1.3,0.8,1.4; o 9.3,0.8,1.3\n7a2c34 o 5,-8,1.8,2.3"
  face asleep: "eyes - 1 -1,0.6 1,-0.6 3,0.6; - 1 7.3,0.6 9,-0.6 10.7,0.6\n8a3c3c - 1 3.6,-7.6 6.6,-7.6"
  brows calm: hair- - 0.8 -1,4 1,4.7 2.8,4.2; - 0.8 7.4,4.2 9,4.7 10.8,4
  brows talk: hair- - 0.8 -1,4.4 1,5.3 2.8,4.8; - 0.8 7.4,4.8 9,5.3 10.8,4.4
  lashes female: "eyes - 0.7 -0.4,1.4 -2.2,2.4; - 0.7 10.4,1.4 12,2.4"
  mark freckles: skin-- o -2.6,-3,0.4; o -0.6,-3.8,0.4; o -2.2,-5,0.4; o 10,-3.2,0.4; o 11.4,-4.4,0.4
  mark patch: 2a2030 o 1,0.6,3.2,3; - 0.8 -12,-1 1,3 9,9
  behind ringlets: hair o -1,5,16,14; o -14,2,6; o -16,-7,6; o -15,-16,6; o -10,-22,5; o 13,0,5; o 14,-9,5; o 13,-17,5; o -10,13,6; o 2,16,6; o 11,11,5
  behind long: hair ~ -2,15 -14,8 -17,-10 -18,-26! -4,-25 12,-20! 14,-2 11,10
  behind bob: hair ~ -1,15 -14,8 -16,-11! 0,-12 15,-11! 13,8
  behind bun: hair o -8,15,6.5
  behind curly: hair o -1,5,17,15; o -13,-3,6; o -14,9,6; o -6,17,6; o 5,17,6; o 12,11,5.5
  behind plaits: "hair - 6 -12,0 -17,-9 -16,-20; - 6 11,0 16,-9 16,-19\ntrim o -16,-17,3.3,1.6; o 16,-16,3.3,1.6"
  behind ponytail: "hair ~ -10,10! -20,10 -23,-4 -22,-18! -16,-8 -12,2!\ntrim o -13.5,7.5,2.4"
  hair fringe: hair ~ 13.4,3! 10,12 0,15.4 -11,10 -14,-1 -10,-8! -7,0 -2,5 5,8.5! 9,5.5
  hair short: "hair ~ 13,5! 12,13 2,16 -10,12 -14,2 -11,-6! -7,-1! -5,6! 4,6.5\nskin o -8.5,-2,2.8"
  hair spiky: "hair 13,5 16,12 10,12 10,18 4,15 0,19.5 -3,15 -10,16 -10,11 -15,8 -13.5,0 -11,-6 -7,-1 -5,6 0,8 3,5.5 7,8\nskin o -8.5,-2,2.8"
  hair bald: "hair ~ -7,6! -12.5,6 -14,-1 -11,-7! -7,-2\nskin o -7.5,-2,2.8"
  beard full: hair ~ -8,-3! -8,-13 3,-22 12,-13 13,-3! 9,-5 5,-4.4 -1,-6
  beard moustache: hair ~ 5,-4! 9,-4.4 12,-7! 5,-6 -2,-7! 1,-4.4
  glasses round: 38303c - 0.8 -2.6,0.6 -1.5,3.2 1,4.2 3.5,3.2 4.6,0.6 3.5,-2 1,-3 -1.5,-2 -2.6,0.6 -9,1.6; - 0.8 5.6,0.6 6.6,3.2 9,4.2 11.5,3.2 12.6,0.6 11.5,-2 9,-3 6.6,-2 5.6,0.6 4.6,0.6
  wings fairy: glass o -21,70,13,16; o -20,46,10,11; o -21,70,10,13; o -20,46,7,8
  hat chef: "fffdf6 # -10,20 10,9; o -9,23,7; o 0,26,8; o 9,23,7\nshade # -10,12 10,11"
  hat crown: "f8c848 -10,10 -12,24 -5,17 0,26 5,17 12,24 10,10\nd84858 o 0,14,1.8"
  hat pointed: "cloth ~ -12,10! -5,24 -6,38! 5,26 12,10!; o 0,10,20,3.2\ntrim -11,12 -9.5,15.5 10,15.5 11.5,12"
  hat brim: "cloth ~ -11,9! -9,20 0,19 9,20 11,9!; o 1,9.5,20,2.8\nshade # -10.8,14 10.8,11.6"
  hat straw: "ecc878 ~ -11,9! -7,19 7,19 11,9!; o 0,9.5,22,3\ncloth # -10.6,14 10.6,11.6"
  hat cap: "cloth ~ -13,7! -9,16 2,18 11,14 13,7!\ncloth- - 2.6 6,7.5 20,7"
  hat peaked: "f4f4f0 ~ -12,9! -15,17 2,20 16,17 12,9!\n28304c # -12.4,11.5 12.4,7.5; - 2.4 6,7.5 18,6.5\nf8c848 o 6,14.5,2"
  hat pirate: "2c2838 ~ -21,9! -13,15 -7,23 7,23 13,15 21,9! 0,8\nf4f0e4 o 1,16,2.6; - 1 -3,11 5,13; - 1 -3,13 5,11"
  hat bobble: "cloth ~ -13,8! -9,18 0,21 9,18 13,8!\ncloth+ - 4 -12,8.5 12,8.5; o 0,23,4"
  hat top: "cloth- [ -9,28 9,10 1.5; o 0,10.5,16,2.4\ntrim # -9,16 9,12.5"
  hat bow: "cloth ~ 0,13! -11,22 -13,10; ~ 0,13! 11,22 13,10\ncloth- o 0,14,3"
  hat nurse: "fffdf6 -10,10 -12,19 12,19 10,10\n48a0c0 # -1,17.5 1,11.5; # -3,15.5 3,13.5"
  hat hard: "f8c030 ~ -13,7! -9,17 0,20 9,17 13,7!; - 2.6 -14,7 18,7\nlight o 9,13,2.6"
  hat helm: "cloth ~ 0,15! -3,25 -16,24 -20,14! -10,18\nc4ccd8 ~ -14,-9! -14,8 0,17 12,11 14,5! -5,5! -6,-9!"
  hat scarf: cloth ~ 13.6,3! 10,13 0,16.4 -12,11 -16,-4 -13,-18! 4,-20 12,-14! 2,-13.6 -6,-7 -5,4 4,8.6
  hat bubble: "glass o 0,1,20\nffffff - 1.4 -14,8 -11,13 -6,16"

# What a word says about its bearer. Later rows overrule earlier ones.
nouns:
  person stranger traveller traveler visitor friend neighbour neighbor villager customer guest keeper merchant shopkeeper clerk driver thief spy reporter musician singer dancer artist painter poet writer patient passenger owner student manager coach player leader worker boss courier messenger cousin assistant apprentice hunter tamer walker trainer trader vendor smuggler collector tourist resident citizen peasant servant official agent referee goalkeeper striker mapmaker cartographer journalist lawyer banker: {}
  man men nobleman businessman father dad papa uncle husband gentleman mr sir: {sex: male}
  woman women noblewoman businesswoman mother mum mom mama aunt wife lady mrs ms miss: {sex: female}
  child children kid orphan pupil twin baby toddler: {age: child}
  elder pensioner veteran: {age: old}
  teenager teen: {build: slim}
  boy son brother lad nephew grandson schoolboy: {sex: male, age: child}
  girl daughter sister lass niece granddaughter schoolgirl: {sex: female, age: child}
  grandfather grandpa grandad: {sex: male, age: old}
  grandmother grandma granny gran nana widow: {sex: female, age: old}
  baker chef cook: {hat: chef, outfit: apron}
  waiter waitress barista butcher innkeeper potter blacksmith tailor maid grocer barber: {outfit: apron}
  doctor dr vet veterinarian physician researcher scientist dentist surgeon chemist: {outfit: whites}
  nurse: {outfit: whites, hat: nurse}
  midwife: {sex: female, outfit: apron, hat: scarf}
  teacher librarian professor scholar inventor clockmaker watchmaker: {glasses: round}
  farmer gardener shepherd beekeeper: {outfit: overalls, hat: straw}
  mechanic engineer plumber carpenter janitor: {outfit: overalls, hat: cap}
  builder miner firefighter: {outfit: overalls, hat: hard}
  detective inspector sleuth sheriff explorer ranger: {outfit: coat, hat: brim}
  cowboy: {sex: male, hat: brim}
  captain sailor pilot conductor officer constable commander admiral policeman postman postwoman: {outfit: coat, hat: peaked}
  fisherman fishermen: {sex: male, outfit: coat, hat: bobble}
  pirate: {outfit: coat, hat: pirate}
  knight soldier guard warrior samurai viking: {outfit: armour, hat: helm}
  astronaut cosmonaut diver: {outfit: spacesuit, hat: bubble}
  king emperor: {sex: male, outfit: robe, hat: crown}
  queen empress: {sex: female, outfit: robe, hat: crown}
  prince: {sex: male, hat: crown}
  princess: {sex: female, outfit: dress, hat: crown}
  wizard sorcerer: {sex: male, age: old, outfit: robe, hat: pointed, beard: full}
  witch sorceress: {sex: female, outfit: robe, hat: pointed}
  magician ringmaster vampire: {outfit: coat, hat: top}
  mayor: {outfit: coat, hat: top}
  clown jester: {outfit: overalls, hat: bobble}
  monk priest senator judge: {outfit: robe}
  nun: {sex: female, outfit: robe, hat: scarf}
  gnome dwarf: {sex: male, size: small, hat: pointed, beard: full, build: stout}
  elf elves: {size: small, hat: pointed}
  goblin: {size: small, skin: 8cb868}
  zombie: {skin: a4bca0}
  giant: {size: huge, build: stout}
  fairy pixie: {sex: female, size: small, outfit: dress, wings: fairy}
  mermaid: {sex: female, legs: tail, outfit: shirt, style: long}
  robot android droid automaton bot cyborg: {made: metal}
bodies:
  old elderly aged ancient retired wrinkled: {age: old}
  tall lanky thin slim skinny slender wiry: {build: slim}
  stout plump round fat burly stocky big broad: {build: stout}
  tiny: {size: small}
marks:
  bald: {style: bald}
  curly curls afro: {style: curly}
  braid plait pigtail braided: {style: plaits}
  ponytail: {style: ponytail}
  bun: {style: bun}
  beard bearded: {beard: full}
  moustache mustache: {beard: moustache}
  glasses spectacles goggles monocle bespectacled: {glasses: round}
  freckle freckled: {mark: freckles}
  eyepatch patch: {mark: patch}
  satchel backpack rucksack bag: {bag: satchel}
neckwear:
  scarf muffler neckerchief bandana: {neck: scarf}
  tie necktie cravat: {neck: tie}
  necklace pendant locket beads whistle: {neck: beads}
clothes:
  shirt jumper sweater vest waistcoat cardigan hoodie pyjamas pajamas: {outfit: shirt}
  dress skirt gown frock pinafore: {outfit: dress}
  coat raincoat jacket overcoat parka uniform suit trenchcoat: {outfit: coat}
  robe cloak toga tunic kimono sari cape shawl: {outfit: robe}
  apron: {outfit: apron}
  overalls dungarees jumpsuit: {outfit: overalls}
  armour armor: {outfit: armour}
  spacesuit: {outfit: spacesuit}
  scrubs labcoat: {outfit: whites}
  jersey tracksuit blouse jeans trousers shorts: {outfit: shirt}
hats:
  hat fedora: {hat: brim}
  cap beret: {hat: cap}
  beanie: {hat: bobble}
  crown tiara: {hat: crown}
  ribbon: {hat: bow}
  headscarf hijab hood veil: {hat: scarf}
  helmet: {hat: helm}
  tricorn: {hat: pirate}
  sombrero sunhat bonnet: {hat: straw}
  turban: {hat: scarf}
# The word before "hat".
kinds of hat:
  hard: hard
  top bowler tall: top
  straw sun: straw
  chef baker: chef
  pirate: pirate
  captain sailor: peaked
  woolly woolen woollen knitted wool fur: bobble
  pointed pointy witch wizard: pointed
colours:
  red scarlet crimson: d4483e
  orange ginger rusty copper auburn: e8803a
  yellow gold golden brass blond blonde mustard: f2bc3c
  green emerald olive: 58a060
  teal turquoise: 38a4a4
  blue: 4884d0
  navy indigo: 384c8c
  purple violet lilac: 9064c0
  pink: f094b4
  brown tan chestnut: 946444
  grey gray silver: a4acb8
  white cream polar snowy arctic: f0eee8
  black: 3c3846
