"""Small language models, run through PyTorch, which is not one of the project's dependencies."""

import re
from collections.abc import Callable, Sequence
from importlib import import_module

from turinggame.core.transcript import Transcript

_BATCH = 84
_MOST_TOKENS = 20
_MESSAGES_REMEMBERED = 3
_SAMPLING = {"do_sample": True, "temperature": 0.8, "top_k": 40}
_NAMES = {"A": "Sam", "B": "Alex"}

Prompt = Callable[[Transcript], str]


def as_log(chat: Transcript) -> str:
    return f"A friendly online chat between two students who have just met.\n\n{_log(chat)}"


def as_task(chat: Transcript) -> str:
    return f"Write the next reply in this casual chat.\n\n{_log(chat)}"


def _log(chat: Transcript) -> str:
    lines = [f"{_NAMES[each.speaker]}: {each.text}\n" for each in chat.messages[-_MESSAGES_REMEMBERED:]]
    return f"{''.join(lines)}{_NAMES['B']}:"


class LanguageModel:
    def __init__(self, repository: str, prompt: Prompt) -> None:
        torch, transformers = import_module("torch"), import_module("transformers")
        torch.manual_seed(0)
        self._prompt = prompt
        self._continues = not transformers.AutoConfig.from_pretrained(repository).is_encoder_decoder
        kind = transformers.AutoModelForCausalLM if self._continues else transformers.AutoModelForSeq2SeqLM
        self._model = kind.from_pretrained(repository, dtype=torch.bfloat16)
        side = "left" if self._continues else "right"
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(repository, padding_side=side)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token

    def __call__(self, chats: Sequence[Transcript]) -> list[str]:
        batches = (chats[at : at + _BATCH] for at in range(0, len(chats), _BATCH))
        return [reply for batch in batches for reply in self._replies(batch)]

    def _replies(self, chats: Sequence[Transcript]) -> list[str]:
        prompts = [self._prompt(chat) for chat in chats]
        given = self._tokenizer(prompts, return_tensors="pt", padding=True)
        made = self._model.generate(
            **given, **_SAMPLING, max_new_tokens=_MOST_TOKENS, pad_token_id=self._tokenizer.pad_token_id
        )
        new = made[:, given["input_ids"].shape[1] :] if self._continues else made
        return [first_message(text) for text in self._tokenizer.batch_decode(new, skip_special_tokens=True)]


def first_message(text: str) -> str:
    """Up to where the model goes on to another turn, less a sentence that the token limit cut short."""
    said, *rest = re.split(r"\n|\b(?:Sam|Alex):", text.strip().removeprefix("Alex:"), maxsplit=1)
    whole = re.match(r".*[.!?]", said)
    return (whole[0] if whole and not rest else said).strip()
