# A place with a `wall` is indoors. `wall` and `floor` give a pattern, then the colours to choose
# from. `window` and `pieces` give a name, the distance from the middle and optionally a scale.
# `wares` fill the shelves. `land` is what lies around. `inside` lists the buildings whose inside
# this is, which are otherwise seen from without.
kitchen: {words: kitchen pantry galley scullery larder, wall: tiles ecd8b0 bcd8cc, floor: checks b87858 7890a0, window: square 0, wares: 🫙 🍯 🫖 🥣 🧀 🍎 🥕 🥛, pieces: stove -62; shelves 56; counter 56; lamp 30; clock -34}
bakery: {words: bakery bakehouse patisserie, wall: stripes f0d0b0 f0c8c0, floor: checks a87050, window: wide -8, wares: 🍞 🥖 🥐 🥨 🧁 🥧 🎂, pieces: oven -62; shelves 52; counter 52; awning 52; lamp -38}
shop: {words: shop store grocery supermarket toyshop pharmacy emporium, wall: stripes c8dcc0 e8d0a8, floor: boards a87850, window: wide -4, wares: 🫙 🥫 🍎 🧀 🧸 🧶 🍯 🕯 🎁 🧺, pieces: dresser -62; shelves 52; counter 52; awning 52; barrel -38; lamp -36}
library: {words: library bookshop bookstore archive, wall: stripes 6c9488 a87868, floor: boards 946444, window: arch 0, wares: 📚, pieces: rug 0; bookcase -70; bookcase -36; bookcase 36; bookcase 70; ladder 60; lamp -16; lamp 16}
ward: {words: ward hospital clinic infirmary surgery sickbay, wall: plain c4e0dc cfe0ec, floor: checks 9cb8c0, window: wide 0, wares: 💊, pieces: cot -54; cot 60; monitor -54; monitor 64; firstaid 38}
classroom: {words: classroom school schoolroom schoolhouse academy kindergarten, wall: plain f0dca0 cfe0c0, floor: boards b88858, window: wide 56, wares: 📚 🍎 🌍 🎨, pieces: blackboard -22; clock 19; schooldesk -70; schooldesk -46; schooldesk 44; schooldesk 68; picture -66}
cabin: {words: lodge chalet, inside: cabin hut shack, wall: logs b07c50 a07048, floor: boards 8a5c3c, window: square 4, wares: 🫙 🏮 🫖 🪵, land: forest, pieces: beams 0; rug 0; hearth -58; shelves 56; bed 58; lantern -28}
parlour: {words: parlour parlor lounge room apartment hallway corridor hotel livingroom, inside: house home cottage farmhouse mansion manor villa building, wall: dots d8b098 a8c0b0 b0b8d4, floor: boards 9c6c48, window: square 0, wares: 🫖, pieces: rug 0; hearth -58; picture 46; armchair 50; floorlamp 70; plant -32}
bedroom: {words: bedroom nursery bed dormitory bunk, wall: dots a8b8e0 e8b8c4 b8d4bc, floor: boards b08860, window: square 2, wares: 🧸 📚 🚂 🪀 🥁, pieces: rug 0; bed -56; picture -56; shelves 56; floorlamp 72; armchair 52}
attic: {words: attic loft storeroom warehouse, wall: planks a88464, floor: boards 84603e, window: round 0, wares: 📦 🕰 🧳 🖼, pieces: beams 0; crates -60; shelves 56; barrel 48; crates 70 0.8; lantern -34}
cellar: {words: cellar basement dungeon jail prison vault crypt, wall: stone 787888, floor: cobbles 5c5c6c, wares: 🫙, pieces: bars 66; barrel -68; barrel -52; torch -36; torch 34}
spaceship: {words: cockpit airlock spacestation, inside: spaceship starship spacecraft shuttle rocket capsule, wall: panels 8c9cbc a4acc0, floor: checks 4c5878, window: cockpit 0, wares: 🔋, land: space, pieces: console -58; console 58; screen -62; screen 62; pipes 82}
submarine: {words: submarine sub boiler engineroom, wall: panels 6c9c9c b0a070, floor: checks 506068, window: round 0, wares: ⚙, land: underwater, pieces: pipes -40; pipes 74; console -66; screen 46; lantern 24}
burrow: {words: burrow den warren sett anthill hive nest hollow molehill, wall: earth b08458 a87850, floor: earth 80583c, wares: 🌰 🍯 🫐 🍄 🥕 🫖, pieces: rounddoor -54; shelves 40; table 52; rug 0; vault 0; lantern -18}
workshop: {words: workshop garage shed forge smithy factory studio, wall: planks b8a888 98a8a8, floor: boards 886848, window: square 4, wares: 🧰 ⚙ 🕰 🔩 🪵, pieces: beams 0; workbench -56; shelves 56; crates 60; lamp -26}
laboratory: {words: laboratory lab, wall: tiles b8d4dc, floor: checks 8094a8, window: wide 0, wares: 🧪 ⚗ 🔬 🧫 🫙, pieces: counter -56; shelves -56; counter 56; screen 56; pipes 80}
office: {words: office study bank newsroom precinct headquarters, wall: stripes a8b4a0 b8b0a0, floor: boards 80583c, window: wide 0, wares: ☎ 📚 🗂 📰, land: city, pieces: desk -54; picture -54; cabinet 42; bookcase 70; clock 42; lamp -32}
cafe: {words: cafe café restaurant diner tearoom teahouse canteen cafeteria, wall: stripes e8c0a0 b8d0c8, floor: checks 985848, window: wide 0, wares: ☕ 🍰 🫖 🥐 🍲, land: village, pieces: table -56; table 56; picture -56; shelves 58; lamp -34; lamp 34}
tavern: {words: tavern pub bar saloon, inside: inn, wall: planks a87850, floor: boards 745034, window: square 0, wares: 🍺 🍾 🧀 🍞, land: village, pieces: beams 0; counter -56; shelves -56; table 54; barrel 80; lantern 34; lantern -30}
hall: {words: throne ballroom court hall, inside: castle palace fortress, wall: stone b0a8b0 c0b098, floor: checks 887888, window: arch 0, wares: 👑, pieces: throne -56; banner -30; banner 30; banner 66; column -80; column 48; torch 80}
chapel: {words: church chapel cathedral abbey monastery, inside: temple shrine, wall: stone c8bca4, floor: checks 948470, window: arch 0, wares: 🕯, pieces: column -30; column 30; column -76; column 76; bench -53; bench 53; torch -53; torch 53}
turret: {words: lamproom, inside: lighthouse tower observatory windmill mill, wall: stone dcd0bc, floor: boards 946c48, window: wide 0, wares: 🔭 🧭 📚 🏮, pieces: ladder -66; desk 56; shelves 56; lantern -36; barrel -46; rug 0}
museum: {words: museum gallery exhibition, wall: plain a86868 7890a8, floor: checks b0a490, pieces: picture -20; picture 20; column -38; column 40; exhibits 0; lamp -62; lamp 62}
theatre: {words: theatre theater stage opera auditorium, wall: dots 38407c, floor: boards b08050, wares: 🎭, pieces: drape -72; drape 72 -1; pelmet 0; lamp -28; lamp 28}
stable: {words: stable barn hayloft coop, wall: planks a86048, floor: sand c8a058, window: square 0, wares: 🪣, land: hills, pieces: beams 0; hay -60; fence 56; ladder -38; hay 74 0.8; lantern 34}
carriage: {words: carriage compartment, inside: train bus tram, wall: planks b89068, floor: checks 705058, window: wide 0, wares: 🧳, land: mountains, pieces: seat -46; seat 46; seat -76; seat 76; lamp -28; lamp 28}
berth: {words: berth, inside: ship boat galleon ferry, wall: logs 9c7048, floor: boards 7c5434, window: round 0, wares: 🧭 🗺 🔭 🍾, land: sea, pieces: beams 0; desk -54; shelves -54; barrel 44; crates 68; lantern 30}

underwater: {words: underwater seabed reef undersea seafloor atlantis aquarium, land: underwater, floor: sand d8c898, pieces: rays 0; kelp -78; kelp 40 0.7; kelp 76; kelp -36 0.6; reef -58; reef 58 -0.9; shoal -40; shoal 46}
market: {words: market marketplace bazaar stall, land: hills, floor: cobbles a89484 9098a0 c0a078, wares: 🍎 🍊 🥕 🍉 🥬 🍞 🧀 🍇, pieces: townhouse -76; townhouse -50 0.9; townhouse -26 0.76; townhouse 28 0.8; townhouse 52; townhouse 78 0.9; stall -60; stall 58; bunting 0}
square: {words: square plaza courtyard lane, land: hills, floor: cobbles a89c90, pieces: townhouse -76; townhouse -51 1.1; townhouse -27 0.86; townhouse 30 0.9; townhouse 54 1.1; townhouse 79; bench 54}
forum: {words: forum rome athens ruins acropolis, around: temple shrine, land: hills, floor: cobbles c8b898, pieces: temple -52; column 48 0.5; column 62 0.5; column 76 0.34}
pyramids: {words: pyramid egypt, land: desert, floor: sand e8c080, pieces: pyramid -52; pyramid -20 0.5; palm 62}
farm: {words: farm farmyard barnyard ranch paddock, land: hills, pieces: fence -20; fence 22; fence 64; barn -58; hay 66 0.8}
garden: {words: garden greenhouse allotment backyard yard orchard, land: hills, wares: 🌷 🌻 🌹 🌼, pieces: fence -64; fence -22; fence 20; glasshouse 60; flowerbed -58; flowerbed 36 0.7}
park: {words: park playground schoolyard zoo, land: hills, pieces: swing -58; slide 62; bench 34}
fair: {words: circus fair fairground carnival funfair, land: hills, pieces: bigtop -54; wheel 58; bunting 0}
jungle: {words: jungle rainforest tropics swamp, land: jungle, pieces: palm -40 0.7; palm 36 -0.8; palm -70 1.1; palm 72 -1.15; fronds -62; fronds 56; fronds 82; vines -60; vines 0; vines 64}
beach: {words: beach seaside sand, land: sea, floor: sand ecd09c, pieces: palm -72; parasol 60; sandcastle 40}
deck: {words: deck aboard, upon: ship boat galleon ferry, land: sea, floor: boards a87848, pieces: rail 0; mast -54; helm 56; barrel 76; lifebuoy 36}
pier: {words: pier dock harbour harbor quay wharf jetty port, land: coast, floor: boards 94785c, pieces: crates -70 0.8; barrel -52 0.8; barrel 78 0.8}
platform: {words: platform station, land: hills, floor: cobbles a09890, pieces: engine -56; signal 44; bench 64}
base: {words: moonbase outpost, land: space, pieces: dome -62; dome 54 0.7}
