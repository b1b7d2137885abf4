"""Reads the published sets of chats from the data folder, each laid out as in its own repository."""

import csv
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from judges.splits import stable_fraction
from judges.training.files import reading
from judges.training.sources import Chat, Part, Source, playable, training_part
from turinggame.core.errors import SetupError

DUO_MODELS = {"gpt-4o": "GPT-4o", "llama-3.1-70b": "Llama 3.1 70B"}
PLACEHOLDER = re.compile(r"[\[\]()<>]|user ?[12]", re.IGNORECASE)


def sources(folder: Path) -> list[Source]:
    return [
        _topical_chat(folder / "topical-chat" / "conversations"),
        *_duo(folder / "duo-wow" / "wow" / "en"),
        _persona_chat(folder / "synthetic-persona-chat" / "data"),
    ]


def _some(entries: Iterable[Any]) -> list[Any]:
    if not (listed := list(entries)):
        raise ValueError("it holds no chats")
    return listed


def _sides(lines: list[dict[str, str]], field: str, speakers: tuple[str, str]) -> dict[str, tuple[str, ...]]:
    if unknown := {line[field] for line in lines}.difference(speakers):
        raise ValueError(f"unknown {field} {min(unknown)!r}")
    return {who: playable(line["message"] for line in lines if line[field] == who) for who in speakers}


def _topical_chat(folder: Path) -> Source:
    chats = []
    for name in ("valid_freq", "test_rare"):
        with reading(folder / f"{name}.json") as file:
            for key, conversation in sorted(_some(json.load(file).items())):
                part = "test" if name == "test_rare" else training_part(key)
                for side, said in _sides(conversation["content"], "agent", ("agent_1", "agent_2")).items():
                    chats.append(Chat(f"{key}/{side}", part, said))
    return Source(
        name="Topical-Chat",
        corpus="Topical-Chat",
        human=True,
        credit="Gopalakrishnan et al. 2019, github.com/alexa/Topical-Chat",
        licence="CDLA-Sharing-1.0",
        split="valid_freq trains and test_rare scores; the set does not say who wrote each chat",
        share=0.25,
        chats=tuple(chats),
    )


def _duo(folder: Path) -> list[Source]:
    chats: dict[str, list[Chat]] = {"people": [], **{name: [] for name in DUO_MODELS.values()}}
    if not (paths := sorted(folder.glob("*.json"))):
        raise SetupError(f"There are no chats in {folder}. docs/judge-data.md lists the data.")
    for path in paths:
        with reading(path) as file:
            record = json.load(file)
            lines = record["dialogue"]
            person = [line["user_id"] for line in lines if line["speaker"] == "Human"][-1]
            model = [name for key, name in DUO_MODELS.items() if key in record["model"].lower()][-1]
            part: Part = "test" if stable_fraction("duo", person) < 0.35 else training_part(person)
            said = _sides(lines, "speaker", ("Human", "Bot"))
            chats["people"].append(Chat(person, part, said["Human"]))
            chats[model].append(Chat(path.stem, part, said["Bot"]))
    return [
        Source(
            name=f"DUO, {name}",
            corpus="DUO",
            human=name == "people",
            credit="Numaya et al. 2025, github.com/ikuminumaya/duo-dataset",
            licence="Apache-2.0",
            split="by a hash of the person in the chat",
            share=0.15 if name == "people" else 0.1,
            chats=tuple(found),
        )
        for name, found in chats.items()
    ]


def _persona_chat(folder: Path) -> Source:
    chats = []
    for name in ("valid", "test"):
        with reading(folder / f"Synthetic-Persona-Chat_{name}.csv") as file:
            for number, row in enumerate(_some(csv.DictReader(file))):
                key, side = f"{name}/{number}", f"User {number % 2 + 1}:"
                lines = row["Best Generated Conversation"].splitlines()
                texts = (line.removeprefix(side) for line in lines if line.startswith(side))
                if said := playable(text for text in texts if not PLACEHOLDER.search(text)):
                    chats.append(Chat(key, "test" if name == "test" else training_part(key), said))
    return Source(
        name="Synthetic-Persona-Chat",
        corpus="Synthetic-Persona-Chat",
        human=False,
        credit="Jandaghi et al. 2023, github.com/google-research-datasets/Synthetic-Persona-Chat",
        licence="CC BY 4.0",
        split="the valid file trains and the test file scores",
        share=0.2,
        chats=tuple(chats),
    )
