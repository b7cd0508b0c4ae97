"""A copy from each type to each: `tallygrind run test_copy.py --pivot source,target`."""

import pytest
import torch

DTYPES = [torch.uint8, torch.int32, torch.float16, torch.float32]


@pytest.mark.parametrize("target", DTYPES, ids=str)
@pytest.mark.parametrize("source", DTYPES, ids=str)
def test_copy(benchmark, source, target):
    values = torch.ones(16384, dtype=source)
    out = torch.zeros(16384, dtype=target)
    benchmark(out.copy_, values)
    assert out.eq(1).all()
