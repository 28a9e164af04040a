"""The model that Hermes uses, if Dreaming can use it too."""

from typing import Any

from teddy.agents.home import Endpoint
from teddy.integrations.hermes.homes import Home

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
