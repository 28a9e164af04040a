"""Photographs the dashboard, with the Chromium on PATH.

The real services run a sample week on a set clock. Each page is taken empty, and then full.
"""

import argparse
import tempfile
from pathlib import Path

from teddy import schema
from teddy.contracts.runs import Job
from teddy.operations import access
from tests.support import outcomes
from tests.support.browser import STILL, chromium, new_page
from tests.support.sample_week import HERE, PAGES, live_a_week
from tests.support.stand_ins import Model, Receiver
from tests.support.web import issue, served
from tests.support.world import World

WINDOWS = {
    "light": {"viewport": {"width": 1240, "height": 800}},
    "dark": {"viewport": {"width": 1240, "height": 800}, "color_scheme": "dark"},
    "phone": {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True},
}


def photograph(world: World, folder: Path, pages: dict[str, str], windows: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with served(world) as address, chromium(STILL) as browser:
        for window in windows:
            page = new_page(browser, **WINDOWS[window])
            page.goto(access.create_link(world.runtime, name="default").url)
            page.wait_for_url(address + HERE)
            for name, path in pages.items():
                page.goto(address + path)
                page.screenshot(path=folder / f"{name}-{window}.png", full_page=True)
                if window == "light":
                    page.screenshot(path=folder / f"{name}-top.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the PNG files go")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as home, Model() as model, Receiver() as receiver:
        world = World(Path(home), f"sqlite:///{home}/teddy.db", model, receiver)
        schema.migrate(world.db)
        world.restart(memory_reader="embedded")
        world.sweep()
        photograph(world, folder / "empty", PAGES, ["light"])

        live_a_week(world)
        issue(world, "scene", label="Kitchen screen")
        run = {"run": f"{HERE}/runs/{world.items(Job.DREAMING)[-1].run_id}"}
        photograph(world, folder / "full", PAGES | run, list(WINDOWS))

        troubled = {name: f"/profiles/{name}" for name in ("failed", "unresolved")}
        outcomes.one_of_each(world)
        photograph(world, folder / "troubled", troubled | {"fleet": "/fleet"}, ["light", "phone"])


if __name__ == "__main__":
    main()
