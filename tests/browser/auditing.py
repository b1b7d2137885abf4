"""Accessibility checks by axe-core."""

from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FIND_FAULTS = """async () => {
    const {violations} = await axe.run({resultTypes: ["violations"]});
    const faults = violations.flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html}`));
    const page = document.getElementById("page");
    return page.scrollWidth > page.clientWidth ? [...faults, "wider than the window"] : faults;
}"""


class Auditor:
    """Gathers the faults of many pages, so that one run shows them all."""

    def __init__(self):
        if not AXE.exists():
            pytest.skip("axe-core is not installed: run `npm ci`")
        self.faults = []

    def audit(self, player, path=None):
        if path:
            player.page.goto(path)
        if not player.page.evaluate("'axe' in window"):
            player.page.evaluate(AXE.read_text())
        self.faults.extend(f"{player.page.url} {fault}" for fault in player.page.evaluate(FIND_FAULTS))
