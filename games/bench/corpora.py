"""The names under which a judge's card would list what an agent or a pack is made of."""

from agents.models import AgentVersion
from agents.owned import media

_LOCAL_MODELS, _SITES_VOICES = "local-models", "piper"
# For packs, and their sources, that training knows by another name.
_TRAINED_AS = {
    "duo-wow": "duo",
    "revoiced": _SITES_VOICES,
    "conversation/smollm2-360m": _LOCAL_MODELS,
    "conversation/large-model": "claude",
}


def of_agent(version: AgentVersion, is_spoken: bool) -> tuple[str, ...]:
    names = [_SITES_VOICES] if is_spoken and _has_the_sites_voice(version) else []
    # An owner chooses their agent's slug, and could choose a corpus's.
    if not hasattr(version.agent, "registration"):
        names.append(_LOCAL_MODELS if version.kind == "local" else version.agent.slug)
    return tuple(names)


def of_pack(slug: str, source: str) -> tuple[str, ...]:
    return slug, source, *(_TRAINED_AS[name] for name in (slug, f"{slug}/{source}") if name in _TRAINED_AS)


def _has_the_sites_voice(version: AgentVersion) -> bool:
    voice = version.config.get("voice", {})
    return not (version.kind in media.SPEECH_TO_SPEECH or voice.get("audio") or voice.get(media.MOUTH))
