"""Module paths that a release had, and that keep importing. Nothing in Teddy uses them."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each old path, with the modules that hold its names now.
MOVED = {
    "teddy.contracts.hermes": "teddy.contracts.feeds",
    "teddy.hermes": "",
    "teddy.hermes.owner": "teddy.agents.hermes.owner",
    "teddy.hermes.state": "teddy.agents.hermes.state",
    "teddy.model": "",
    "teddy.model.ambient_prompt": "teddy.ambient.prompt",
    "teddy.model.chat": "teddy.models.chat",
    "teddy.model.dreaming_prompt": "teddy.dreaming.prompt",
    "teddy.model.endpoint": "teddy.models.endpoint",
    "teddy.rules": "",
    "teddy.rules.answers": "teddy.dreaming.rules.answers teddy.ambient.rules.proposals",
    "teddy.rules.cadence": "teddy.ambient.rules.cadence",
    "teddy.rules.drafts": "teddy.dreaming.rules.drafts teddy.runs.rules.receipts",
    "teddy.rules.gates": "teddy.dreaming.rules.gates",
    "teddy.rules.handoffs": "teddy.dreaming.rules.handoffs",
    "teddy.rules.heartbeat": "teddy.ambient.rules.heartbeat teddy.runs.rules.claims",
    "teddy.rules.ledger": "teddy.runs.rules.ledger",
    "teddy.rules.meanings": "teddy.status.rules.status_text",
    "teddy.rules.outcome": "teddy.status.rules.outcome",
    "teddy.rules.pairing": "teddy.conversations.rules.pairing",
    "teddy.rules.receipts": "teddy.runs.rules.receipts",
    "teddy.rules.scenes": "teddy.ambient.rules.scenes",
    "teddy.rules.schedule": "teddy.dreaming.rules.schedule",
    "teddy.rules.sending": "teddy.dreaming.rules.sending",
    "teddy.rules.timeline": "teddy.status.rules.timeline",
    "teddy.rules.waits": "teddy.status.rules.waits teddy.dreaming.rules.waits teddy.ambient.status",
    "teddy.rules.wording": "teddy.conversations.rules.digests",
    "teddy.store": "",
    "teddy.store.backlog": "teddy.status.backlog",
    "teddy.store.backup": "teddy.db.backup",
    "teddy.store.backup.counters": "teddy.db.backup.counters",
    "teddy.store.backup.dump": "teddy.db.backup.dump",
    "teddy.store.backup.layout": "teddy.db.backup.layout",
    "teddy.store.backup.load": "teddy.db.backup.load",
    "teddy.store.batches": "teddy.ambient.batches",
    "teddy.store.briefs": "teddy.dreaming.briefs",
    "teddy.store.bulk": "teddy.db.bulk",
    "teddy.store.bursts": "teddy.db.planner_stats",
    "teddy.store.changes": "teddy.runs.changes",
    "teddy.store.checks": "teddy.db.checks",
    "teddy.store.checks.ambient": "teddy.ambient.checks",
    "teddy.store.checks.core": "teddy.runs.checks",
    "teddy.store.checks.dreaming": "teddy.dreaming.checks",
    "teddy.store.checks.rows": "teddy.db.rows",
    "teddy.store.checks.status": "teddy.status.checks",
    "teddy.store.database": "teddy.db.database",
    "teddy.store.endings": "teddy.runs.endings",
    "teddy.store.erasure": (
        "teddy.runs.expiry teddy.ambient.erasure teddy.dreaming.erasure "
        "teddy.conversations.erasure teddy.db.scrub"
    ),
    "teddy.store.evidence": "teddy.status.evidence",
    "teddy.store.feeds": "teddy.conversations.feeds",
    "teddy.store.handoffs": "teddy.dreaming.handoffs",
    "teddy.store.history": "teddy.status.history",
    "teddy.store.intake": "teddy.conversations.intake",
    "teddy.store.ledger": "teddy.runs.ledger",
    "teddy.store.logins": "teddy.access.logins",
    "teddy.store.lore": "teddy.memory.lore",
    "teddy.store.migrations": "teddy.db.migrations",
    "teddy.store.pointers": "teddy.dreaming.pointers",
    "teddy.store.profiles": "teddy.profiles.profiles",
    "teddy.store.projection": "teddy.status.projection",
    "teddy.store.pulses": "teddy.runs.pulses",
    "teddy.store.receipts": "teddy.dreaming.receipts",
    "teddy.store.reconciliation": "teddy.dreaming.reconciliation",
    "teddy.store.restoration": "teddy.runs.restoration",
    "teddy.store.scenes": "teddy.ambient.scenes",
    "teddy.store.schema": "teddy.db.schema",
    "teddy.store.sessions": "teddy.conversations.sessions",
    "teddy.store.sets": "teddy.db.sets",
    "teddy.store.sources": "teddy.conversations.sources",
    "teddy.store.switches": "teddy.runs.switches",
    "teddy.store.tables": "teddy.db.tables",
    "teddy.store.tables.access": "teddy.access.tables",
    "teddy.store.tables.ambient": "teddy.ambient.tables teddy.memory.tables",
    "teddy.store.tables.columns": "teddy.db.columns",
    "teddy.store.tables.core": "teddy.runs.tables teddy.profiles.tables teddy.conversations.tables",
    "teddy.store.tables.dreaming": "teddy.dreaming.tables teddy.runs.tables",
    "teddy.store.tables.intake": "teddy.conversations.tables",
    "teddy.store.tables.status": "teddy.status.tables",
    "teddy.store.tokens": "teddy.access.tokens",
    "teddy_cli.connect.change": "teddy.agents.changes",
    "teddy_cli.connect.homes": "teddy.agents.hermes.homes",
    "teddy_cli.connect.plugin": "teddy.agents.hermes.plugin_files",
    "teddy_cli.connect.plugin_list": "teddy.agents.hermes.plugin_list",
    "teddy_cli.hermes_plugin": "teddy.agents.hermes.plugin",
    "teddy_delivery.channels.hermes": "teddy.agents.hermes.sending",
    "teddy_delivery.courier": "",
    "teddy_delivery.courier.plain_text": "teddy_delivery.apprise_process.plain_text",
    "teddy_delivery.courier.witness": "teddy_delivery.apprise_process.witness",
    "teddy_cli.hermes_plugin.commands": "teddy.agents.chat_commands",
    "teddy_delivery.outbox": "teddy.dreaming.outbox",
    "teddy_delivery.letter": "teddy.dreaming.letter",
    "teddy_heartbeat.settle": "teddy.ambient.settling",
    "teddy_intake.files": "teddy.conversations.files",
    "teddy_intake.files.branches": "teddy.conversations.files.branches",
    "teddy_intake.files.chatgpt": "teddy.conversations.files.chatgpt",
    "teddy_intake.files.claude": "teddy.conversations.files.claude",
    "teddy_intake.files.members": "teddy.conversations.files.members",
    "teddy_intake.files.openai_chat": "teddy.conversations.files.openai_chat",
    "teddy_intake.files.records": "teddy.conversations.files.records",
    "teddy_intake.files.teddy_messages": "teddy.conversations.files.teddy_messages",
    "teddy_intake.files.turns": "teddy.conversations.files.turns",
    "teddy_intake.hermes": "",
    "teddy_intake.hermes.follower": "teddy_intake.follower",
    "teddy_intake.hermes.parts": "teddy.agents.hermes.parts",
    "teddy_intake.hermes.taking": "teddy.agents.hermes.taking",
    "teddy_intake.hermes.turns": "teddy.agents.hermes.turns",
    "teddy_intake.hermes.watcher": "teddy_intake.watcher",
    "teddy_intake.hermes.words": "teddy.agents.hermes.words",
    "teddy_intake.reading": "teddy.conversations.reading",
    "teddy_proposal.ambient": "teddy.ambient.proposing",
    "teddy_proposal.calls": "teddy.runs.calls",
    "teddy_proposal.dreaming": "teddy.dreaming.drafting",
    "teddy_proposal.embedded": "teddy.ambient.embedded",
    "teddy_proposal.embedded.categories": "teddy.ambient.embedded.categories",
    "teddy_proposal.embedded.cues": "teddy.ambient.embedded.cues",
    "teddy_proposal.embedded.encoder": "teddy.models.encoder",
    "teddy_proposal.embedded.evidence": "teddy.ambient.embedded.evidence",
    "teddy_proposal.embedded.files": "teddy.models.encoder_files",
    "teddy_proposal.embedded.heads": "teddy.ambient.embedded.heads",
    "teddy_proposal.embedded.lore": "teddy.memory.reader.quoting",
    "teddy_proposal.embedded.metrics": "teddy.ambient.embedded.metrics",
    "teddy_proposal.embedded.proposer": "teddy.ambient.embedded.proposer",
    "teddy_proposal.embedded.secrecy": "teddy.language.secrets",
}
# Each name that left a module which is still there, with the module that holds it now.
MOVED_NAMES = {
    "teddy.contracts.channels.HermesChannel": "teddy.agents.hermes.channel",
}


class _Importer(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=any(old.startswith(f"{name}.") for old in MOVED))

    def exec_module(self, module: ModuleType) -> None:
        homes = [import_module(name) for name in MOVED[module.__name__].split()]
        if len(homes) == 1 and not hasattr(module, "__path__"):
            sys.modules[module.__name__] = homes[0]
            return
        for home in reversed(homes):
            names = {name: value for name, value in vars(home).items() if not name.startswith("__")}
            own = {name for name in names if f"{module.__name__}.{name}" in MOVED}
            vars(module).update({name: names[name] for name in names.keys() - own})


def attribute(module: str, name: str) -> object:
    """The `__getattr__` of a module that has lost a name."""
    if (home := MOVED_NAMES.get(f"{module}.{name}")) is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return getattr(import_module(home), name)


def install() -> None:
    sys.meta_path.insert(0, _Importer())
