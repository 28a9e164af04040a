"""Stand-ins for the providers' chat endpoints, each with its own limits, reply shape and errors.

Each docstring says where its behaviour is stated. None was compared with the live service.
"""

import json

from tests.support.stand_ins import Model, Reply

KEY = "the-right-key"
_LENGTHS = {"minItems", "maxItems", "minLength", "maxLength"}


def error(status, message, /, headers=None, **fields):
    return Reply(
        status, json.dumps({"error": {"message": message, **fields}}).encode(), headers or {}
    )


def keywords(schema):
    """Every keyword of a schema with its value, at any depth."""
    if isinstance(schema, dict):
        yield from schema.items()
    for part in (
        schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ()
    ):
        yield from keywords(part)


class Provider(Model):
    path = "/v1"
    format = "a JSON schema"
    """What Teddy should end up using for Ambient, whose schema asks the most."""

    def __init__(self):
        super().__init__()
        self.trouble = None
        """The name of a method that answers every request in place of the model."""
        self.answered = []

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}{self.path}"

    def respond(self, request):
        path, _, query = self.path.partition("?")
        if request.path != f"{path.rstrip('/')}/chat/completions{query and '?'}{query}":
            return error(404, "Resource not found")
        if not self.has_the_key(request.headers):
            return self.wrong_key()
        asked = request.json
        schema = asked.get("response_format", {}).get("json_schema", {}).get("schema")
        if refusal := (self.trouble and getattr(self, self.trouble)(asked)) or self.refusal(
            asked, list(keywords(schema))
        ):
            return refusal
        (choice,) = json.loads(super().respond(request).body)["choices"]
        self.answered.append(asked)
        choice["message"] = self.message(choice["message"]["content"])
        usage = {"prompt_tokens": self.count(asked), "completion_tokens": 40}
        return Reply(body=json.dumps({"choices": [choice], "usage": usage}).encode())

    def has_the_key(self, headers):
        return headers.get("authorization") == f"Bearer {KEY}"

    def wrong_key(self):
        return error(401, "Incorrect API key provided", code="invalid_api_key")

    def refusal(self, asked, schema):
        return None

    def message(self, text):
        return {"role": "assistant", "content": text}

    def count(self, asked):
        return sum(len(each["content"]) for each in asked["messages"]) // 4


class OpenAI(Provider):
    """401 and the two kinds of 429: developers.openai.com/docs/guides/error-codes. `max_tokens`:
    openai-python, `completion_create_params.py`. That a list as `const` is refused is known only
    from users' reports."""

    format = "a JSON schema without lengths"

    def refusal(self, asked, schema):
        if "max_tokens" in asked:
            return error(
                400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            )
        if any(key == "const" and isinstance(value, list) for key, value in schema):
            return error(400, "Invalid schema for response_format: Unexpected constant value")
        return None

    def out_of_credit(self, _):
        return error(429, "You exceeded your current quota", type="insufficient_quota")


class Claude(Provider):
    """Schema limits: platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules,
    which speaks of the native API. Low credit: github.com/anthropics/claude-code/issues/66314."""

    path = "/v1/"
    format = "a JSON schema without lengths"

    def refusal(self, asked, schema):
        if asked.get("response_format", {}).get("type") == "json_object":
            return error(400, "response_format.type: Input should be 'json_schema'")
        for key, value in schema:
            if (key in _LENGTHS and (key, value) not in [("minItems", 0), ("minItems", 1)]) or (
                key == "const" and isinstance(value, list)
            ):
                return error(400, f"response_format.json_schema.schema: '{key}' is not supported")
        return None

    def out_of_credit(self, _):
        return error(400, "Your credit balance is too low", type="invalid_request_error")

    def overloaded(self, _):
        return error(529, "Overloaded", type="overloaded_error")


class Gemini(Provider):
    """The address: google-gemini/cookbook, `Get_started_OpenAI_Compatibility.ipynb`. From users'
    reports: a bad key is a 400 (continuedev/continue, issue 10290), errors come in a list
    (FuzzAnything/PromptFuzz, issue 42), and `const` is unknown (zed-industries/zed, 44875)."""

    path = "/v1beta/openai/"
    format = "a JSON schema without lengths"

    def wrong_key(self):
        return self._invalid("API key not valid. Please pass a valid API key.")

    def refusal(self, asked, schema):
        has_const = "const" in dict(schema)
        return has_const and self._invalid(
            "Unknown name \"const\" at 'generation_config.response_schema'"
        )

    def _invalid(self, message):
        return Reply(400, b"[%s]" % error(400, message, code=400, status="INVALID_ARGUMENT").body)


class Azure(Provider):
    """MicrosoftDocs/azure-ai-docs, under `ai-foundry/openai`: the address and `api-key` in
    `includes/api-surface.md`, the keywords in `how-to/structured-outputs.md`, and the headers of a
    429 in `how-to/provisioned-get-started.md`."""

    path = "/openai/deployments/mine?api-version=2024-10-21"
    format = "a JSON schema without lengths"

    def has_the_key(self, headers):
        return headers.get("api-key") == KEY

    def refusal(self, asked, schema):
        unsupported = _LENGTHS & dict(schema).keys()
        return unsupported and error(
            400, f"Invalid schema for response_format: {min(unsupported)} is not permitted"
        )

    def rate_limited(self, _):
        return error(
            429, "Rate limit is exceeded", {"retry-after": "90", "retry-after-ms": "90000"}
        )


class OpenRouter(Provider):
    """An error inside a 200, and 402: openrouter.ai/docs/errors. That a call with a small limit
    passes while a real one does not: can1357/oh-my-pi, issue 9569."""

    path = "/api/v1"

    def out_of_credit(self, asked):
        return asked["max_tokens"] > 100 and error(
            402, "This request requires more credits", code=402
        )

    def overloaded(self, _):
        return error(200, "Provider returned error", code=502)


class Mistral(Provider):
    """mistralai/client-python: `assistantmessage.py` and `thinkchunk.py` for the list of parts.
    An unknown field is a 422: editor-code-assistant/eca, issue 231."""

    def refusal(self, asked, schema):
        return "max_completion_tokens" in asked and error(422, "Extra inputs are not permitted")

    def message(self, text):
        thoughts = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
        return {"role": "assistant", "content": [thoughts, {"type": "text", "text": text}]}


class Ollama(Provider):
    """ollama/ollama: the default context in `docs/context-length.mdx`. `ollamarunner/runner.go`
    cuts the front, and counts what is left. Newer releases keep half: issue 17427."""

    context, kept = 4_096, 4_096

    def has_the_key(self, headers):
        return True

    def message(self, text):
        return {"role": "assistant", "content": text, "reasoning": "Hm."}

    def count(self, asked):
        return whole if (whole := super().count(asked)) <= self.context else self.kept

    def unknown_model(self, _):
        return error(404, "model 'default' not found, try pulling it first")


class VLLM(Provider):
    """The prompt and the limit must fit together: vllm-project/vllm, issue 20409. A template may
    supply the opening tag of the thoughts: `reasoning/deepseek_r1_reasoning_parser.py`."""

    def refusal(self, asked, schema):
        is_too_long = self.count(asked) + asked["max_tokens"] > 4_096
        return is_too_long and error(400, "This model's maximum context length is 4096 tokens.")

    def message(self, text):
        return {"role": "assistant", "content": f"Let me see.\n</think>\n\n{text}"}


class LlamaCpp(Provider):
    """ggml-org/llama.cpp, `tools/server`: `server-http.cpp` for 401 and 503, and
    `tests/unit/test_chat_completion.py` for schemas and `length`."""

    def overloaded(self, _):
        return error(503, "Loading model", type="unavailable_error")


PROVIDERS = [OpenAI, Claude, Gemini, Azure, OpenRouter, Mistral, Ollama, VLLM, LlamaCpp]
