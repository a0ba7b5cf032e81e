"""What common English nouns stand for. The template teller's model is too small to be asked."""

from stages.story.words import word_set

ANIMALS = word_set("""
    ant badger bat bear beaver bee beetle bird bunny camel cat chicken cow crab crow deer dinosaur
    dog dolphin donkey duck eagle elephant fish fox frog giraffe goat goose hamster hare hedgehog
    hen horse kitten lion lizard llama mole monkey mouse octopus otter owl panda parrot penguin pig
    pigeon pony puppy rabbit raccoon rat raven seal shark sheep sloth snail snake spider squirrel
    tiger toad tortoise turtle whale wolf zebra
""")
CREATURES = ANIMALS | word_set("""
    alien android demon dragon dwarf elf fairy ghost giant gnome goblin mermaid monster ogre robot
    troll unicorn zombie
""")
SLEUTHS = word_set("constable detective inspector investigator sheriff sleuth")
TRADES = SLEUTHS | word_set("""
    apprentice artist astronaut baker captain chef clerk cook cowboy doctor driver engineer explorer
    farmer guard hunter inventor judge keeper knight librarian mechanic merchant midwife monk
    musician nun nurse pilot pirate poet priest reporter sailor samurai scientist shepherd singer
    soldier spy tailor teacher vet witch wizard
""")
RELATIONS = word_set("""
    assistant aunt brother companion cousin daughter father friend granddaughter grandfather grandma
    grandmother grandpa grandson granny husband mother neighbor neighbour nephew niece partner rival
    sibling sidekick sister son twin uncle wife
""")
PEOPLE = (
    TRADES
    | RELATIONS
    | word_set("""
        baby boy child emperor empress girl kid king lady man orphan prince princess queen student
        teenager thief vampire widow woman
    """)
)
WOMEN = word_set("""
    aunt daughter empress girl granddaughter grandma grandmother granny lady mermaid midwife mother
    niece nun princess queen sister widow wife witch woman
""")
MEN = word_set("""
    boy brother cowboy emperor father grandfather grandpa grandson husband king man monk nephew
    prince son uncle wizard
""")
BEINGS = CREATURES | PEOPLE
SKY_BODIES = word_set("earth europa ganymede jupiter mars mercury neptune pluto saturn titan venus")
PLACES = word_set("""
    abbey academy airship asteroid bakery bar bay beach boat bookshop brewery bridge cafe café camp
    castle cave circus city clinic coast colony cottage desert diner factory farm forest garden
    harbor harbour hospital hotel house inn island isle jungle kingdom kitchen lake library
    lighthouse market meadow mill monastery moon mountain museum ocean office orchard palace park
    planet pond port reef restaurant river school sea ship shop spaceship starship station store
    street submarine swamp tavern temple theater theatre tower town train valley village wood woods
    workshop zoo
""")
# These follow `in`, `on` or `at` as a place does.
NOT_PLACES = word_set("""
    afternoon age armor armour autumn back bottom case center centre century coat costume dark dawn
    day disguise dress drought edge end era evening fog foot future hat heart hunt journey lot love
    middle midnight mission morning night past period quest rain run search secret side snow spring
    storm style suit summer time top trail voice war way week weekend winter world year
""")
CALENDAR = word_set("""
    monday tuesday wednesday thursday friday saturday sunday january february september october
    november december christmas easter halloween ad bc bce
""")
GENRES = word_set("""
    adventure chronicle comedy diary drama episode fable fantasy legend life mystery noir romance
    saga series show story tale thriller
""")
