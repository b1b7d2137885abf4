"""The large model's sides of the conversation pack that ships with the game. They are only ever scored."""

import json
from pathlib import Path

from judges.training.files import reading
from judges.training.sources import Source
from judges.training.two_sided import as_witness, two_sided

NAME = "Claude, the shipped pack"
ITEMS = Path(__file__).parents[2] / "games" / "recorded" / "shipped" / "conversation" / "items.jsonl"


def large_model_sides() -> Source:
    with reading(ITEMS) as file:
        chats = tuple(
            two_sided(f"{item['id']}/{side}", "test", as_witness(side, said))
            for item in map(json.loads, file)
            for side, source in item["source"].items()
            if source == "large-model"
            for said in [[(line["speaker"], line["text"]) for line in item["answer"]]]
        )
    return Source(
        name=NAME,
        # The same model wrote both, so a score with that corpus left in is not a score on a stranger.
        corpus="Claude",
        human=False,
        credit="machine-written for this project by a large language model (Claude), as both speakers",
        licence="MIT",
        split="all of it is for scoring",
        share=0.0,
        chats=chats,
    )
