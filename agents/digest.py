import hashlib
import json


def digest(*parts: object) -> str:
    """A short mark of all that decides how an agent plays, for its version's record."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
