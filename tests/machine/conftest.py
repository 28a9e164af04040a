import shutil
from functools import partial

import pytest

from teddy.db.database import Database
from tests.support.world import World


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def emptied(request, tmp_path_factory):
    """Each call gives the same engine on a new database, so that statements stay compiled."""
    template = request.getfixturevalue(
        {"sqlite": "sqlite_template", "postgresql": "postgres_template"}[request.param]
    )
    if request.param == "sqlite":
        file = tmp_path_factory.mktemp("machine") / "teddy.db"
        url, renew = f"sqlite:///{file}", partial(shutil.copy, template, file)
    else:
        postgres = request.getfixturevalue("postgres")
        name = postgres.create()
        url = postgres.url(name)

        def renew():
            postgres.drop(name)
            postgres.execute(f"CREATE DATABASE {name} TEMPLATE {template}")

    def empty():
        engine.dispose()
        renew()
        return url, engine

    engine = Database(url).engine
    yield empty
    engine.dispose()


@pytest.fixture
def new_world(emptied, tmp_path, model, receiver):
    def new():
        url, engine = emptied()
        world = World(tmp_path / "home", url, model, receiver)
        world.db.engine = engine
        world.restart(keep_text="365d", keep_history="365d")
        return world

    return new
