import numpy as np
import pytest

from benchmarks.scenes import corpus
from benchmarks.scenes.evaluate import accuracy, answer, commonest
from benchmarks.scenes.train import default_reader, save, train
from teddy.language.scene.categories import FIELDS
from teddy.language.scene.heads import Weights

TRAINING, HELD_OUT = corpus.packets("training"), corpus.packets("held_out")


@pytest.fixture(scope="module")
def read():
    return default_reader()


@pytest.fixture(scope="module")
def shipped(read):
    return answer(HELD_OUT, read, Weights.load())


def test_the_held_out_packets_share_no_topic_or_opening_with_training():
    assert len(TRAINING) + len(HELD_OUT) >= 300
    assert not {packet.topic for packet in TRAINING} & {packet.topic for packet in HELD_OUT}
    seen = {example.exchanges[0] for example in (*TRAINING, *corpus.exchanges())}
    assert not seen & {packet.exchanges[0] for packet in HELD_OUT}


@pytest.mark.parametrize("field", FIELDS)
def test_both_parts_hold_every_value(field):
    for part in (TRAINING, HELD_OUT):
        assert {packet.labels[field] for packet in part} == set(FIELDS[field])


@pytest.mark.parametrize("field", FIELDS)
def test_each_field_beats_its_commonest_value_by_fifteen_points(shipped, field):
    assert accuracy(shipped, field) >= commonest(shipped, field) + 0.15


def test_the_held_out_fields_are_85_percent_right(shipped):
    assert np.mean([accuracy(shipped, field) for field in FIELDS]) >= 0.85


def test_the_script_rebuilds_the_shipped_weights(read, tmp_path):
    save(train(TRAINING, read), tmp_path / "weights.npz")
    rebuilt, kept = Weights.load(tmp_path / "weights.npz"), Weights.load()
    assert np.array_equal(rebuilt.glossary.values, kept.glossary.values)
    for name in ("subject", "manner"):
        ours, theirs = getattr(rebuilt, name), getattr(kept, name)
        assert np.array_equal(ours.words, theirs.words)
        # Processors round the encoder's integers differently, so the match is close, not exact.
        assert np.corrcoef(ours.by_vector.ravel(), theirs.by_vector.ravel())[0, 1] > 0.9
