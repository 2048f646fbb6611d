"""The study's whole algorithm in miniature, on scikit-learn's handwritten digits.

Pretrain an encoder on the training images without their labels (SimCLR), train its supervised twin, and
split the linear probe's test error into all four components.
"""

from collections.abc import Iterator

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import TensorDataset

from riskzoo import evaluate

DIM = 12  # So few features that a linear probe cannot simply memorise the 1,347 training images.


def augment(images: Tensor) -> Tensor:
    """Slightly turn, stretch and shift each image, and add noise."""
    affine = torch.eye(2, 3) + 0.1 * torch.randn(len(images), 2, 3)
    grid = functional.affine_grid(affine, list(images.shape), align_corners=False)
    return functional.grid_sample(images, grid, align_corners=False) + 0.1 * torch.randn_like(images)


def pretraining(encoder: nn.Module, images: Tensor, epochs: int) -> Iterator[int]:
    """Teach the encoder to find, in a batch, the other view of the same image. Yields after each epoch."""
    model = nn.Sequential(encoder, nn.Linear(DIM, 64), nn.ReLU(), nn.Linear(64, 32))
    optimiser = torch.optim.AdamW(model.parameters(), 3e-3)
    for epoch in range(1, epochs + 1):
        for batch in images[torch.randperm(len(images))].split(128):
            first, second = (functional.normalize(model(augment(batch))) for _ in range(2))
            optimiser.zero_grad()
            functional.cross_entropy(first @ second.T / 0.3, torch.arange(len(batch))).backward()
            optimiser.step()
        yield epoch


def digit_sets() -> tuple[TensorDataset, TensorDataset]:
    digits = load_digits()
    images, labels = torch.tensor(digits.images[:, None] / 16).float(), torch.tensor(digits.target)
    X, X_test, y, y_test = train_test_split(images, labels, stratify=labels, random_state=0)
    return TensorDataset(X, y), TensorDataset(X_test, y_test)


def new_encoder() -> nn.Module:
    torch.manual_seed(0)
    return nn.Sequential(
        nn.Conv2d(1, 16, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(16, 32, 3, stride=2, padding=1),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(512, DIM),
        nn.BatchNorm1d(DIM),
    )


def main(epochs: int = 60) -> evaluate.Decomposition:
    (train, test), encoder = digit_sets(), new_encoder()
    for _ in pretraining(encoder, train.tensors[0], epochs):
        pass
    return evaluate.decompose(
        encoder, train, test, approx="train", twin_epochs=epochs, pretrained_on_train=True
    )


if __name__ == "__main__":
    result = main()
    for name in ("approx", "usability", "probe_gen", "enc_gen", "risk"):
        low, high = result.intervals[name]
        print(f"{name:10}{getattr(result, name):6.2f}  ({low:.2f} to {high:.2f})")
    print(result.diagnosis)
