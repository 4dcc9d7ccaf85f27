"""Compact forms of the networks of Burns et al. (2019) and Fergadis et al. (2018), over fixed word vectors."""

import numpy as np
import torch
from torch import Tensor, nn

from classification.methods.expert import balanced_weights

WIDTH = 32  # of each direction of a recurrent layer
DROPOUT = 0.3
EPOCHS, BATCH, LEARNING_RATE = 4, 32, 0.003
POOLED_WORDS = 8


class CnnBiLstm(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.phrases = nn.Sequential(
            nn.Conv1d(dimensions, 2 * WIDTH, 3, padding=1), nn.MaxPool1d(POOLED_WORDS), nn.ReLU()
        )
        self.lstm = nn.LSTM(2 * WIDTH, WIDTH, batch_first=True, bidirectional=True)
        self.verdict = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(2 * WIDTH, 1))

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        phrases = self.phrases(vectors.flatten(1, 2).transpose(1, 2)).transpose(1, 2)
        return self.verdict(_mean(self.lstm(phrases)[0], present.flatten(1)[:, ::POOLED_WORDS]))


class HierarchicalRnn(nn.Module):
    """The title's vector also goes straight to the verdict."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.words = nn.GRU(dimensions, WIDTH, batch_first=True, bidirectional=True)
        self.sentences = nn.GRU(2 * WIDTH, WIDTH, batch_first=True, bidirectional=True)
        self.verdict = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(4 * WIDTH, 1))

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        written = present.any(dim=2)
        sentences = vectors.new_zeros(*written.shape, 2 * WIDTH)
        if written.any():
            sentences[written] = _mean(self.words(vectors[written])[0], present[written])
        paper = _mean(self.sentences(sentences)[0], written)
        return self.verdict(torch.cat([sentences[:, 0], paper], dim=1))


ARCHITECTURES = {"cnn_bilstm": CnnBiLstm, "hrnn": HierarchicalRnn}


def fit(architecture: str, grids: np.ndarray, table: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    targets, weights = torch.tensor(labels).float(), torch.tensor(balanced_weights(labels)).float()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = ARCHITECTURES[architecture](table.shape[1])
        batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(labels)).split(BATCH)]
        optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
        for batch in batches:
            logits = _logits(network, grids[batch.numpy()], table)
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, targets[batch], weights[batch]).backward()
            optimiser.step()
            schedule.step()
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


@torch.no_grad()
def margins(architecture: str, weights: dict[str, np.ndarray], grids: np.ndarray, table: np.ndarray) -> np.ndarray:
    network = ARCHITECTURES[architecture](table.shape[1]).eval()
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    batches = [_logits(network, grids[start : start + BATCH], table) for start in range(0, len(grids), BATCH)]
    return torch.cat(batches).numpy()


def _logits(network: nn.Module, grids: np.ndarray, table: np.ndarray) -> Tensor:
    return network(torch.from_numpy(table[grids]), torch.from_numpy(grids > 0))[:, 0]


def _mean(states: Tensor, present: Tensor) -> Tensor:
    return (states * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True).clamp(min=1)
