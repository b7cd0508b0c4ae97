"""Batch gather over a grid of shapes: `tallygrind run test_gather.py --pivot M,K`."""

import pytest
import torch


@pytest.mark.parametrize("K", [1, 2])
@pytest.mark.parametrize("N", [512])
@pytest.mark.parametrize("M", [pytest.param(8, marks=pytest.mark.short), 256])
def test_batch_gather(benchmark, M, N, K):
    torch.manual_seed(0)
    data = torch.rand(M, N, K)
    indices = torch.randint(N, (N,))
    gathered = benchmark(torch.index_select, data, 1, indices)
    assert torch.equal(gathered, data[:, indices])
