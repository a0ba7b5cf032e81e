# A place with a `wall` is indoors. `wall` and `floor` give a pattern, then the colours to choose
# from. `window` and `pieces` give a name, the distance from the middle and optionally a scale.
# `wares` fill the shelves, and with `stock: premise` they are what the premise speaks of. `land`
# is what lies around, and `front` is the place from which this one is seen from outside.
# `words` name the place. So do `inside`, for a building that is otherwise seen from without;
# `upon`, after "on"; `around`, unless the scene is inside; and `vague`, if nothing else is said.
# `keepers` are those whose stories happen here when the teller names no place that is known.
kitchen: {words: kitchen pantry galley scullery larder oven stove refrigerator fridge dairy, keepers: cook chef, wall: tiles ecd8b0 bcd8cc, floor: checks b87858 7890a0, window: square 0, wares: 🫙 🍯 🫖 🥣 🧀 🍎 🥕 🥛, pieces: stove -62; shelves 56; counter 56; lamp 30; clock -34}
bakery: {words: bakery bakehouse patisserie bakeshop, keepers: baker, front: shopfront, wall: stripes f0d0b0 f0c8c0, floor: checks a87050, window: wide -8, wares: 🍞 🥖 🥐 🥨 🧁 🥧 🎂, pieces: oven -62; shelves 52; counter 52; awning 52; lamp -38}
shop: {words: shop store grocery supermarket pharmacy emporium boutique mall kiosk deli grocer florist tradingpost, keepers: shopkeeper merchant, stock: premise, front: shopfront, wall: stripes c8dcc0 e8d0a8, floor: boards a87850, window: wide -4, wares: 🫙 🥫 🍎 🧀 🧸 🧶 🍯 🕯 🎁 🧺, pieces: dresser -62; shelves 52; counter 52; awning 52; barrel -38; lamp -36}
library: {words: library bookshop bookstore archive bookshelf bookshelves stacks archives scriptorium, keepers: librarian, front: shopfront, wall: stripes 6c9488 a87868, floor: boards 946444, window: arch 0, wares: 📚, pieces: rug 0; bookcase -70; bookcase -36; bookcase 36; bookcase 70; ladder 60; lamp -16; lamp 16}
ward: {words: ward hospital clinic infirmary surgery sickbay hospice medbay morgue mortuary pediatrics maternity, keepers: doctor nurse dentist midwife, front: hospitalfront, wall: plain c4e0dc cfe0ec, floor: checks 9cb8c0, window: wide 0, wares: 💊, pieces: cot -54; cot 60; monitor -54; monitor 64; firstaid 38}
classroom: {words: classroom school schoolroom schoolhouse academy kindergarten class university college lecture, keepers: teacher pupil, front: schoolyard, wall: plain f0dca0 cfe0c0, floor: boards b88858, window: wide 56, wares: 📚 🍎 🌍 🎨, pieces: blackboard -22; clock 19; schooldesk -70; schooldesk -46; schooldesk 44; schooldesk 68; picture -66}
cabin: {words: lodge chalet, inside: cabin hut shack longhouse, wall: logs e4b880 dcb084, floor: boards 9c6c44, window: square 4, wares: 🫙 🏮 🫖 🪵, land: forest, pieces: beams 0; rug 0; hearth -58; shelves 56; bed 58; lantern -28}
parlour: {words: parlour parlor lounge apartment livingroom fireplace fireside sunroom dollhouse, vague: room chamber building, inside: house home cottage farmhouse mansion manor villa residence atrium, wall: dots d8b098 a8c0b0 b0b8d4, floor: boards 9c6c48, window: square 0, wares: 🫖, pieces: rug 0; hearth -58; picture 46; armchair 50; floorlamp 70; plant -32}
bedroom: {words: bedroom nursery bed playroom bedchamber orphanage daycare toybox, wall: dots a8b8e0 e8b8c4 b8d4bc, floor: boards b08860, window: square 2, wares: 🧸 📚 🚂 🪀 🥁, pieces: rug 0; bed -56; picture -56; shelves 56; floorlamp 72; armchair 52}
attic: {words: attic loft storeroom warehouse storage closet cupboard hideout, wall: planks e4cca4, floor: boards 9c744c, window: round 0, wares: 📦 🕰 🧳 🖼, pieces: beams 0; crates -60; shelves 56; barrel 48; crates 70 0.8; lantern -34}
cellar: {words: cellar basement dungeon jail prison vault crypt cell sewer bunker passageway, wall: stone 787888, floor: cobbles 5c5c6c, wares: 🫙, pieces: bars 66; barrel -68; barrel -52; torch -36; torch 34}
spaceship: {words: cockpit airlock spacestation pod module, keepers: astronaut, inside: bridge spaceship starship spacecraft shuttle rocket capsule, wall: panels a8bcdc c0ccdc, floor: checks 6478a0, window: cockpit 0, wares: 🔋, land: space, pieces: console -58; console 58; screen -62; screen 62; pipes 82}
submarine: {words: submarine sub, wall: panels 84b8b8 d0bc78, floor: checks 506068, window: round 0, wares: ⚙, land: underwater, pieces: pipes -34; pipes 80; console -62; console 56; porthole -62; porthole 56; lantern 26}
burrow: {words: burrow den warren sett hollow molehill hole, inside: anthill nest colony tree dam, wall: earth d0a46c c89864, floor: earth 9c7048, wares: 🌰 🍯 🫐 🍄 🥕 🫖, pieces: rounddoor -54; shelves 40; table 52; rug 0; vault 0; lantern -18}
workshop: {words: workshop shed forge smithy workbench workroom boathouse carpentry sawmill, keepers: carpenter inventor clockmaker watchmaker blacksmith mechanic repair, stock: premise, front: yardfront, wall: planks e0cca4 b4ccc8, floor: boards a88058, window: square 4, wares: 🧰 🪵 🪑 🔩, pieces: beams 0; workbench -56; shelves 56; crates 60; lamp -26}
laboratory: {words: laboratory lab, keepers: scientist chemist, wall: tiles b8d4dc, floor: checks 8094a8, window: wide 0, wares: 🧪 ⚗ 🔬 🧫 🫙, pieces: counter -56; shelves -56; counter 56; screen 56; pipes 80}
office: {words: office study bank newsroom precinct headquarters agency bureau interrogation embassy, vague: desk, keepers: detective inspector reporter clerk, front: civic, wall: stripes bcd0b4 d8ccb0, floor: boards 80583c, window: wide 0, wares: ☎ 📚 🗂 📰, land: city, pieces: desk -54; picture -54; cabinet 42; bookcase 70; clock 42; lamp -32}
cafe: {words: cafe café restaurant diner tearoom teahouse canteen cafeteria bistro pizzeria, keepers: waiter waitress barista, front: shopfront, wall: stripes e8c0a0 b8d0c8, floor: checks 985848, window: wide 0, wares: ☕ 🍰 🫖 🥐 🍲, land: village, pieces: table -56; table 56; picture -56; shelves 58; lamp -34; lamp 34}
tavern: {words: tavern pub bar saloon, keepers: innkeeper, front: shopfront, inside: inn, wall: planks e8c898, floor: boards 8c6440, window: square 0, wares: 🍺 🍾 🧀 🍞, land: village, pieces: beams 0; counter -56; shelves -56; table 54; barrel 80; lantern 34; lantern -30}
hall: {words: throne ballroom, vague: hall court, keepers: king queen prince princess knight kingdom, inside: castle palace fortress keep citadel, wall: stone b0a8b0 c0b098, floor: checks 887888, window: arch 0, wares: 👑, pieces: throne -56; banner -30; banner 30; banner 66; column -80; column 48; torch 80}
chapel: {words: church chapel cathedral abbey monastery mosque synagogue cloister sanctum convent, keepers: monk nun priest, front: churchfront, inside: temple shrine, wall: stone c8bca4, floor: checks 948470, window: arch 0, wares: 🕯, pieces: column -30; column 30; column -76; column 76; stained -53; stained 53; bench -53; bench 53}
turret: {words: lamproom, inside: lighthouse, wall: stone ece4d4, floor: boards 946c48, window: long 0, land: sea, pieces: lens -58; desk 60; lifebuoy 84; rug 0, wares: 🔭 🧭 📚}
tower: {words: turret, inside: tower windmill mill, wall: stone dcd0bc, floor: boards 946c48, window: wide 0, wares: 🔭 🧭 📚 🏮, pieces: stairs -58 -0.9; desk 56; shelves 56; lantern -36; barrel -46; rug 0}
museum: {words: museum gallery exhibition exhibit, front: civic, wall: plain a86868 7890a8, floor: checks b0a490, pieces: picture -20; picture 20; column -38; column 40; exhibits 0; lamp -62; lamp 62}
theatre: {words: theatre theater stage opera auditorium cinema backstage concert, keepers: actor actress, front: civic, wall: dots 38407c, floor: boards b08050, wares: 🎭, pieces: drape -72; drape 72 -1; pelmet 0; lamp -28; lamp 28}
stable: {words: stable barn hayloft coop henhouse cowshed pigsty, keepers: farmer, front: farm, wall: planks a86048, floor: sand c8a058, window: square 0, wares: 🪣, land: hills, pieces: beams 0; hay -60; fence 56; ladder -38; hay 74 0.8; lantern 34}
carriage: {words: carriage compartment sleeper, inside: train, upon: train, wall: planks dcbc94, floor: checks 705058, window: wide 0, wares: 🧳, land: mountains, pieces: seat -46; seat 46; seat -76; seat 76; lamp -28; lamp 28}
berth: {words: berth brig wheelhouse, keepers: pirate sailor, inside: ship boat galleon ferry hold, wall: logs e0b888, floor: boards 946840, window: round 0, wares: 🧭 🗺 🔭 🍾, land: sea, pieces: beams 0; desk -54; shelves -54; barrel 44; crates 68; lantern 30}
bathroom: {words: bathroom washroom bathhouse bathtub, wall: tiles b8dce4 e4d0dc, floor: checks 88a8c0, window: round 0, pieces: bathtub -56; basin 52; plant 80}
dining: {words: diningroom banquet refectory, wall: stripes c89078 98b0a0, floor: boards 8a5c3c, window: arch 0, wares: 🍲 🍗 🥧 🍞 🍇 🕯, pieces: longtable -56; longtable 56; chandelier -34; chandelier 34; picture -64; picture 64}
hallway: {words: hallway passage corridor lobby foyer hotel staircase stairs reception stairwell motel hostel, wall: stripes d8c0a0 b8c4d8, floor: checks a08878, pieces: rug 0; door -66; picture -38; door -8; chandelier 18; plant -42; stairs 56}
postoffice: {words: postoffice mailroom, keepers: postman postwoman postmaster, front: shopfront, wall: plain e8d0a0, floor: checks a87060, window: square 0, wares: ✉ 📦 💌, pieces: pigeonholes -56; counter -56; postbox 46; crates 70; clock 56}
greenhouse: {words: greenhouse glasshouse conservatory hothouse hydroponics arboretum aviary, front: garden, wall: plain d8ecd8, floor: cobbles b89878, window: glass 0, wares: 🪴 🌷 🌵 🌻 🍅 🌱, land: hills, pieces: panes 0; counter -56; flowerbed 54; fronds 82; vines -62; vines 64}
gym: {words: gym gymnasium, wall: plain e8dcb8, floor: boards d0a060, window: wide 0, pieces: wallbars -70; wallbars -48; hoop 56; bench 74}
lockers: {words: lockerroom cloakroom, wall: tiles d0dcd8, floor: checks 8898a0, wares: 🏆 ⚽ 👟 🏅, pieces: lockers -62; lockers 62; bench -54; bench 54; shelves 0; lamp -28; lamp 28}
pool: {words: poolside swimming lido pool, front: lido, wall: tiles c8e4ec, floor: checks c8d4d8, window: long 0, pieces: pool 0; lifebuoy 82}
council: {words: townhall courtroom courthouse council parliament senate, keepers: mayor judge lawyer, front: civic, wall: plain e8d8b4, floor: checks 907868, window: arch 0, wares: ⚖ 📜 🔔, pieces: rostrum -56; banner -28; banner 28; bench 48; bench 76; clock 60}
observatory: {words: planetarium, inside: observatory, keepers: astronomer, wall: panels 485488, floor: boards 7c5c48, window: cockpit 0, wares: 📜 🧭 🌍, pieces: spyglass -58; desk 62; orrery 64}
factory: {words: factory powerplant foundry press assembly, keepers: worker, stock: premise, wall: stone b88068, floor: checks 707880, window: wide 0, wares: 📦, land: city, pieces: conveyor -58; pipes 40; console 66; screen 66; lamp -28}
studio: {words: studio atelier, keepers: painter artist, wall: plain ece0cc, floor: boards b08860, window: wide 0, wares: 🎨 🖌 🏺 🖼, pieces: easel -58; shelves 56; counter 56; lamp -32}
musicroom: {words: musicroom rehearsal, keepers: musician band orchestra singer, wall: dots b098c0, floor: boards 946444, window: arch 0, wares: 🎺 🎻 📯 🪈, pieces: rug 0; piano -56; shelves 56; drums 56}
laundry: {words: laundry laundrette laundromat, front: shopfront, wall: tiles d0e0ec, floor: checks 90a0b8, wares: 🧺 🧼 🧦, pieces: washer -72; washer -50; washing 0; shelves 58; washer 50; washer 72}
garage: {words: garage, wall: stone b0b0b8, floor: plain 808088, window: wide 0, wares: 🧰 🛞 🔩, pieces: workbench -58; motorcar 60; lamp -30; lamp 34}
firestation: {words: firestation firehouse, keepers: firefighter, wall: stone c07860, floor: plain 888890, window: arch 0, wares: 🧯 ⛑ 🪣, pieces: fireengine -58; shelves 56; ladder 80; bench 54}
tent: {words: yurt ger, inside: tent, wall: planks e0cc9c, floor: sand a88c60, window: round 0, wares: 🎒, pieces: canvas 0; rug 0; bed -50 0.8; crates 52 0.8; lantern 24}
igloo: {words: snowhouse, inside: igloo, wall: stone d4e8f4, floor: sand e4f0f8, land: snow, wares: 🐟 🫖, pieces: icevault 0; rug 0; bed -54 0.9; lowtable 56; lantern 24}
treehouse: {words: clubhouse, inside: treehouse, wall: planks c09860, floor: boards 946c44, window: wide 0, land: forest, wares: 🔭 📚 🧸 🍎, pieces: rug 0; bough -60; shelves 56; crates 58 0.8; bunting 0}
mine: {words: mineshaft goldmine quarry, inside: mine tunnel, upon: mine, keepers: miner, wall: earth 6c6068, floor: earth 544850, pieces: props -76; props 34; props 80; minecart -54; lantern -22; lantern 56; barrel 58}
hive: {words: hive beehive honeycomb, wall: comb e0a030, floor: sand c88828, wares: 🍯 🌼, pieces: shelves -56; lowtable -56; barrel 50; barrel 66; lantern 30}
aquarium: {words: aquarium, wall: plain 38587c, floor: checks 485c78, pieces: tank -58; tank 0; tank 58}
aeroplane: {words: airliner, inside: plane aeroplane airplane airship, wall: plain dce0e8, floor: checks 586c98, window: round 0, land: clouds, pieces: portholes 0; busseat -76; busseat -50; busseat 50; busseat 76}
bus: {words: minibus, inside: bus tram van car taxi truck, upon: bus tram, wall: plain e0d8c0, floor: plain 687080, window: long 0, land: city, pieces: busseat -78; busseat -56; busseat -38; busseat 44; steering 66; handrail 0}
dojo: {words: dojo tatami, keepers: samurai ninja, wall: screens f0e8d0, floor: boards c0b878, window: round 0, wares: 🍵 🫖, pieces: hanging -56; lowtable -56; plant 52; lantern 34; hanging 72}
ring: {words: bigtop, inside: circus, keepers: clown acrobat, wall: bigstripes d04848, floor: sand 8c5c48, pieces: pelmet 0; ring 0; bunting 0; barrel -62; drums 66}
tomb: {words: tomb catacomb, inside: pyramid, wall: stone d0b078, floor: sand b89860, pieces: sarcophagus -62; column -36; column 40; torch -20; torch 24; sarcophagus 66 -1}
lair: {words: apothecary, keepers: witch wizard alchemist, wall: stone 786c90, floor: cobbles 585068, window: arch 0, wares: 🧪 🔮 🍄 📜 🕯 ⚗, pieces: cauldron -52; shelves -56; dresser 60; lantern 30}
clockroom: {words: clockwork belfry, inside: clocktower, wall: stone b8a890, floor: boards 8a6440, pieces: beams 0; clockwork -52; cogs 56; ladder 80}
treasury: {words: treasury hoard lair, wall: stone 887890, floor: cobbles 685c70, pieces: hoard -56 1.2; hoard 60 -1; torch -30; torch 32}
shelter: {words: petshop animalshelter kennel sanctuary, front: shopfront, wall: plain f0dcb0, floor: checks a89078, window: square 0, wares: 🦴 🥣 🧶, pieces: kennels -58; kennels 58; pawsign -58; pawsign 58}
vet: {words: vetclinic veterinary, keepers: vet veterinarian, front: shopfront, wall: plain c4e4d4, floor: checks 9cb8c0, window: wide 0, wares: 🐾 💊 🩹, pieces: couch -56; monitor -66; pawsign -44; kennels 60; firstaid 60}
waiting: {words: waitingroom, wall: stripes c8d8e0, floor: checks 98a0a8, window: wide 0, pieces: bench -70; bench -44; bench 46; picture -56; clock 46; plant 74}
club: {words: nightclub cabaret disco casino, vague: club, wall: dots 483870, floor: checks 584060, wares: 🍹 🕯, land: city, pieces: pelmet 0; piano -60; microphone -36; table 58; lamp -24; lamp 24; lamp 58}
party: {words: party banquethall wedding, wall: stripes f0c8c8 c8dce8, floor: boards b08860, window: wide 0, wares: 🎂 🎁 🧁 🎈, pieces: longtable -58; longtable 58; bunting 0}
broadcast: {words: broadcast, wall: panels 686890, floor: boards 7c5c48, wares: 📻, land: city, pieces: mixer -56; microphone 40; screen 62; console 62; lamp -22; lamp 22}
subway: {words: subway metro, wall: tiles e0e4dc, floor: checks 888c98, pieces: metro 0; clock 60; lamp -40; lamp 30}
baths: {words: baths spa sauna thermae, wall: stone e0d0b4, floor: checks c8b8a0, window: arch 0, pieces: basinpool 0; column -76; column -40; column 40; column 76}
barber: {words: barber barbershop salon hairdresser, keepers: barber hairdresser, front: shopfront, wall: stripes c8e0e0, floor: checks 787888, window: square 0, wares: ✂ 🧴, pieces: barberchair -60; barberchair 60 -1; lamp -28; lamp 28}
icecream: {words: icecream, front: shopfront, wall: stripes f8d0dc, floor: checks 88b8b8, window: wide 0, wares: 🍦 🍨 🍧, pieces: counter -56; shelves -56; awning -56; table 56; lamp 56}
lift: {words: elevator, wall: panels c0a880, floor: checks 806858, pieces: liftdoors -56; picture 52; plant 72; lamp 0}
cargo: {words: cargobay, wall: panels a4b0c0, floor: checks 586078, window: round 0, wares: 📦 🛢, pieces: crates -66 1.4; crates -40; shelves 56; crates 56 1.2; pipes 80; lamp -26}
grotto: {words: cave cavern grotto underground, keepers: caver, front: cavemouth, wall: earth 6c6078, floor: earth 5c5068, pieces: dripstones 0; torch -30}
engines: {words: engineroom boiler reactor generator, wall: panels b4c4d4 d0c0a0, floor: checks 688088, pieces: reactor -58; pipes -32; pipes 34; console 58; screen 58; pipes 82}
servers: {words: server mainframe datacentre, wall: panels 687898, floor: checks 485470, pieces: servers -62; servers 62; screen -14; screen 14}
control: {words: controlcentre, wall: panels 8c9cbc a4acc0, floor: checks 586078, window: wide 0, pieces: console -58; console 58; screen -58; screen 58; screen -82; screen 82}
sleepers: {words: cryo cryogenic stasis hibernation, wall: panels a4b8d0, floor: checks 586888, window: round 0, land: space, pieces: sleeper -72; sleeper -46; sleeper 46; sleeper 72}
quarters: {words: quarters dormitory dorm barracks bunk bunkhouse, wall: panels b8c0d0 d0c8b0, floor: checks 808898, window: round 0, pieces: rug 0; bunks -58; lockers 62; lamp 28}
meeting: {words: boardroom conference meeting briefing, front: civic, wall: plain d0dce4 e8dcc0, floor: boards 946c48, window: wide 0, wares: ☕ 📋 💻, land: city, pieces: longtable -58; chart -58; longtable 58; clock 58}
concourse: {words: terminal concourse, inside: airport, wall: tiles dce4e8, floor: checks a8a8b0, window: wide 0, wares: 🧳, land: city, pieces: departures -58; bench 46; bench 74; clock 60}
armoury: {words: armoury armory guardhouse arsenal, wall: stone a8a0a8, floor: cobbles 787080, window: arch 0, pieces: arms -58; arms 58; torch -28; torch 28}
ballet: {words: ballet dancestudio, keepers: ballerina dancer, wall: plain f4d8dc, floor: boards c89860, pieces: mirror 0; piano 68 0.8; lamp -40; lamp 40}
arcade: {words: arcade bowling, wall: dots 584888, floor: checks 685078, pieces: machines -60; machines 60; bunting 0}
brewery: {words: brewery winery distillery, wall: stone c09878, floor: cobbles 887870, window: arch 0, pieces: vats -58; barrel 44 1.3; barrel 64 1.3; barrel 82 1.3; lantern 30}

underwater: {words: underwater seabed reef undersea seafloor atlantis shipwreck trench kelp, keepers: mermaid diver, land: underwater, floor: sand d8c898, pieces: rays 0; kelp -78; kelp 40 0.7; kelp 76; kelp -36 0.6; reef -58; reef 58 -0.9; shoal -40; shoal 46}
market: {words: market marketplace bazaar stall souk, land: hills, floor: cobbles a89484 9098a0 c0a078, wares: 🍎 🍊 🥕 🍉 🥬 🍞 🧀 🍇, pieces: townhouse -28 0.7; townhouse -9 0.6; townhouse 9 0.66; townhouse 28 0.74; stall -60 1.3; stall 58 1.3; bunting 0}
street: {words: lane neighbourhood neighborhood sidewalk pavement slum suburb alleyway intersection crosswalk, land: hills, floor: cobbles 98949c, pieces: townhouse -78 1.1; townhouse -53; townhouse -29 0.9; townhouse -7 0.8; townhouse 14 0.9; townhouse 36; townhouse 60 1.1; townhouse 84; kerb 0; streetlamp -42; streetlamp 48}
square: {words: square plaza fountain, land: hills, floor: cobbles a89c90, pieces: townhouse -76; townhouse -51 1.1; townhouse -27 0.86; townhouse 30 0.9; townhouse 54 1.1; townhouse 79; streetlamp -38; fountain 58}
forum: {words: forum rome athens ruins acropolis dig, around: temple shrine, land: hills, floor: cobbles c8b898, pieces: temple -52; column 48 0.5; column 62 0.5; column 76 0.34}
pyramids: {words: pyramid egypt, land: desert, floor: sand e8c080, pieces: pyramid -52; pyramid -20 0.5; palm 62}
farm: {words: farm farmyard barnyard ranch paddock sheepfold homestead, keepers: farmer, land: hills, floor: grass soil, pieces: fence -20; fence 22; fence 64; barn -58; hay 66 0.8}
garden: {words: garden allotment backyard yard lawn patio, vague: patch, keepers: gardener gnome, land: hills, floor: grass soil, wares: 🌷 🌻 🌹 🌼, pieces: tree -80 1.2; fence -64; fence -22; fence 20; glasshouse 60; flowerbed -58; flowerbed 36 0.7}
park: {words: park playground golf, land: hills, floor: grass soil, pieces: tree -82 1.2; swing -56; slide 62; bench 34}
fair: {words: fair fairground carnival funfair festival parade, around: circus, land: hills, floor: grass soil, pieces: bigtop -54; wheel 58; bunting 0}
jungle: {words: jungle rainforest tropics, land: jungle, pieces: palm -40 0.7; palm 36 -0.8; palm -70 1.1; palm 72 -1.15; fronds -62; fronds 56; fronds 82; vines -60; vines 0; vines 64}
beach: {words: beach seaside sand seashore island, land: sea, floor: sand ecd09c, pieces: palm -72; parasol 60; sandcastle 40}
deck: {words: deck aboard helm, keepers: pirate sailor, upon: ship boat galleon ferry raft yacht, land: sea, floor: boards a87848, pieces: rail 0; mast -54; helm 56; barrel 76; lifebuoy 36}
pier: {words: pier dock harbour harbor quay wharf jetty port marina shipyard dockyard waterfront boardwalk promenade seafront, land: coast, floor: boards 94785c, pieces: rowboat -34 0.8; crates -70 0.8; barrel -52 0.8; barrel 78 0.8}
platform: {words: platform railway railroad, vague: station, land: hills, floor: cobbles a09890, pieces: engine -56; signal 44; bench 64}
base: {words: moonbase outpost habitat, land: space, pieces: dome -64 1.4; dome 54}
shopfront: {words: shopfront storefront, land: hills, floor: cobbles a89c90, wares: 🧺 🎁 🫙, pieces: shopfront -54; townhouse 0 0.8; townhouse 28 0.9; townhouse 54 1.1; townhouse 79; bench 54}
schoolyard: {words: schoolyard campus, land: hills, floor: grass soil, pieces: schoolhouse -56; tree 80; swing 52}
river: {words: river riverbank riverside stream brook creek canal ford riverbed, land: hills, floor: grass soil, pieces: river 0; tree -74 1.2; reeds -48; footbridge 62; reeds 86}
pond: {words: pond marsh swamp bog wetland lilypad bayou mangrove waterhole, land: forest, floor: grass soil, pieces: pond 0; reeds -70; reeds -60 0.8; reeds 66 -1; tree 84 1.2}
waterfall: {words: waterfall cascade, land: forest, floor: grass soil, pieces: river 0; waterfall -54; fir 62; fir 80 1.2; reeds 44}
dam: {words: dam weir, land: forest, floor: grass soil, pieces: river 0; dam -50; reeds 52; fir 76 1.2}
orchard: {words: orchard vineyard, land: hills, floor: grass soil, wares: 🍎, pieces: fruittree -30 0.7; fruittree 32 0.7; fruittree -64 1.2; fruittree 66 1.2; ladder 54 0.6}
cornfield: {words: cornfield wheatfield crop farmland paddy plantation, land: hills, floor: sand c8a060, wares: 🌾, pieces: wheat 0; hay 64}
savanna: {words: savanna savannah safari wildlife outback, land: hills, floor: grass d8b860, pieces: acacia -62 1.3; acacia 30 0.5; acacia 68}
volcano: {words: volcano lava, land: desert, floor: earth 786068, pieces: volcano -42; palm 70 0.8}
path: {words: crossroads footpath, vague: path trail, land: hills, floor: grass soil, pieces: track 0; tree -70 1.3; fence -46 0.7; signpost 56; tree 80}
road: {words: road highway motorway roadside, land: hills, floor: grass soil, pieces: tree -40 0.9; road 0; motorcar -66 0.8; signpost 60; tree 82}
busstop: {words: busstop depot, around: bus tram, land: city, floor: cobbles 9898a0, pieces: road 0; coach -58; busstop 46; bench 66}
airfield: {words: airfield airport runway hangar airstrip, keepers: pilot, land: hills, floor: grass soil, pieces: airtower 66; road 0; plane -48}
pitch: {words: stadium pitch arena sideline goalpost dugout, keepers: football soccer footballer, land: village, floor: grass 68b050, pieces: stands 0; goal -64}
camp: {words: camp campsite campground, around: tent, land: forest, floor: grass soil, pieces: fir -84 1.2; tent -58; campfire 50; fir 76 1.3}
graveyard: {words: graveyard cemetery churchyard grave, land: hills, floor: grass soil, pieces: fence -30; fence 30; graves -60; tree 80 1.2; graves 54 -0.9}
site: {words: buildingsite scaffolding excavation, keepers: builder, land: city, floor: sand b89c70, pieces: crane -58; roadworks 48; crates 80}
junkyard: {words: junkyard scrapyard landfill, land: city, floor: earth 988870, pieces: fence -20; fence 22; heap -60 1.2; heap 62 -1}
clouds: {words: cloudland heaven afterlife, upon: cloud sky, land: clouds, floor: plain f4f8ff, pieces: cloudbank 0}
zoo: {words: zoo enclosure, keepers: zookeeper, land: hills, floor: cobbles c0b090, pieces: acacia -80; pen -56; palm 76 0.9; bench 52; bunting 0}
pagoda: {words: pagoda, land: mountains, floor: cobbles b0a898, pieces: pagoda -58; torii 54; tree 82}
courtyard: {words: courtyard drawbridge battlement rampart, vague: gate, land: hills, floor: cobbles a09898, pieces: rampart 0; barrel -44; hay 60 0.7}
rink: {words: rink, land: snow, floor: sand f0f6fc, pieces: fir -76; fir -58 0.7; rink 0}
icecamp: {words: antarctica northpole, around: igloo, land: snow, floor: sand f0f6fc, pieces: igloo -58 1.2; igloo 64 0.7}
treetop: {words: treetop canopy, vague: branch, around: nest, land: forest, floor: earth 3c7850, pieces: limb 0}
mound: {words: mound, around: anthill, land: forest, floor: grass soil, wares: 🌼 🍄 🍀, pieces: anthill -56 1.3; flowerbed 60 1.4}
clocktower: {words: belltower, around: clocktower, land: hills, floor: cobbles a89c90, pieces: townhouse -80 0.8; townhouse -26 0.7; townhouse 30 0.76; townhouse 54 0.9; townhouse 79 0.8; clocktower -54}
village: {words: villagegreen, vague: village hamlet, land: hills, floor: grass soil, pieces: track 0; house -22 0.4; house 38 0.46; steeple 58 0.7; house -60 0.8; house 80 0.7; tree -88; well -32 0.5}
doorstep: {words: doorstep doorway frontdoor porch, vague: door entrance, land: hills, floor: cobbles b0a090, wares: 🌷 🌼 🌹, pieces: frontdoor 0}
housefront: {words: driveway, around: house home cottage farmhouse villa residence, land: hills, floor: grass soil, wares: 🌷 🌻 🌼, pieces: fence 24; fence 64; house -56 1.1; tree 76 1.2; flowerbed 50 0.8}
yardfront: {words: timberyard, land: hills, floor: sand c0a478, wares: 🧰, pieces: fence 24; fence 64; shedfront -58; barrel 50; tree 78 1.2}
hospitalfront: {words: ambulancebay, land: city, floor: cobbles a8a8b0, pieces: hospital -56; bench 50; tree 78}
civic: {words: capitol, land: hills, floor: cobbles b8b0a0, pieces: townhouse 30 0.8; townhouse 54; townhouse 79 0.9; civic -56; streetlamp 42}
churchfront: {words: lychgate, land: hills, floor: grass soil, pieces: fence 24; fence 64; steeple -56; tree 76 1.2}
cavemouth: {words: cavemouth, land: mountains, floor: grass soil, pieces: cavemouth -54; fir 58; fir 78 1.25}
well: {words: wishingwell, vague: well, land: hills, floor: grass soil, pieces: house 66 0.6; fence 26 0.7; tree -84 1.2; well -52 1.2}
spot: {words: villagecommon, land: hills, floor: grass soil, wares: 🗿, pieces: tree -84 1.2; feature -54; tree 74 1.1; bench 52}
bridge: {words: footbridge, upon: bridge, land: hills, floor: plain 54a8d8, pieces: stonebridge 0}
border: {words: border checkpoint frontier tollgate, land: mountains, floor: grass soil, pieces: track 0; fence 62; barrier -50; fir 80 1.2}
colosseum: {words: colosseum coliseum amphitheatre amphitheater aqueduct, land: hills, floor: sand d8bc88, pieces: arches -45; arches 45}
maze: {words: maze labyrinth hedge, land: hills, floor: grass soil, pieces: hedges 0}
petrol: {words: petrolstation carpark, land: city, floor: plain 808088, pieces: pumps -56; motorcar 60}
balcony: {words: balcony terrace veranda, land: village, floor: checks b8a088, pieces: balustrade 0; plant -66 1.3; plant 70 1.3}
basket: {words: hotairballoon, land: clouds, floor: boards b08858, pieces: basket 0; barrel -66; crates 66 0.8}
slope: {words: ski piste, land: snow, floor: sand f0f6fc, pieces: chairlift 0; fir -76; fir -60 0.7}
lido: {words: waterpark, land: hills, floor: checks d8dcd0, pieces: pool 0; parasol 74; lifebuoy -82}
floe: {words: floe, land: sea, floor: sand f0f6fc, pieces: iceberg -62; iceberg -22 0.4; iceberg 58 -0.8}
icecity: {words: icecity, land: snow, floor: sand e0f0fc, pieces: icespires -80; glowdome -50 1.2; icespires 34 0.6; glowdome 66}
seacity: {words: seacity, land: underwater, floor: sand d8c898, pieces: rays 0; glowdome -56 1.3; glowdome 58; kelp 84; kelp -86; shoal 30}
oasis: {words: oasis, land: desert, floor: sand e8c080, pieces: spring 0; palm -72 1.1; palm -52 -0.8; reeds 48; palm 70 -1.1}
caravan: {words: caravan caravanserai, land: desert, floor: sand e8c080, pieces: camels -58; tent 58; palm 84 -0.9}
wagon: {words: wagon stagecoach, keepers: pioneer, land: hills, floor: grass soil, pieces: track 0; wagon -60; tree 76 1.2}
court: {words: tennis badminton volleyball, land: hills, floor: plain 58a078, pieces: tree -70; tree 72 1.1; tennis 0}
racetrack: {words: racetrack racecourse speedway, land: village, floor: grass 68b050, pieces: stands 0; lanes 0}
bamboo: {words: bamboo, land: mountains, floor: grass soil, pieces: bamboo -74; bamboo -46 -0.9; bamboo 50; bamboo 78 -1}
gateway: {words: gatehouse citygate, land: hills, floor: cobbles a09898, pieces: gateway -46; tree 76 1.2}
foodcart: {words: foodcart, land: city, floor: cobbles a89c90, wares: 🍜 🥟 🍢 🌮, pieces: townhouse -28 0.8; townhouse 30 0.9; townhouse 55; townhouse 80 1.1; foodcart -58; table 58}
launchpad: {words: launchpad spaceport, land: desert, floor: plain 9898a0, pieces: launcher -56; airtower 66}
snowfield: {words: snowdrift snowbank, vague: snow, land: snow, floor: sand f0f6fc, pieces: fir -78 1.2; fir -58 0.8; snowman 56; fir 78}
