"""Trying Memory's encoder."""

from teddy.models import encoders, vectors
from teddy.models.encoder_files import BY_NAME, EncoderUnavailable, locate
from teddy.settings import Settings
from teddy_cli.doctor.checks import Check, failed, passed

_NAME = "memory encoder"


def encoder(settings: Settings) -> Check:
    files = BY_NAME[settings.memory_encoder or "english"]
    try:
        loaded = encoders.loaded(locate(settings.encoder_dir, files, progress=True), files)
    except EncoderUnavailable as error:
        return failed(
            _NAME, "it is unavailable, so nothing is read, and recall goes by words", f"{error}."
        )
    dog, *others = map(loaded.vector, ("my dog", "our puppy", "the tax return"))
    near, far = vectors.similarities(dog, others)
    if near > far:
        return passed(_NAME, f"the {files.name} encoder loads, and tells meanings apart")
    return failed(_NAME, "it cannot tell meanings apart", "Install Teddy again.")
