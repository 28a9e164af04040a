import pytest

from teddy import proxies
from tests.support.lives import NO_LIMITS
from tests.support.stand_ins import Receiver


@pytest.fixture
def environment(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.setenv(name, "")  # So that it is put back, whoever sets it meanwhile.
        monkeypatch.delenv(name)
        monkeypatch.delenv(name.upper(), raising=False)
    return monkeypatch.setenv


@pytest.mark.parametrize(
    ("url", "proxy"),
    [
        ("http://127.0.0.1:11434/v1", None),
        ("http://127.8.9.1/", None),
        ("http://[::1]:80/", None),
        ("http://localhost/", None),
        ("http://exempt.example/", None),
        ("http://models.example/", "http://proxy.example:3128"),
        ("https://models.example/", "socks5://proxy.example:1080"),
    ],
)
def test_only_another_machine_is_reached_through_a_proxy(environment, url, proxy):
    environment("HTTP_PROXY", "proxy.example:3128")
    environment("ALL_PROXY", "socks://proxy.example:1080")
    environment("NO_PROXY", "exempt.example")
    assert proxies.proxy_for(url) == proxy


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("kind", ["webhook", "apprise"])
@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5")])
def test_a_model_and_a_channel_on_this_machine_are_reached_directly(
    world, environment, kind, variable, scheme
):
    apprise = {"kind": "apprise", "url": world.receiver.url.replace("http", "json")}
    world.enable_dreaming(**NO_LIMITS, **({"channel": apprise} if kind == "apprise" else {}))
    with Receiver() as proxy:
        environment(variable, proxy.url.replace("http", scheme))
        world.talk()
        world.dream()
    assert (world.scene().state, len(world.receiver.requests), proxy.requests) == ("fresh", 1, [])
