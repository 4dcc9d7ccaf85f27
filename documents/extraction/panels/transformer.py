"""The first blocks of DINOv2-small on a small image: nearly as good with panels as all of it, and far quicker."""

import torch
from torch import Tensor, nn

WIDTH = 384
HEADS = 6
BLOCKS = 8
PATCH_SIDE = 14
PATCHES_ACROSS = 6


class Transformer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH_SIDE, PATCH_SIDE)
        self.places = nn.Parameter(torch.zeros(1 + PATCHES_ACROSS**2, WIDTH))
        self.blocks = nn.Sequential(*(_block() for _ in range(BLOCKS)))
        self.norm = nn.LayerNorm(WIDTH, 1e-6)

    def tokens(self, batch: Tensor) -> Tensor:
        """For each image, a token for the whole and then one for each patch, row by row."""
        patches = self.patches(batch).flatten(2).mT
        return self.norm(self.blocks(nn.functional.pad(patches, (0, 0, 1, 0)) + self.places))

    def forward(self, batch: Tensor) -> Tensor:
        return summary(self.tokens(batch))


def summary(tokens: Tensor) -> Tensor:
    return torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1)


def _block() -> nn.Module:
    return nn.TransformerEncoderLayer(
        WIDTH, HEADS, 4 * WIDTH, dropout=0, activation="gelu", layer_norm_eps=1e-6, batch_first=True, norm_first=True
    )
