"""The reader's network in PyTorch, started from a base encoder and exported to ONNX."""

import tempfile
from pathlib import Path

import onnx
import torch
from huggingface_hub import hf_hub_download
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from teddy.language.reader import outputs
from teddy.language.reader.inputs import ROLES, Role
from teddy.models.encoder_files import MULTILINGUAL
from teddy.models.vectors import DIMENSIONS

# The repository and revision; how many layers are kept; the zero and the step of its word table.
BASES = {
    "english": (
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        6,
        (128.0, 0.008230588),
    ),
    # Nine of its twelve layers, so that both readers fit 30 MB.
    "multilingual": (MULTILINGUAL.repository, MULTILINGUAL.revision, 9, (0.0, 1.0)),
}
_HEADS, _POSITIONS, _DROPOUT = 12, 208, 0.1


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], name: str) -> None:
        super().__init__()
        own = {key.removeprefix(name): value for key, value in base.items()}
        self.attend = _linear(own, *(f"attention.self.{x}" for x in ("query", "key", "value")))
        self.mix = _linear(own, "attention.output.dense")
        self.widen, self.narrow = _linear(own, "intermediate.dense"), _linear(own, "output.dense")
        self.norm_mixed, self.norm = _norm(own, "attention.output"), _norm(own, "output")

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        parts = self.attend(states).unflatten(-1, (3 * _HEADS, -1)).transpose(1, 2)
        query, key, value = parts.split(_HEADS, dim=1)
        scores = query @ key.transpose(2, 3) * (DIMENSIONS // _HEADS) ** -0.5
        attention = (scores if mask is None else scores + mask.to(scores.dtype)).softmax(-1)
        attended = (attention @ value).transpose(1, 2).flatten(2)
        states = self.norm_mixed(states + self.mix(attended))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


class Network(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        repository, revision, depth, (self.zero, self.step) = BASES[name]
        base = load_file(hf_hub_download(repository, "model.safetensors", revision=revision))
        places = base["embeddings.position_embeddings.weight"][:_POSITIONS]
        self.register_buffer("places", places.clone())
        first, second = base["embeddings.token_type_embeddings.weight"]
        self.register_buffer("first", first.clone())
        own = (Role.MESSAGE, Role.NEWER)
        roles = torch.stack([first if role // 2 * 2 in own else second for role in range(ROLES)])
        self.roles = nn.Embedding.from_pretrained(roles, freeze=False)
        self.norm, self.drop = _norm(base, "embeddings"), nn.Dropout(_DROPOUT)
        self.layers = nn.ModuleList(Layer(base, f"encoder.layer.{n}.") for n in range(depth))
        self.head = nn.Linear(DIMENSIONS, outputs.WIDTH)
        self.frozen = 0

    def freeze(self, layers: int) -> None:
        """The roles are then added above these layers, so that no gradient goes through them."""
        self.frozen = layers
        self.norm.requires_grad_(False)
        self.layers[:layers].requires_grad_(False)
        nn.init.normal_(self.roles.weight, std=0.2)

    def forward(
        self, words: Tensor, roles: Tensor, present: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        states = (words - self.zero) * self.step + self.places[: words.shape[1]]
        states = self.norm(states + (self.first if self.frozen else self.roles(roles)))
        mask = None if present is None else ((present - 1) * 1e4)[:, None, None]
        for layer in self.layers[: self.frozen]:
            states = layer(states, mask)
        states = self.drop(states + self.roles(roles) if self.frozen else states)
        for layer in self.layers[self.frozen :]:
            states = layer(states, mask)
        return self.head(states), states


def export(network: Network, file: Path) -> None:
    """Weights have seven bits, since eight overflow on processors without VNNI."""
    example = (torch.zeros(1, 8, DIMENSIONS), torch.zeros(1, 8, dtype=torch.long))
    names = ["words", "roles", "scores", "states"]
    with tempfile.TemporaryDirectory() as folder:
        torch.onnx.export(
            network.eval(),
            example,
            exact := f"{folder}/exact.onnx",
            input_names=names[:2],
            output_names=names[2:],
            dynamic_axes={name: {1: "tokens"} for name in names},
            opset_version=20,
            dynamo=False,
        )
        quantize_dynamic(
            exact,
            file,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )


def load_exported(network: Network, file: Path) -> None:
    """The weights that `export` wrote. Its matrices have lost their names, but not their order."""
    graph = onnx.load(file).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    names = [node.input[1] for node in graph.node if node.op_type == "MatMulInteger"]
    linears = [name for name, each in network.named_modules() if isinstance(each, nn.Linear)]
    for linear, name in zip(linears, names, strict=True):
        scale = stored[name.removesuffix("quantized") + "scale"]
        stored[f"{linear}.weight"] = (stored[name] * scale).T
    fixed = dict(network.named_buffers())
    network.load_state_dict(
        {name: stored.get(name, fixed.get(name)) for name in network.state_dict()}
    )


def _linear(base: dict[str, Tensor], *names: str) -> nn.Linear:
    state = {x: torch.cat([base[f"{name}.{x}"] for name in names]) for x in ("weight", "bias")}
    linear = nn.Linear(*reversed(state["weight"].shape))
    linear.load_state_dict(state)
    return linear


def _norm(base: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(DIMENSIONS, eps=1e-12)
    norm.load_state_dict({x: base[f"{name}.LayerNorm.{x}"] for x in ("weight", "bias")})
    return norm
