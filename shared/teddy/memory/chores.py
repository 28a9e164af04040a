"""What Memory does on this machine between its runs."""

from teddy.memory import encoder_choice, link_statements
from teddy.memory.index import indexing
from teddy.models import encoders
from teddy.models.encoder_files import BY_NAME
from teddy.runtime import Runtime


def do_some(runtime: Runtime) -> bool:
    """Says whether there was anything to do. An encoder is loaded only once there is."""
    done = [encoder_choice.follow(runtime), link_statements.link_some(runtime)]
    for files in BY_NAME.values():
        if indexing.is_due(runtime.db, files.tag):
            encoder = encoders.for_memory(runtime.settings, files, fetch=True)
            done.append(bool(indexing.step(runtime.db, encoder, files=files)))
    return any(done)
