"""What an owner puts into a chat app, and how."""

from teddy.contracts.access import Scope, TokenRequest
from teddy.operations import access
from teddy.runtime import Runtime

STEPS = {
    "Open WebUI": "As its admin, open Admin Panel, Settings, Connections. Add an OpenAI API "
    "connection with the address and the key, and leave its list of model IDs empty.",
    "LibreChat": "In librechat.yaml, add an entry under `endpoints.custom` with the address as "
    "`baseURL`, the key as `apiKey`, `models: {default: [any], fetch: true}` and "
    '`headers: {X-User-Id: "{{LIBRECHAT_USER_ID}}", X-User-Email: "{{LIBRECHAT_USER_EMAIL}}"}`.',
    "Any other app": "Choose its OpenAI-compatible provider, and give it both.",
    "From a container or a phone": "It cannot reach 127.0.0.1. Start Teddy with "
    "`TEDDY_HOST=0.0.0.0`, and put this machine's name in the address.",
    "When Teddy writes first": "A chat app cannot receive that. Give Teddy a channel such as "
    "ntfy, Telegram or mail. When you next chat, the model knows what Teddy wrote.",
}


def address(base: str, profile: str) -> str:
    return f"{base.rstrip('/')}/v1/profiles/{profile}/openai"


def key(runtime: Runtime, profile: str, user: str) -> str:
    """`user` is the owner's email address or id in the app, if they give one."""
    wanted = TokenRequest(scopes=[Scope.CHAT], label="A chat app", user=user.strip() or None)
    return access.create_token(runtime, profile, wanted).token
