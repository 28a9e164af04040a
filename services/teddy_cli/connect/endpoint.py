"""Dreaming's model: the one that Hermes uses, written into a marked block of `teddy.toml`."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from teddy.settings import Settings
from teddy_cli.connect.change import Change, replace, text_of
from teddy_cli.connect.homes import Home

# Hermes's providers that take a key and speak OpenAI's chat protocol.
_PROVIDERS = {
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "openai-api": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "alibaba": ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    "deepseek": ("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "huggingface": ("https://router.huggingface.co/v1", "HF_TOKEN"),
    "kimi-coding": ("https://api.moonshot.ai/v1", "KIMI_API_KEY"),
    "lmstudio": ("http://127.0.0.1:1234/v1", "LM_API_KEY"),
    "nvidia": ("https://integrate.api.nvidia.com/v1", "NVIDIA_API_KEY"),
    "ollama-cloud": ("https://ollama.com/v1", "OLLAMA_API_KEY"),
    "xai": ("https://api.x.ai/v1", "XAI_API_KEY"),
    "zai": ("https://api.z.ai/api/paas/v4", "GLM_API_KEY"),
}
_OWN_SERVERS = ("custom", "auto", "ollama", "vllm", "llamacpp", "lmstudio")

_BEGIN = "# Written by `teddy connect hermes`, whose --undo removes it up to the end mark.\n"
_END = "# End of what `teddy connect hermes` wrote.\n"
_BLOCK = re.compile(rf"{re.escape(_BEGIN[:-1])}.*?{re.escape(_END[:-1])}\r?\n?", re.DOTALL)
_SETTING = r"(?m)^(?:model_url|model|model_api_key|ambient_proposer) *=.*\n"


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)

    def __str__(self) -> str:
        """Without whatever secret the address may hold."""
        address = urlsplit(self.url)
        return f"{self.model} at {address.scheme}://{address.netloc.rpartition('@')[2]}"


def of_hermes(home: Home) -> Endpoint | None:
    """None if Hermes logs in to its provider, or speaks another protocol with it."""
    chosen = home.config.get("model")
    chosen = chosen if isinstance(chosen, dict) else {"default": chosen}
    provider = home.expanded(chosen.get("provider")).lower() or "auto"
    if provider == "auto" and not chosen.get("base_url"):
        provider = "openrouter"
    if named := _named_provider(home, provider.removeprefix("custom:")):
        provider, chosen = "custom", named | {k: v for k, v in chosen.items() if k != "base_url"}
    if provider not in (*_PROVIDERS, *_OWN_SERVERS):
        return None
    if chosen.get("api_mode") == "anthropic_messages":
        return None

    url = home.expanded(chosen.get("base_url")) or _PROVIDERS.get(provider, [""])[0]
    model = home.expanded(chosen.get("default") or chosen.get("model"))
    # A provider's key goes to that provider's host alone.
    variables = [name for known, name in _PROVIDERS.values() if _host(known) == _host(url)]
    key = home.expanded(chosen.get("api_key")) or next(
        filter(None, map(home.variable, [home.expanded(chosen.get("key_env")), *variables])), ""
    )
    lacks_key = variables and not key and provider != "lmstudio"
    return Endpoint(url, model, key) if url and model and not lacks_key else None


def saving(settings: Settings, endpoint: Endpoint) -> Iterator[Change]:
    """A setting that the owner has made elsewhere in the file stands."""
    file = _file(settings)
    present = text_of(file)
    rest = _without_block(present)
    values = {
        "model_url": endpoint.url,
        "model": endpoint.model,
        "model_api_key": endpoint.key,
        "ambient_proposer": "embedded",
    }
    lines = [
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in values.items()
        if value and not _sets(rest, name)
    ]
    if (block := "".join([_BEGIN, *lines, _END])) not in present:
        text = f"{rest}\n{block}" if rest and not rest.endswith("\n") else rest + block
        with_key = ", with its key," if endpoint.key else ""
        yield Change(
            f"save {endpoint}{with_key} in {file}, for Dreaming alone to send excerpts to",
            lambda: replace(file, text, private=True),
        )


def forgetting(settings: Settings) -> Iterator[Change]:
    file = _file(settings)
    if (rest := _without_block(present := text_of(file))) != present:
        yield Change(
            f"take Dreaming's model out of {file}",
            lambda: replace(file, rest) if rest else file.unlink(),
        )


def is_the_owners(settings: Settings) -> bool:
    """Whether the model was chosen by some other way than connecting."""
    rest = _without_block(text_of(_file(settings)))
    return bool(os.environ.get("TEDDY_MODEL_URL")) or _sets(rest, "model_url")


def _without_block(text: str) -> str:
    """What the owner has added inside it stays."""
    return _BLOCK.sub(
        lambda block: re.sub(_SETTING, "", "".join(block[0].splitlines(True)[1:-1])), text
    )


def _sets(text: str, name: str) -> bool:
    spelled = name.replace("_", "[-_]")
    return bool(re.search(rf"""(?im)^[\s\ufeff]*["']?(teddy[-_])?{spelled}["']?\s*=""", text))


def _file(settings: Settings) -> Path:
    return settings.home / "teddy.toml"


def _host(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].lower()


def _named_provider(home: Home, name: str) -> dict[str, Any] | None:
    listed, keyed = home.config.get("custom_providers"), home.config.get("providers")
    entries = [(None, each) for each in listed] if isinstance(listed, list) else []
    for key, entry in [*(keyed.items() if isinstance(keyed, dict) else ()), *entries]:
        if not isinstance(entry, dict):
            continue
        url = entry.get("api") or entry.get("url") or entry.get("base_url")
        if url and name in (key, str(entry.get("name")).lower().replace(" ", "-")):
            return entry | {"base_url": url}
    return None
