import random
from itertools import combinations as pairs_of
from math import prod

import pytest

from shader_lsp.workspace.settings.combinations import MOST_COMBINATIONS, combinations


@pytest.mark.parametrize("seed", range(40))
def test_every_pair_of_values_is_covered(seed):
    draw = random.Random(seed)
    sizes = tuple(draw.choice([1, 2, 2, 2, 3, 4, 7]) for _ in range(draw.randint(1, 24)))
    rows = combinations(sizes)
    assert rows[0] == (0,) * len(sizes)
    assert len(set(rows)) == len(rows) <= MOST_COMBINATIONS
    assert prod(sizes) > MOST_COMBINATIONS or len(rows) == prod(sizes)
    for first, second in pairs_of(range(len(sizes)), 2):
        assert len({(row[first], row[second]) for row in rows}) == sizes[first] * sizes[second]


def test_many_flags_need_few_variants():
    assert len(combinations((2,) * 100)) <= 20
