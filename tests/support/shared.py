from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


def shared_data(name):
    """A public data set from beside the checkout."""
    folder = PROJECT.parent / "shared" / "data" / name
    if not folder.is_dir():
        pytest.skip(f"the data set {name} is not at {folder}")
    return folder
