"""The words that the painter knows. Each also counts with -s, -es, -ed, -ing, -y and -lit."""

TIMES = {
    "dawn": "dawn sunrise daybreak morning breakfast",
    "day": "day daylight daytime noon midday afternoon sunny sunshine sunlight sunlit",
    "sunset": "sunset sundown",
    "dusk": "dusk twilight evening nightfall supper",
    "night": "night tonight midnight nighttime moon moonlight stars starry starlight bedtime",
}
TERRAINS = {
    "sea": "sea ocean tide",
    "coast": "coast coastal shore cliff bay cove island shoreline coastline seaside",
    "lake": "lake river pond stream brook creek waterfall canal marsh lagoon riverbank "
    "lakeside lakeshore moat delta",
    "forest": "forest wood woodland tree grove glade pine thicket clearing wilderness",
    "mountains": "mountain peak summit valley alpine highland ridge "
    "mountaintop mountainside gorge ravine",
    "hills": "hill hillside hilltop meadow field savanna prairie moor grass pasture countryside "
    "battlefield outskirts steppe plains grassland",
    "desert": "desert dune oasis canyon cactus cacti sahara gobi",
    "snow": "glacier tundra arctic ice icy iceberg snowfield",
    "village": "village town hamlet",
    "city": "city cities street alley downtown skyline skyscraper rooftop avenue",
    "cave": "cave cavern grotto tunnel underground",
    "space": "crater planet galaxy galaxies nebula orbit alien asteroid cosmos cosmic interstellar",
}
WEATHERS = {
    "clear": "cloudless",
    "clouds": "cloud overcast windy breeze",
    "rain": "rain drizzle downpour raindrop puddle umbrella",
    "storm": "storm thunder thunderstorm lightning tempest gale",
    "snow": "snow snowflake snowfall snowstorm blizzard",
    "fog": "fog foggy mist haze hazy",
    "aurora": "aurora borealis",
    "rainbow": "rainbow",
}
SEASONS = {
    "spring": "springtime blossom bloom",
    "summer": "summer midsummer",
    "autumn": "autumn harvest acorn",
    "winter": "winter wintry frost frozen",
}
LANDMARKS = {
    "lighthouse": "lighthouse beacon",
    "cottage": "cottage house cabin hut home inn farmhouse",
    "castle": "castle palace fortress kingdom",
    "tower": "tower observatory spire",
    "windmill": "windmill mill",
    "bridge": "bridge viaduct",
    "train": "train railway locomotive",
    "boat": "boat sailboat ship sail canoe ferry",
    "campfire": "campfire bonfire fire camp",
    "lanterns": "lanterns festival",
    "lamp": "lamp streetlamp streetlight lamppost street alley avenue",
    "balloon": "airship",
    "rocket": "rocket launchpad",
    "starship": "starship spaceship spacecraft shuttle",
    "tree": "oak willow elm treehouse",
    "birds": "birds gulls seagulls flock",
}
PASSING = {"boat", "campfire", "lanterns", "balloon", "starship", "birds"}
"""Landmarks that come and go. The others belong to a place, and only its name brings them."""
REGIONS = {
    "east": "japan japanese kyoto tokyo edo samurai china chinese beijing korea korean dynasty",
    "desert": "desert sahara egypt cairo arabia baghdad persia morocco marrakesh sultan pharaoh",
    "africa": "africa african kenya nairobi nigeria lagos ghana accra ethiopia senegal tanzania",
    "india": "india mumbai delhi kolkata kerala bengal pakistan lahore dhaka",
}
"""Where the premise lies, if houses or people look another way there."""
POSES = {
    "walk": "walk run ran running hurry hurried march chase follow climb wander rush dash",
    "sit": "sit sat sitting kneel knelt sleeps sleeping slept asleep",
    "cheer": "cheer dance danced dancing celebrate celebrated jump leap leapt hooray",
    "wave": "waved waving greet",
    "point": "pointed pointing reached showed gestured",
    "think": "wonder ponder puzzled examine examined examining studied inspect frowned",
    "shrug": "shrug shrugged confused helpless",
}
FACES = {
    "glad": "laugh smile smiled smiling grin grinned happy happily giggle giggled cheer dancing",
    "sad": "sad sadly cry cries crying wept weep tears sigh worried worry lonely sob sobbed",
    "cross": "angry angrily frown furious scowl glared shout argued arguing grumbled",
    "amazed": "gasp surprise surprised amazed startled astonished afraid scared frightened scream",
    "asleep": "slept asleep sleeps sleeping snore snored snoring doze dozed",
}
MOODS = {
    "noir": "noir monochrome charcoal",
    "soft": "pastel bedtime dreamy nursery",
}
HOMES = {
    "lighthouse": "coast",
    "boat": "sea",
    "whale": "sea",
    "dolphin": "sea",
    "camel": "desert",
    "penguin": "snow",
    "bridge": "lake",
    "windmill": "hills",
    "tree": "hills",
    "train": "mountains",
    "dragon": "mountains",
    "rocket": "space",
    "starship": "space",
    "owl": "forest",
    "deer": "forest",
    "hedgehog": "forest",
}
"""Where a thing belongs when the scene names no terrain."""
