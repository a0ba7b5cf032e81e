# Parts face right. A body has its neck at 72; a head is a disc of radius 13 about 0,0.
parts:
  legs stand: |
    legs- - 7 5,38 5.4,6
    legs - 7 -5,38 -5.4,6
    shoes ~ 1.6,0! 1.8,6! 8,6 13.4,3.6 14,0!; ~ -9.4,0! -9,6! -3,6 2.4,3.6 3,0!
  legs walk: |
    legs- ( 7 -3,38 -7,21 -15,8
    legs ( 7 3,38 10,23 11,6
    shoes - 5.5 -17,7 -11.6,2.7; ~ 7.2,0! 7.4,6! 13.6,6 19,3.6 19.6,0!
  legs sit: |
    legs - 7 0,37 15,46 24,37; - 7 -2,36 14,36 29,36
    shoes - 5.5 31,35 33,42; - 5.5 24,35 29,35
  legs tail: |
    48b0a0 ~ -11,42! -10,20 -2,6 -18,6! -30,16! -27,4! -32,0! 0,0 11,18 11,42!
  far rest: "sleeve- ( 6 8,65 13,54 13.6,44\nskin o 13.6,39.6,3,3.6; ( 2 14,42 16.4,41 17.4,39"
  far out: "sleeve- ( 6 8,65 16,55 25,57.6\nskin o 28.6,59,3.8,2.8; ( 2 27,60 27.4,62.4 28.6,63.6"
  far hold: "sleeve- ( 6 8,65 14,54 23,50\nskin o 26.6,49.6,3.8,2.8; ( 2 25,51 25.6,53 27,54"
  far up: "sleeve- ( 6 8,65 19,70 25,81\nskin o 26,85.4,3.1,3.8; ( 2 25,84 22.6,85 21.4,87"
  far point: "sleeve- ( 6 8,65 19,63 29,66\nskin o 32,67,3.2,3; - 1.9 33,68 38,69.6"
  far chin: "sleeve- ( 6 8,64 17,56 15,64\nskin o 13,68.4,3,3.4"
  far hip: "sleeve- ( 6 8,65 18,55 12,47\nskin o 10,45.5,3.3,3"
  near hip: "sleeve- ( 6 -8.5,65 -18,55 -12,47\nskin o -9.5,45.5,3.3,3"
  near out: "sleeve- ( 6 -8.5,65 -15,55 -23,57.6\nskin o -26.6,59,3.8,2.8; ( 2 -25,60 -25.4,62.4 -26.6,63.6"
  neck scarf: "tied - 6 -7,70 0,68 7,70; - 5 -4,68 -6,51\ntied+ # -8.3,55 -3.2,53.4"
  neck tie: "fffaf0 -4,72 7,72 2,62\ntied 0.4,69 3.6,69 4.4,55 2,52 -0.4,55"
  neck bow: "tied 2,67 -4,70.4 -4,63.6; 2,67 8,70.4 8,63.6\ntied- o 2,67,1.5"
  neck beads: f8d060 o -4,68,1.3; o -2,65.4,1.3; o 1,64,1.3; o 4,65,1.3; o 6,67.6,1.3; o 1,61,2
  bag satchel: "7c5434 - 1.6 7,69 -10,44\na87448 [ -17,46 -4,34 2\n7c5434 [ -17,46 -4,41 2"
  near rest: "sleeve- ( 6 -8.5,65 -13,54 -12.6,44\nskin o -12.2,39.6,3,3.6; ( 2 -12,42 -9.4,41 -8.4,39"
  near hold: "sleeve- ( 6 -8,65 -6,53 6,48\nskin o 9.8,47.6,3.8,2.8; ( 2 8,49 8.8,51 10,52"
  near up: "sleeve- ( 6 -8.5,65 -19,70 -25,81\nskin o -26,85.4,3.1,3.8; ( 2 -25,84 -22.6,85 -21.4,87"
  outfit shirt: |
    legs [ -9.5,42 9.5,30 4
    coat ~ -4,72! -11,66 -12,38! 0,36 12,38! 11,66 4,72!
    trim ( 2.6 -10.2,55 0,53.6 10.2,55; ( 2.6 -10.5,48 0,46.6 10.5,48
    coat- ( 2.2 -11,38.4 0,36.6 11,38.4; ( 2 -4.6,71 1,67.6 6,71
  outfit dress: |
    trim o -14,19.6,3.6,2.6; o -7,17.6,3.8,2.6; o 0,17,3.8,2.6; o 7,17.6,3.8,2.6; o 14,19.6,3.6,2.6
    coat ~ -4,72! -10,66 -9,50! -15,36 -18,21! 0,18 18,21! 15,36 9,50! 10,66 4,72!
    coat++ o -9,40,1.1; o 0,43,1.1; o 8,40,1.1; o -4,34,1.1; o 5,33,1.1; o -12,29,1.1; o 13,28,1.1; o -6,24,1.1; o 2,25,1.1; o 9,23,1.1
    trim [ -9.5,52 9.5,48.4 1; o -2,68.6,4,2.8; o 5,68.6,3.6,2.8
  outfit coat: |
    coat ~ -4,72! -11,66 -12,46 -15,22! 0,20 14,22! 12,46 11,66 4,72!
    trim -3.6,72 6.6,72 2.6,60
    coat- - 0.7 2.6,60 2.6,21; -4,72 2.6,59 -7,65; 7,72 2.6,59 10,65; [ -10,38 -3,35.6 0.6; [ 6,38 12,35.6 0.6
    trim o 5.4,55,1; o 5.4,48.6,1; o 5.4,42,1
  outfit jacket: |
    legs [ -9.5,42 9.5,30 4
    coat- ~ -4,72! -11,66 -12,34! 0,33! 2.6,39! 5,33! 12,34! 11,66 4,72!
    fffaf0 -3.6,72 6.6,72 2.4,53
    tied 0.8,69 3.4,69 3.8,58 2.4,54 0.4,58
    coat-- -4,72 2.4,52 -7,64; 7,72 2.4,52 10,64; o 3,48,1; o 3,43,1
  outfit jersey: |
    fffaf0 [ -10,42 10,24 2
    coat ~ -4,72! -11,66 -12,37! 0,36 12,37! 11,66 4,72!
    fffaf0 - 1.8 -2,59 5,59 1,46; - 1.6 -4.6,71 1,65 6,71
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
    skin ~ -13,2 -9,11 1,13.4 10.4,10 13.2,1 12,-8 4,-13.4 -7,-10.6
    blush o -1.8,-4.6,2.9,2.1; o 10.6,-4.4,1.8,1.9
  nape person: tan [ -3,-8 4.6,-17 2
  nape robot: "68748c # -3,-8 3,-17"
  nose 0: tan o 5.8,-3,1.7,1.3
  nose 1: tan ( 0.8 5.6,0 7.2,-2.8 5,-4
  nose 2: tan ( 0.8 3.6,-3 5.6,-4 7.6,-2.8
  age old: tan ( 0.5 -2.4,0 -3.6,-0.6 -4.4,-1.6; ( 0.5 0.6,-5 -0.2,-7 0.4,-9; ( 0.5 0,8 4,8.6 9,8
  head box: |
    68748c - 1.4 0,12 0,19; [ -18,4 18,-4 2
    light o 0,20,2.4
    coat+ [ -15,13 15,-12 4
    e8f4f4 [ -6,8 14,-9.5 3
  head dome: |
    68748c - 1.4 -7,10 -12,19; - 1.4 7,10 12,19
    trim o -12,19,2.2; o 12,19,2.2
    coat+ ~ -16,-12! -14,6 0,15 14,6 16,-12!
    e8f4f4 o 4.5,-1.5,10,8.5
  head can: |
    trim -7,15 0,25 7,15
    coat+ [ -11,16 14,-13 2
    e8f4f4 [ -4,7 13,-10 2
  whites: fff8f0 o 0.7,0.6,2.3,2.4; o 8.8,0.6,2.1,2.4
  face calm: "eyes o 1,0.6,1.5,2; o 9,0.6,1.4,2; ( 0.55 2.2,-6.6 5,-8 7.8,-6.6\nffffff o 1.5,1.3,0.55; o 9.5,1.3,0.55"
  face talk: "eyes o 1,0.6,1.5,2; o 9,0.6,1.4,2\nffffff o 1.5,1.3,0.55; o 9.5,1.3,0.55\n7a2c34 ~ 2.2,-6! 5,-6.5 8,-6! 6.8,-9 4,-9.2\ne87880 o 5.2,-8.6,1.5,0.7"
  face glad: "eyes ( 0.8 -1,0 1,1.6 3,0; ( 0.8 7.2,0 9,1.6 10.8,0\n7a2c34 ~ 1,-5.6! 5,-6.2 9,-5.6! 7.4,-9.4 3.4,-9.7\ne87880 o 5.3,-9,1.9,0.8"
  face sad: "eyes o 1,0,1.4,1.7; o 9,0,1.3,1.7; ( 0.6 -1.6,2.8 0.8,3.4 2.6,4.8; ( 0.6 7.4,4.8 9,3.4 11,2.8; ( 0.55 2.6,-8.4 5,-7.2 7.6,-8.4\nffffff o 1.5,0.7,0.5; o 9.5,0.7,0.5"
  face cross: "eyes o 1,0,1.4,1.6; o 9,0,1.3,1.6; - 0.8 -1.6,4.2 2.8,2.6; - 0.8 7.2,2.6 11,4.2; ( 0.55 2.6,-8 5,-7.4 7.6,-7.8"
  face amazed: "ffffff o 1,0.8,2.5; o 9,0.8,2.3\neyes o 1.3,0.8,1.4; o 9.3,0.8,1.3\n7a2c34 o 5,-8,1.8,2.3"
  face asleep: "eyes ( 0.7 -1,0.6 1,-0.6 3,0.6; ( 0.7 7.2,0.6 9,-0.6 10.8,0.6; ( 0.55 3.6,-7.2 5,-7.8 6.6,-7.2"
  brows calm: hair- ( 0.6 -1,4.2 0.8,5 2.6,4.8; ( 0.6 7.6,4.8 9.2,5 10.8,4.2
  brows talk: hair- ( 0.6 -1,4.6 0.8,5.6 2.6,5.4; ( 0.6 7.6,5.4 9.2,5.6 10.8,4.6
  lashes female: "eyes - 0.45 -0.2,1.4 -1.6,2.1; - 0.45 10.2,1.4 11.4,2.1"
  mark freckles: skin-- o -2.6,-3,0.4; o -0.6,-3.8,0.4; o -2.2,-5,0.4; o 10,-3.2,0.4; o 11.4,-4.4,0.4
  mark patch: 2a2030 o 1,0.6,3.2,3; - 0.8 -12,-1 1,3 9,9
  behind ringlets: hair o -1,5,16,14; o -14,2,6; o -16,-7,6; o -15,-16,6; o -10,-22,5; o 13,0,5; o 14,-9,5; o 13,-17,5; o -10,13,6; o 2,16,6; o 11,11,5
  behind long: "hair ~ -2,15.4 -14,9 -16,-6 -19,-19 -14,-26 -4,-23 10,-22 16,-16 14.6,-2 11,11\nhair- ( 0.6 -13,-4 -15,-16 -13,-23; ( 0.6 -10,-10 -11,-17 -9,-22"
  behind bob: "hair ~ -1,15.6 -14,9 -17,-7 -12,-13 0,-12 12,-13 16.4,-6 13,9\nhair- ( 0.6 -13,0 -14,-6 -11.6,-11"
  behind bun: "hair o -8,15,6.5\nhair- ( 0.5 -12,14 -10,18 -6,19\ntrim ( 1.4 -11,10 -7,13.4 -2,14.6"
  behind curly: hair o -1,5,17,15; o -13,-3,6; o -14,9,6; o -6,17,6; o 5,17,6; o 12,11,5.5
  behind plaits: "hair o -13.4,-4,3.6,4; o -15,-10,3.3,3.8; o -15.4,-15.6,2.9,3.4; ~ -15.4,-18! -18,-23 -15,-26! -13,-22; o 13,-5,3.2,4; o 14.6,-10.6,3,3.6; o 15,-15.6,2.7,3.2; ~ 15,-18! 17.6,-23 15,-26! 12.6,-22\ntrim o -15.4,-19,2.6,1.2; o 15,-19,2.4,1.2"
  behind ponytail: "hair ~ -10,10! -20,10 -23,-4 -22,-18! -16,-8 -12,2!\ntrim o -13.5,7.5,2.4"
  hair fringe: "hair ~ 13.8,2! 11,12 0,15.8 -11,11 -14.4,-1 -10,-8! -7.6,0 -2,5.6 5,9.4! 9,6.4\nhair+ ( 0.9 -9.6,6 -6,10.6 0,12.8"
  hair short: "hair ~ 13.4,4! 14,11 9,15 1,16.4 -10,12.6 -14.2,2 -11,-6! -6.6,-1! -5.4,7! 1,6.4 6,8.6! 5.6,6.4! 10,7.4\nhair+ ( 0.9 -9,8 -4,12.2 3,13.4\nskin o -8.6,-2.4,2.6,3\ntan ( 0.6 -8,-1.2 -9.2,-2.2 -8.2,-3.6"
  hair spiky: "hair ~ 13.4,4! 16,11! 12,11! 12,17! 6,15! 3,19.4! -2,16! -8,17.4! -9,13! -14,11! -13.8,1 -11,-6! -6.6,-1! -5.4,7! -1,6! 1,8.4! 5,6! 7.4,8.4!\nskin o -8.6,-2.4,2.6,3\ntan ( 0.6 -8,-1.2 -9.2,-2.2 -8.2,-3.6"
  hair curly: "hair o -10,4,4.4; o -6,10,4.8; o 1,12,5; o 7,11.4,4.4; o 11.4,8.4,3.2\nhair+ ( 0.6 -11,10 -9.6,12.4 -7,12.6; ( 0.6 -2,15 0,17 3,16.6; ( 0.6 -15,1 -14.6,3.6 -12.6,4.6"
  hair covered: hair ~ 12,5! 9,10.4 0,12 -7,7! -2,6.6 5,8.4
  hair bald: "hair ~ -7,6! -12.5,6 -14,-1 -11,-7! -7,-2\nskin o -7.5,-2,2.8"
  beard full: "hair ~ -7,-2! -7.6,-11 -2,-17 5,-19.6 11,-14 13,-3! 9.4,-5 5.4,-4.2 -1,-5.8\nskin o 5.1,-7.6,3.8,2.2"
  beard moustache: hair ~ 5.4,-4.2! 8.6,-3.9 12,-6! 8.6,-6.6 5.4,-5.6! 2,-6.8 -1.8,-6! 2,-3.9
  glasses round: 38303c ( 0.55 -2.6,0.6 -1.5,3.2 1,4.2 3.5,3.2 4.6,0.6 3.5,-2 1,-3 -1.5,-2 -2.6,0.6; - 0.55 -2.6,1 -8,1.6; ( 0.55 5.6,0.6 6.6,3.2 9,4.2 11.5,3.2 12.6,0.6 11.5,-2 9,-3 6.6,-2 5.6,0.6; - 0.55 4.6,1 5.6,1
  wings fairy: glass o -21,70,13,16; o -20,46,10,11; o -21,70,10,13; o -20,46,7,8
  wings feathers: fffaf0 ~ -6,66! -18,80 -36,86! -33,72! -37,66! -30,58! -31,50! -22,47! -8,52!
  wings cape: tied ~ -5,72! -18,54 -30,20! -8,18!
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
  hat scarf: cloth+ ~ 13.6,3! 10,13 0,16.4 -12,11 -16,-4 -13,-18! 4,-20 12,-14! 2,-13.6 -6,-7 -5,4 4,8.6
  hat turban: "trim ~ -14.6,0! -16,12 -6,21 7,21 15,13 13.6,5! 4,8.4! -6,5.6\ntrim- ( 0.6 -15,9 -4,11 10,19; ( 0.6 4,8.6 8,13 13,15; ( 0.6 -13,15 -4,16 3,21"
  hat tied: "cloth ~ -13.6,3! -11,13 1,17 11,13 13.6,6! 0,7; -13,5 -21,2 -17,-3"
  limbs thing: "584850 - 3.4 -9,34 -10,3; - 3.4 9,34 10,3\ncloth [ -15,7 -2,0 3; [ 6,7 20,0 3"
  hat bubble: "glass o 0,1,20\nffffff - 1.4 -14,8 -11,13 -6,16"

# What a word says about its bearer. Later rows overrule earlier ones.
nouns:
  person stranger traveller traveler visitor friend neighbour neighbor villager customer guest keeper merchant shopkeeper clerk driver thief spy reporter musician singer dancer artist painter poet writer patient passenger owner student manager coach player leader worker boss courier messenger cousin assistant apprentice hunter tamer walker trainer trader vendor smuggler collector tourist resident citizen peasant servant official agent referee mapmaker cartographer journalist lawyer banker chief hero teammate rider climber hiker healer porter receptionist postmaster courtier: {}
  man men nobleman businessman father dad papa uncle husband gentleman mr sir: {sex: male}
  woman women noblewoman businesswoman mother mum mom mama aunt wife lady mrs ms miss: {sex: female}
  child children kid orphan pupil twin baby toddler: {age: child}
  elder pensioner veteran: {age: old}
  boy son brother lad nephew grandson schoolboy: {sex: male, age: child}
  girl daughter sister lass niece granddaughter schoolgirl: {sex: female, age: child}
  teenager teen: {age: teen}
  grandfather grandpa grandad: {sex: male, age: old}
  grandmother grandma granny gran nana abuela babushka widow: {sex: female, age: old}
  baker chef cook: {hat: chef, outfit: apron}
  waiter waitress barista butcher innkeeper potter blacksmith tailor maid grocer barber: {outfit: apron}
  doctor dr vet veterinarian physician researcher scientist dentist surgeon chemist: {outfit: whites}
  footballer goalkeeper striker athlete runner: {outfit: jersey}
  nurse: {outfit: whites, hat: nurse}
  midwife: {sex: female, outfit: apron, hat: scarf}
  teacher librarian professor scholar inventor clockmaker watchmaker: {glasses: round}
  farmer gardener shepherd beekeeper: {outfit: overalls, hat: straw}
  mechanic engineer plumber carpenter janitor: {outfit: overalls, hat: cap}
  builder miner firefighter: {outfit: overalls, hat: hard}
  detective inspector sleuth sheriff explorer ranger: {outfit: coat, hat: brim}
  cowboy: {sex: male, hat: brim}
  captain sailor pilot conductor officer constable commander admiral policeman police postman postwoman: {outfit: coat, hat: peaked}
  fisherman fishermen: {sex: male, outfit: coat, hat: bobble}
  pirate: {outfit: coat, hat: pirate}
  ninja: {outfit: robe, hat: scarf, coat: 3c3846}
  superhero: {outfit: shirt, wings: cape}
  ballerina: {sex: female, outfit: dress, style: bun}
  scarecrow: {outfit: overalls, hat: straw, skin: e8c880, hair: e0b858, style: spiky}
  angel: {outfit: robe, wings: feathers}
  genie: {skin: 78b8e0, hat: turban}
  golem gargoyle: {skin: a4a8b0, hair: 787c8c, build: stout}
  puppet marionette: {size: small, skin: d8a060}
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
  monk priest senator judge abbot shaman: {outfit: robe}
  nun: {sex: female, outfit: robe, hat: scarf}
  gnome dwarf: {sex: male, size: small, hat: pointed, beard: full, build: stout}
  elf elves: {size: small, hat: pointed}
  goblin: {size: small, skin: 8cb868}
  zombie: {skin: a4bca0}
  giant: {size: huge, build: stout}
  fairy pixie: {sex: female, size: small, outfit: dress, wings: fairy}
  mermaid: {sex: female, legs: tail, outfit: shirt, style: long}
  robot robotic android droid automaton bot cyborg ai hologram: {made: metal}
bodies:
  old older elderly aged ancient retired wrinkled sixties seventies eighties nineties: {age: old}
  teenage teenaged: {age: teen}
  tall lanky thin slim skinny slender wiry: {build: slim}
  stout plump round fat burly stocky big broad chubby portly muscular: {build: stout}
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
  scarf muffler neckerchief: {neck: scarf}
  tie necktie cravat: {neck: tie}
  bowtie: {neck: bow}
  necklace pendant locket beads whistle: {neck: beads}
clothes:
  shirt jumper sweater vest waistcoat cardigan hoodie pyjamas pajamas: {outfit: shirt}
  dress skirt gown frock pinafore: {outfit: dress}
  coat raincoat overcoat parka uniform trenchcoat: {outfit: coat}
  jacket suit blazer tuxedo: {outfit: jacket}
  robe cloak toga tunic kimono sari cape shawl habit kaftan: {outfit: robe}
  apron: {outfit: apron}
  overalls dungarees jumpsuit: {outfit: overalls}
  armour armor: {outfit: armour}
  spacesuit: {outfit: spacesuit}
  scrubs labcoat: {outfit: whites}
  blouse jeans trousers: {outfit: shirt}
  jersey tracksuit shorts kit: {outfit: jersey}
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
  turban: {hat: turban}
  bandana kerchief headband: {hat: tied}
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
# What can be a character besides all that is in `things.yaml`, in the air and on the ground.
aloft: {cloud: ☁, sun: ☀, moon: 🌕, planet: 🪐, star: ⭐, kite: 🪁, balloon: 🎈}
alive: {tree oak: 🌳, train locomotive: 🚂, tugboat ship: 🚢, raindrop: 💧, house: 🏠}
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
