# Drawings (Twemoji's, or those in `furniture.yaml`) and their words, by height in hundredths of a grown person.
26:
  {🔑: key, ✉: letter envelope message postcard invitation mail, 📜: scroll parchment note recipe poem riddle contract, 🗺: map chart atlas,
  📕: book diary journal notebook logbook ledger storybook, 📰: newspaper, 📦: parcel package box crate, 🎁: present gift, 🧭: compass,
  🔔: bell, 🕯: candle, 🏮: lantern, 🔦: torch flashlight, 💡: bulb lightbulb, 🪔: lamp, 💎: gem jewel diamond crystal ruby sapphire emerald, 💍: ring,
  📿: necklace beads locket amulet pendant bracelet, 👑: crown tiara, 🪙: coin penny, 💰: treasure money purse, 🏆: trophy prize, 🏅: medal badge,
  ⌛: hourglass, 🕰: clock, ⏱: watch stopwatch, 🔍: magnifier lens clue, 👓: glasses spectacles, 🪶: feather quill, ✏: pencil, 🖋: pen ink, 🖌: paintbrush,
  🎨: paints palette, 🖼: painting picture portrait photograph photo, 📷: camera, 📻: radio, ☎: telephone phone, 💻: computer laptop, 🔋: battery cell,
  ⚙: gear cog engine machine, 🔧: spanner wrench, 🔨: hammer, 🪛: screwdriver, 🔩: bolt screw, 🧰: toolbox tool, 🧲: magnet, ✂: scissors, 🧵: thread, 🪡: needle,
  🧶: wool yarn, 🪢: rope knot, ⛓: chain, 🔒: lock padlock, 🧪: potion vial poison, ⚗: flask experiment, 💊: pill medicine, 🩹: bandage plaster,
  🩺: stethoscope, 🌡: thermometer, 💉: syringe, 🔮: orb, 🪄: wand, 🎭: mask, 🎟: ticket, 🎲: dice, 🧩: puzzle jigsaw, ♟: chess, ⚽: ball football, 🪀: toy, 🪆: doll,
  🎀: ribbon, 🎩: hat, 🧣: scarf, 🧤: glove mitten, 🧦: sock, 🥾: boot, 👞: shoe slipper, 🎒: satchel backpack rucksack bag, 💼: briefcase, 🧺: basket hamper picnic,
  🪣: bucket pail, 🧼: soap, 🫙: jar, 🍾: bottle, 🫖: teapot kettle tea, toaster: toaster, 🍴: fork, ☕: cup mug coffee cocoa teacup, 🥄: spoon ladle, 🍽: plate dinner, 🍳: pan, 🍲: soup stew pot cauldron,
  🥣: bowl porridge, 🍞: bread loaf loaves dough toast, 🥖: baguette, 🥐: croissant pastry, 🥨: pretzel, 🥞: pancake, 🧀: cheese, 🎂: cake, 🧁: cupcake muffin, 🥧: pie tart,
  🍪: biscuit cookie, 🍩: doughnut donut, 🍫: chocolate, 🍬: candy toffee, 🍭: lollipop, 🍯: honey jam, 🥛: milk, 🥚: egg, 🧂: salt sugar spice, 🍕: pizza, 🥪: sandwich,
  🍜: noodle ramen, 🍚: rice, 🥟: dumpling, 🍎: apple fruit, 🍐: pear, 🍊: tangerine, 🍋: lemon, 🍌: banana, 🍉: melon watermelon, 🍇: grape, 🍓: strawberry, 🫐: berry blueberry,
  🍒: cherry, 🍑: peach, 🥭: mango, 🍍: pineapple, 🥥: coconut, 🍅: tomato, 🥕: carrot vegetable, 🌽: corn, 🥔: potato, 🧅: onion, 🥬: cabbage lettuce, 🫘: bean, 🌰: acorn nut conker,
  🍄: mushroom toadstool, 🌱: seed seedling sprout, 🌿: herb, 🍁: leaf leaves, 🍀: clover, 🌹: rose, 🌷: flower tulip, 🌼: daisy, 💐: bouquet, 🌾: wheat grain, 🪺: nest,
  🐚: shell seashell, 🦪: pearl oyster, 🦴: bone fossil, 🪨: stone pebble rock meteorite, 🧊: icicle, 💧: droplet, ⭐: star, 🎺: trumpet, 📯: horn bugle, 🪈: flute whistle, 🥁: drum, 🎤: microphone,
  🪗: accordion, 🎵: song tune melody, 🔪: knife, 🪞: mirror, 🧱: brick, 🪵: log firewood plank timber lumber stick twig, 🌍: globe, 🎃: pumpkin,
  📄: document paper page receipt report manuscript certificate permit passport, 📋: clipboard list checklist schedule, 📐: blueprint diagram, 📏: ruler, 🧮: abacus, 📅: calendar,
  📚: textbook encyclopedia dictionary, 🖍: crayon chalk, 📎: paperclip, 📌: pin tack, 🏷: label tag, 💵: banknote cash, 👛: wallet pouch, 👜: handbag, 📱: smartphone tablet, 📼: tape cassette,
  💿: disc, 🎧: headphones, 📟: device gadget sensor scanner detector, 🔌: plug cable wire, 🕹: joystick, ⏰: alarm timer, 🪚: handsaw, 🪝: hook, 🪤: trap, 🧯: extinguisher, 🧽: sponge, 🪥: toothbrush, 🪮: comb,
  🧴: lotion ointment salve, 🪭: fan, 👕: shirt jersey, 👗: dress gown, 🧥: coat cloak, 👟: sneaker cleat, ⛸: skate, ⛑: helmet, 🥽: goggles, 🧢: cap, 🏀: basketball, ⚾: baseball,
  🎾: racket, 🪃: boomerang, 🥏: frisbee, 🎯: target dart, 🃏: card, 🪅: pinata piñata, 🧨: firecracker dynamite, 🫧: bubble, ❄: snowflake, 🔥: ember, 🧿: charm talisman,
  🍦: icecream sundae, 🍮: pudding custard, 🧇: waffle, 🥯: bagel, 🧈: butter, 🍿: popcorn, 🍔: burger hamburger, 🌭: sausage, 🌮: taco, 🍝: spaghetti pasta, 🍣: sushi, 🥗: salad, 🍖: meat ham,
  🧃: juice lemonade, 🍷: wine goblet chalice, 🥫: tin, can: canister cylinder, drone: drone, 🚨: beacon siren, 🥜: peanut, 🫒: olive, 🥑: avocado, 🍆: aubergine eggplant, 🥒: cucumber pickle, 🥦: broccoli, 🌶: chilli pepper, 🧄: garlic, 🫛: pea, 🍠: yam turnip,
  🌸: blossom petal, 🪷: lily lotus, 🌵: cactus, 🪸: coral, 🦷: tooth, 💀: skull}
44:
  {🐾: footprint pawprint, 🎻: violin fiddle cello, 🎸: guitar, 🪕: banjo lute, 🎷: saxophone, 🎹: piano, 🗡: sword dagger, 🛡: shield, 🏹: arrow, 🪓: axe, ⛏: pickaxe, 🧹: broom broomstick, ☂: umbrella,
  🪁: kite, 🎈: balloon, 🧳: suitcase luggage, 🎣: rod, ⚓: anchor, 🛟: lifebuoy, 🛞: wheel, 🚩: flag banner, chest: chest trunk casket, sack: sack flour, spade: spade shovel, 🏺: vase urn jug amphora, 🪴: plant, 🌻: sunflower, 🔬: microscope,
  📺: television, 🛷: sledge sled sleigh, 🛹: skateboard, 🪑: chair, 🕸: web cobweb, 🛰: satellite, ☄: comet, 🎆: firework, ⚖: scales, 🛢: barrel, 🥅: net, 🎿: ski, 🪂: parachute, 🪧: sign signpost placard, 🎄: fir, 🗑: bin}
66:
  {🔭: telescope, 🪜: ladder, 🚲: bicycle bike, 🛴: scooter, 🦽: wheelchair, 📡: antenna transmitter, 📮: postbox mailbox, 🗿: statue, 🛁: bath bathtub, 🛒: trolley cart, ⛲: fountain}
120:
  {🚗: car, 🚕: taxi, 🚜: tractor, 🚌: bus, 🚚: lorry truck van, 🚑: ambulance, 🛩: plane aeroplane airplane, 🚁: helicopter, 🛸: ufo, ⛺: tent, 🛶: canoe raft kayak, ⛵: boat, 🚀: rocket}
