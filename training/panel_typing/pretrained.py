"""Starting the student from the first blocks of DINOv2-small."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrize import is_parametrized, register_parametrization, remove_parametrizations
from transformers import AutoModel

from documents.extraction.panels.network import PanelNetwork

REPOSITORY = "facebook/dinov2-small"


@contextmanager
def from_dinov2(network: PanelNetwork) -> Iterator[None]:
    """DINOv2 scales what each layer adds. The scales stay apart during training, and are then folded in."""
    _copy(AutoModel.from_pretrained(REPOSITORY), network.backbone, network.side)
    yield
    for layer in list(filter(is_parametrized, network.modules())):
        for name in ("weight", "bias"):
            remove_parametrizations(layer, name)


@torch.no_grad()
def _copy(dinov2: Any, student: Any, side: int) -> None:
    embeddings = dinov2.embeddings
    student.patches.load_state_dict(embeddings.patch_embeddings.projection.state_dict())
    student.places.copy_(embeddings.interpolate_pos_encoding(student.places[None], side, side)[0])
    student.places[0] += embeddings.cls_token[0, 0]
    for ours, theirs in zip(student.blocks, dinov2.encoder.layer, strict=False):
        attention = theirs.attention
        for name in ("weight", "bias"):
            parts = [getattr(part, name) for part in (attention.q_proj, attention.k_proj, attention.v_proj)]
            getattr(ours.self_attn, f"in_proj_{name}").copy_(torch.cat(parts))
        for layer, source in (
            (ours.norm1, theirs.norm1),
            (ours.self_attn.out_proj, attention.o_proj),
            (ours.norm2, theirs.norm2),
            (ours.linear1, theirs.mlp.fc1),
            (ours.linear2, theirs.mlp.fc2),
        ):
            layer.load_state_dict(source.state_dict())
        for layer, scale in ((ours.self_attn.out_proj, theirs.layer_scale1), (ours.linear2, theirs.layer_scale2)):
            register_parametrization(layer, "weight", _Scaled(scale.lambda1[:, None]))
            register_parametrization(layer, "bias", _Scaled(scale.lambda1))


class _Scaled(nn.Module):
    def __init__(self, scales: Tensor) -> None:
        super().__init__()
        self.scales = nn.Buffer(scales.detach())

    def forward(self, values: Tensor) -> Tensor:
        return values * self.scales
