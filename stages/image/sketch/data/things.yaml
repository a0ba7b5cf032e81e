# Twemoji drawings and their words, by height in hundredths of a grown person.
26:
  {🔑: key, ✉: letter envelope message postcard invitation mail, 📜: scroll parchment note recipe poem riddle contract, 🗺: map chart atlas,
  📕: book diary journal notebook logbook ledger storybook, 📰: newspaper, 📦: parcel package box crate, 🎁: present gift, 🧭: compass,
  🔔: bell, 🕯: candle, 🏮: lantern, 🔦: torch flashlight, 💡: bulb lightbulb, 🪔: lamp, 💎: gem jewel diamond crystal ruby sapphire emerald, 💍: ring,
  📿: necklace beads locket amulet pendant bracelet, 👑: crown tiara, 🪙: coin penny, 💰: treasure money purse, 🏆: trophy prize, 🏅: medal badge,
  ⌛: hourglass, 🕰: clock, ⏱: watch stopwatch, 🔍: magnifier lens clue, 👓: glasses spectacles, 🪶: feather quill, ✏: pencil, 🖋: pen ink, 🖌: paintbrush,
  🎨: paints palette, 🖼: painting picture portrait photograph photo, 📷: camera, 📻: radio, ☎: telephone phone, 💻: computer laptop, 🔋: battery,
  ⚙: gear cog engine machine, 🔧: spanner wrench, 🔨: hammer, 🪛: screwdriver, 🔩: bolt screw, 🧰: toolbox tool, 🧲: magnet, ✂: scissors, 🧵: thread, 🪡: needle,
  🧶: wool yarn, 🪢: rope knot, ⛓: chain, 🔒: lock padlock, 🧪: potion vial poison, ⚗: flask experiment, 💊: pill medicine, 🩹: bandage plaster,
  🩺: stethoscope, 🌡: thermometer, 💉: syringe, 🔮: orb, 🪄: wand, 🎭: mask, 🎟: ticket, 🎲: dice, 🧩: puzzle jigsaw, ♟: chess, ⚽: ball football, 🪀: toy, 🪆: doll,
  🎀: ribbon, 🎩: hat, 🧣: scarf, 🧤: glove mitten, 🧦: sock, 🥾: boot, 👞: shoe slipper, 🎒: satchel backpack rucksack bag, 💼: briefcase, 🧺: basket hamper picnic,
  🪣: bucket pail, 🧼: soap, 🫙: jar, 🍾: bottle, 🫖: teapot kettle tea, ☕: cup mug coffee cocoa teacup, 🥄: spoon ladle, 🍽: plate dinner, 🍳: pan, 🍲: soup stew pot cauldron,
  🥣: bowl porridge, 🍞: bread loaf loaves dough toast, 🥖: baguette, 🥐: croissant pastry, 🥨: pretzel, 🥞: pancake, 🧀: cheese, 🎂: cake, 🧁: cupcake muffin, 🥧: pie tart,
  🍪: biscuit cookie, 🍩: doughnut donut, 🍫: chocolate, 🍬: candy toffee, 🍭: lollipop, 🍯: honey jam, 🥛: milk, 🥚: egg, 🧂: salt sugar spice, 🍕: pizza, 🥪: sandwich,
  🍜: noodle ramen, 🍚: rice, 🥟: dumpling, 🍎: apple fruit, 🍐: pear, 🍊: tangerine, 🍋: lemon, 🍌: banana, 🍉: melon watermelon, 🍇: grape, 🍓: strawberry, 🫐: berry blueberry,
  🍒: cherry, 🍑: peach, 🥭: mango, 🍍: pineapple, 🥥: coconut, 🍅: tomato, 🥕: carrot vegetable, 🌽: corn, 🥔: potato, 🧅: onion, 🥬: cabbage lettuce, 🫘: bean, 🌰: acorn nut conker,
  🍄: mushroom toadstool, 🌱: seed seedling sprout, 🌿: herb, 🍁: leaf leaves, 🍀: clover, 🌹: rose, 🌷: flower tulip, 🌼: daisy, 💐: bouquet, 🌾: wheat grain flour, 🪺: nest,
  🐚: shell seashell, 🦪: pearl oyster, 🦴: bone fossil, 🪨: stone pebble rock meteorite, 🧊: icicle, 💧: droplet, ⭐: star, 🎺: trumpet, 📯: horn bugle, 🪈: flute whistle, 🥁: drum, 🎤: microphone,
  🪗: accordion, 🎵: song tune melody, 🔪: knife, 🐾: footprint pawprint, 🪞: mirror, 🧱: brick, 🪵: log firewood, 🌍: globe, 🎃: pumpkin}
44:
  {🎻: violin fiddle cello, 🎸: guitar, 🪕: banjo lute, 🎷: saxophone, 🎹: piano, 🗡: sword dagger, 🛡: shield, 🏹: arrow, 🪓: axe, ⛏: pickaxe, 🧹: broom broomstick, ☂: umbrella,
  🪁: kite, 🎈: balloon, 🧳: suitcase luggage, 🎣: rod, ⚓: anchor, 🛟: lifebuoy, 🛞: wheel, 🚩: flag, 🏺: vase urn jug amphora, 🪴: plant, 🌻: sunflower, 🔬: microscope,
  📺: television, 🛷: sledge sled sleigh, 🛹: skateboard, 🪑: chair, 🕸: web cobweb, 🛰: satellite, ☄: comet, 🎆: firework}
66:
  {🔭: telescope, 🪜: ladder, 🚲: bicycle bike, 🛴: scooter, 🦽: wheelchair, 📡: antenna transmitter, 📮: postbox mailbox, 🗿: statue, 🛁: bath bathtub, 🛒: trolley cart, ⛲: fountain,
  🚗: car, 🚕: taxi, 🚜: tractor, 🚌: bus, 🚚: lorry truck van, 🚑: ambulance, 🛩: plane aeroplane airplane, 🚁: helicopter, 🛸: ufo, ⛺: tent, 🛶: canoe raft kayak, ⛵: boat, 🚀: rocket}
