import os
import shutil
import signal
import sys
from contextlib import suppress

import pytest
from hypothesis import settings

from teddy import schema
from teddy.db.database import Database
from teddy.models.encoder_files import BY_NAME, ENGLISH, EncoderUnavailable, locate
from tests.support.cluster import Cluster
from tests.support.compiled import share_statements
from tests.support.doubling import doubling
from tests.support.needs import need
from tests.support.servers import PgBouncer, Postgres, Redis, program
from tests.support.stand_ins import Model, Receiver
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Teddy's processes start hundreds of times, and without bytecode each start takes much longer.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# A shell's background job ignores Ctrl-C, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """Fetches the encoders before there are workers, which would write over each other's files."""
    with suppress(EncoderUnavailable):  # The tests that need it will say so.
        for files in [ENGLISH] if config.getoption("quick") else BY_NAME.values():
            locate(None, files)


@pytest.fixture(scope="session")
def postgres():
    need(program("initdb"), "PostgreSQL", quick=True)
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_template(postgres):
    name = postgres.create()
    _migrate(postgres.url(name))
    return name


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    file = tmp_path_factory.mktemp("template") / "teddy.db"
    _migrate(f"sqlite:///{file}")
    return file


@pytest.fixture(scope="session")
def pgbouncer(postgres):
    with PgBouncer(postgres) as server:
        yield server


@pytest.fixture
def postgresql_url(request, postgres, postgres_template):
    """Through PgBouncer if the test gives the parameter `pooled`, or TEDDY_TEST_POOLED is set."""
    url = postgres.url(name := postgres.create(postgres_template))
    if getattr(request, "param", None) == "pooled" or os.environ.get("TEDDY_TEST_POOLED"):
        need(program("pgbouncer"), "PgBouncer")
        url = request.getfixturevalue("pgbouncer").pooled(url)
    yield url
    postgres.drop(name)


@pytest.fixture
def sqlite_url(sqlite_template, tmp_path):
    return f"sqlite:///{shutil.copy(sqlite_template, tmp_path / 'test.db')}"


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """A migrated, empty database of each kind in turn."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def redis():
    need(program("redis-server"), "Redis", quick=True)
    with Redis() as server:
        yield server


@pytest.fixture
def doubled(redis):
    with doubling(redis) as counts:
        yield counts


@pytest.fixture
def model():
    with Model() as server:
        yield server


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def world(tmp_path, database_url, model, receiver):
    world = World(tmp_path / "home", database_url, model, receiver)
    share_statements(world.db)
    yield world
    world.db.close()


@pytest.fixture(params=["blank-sqlite", "blank-postgresql"])
def blank(request, tmp_path, model, receiver):
    """A second world, on a database of each kind in turn that has never been migrated."""
    url = f"sqlite:///{tmp_path / 'blank.db'}"
    if request.param == "blank-postgresql":
        postgres = request.getfixturevalue("postgres")
        url = postgres.url(postgres.create())
    world = World(tmp_path / "blank", url, model, receiver)
    share_statements(world.db)
    yield world
    world.db.close()


@pytest.fixture
def embedded(tmp_path):
    """Nothing configured, and nothing started yet."""
    with Cluster(tmp_path) as cluster:
        yield cluster
    print(cluster.logs)


@pytest.fixture
def cluster(tmp_path, postgresql_url, redis, model):
    """Set up for PostgreSQL, Redis and the scripted model; nothing is started yet."""
    urls = {"database_url": postgresql_url, "broker_url": redis.url, "model_url": model.url}
    with Cluster(tmp_path, sweep_interval=1, **urls) as cluster:
        yield cluster
    print(cluster.logs)


def _migrate(url):
    db = Database(url)
    schema.migrate(db)
    db.close()
