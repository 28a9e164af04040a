"""The embedded reader: a fine-tuned encoder that marks statements and relates them.

`inputs` turns text into what the network reads, and `outputs` names what it scores. `statements`
and `links` turn scores into results. A missed phrasing is mended with examples in `training/`.
"""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
