import random

import pytest

from shader_lsp.source.text import SourceFile, decode


def test_only_cr_and_lf_break_lines():
    assert SourceFile("f", "a\fb\u2028c\r\nd\re\n").line_starts == [0, 7, 9, 11]


def test_positions_past_the_end_are_clamped():
    file = SourceFile("f", "ab\r\ncd")
    assert (file.offset(0, 99), file.offset(7, 0)) == (2, 6)


def test_a_byte_order_mark_is_dropped_and_latin_1_keeps_its_columns():
    assert decode(b"\xef\xbb\xbf/*\xe9*/x") == "/*\udce9*/x"


@pytest.mark.parametrize("seed", range(5))
def test_the_patched_line_index_equals_a_fresh_one(seed):
    rng, file = random.Random(seed), SourceFile("f", "")
    for _ in range(300):
        start = rng.randint(0, len(file.text))
        end = min(start + rng.randint(0, 3), len(file.text))
        file = file.edited(start, end, "".join(rng.choices("a\r\n", k=rng.randint(0, 4))))
        assert file.line_starts == SourceFile("f", file.text).line_starts
