"""The words that the painter knows. Each also counts with -s, -es, -ed, -ing, -y and -lit."""

TIMES = {
    "dawn": "dawn sunrise daybreak morning breakfast",
    "day": "day daylight daytime noon midday afternoon sunny sunshine sunlight sunlit",
    "sunset": "sunset sundown",
    "dusk": "dusk twilight evening nightfall supper",
    "night": "night tonight midnight nighttime moon moonlight star starry starlight bedtime",
}
TERRAINS = {
    "sea": "sea ocean tide",
    "coast": "coast coastal shore beach cliff harbor harbour bay cove island pier dock seaside",
    "lake": "lake river pond stream brook creek marsh lagoon riverbank",
    "forest": "forest wood woodland tree grove glade pine thicket jungle",
    "mountains": "mountain peak summit valley alpine highland",
    "hills": "hill hillside hilltop meadow field garden farm grass pasture countryside flower",
    "desert": "desert dune oasis canyon cactus cacti",
    "snow": "glacier tundra arctic ice icy iceberg snowfield",
    "village": "village town hamlet market",
    "city": "city cities street alley downtown skyline skyscraper rooftop avenue",
    "cave": "cave cavern grotto tunnel underground",
    "space": "planet galaxy galaxies nebula orbit alien asteroid cosmos cosmic comet interstellar",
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
    "cottage": "cottage house cabin hut home inn kitchen fireplace",
    "castle": "castle palace fortress kingdom",
    "tower": "tower observatory spire",
    "windmill": "windmill mill",
    "bridge": "bridge viaduct",
    "train": "train railway locomotive",
    "boat": "boat sailboat ship sail canoe ferry",
    "campfire": "campfire bonfire fire camp tent",
    "lanterns": "lantern festival candle",
    "lamp": "lamp streetlamp streetlight lamppost",
    "balloon": "balloon airship",
    "rocket": "rocket launchpad",
    "starship": "starship spaceship spacecraft shuttle",
    "tree": "oak willow elm",
}
FIGURES = {
    # Mira is the heroine of the default channel.
    "child": "girl child children daughter woman women mira",
    "person": "person man men boy keeper traveler traveller stranger sailor",
    "detective": "detective inspector sleuth",
    "astronaut": "astronaut captain crew commander",
    "fox": "fox vixen",
    "wolf": "wolf wolves dog puppy",
    "cat": "cat kitten",
    "rabbit": "rabbit bunny bunnies hare",
    "hedgehog": "hedgehog",
    "owl": "owl",
    "deer": "deer stag fawn reindeer",
    "bear": "bear badger",
    "robot": "robot android droid",
    "birds": "bird gull seagull crow raven sparrow geese",
    "whale": "whale dolphin",
    "dragon": "dragon",
}
PRONOUNS = {"child": "she", "person": "he"}
"""These count only where no figure is named, since a rabbit can be "she" too."""
PROPS = {"letter": "letter envelope mail message postcard"}
MOODS = {
    "noir": "noir monochrome charcoal",
    "soft": "pastel bedtime dreamy nursery",
}
HOMES = {
    "lighthouse": "coast",
    "boat": "sea",
    "whale": "sea",
    "bridge": "lake",
    "windmill": "hills",
    "train": "mountains",
    "dragon": "mountains",
    "lamp": "city",
    "detective": "city",
    "rocket": "space",
    "starship": "space",
    "owl": "forest",
    "deer": "forest",
    "hedgehog": "forest",
}
"""Where a thing belongs when the scene names no terrain."""
