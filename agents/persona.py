"""The made-up stranger whom a language model plays for one round."""

import random
from dataclasses import dataclass, fields
from functools import lru_cache

# Any change here makes a new version of each agent that uses it.
_NAMES = {
    "guy": "sam, alex, tom, ben, josh, dan, luke, chris, ryan, matt, omar, jake, nick, raj, sean, kevin",
    "girl": "jess, nina, katie, priya, megan, hannah, leah, zoe, amy, erin, rosa, tara, beth, mia, holly",
}
_OPTIONS = {
    "name": ", ".join(_NAMES.values()),
    "age": ", ".join(map(str, range(20, 42))),
    "city": "chicago, denver, seattle, austin, boston, toronto, portland, atlanta, phoenix, dublin, "
    "glasgow, bristol, manchester, vancouver, pittsburgh, nashville, minneapolis, melbourne",
    "job": "a teacher, a barista, an electrician, a dental assistant, a delivery driver, a cashier, an "
    "accountant, a line cook, a receptionist, a hairdresser, a mechanic, a bartender, a "
    "pharmacy tech, a librarian, a vet tech, a bank teller, a florist, a baker",
    "hobby": "hiking, baking, running, gaming, swimming, reading, drawing, climbing, fishing, knitting, "
    "cycling, yoga, gardening, photography, camping, basketball, bowling",
    "food": "tacos, sushi, ramen, lasagna, curry, burgers, dumplings, burritos, pancakes, pizza",
    "meal": "a sandwich, leftover pasta, some cereal, toast and eggs, a bagel, some soup, noodles",
    "music": "indie rock, hip hop, country, 90s rock, pop, jazz, metal, folk, r&b",
    "show": "the office, breaking bad, friends, stranger things, the simpsons, survivor, lost",
    "movie": "jurassic park, shrek, the matrix, toy story, inception, jaws, back to the future",
    "color": "green, blue, purple, orange, red, yellow",
    "pet": "a cat, a dog, two cats, a rabbit, an old beagle, no pets",
    "sibling": "an older brother, a younger sister, two brothers, an older sister, no siblings",
    "weather": "rainy, cloudy, pretty cold, warm, windy, clear and chilly",
    "doing": "lying on the couch, waiting for my laundry, drinking tea, avoiding the dishes",
}
TRAITS = {trait: options.split(", ") for trait, options in _OPTIONS.items()}


@dataclass(frozen=True, slots=True)
class Persona:
    name: str
    gender: str
    age: str
    city: str
    job: str
    hobby: str
    food: str
    meal: str
    music: str
    show: str
    movie: str
    color: str
    pet: str
    sibling: str
    weather: str
    doing: str


TRAIT_NAMES = tuple(trait.name for trait in fields(Persona))


@lru_cache(maxsize=2000)
def draw_persona(seed: int) -> Persona:
    chance = random.Random(f"persona/{seed}")
    traits = {trait: chance.choice(values) for trait, values in TRAITS.items()}
    return Persona(gender="guy" if traits["name"] in _NAMES["guy"].split(", ") else "girl", **traits)
