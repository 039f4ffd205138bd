"""The network of realizer/speech/rnn.c in PyTorch, its training, and its weights as C."""

import textwrap
from collections import deque
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import product
from audio import Floats
from examples import HOPS, Corpus, example
from product import constant

BATCH_SIZE = 32
CHUNK_HOPS = 150  # how far back gradients go
NEW_IN_BATCH = 14  # the rest are used again, since making an example is slower than learning it
KEPT_EXAMPLES = 3000
LEARNING_RATE, WEIGHT_DECAY = 5e-3, 0.05

State = tuple[Tensor, Tensor]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        width = constant("RNN_WIDTH")
        self.input = nn.Linear(constant("FEATURE_COUNT"), width)
        self.lstms = nn.LSTM(width, width, constant("LSTM_COUNT"))
        self.output = nn.Linear(width, constant("ARTICULATOR_COUNT"))
        nn.init.constant_(self.output.bias, -2)

    def forward(self, features: Tensor, state: State) -> tuple[Tensor, State]:
        """The poses before the low-pass filter. Time is the first axis."""
        with torch.autocast("cpu", torch.bfloat16):
            inputs = self.input(features).clamp(0, constant("LARGEST_ACTIVATION"))
            outputs, state = self.lstms(inputs, state)
        return self.output(outputs.float()).sigmoid(), state


def low_pass(poses: Tensor, before: Tensor) -> Tensor:
    """Each hop goes half of the way from the one before to its own pose."""
    hops = torch.arange(len(poses) + 1)
    ages = hops[1:, None] - hops
    filter_ = (ages >= 0) * (ages < 24) * 0.5 ** (ages.clamp(0, 24) + (hops > 0))
    return torch.tensordot(filter_, torch.cat([before[None], poses]), 1)


def loss_of(poses: Tensor, targets: Tensor) -> Tensor:
    weights = torch.full(poses.shape[-1:], 0.5)
    weights[: product.VISEMES] = 1
    weights[[product.JAW, product.PUCKER, product.FUNNEL]] = torch.tensor([8.0, 2, 2])
    weights[[product.ACTIVE, product.SEALED, product.TUCKED]] = torch.tensor([1.5, 4, 4])
    error = functional.binary_cross_entropy(poses.clamp(1e-6, 1 - 1e-6), targets, weights)
    jerkiness = poses[..., : product.VISEMES].diff(n=2, dim=0).square().mean()
    return error + 20 * jerkiness


def batches(corpus: Corpus) -> Iterator[tuple[Tensor, Tensor]]:
    rng = np.random.default_rng(0)
    kept: deque[tuple[Floats, Floats]] = deque(maxlen=KEPT_EXAMPLES)
    while True:
        kept.extend(example(rng, corpus) for _ in range(NEW_IN_BATCH if kept else BATCH_SIZE))
        again = rng.integers(len(kept), size=BATCH_SIZE - NEW_IN_BATCH)
        features, poses = zip(*(kept[i] for i in [*range(-NEW_IN_BATCH, 0), *again]), strict=True)
        yield torch.from_numpy(np.stack(features, 1)), torch.from_numpy(np.stack(poses, 1))


def train(corpus: Corpus, batch_count: int) -> Network:
    torch.manual_seed(0)
    network = Network()
    matrices = [each for each in network.parameters() if each.ndim == 2]
    biases = [each for each in network.parameters() if each.ndim == 1]
    optimizers = [
        torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(biases),
    ]
    shape = (constant("LSTM_COUNT"), BATCH_SIZE, constant("RNN_WIDTH"))
    state = (torch.zeros(shape), torch.zeros(shape))
    losses = []
    for batch, (features, targets) in zip(range(batch_count), batches(corpus), strict=False):
        rate = LEARNING_RATE * min((batch + 1) / 20, 1, 1.5 * (1 - batch / batch_count))
        # Some rows keep their state from the last example, so that long runs stay stable.
        keeps = torch.rand(BATCH_SIZE, 1) < 0.3
        state = (state[0] * keeps, state[1] * keeps)
        before = torch.zeros_like(targets[0])
        for start in range(0, HOPS, CHUNK_HOPS):
            poses, state = network(features[start : start + CHUNK_HOPS], state)
            poses = low_pass(poses, before)
            loss = loss_of(poses, targets[start : start + CHUNK_HOPS])
            descend(network, optimizers, loss, rate)
            before, state = poses[-1].detach(), (state[0].detach(), state[1].detach())
            losses.append(loss.item())
        if (batch + 1) % 100 == 0:
            print(f"batch {batch + 1} of {batch_count}: loss {np.mean(losses):.4f}", flush=True)
            losses.clear()
    return network


def descend(
    network: Network, optimizers: list[torch.optim.Optimizer], loss: Tensor, rate: float
) -> None:
    network.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(network.parameters(), 0.3)
    for optimizer in optimizers:
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()


def layer_as_c(weights: Tensor, biases: Tensor) -> str:
    """The compiler fills the output layer's spare rows with zeros."""
    one, largest = constant("WEIGHT_ONE"), constant("LARGEST_WEIGHT")
    arrays = ((weights * one).clamp(-largest, largest), biases * one)
    lists = (", ".join(map(str, each.round().int().flatten().tolist())) for each in arrays)
    lines = (textwrap.fill(each, 130).replace(" ", "") for each in lists)
    return "{{\n" + "\n}, {\n".join(lines) + "\n}}"


def as_c(network: Network) -> str:
    lstms = ", ".join(
        layer_as_c(torch.cat([inputs, recurrent], 1), bias + second_bias)
        for inputs, recurrent, bias, second_bias in network.lstms.all_weights
    )
    return f"""\
/* Written by scripts/fit-lipsync. These weights are under bmld's MIT licence: see "Training data"
 * and "Licence" in docs/lipsync.md. */
#include "realizer/speech/rnn.h"

// clang-format off
const RnnWeights fitted_weights = {{
.input = {layer_as_c(network.input.weight, network.input.bias)},
.lstms = {{{lstms}}},
.output = {layer_as_c(network.output.weight, network.output.bias)},
}};
// clang-format on
"""
