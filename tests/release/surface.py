"""What a program can rely on in Teddy, as lines of `KIND SUBJECT: MEMBER MEMBER ...`.

A member that ends in `!` must be given by the caller. To record a release, run this file with that
release's `shared` and `services` on PYTHONPATH, and keep what it prints.
"""

import asyncio
import dataclasses
import inspect
import os
import tempfile
from enum import Enum, EnumType
from importlib import import_module
from itertools import takewhile
from typing import get_args

from fastapi.routing import iter_route_contexts
from pydantic import BaseModel
from typer.main import get_command

DOCUMENTED = {
    "teddy.client": ["AsyncClient", "Client", "Outgoing", "Recalled", "Refused", "Unreachable"],
    "teddy.runs.definition": ["JobDefinition"],
    "teddy.agents.agent": ["Agent", "Connectable"],
    "teddy.agents.registry": ["register"],
}
"""The Python names that the docs show."""
SERVICES = ("scheduler", "proposal", "heartbeat", "delivery", "status", "intake")
_ORDERED = ("call", "arguments")


def parse(text):
    pairs = (f"{line} ".partition(": ") for line in text.splitlines())
    return {subject: members.split() for subject, _, members in pairs}


def breaches(recorded, present):
    """Whatever would stop a program that was written against the record."""
    for subject, old in recorded.items():
        if (new := present.get(subject)) is None:
            yield f"{subject} is gone"
            continue
        for name in sorted(set(_bare(old)) - set(_bare(new)) - {"*"}):
            yield f"{subject} has lost {name}"
        for member in new:
            if member.endswith("!") and member not in old:
                yield f"{subject} now requires {member[:-1]}"
        if subject.startswith(_ORDERED):
            before, now = (list(takewhile("*".__ne__, _bare(each))) for each in (old, new))
            if now[: len(before)] != before:
                yield f"{subject} takes {' '.join(now)} in place of {' '.join(before)}"


def _bare(members):
    return [member.removesuffix("!") for member in members]


def _member(name, required):
    return f"{name}!" if required else str(name)


def python(modules):
    """Of these names of these modules, wherever they are now defined."""
    for path, names in modules.items():
        module = import_module(path)
        held = [name for name in names if hasattr(module, name)]
        yield f"module {path}", held
        for name in held:
            yield from described(f"{path}.{name}", getattr(module, name))


def described(path, value):
    if inspect.isclass(value):
        yield from _class(path, value)
    elif inspect.isroutine(value):
        yield f"call {path}", list(_parameters(value))


def _class(path, cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith(("teddy", "tests"))]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    names = sorted(n for n in names if not n.startswith("_") and n != "model_config")
    if issubclass(cls, Enum):
        yield f"enum {path}", [f"{name}={each.value}" for name, each in cls.__members__.items()]
        names = [name for name in names if name not in cls.__members__]
    elif issubclass(cls, BaseModel):
        fields = cls.model_fields
        yield f"fields {path}", [_member(name, f.is_required()) for name, f in fields.items()]
        names = [name for name in names if name not in fields]
    elif dataclasses.is_dataclass(cls) or any("__init__" in vars(base) for base in own):
        yield f"call {path}", list(_parameters(cls))
    if issubclass(cls, Exception):
        yield f"caught-as {path}", [base.__name__ for base in cls.__mro__[1:-3]]
    if names:
        yield f"attributes {path}", names
    for name in names:
        if inspect.isroutine(method := getattr(cls, name, None)):
            yield from described(f"{path}.{name}", method)


def _parameters(function):
    by_position = True
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and by_position:
            by_position = False
            yield "*"
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        yield _member(stars + each.name, each.default is each.empty and not stars)


def commands(command=None, path="teddy"):
    command = command or get_command(import_module("teddy_cli.main").app)
    arguments, flags = [], []
    for each in command.params:
        if each.param_type_name == "argument":
            arguments.append(_member(each.name, each.required))
        else:
            value = "" if each.is_flag else "=" + "..." * each.multiple
            flags += [_member(o + value, each.required) for o in each.opts + each.secondary_opts]
        if choices := list(_choices(each.type_descriptor.annotation)):
            yield f"choices {path} {each.opts[0]}", choices
    yield f"arguments {path}", arguments
    yield f"flags {path}", flags
    for name, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{path} {name}")


def _choices(annotation):
    if isinstance(annotation, str):
        yield annotation
    elif isinstance(annotation, EnumType):
        yield from (str(each.value) for each in annotation)
    for each in get_args(annotation):
        yield from _choices(each)


def settings():
    installation = import_module("teddy.settings").Settings.model_json_schema()
    profile = import_module("teddy.contracts.profile").ProfileSettings.model_json_schema()
    yield from _shape("setting installation", installation, installation, given=True)
    yield from _shape("setting profile", profile, profile, given=True)


def routes(runtime):
    app = import_module("teddy_web.app").create_app(runtime)
    yield from ((f"route {route}", []) for route in sorted(set(_paths(app.routes))))
    api = app.openapi()
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            route, parameters = f"{method.upper()} {path}", operation.get("parameters", [])
            yield f"parameters {route}", [_member(p["name"], p["required"]) for p in parameters]
            for each in parameters:
                yield from _shape(f"parameter {route} {each['name']}", each["schema"], api, True)
            for body in operation.get("requestBody", {}).get("content", {}).values():
                yield from _shape(f"request {route} body", body["schema"], api, given=True)
            for code, reply in operation["responses"].items():
                for body in reply.get("content", {}).values() if code < "300" else ():
                    yield from _shape(f"reply {route} {code}", body.get("schema", {}), api)


def _paths(routes):
    for route in iter_route_contexts(routes):
        yield from (f"{method} {route.path}" for method in route.methods or ["MOUNT"])


def mcp(runtime):
    server = import_module("teddy.integrations.mcp_server").build(runtime, "default")
    yield "mcp resources", [str(each.uri) for each in asyncio.run(server.list_resources())]
    for tool in asyncio.run(server.list_tools()):
        yield from _shape(f"mcp {tool.name}", tool.input_schema, tool.input_schema, given=True)
        yield f"mcp {tool.name} reply", list(tool.output_schema["properties"])


def _shape(subject, schema, root, given=False):
    """The fields of each object in a JSON schema, and the choices of whatever a caller gives."""
    if reference := schema.get("$ref"):
        schema = root
        for step in reference.split("/")[1:]:
            schema = schema[step]
    for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _shape(subject, each, root, given)
    if given and "enum" in schema:
        yield f"{subject} choices", list(map(str, schema["enum"]))
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from _shape(f"{subject}[]", schema[key], root, given)
    if "properties" in schema:
        fields, required = schema["properties"], schema.get("required", ()) if given else ()
        if kind := fields.get("kind", {}).get("const"):
            subject += f"({kind})"
        yield subject, [_member(name, name in required) for name in fields]
        for name, field in fields.items():
            yield from _shape(f"{subject}.{name}", field, root, given)


def celery():
    for service in SERVICES:
        tasks = import_module(f"teddy_{service}.tasks")
        yield f"queue teddy_{service}", [tasks.DUTY.service.queue]
        for name, task in sorted(tasks.app.tasks.items()):
            if name.startswith("teddy."):
                yield f"call task {name}", list(_parameters(task.run))


def interfaces():
    """All but the Python names."""
    settings_now = import_module("teddy.settings").load_settings()
    runtime = import_module("teddy.runtime").Runtime.of(settings_now)
    return dict([*commands(), *settings(), *routes(runtime), *mcp(runtime), *celery()])


if __name__ == "__main__":
    record = dict(python(DOCUMENTED))
    with tempfile.TemporaryDirectory() as home:
        os.environ["TEDDY_HOME"] = home
        record |= interfaces()
    for subject, members in record.items():
        print(f"{subject}: {' '.join(members)}".rstrip())
