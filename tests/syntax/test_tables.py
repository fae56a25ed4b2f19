import pytest

from shader_lsp.syntax.parsing import tables


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """Uses a small grammar and an empty cache, and records each time that lark is asked."""
    calls, build = [], tables.build_lark
    monkeypatch.setattr(tables, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(tables, "grammar_text", lambda name: 'start: "a"+')
    monkeypatch.setattr(tables, "build_lark", lambda grammar: calls.append(grammar) or build(grammar))
    return calls


def test_tables_are_built_once(builds):
    assert tables.load_tables("tiny").actions == tables.load_tables("tiny").actions
    assert len(builds) == 1


def test_a_damaged_cache_only_costs_a_rebuild(builds, tmp_path):
    rules = tables.load_tables("tiny").rules
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes().replace(b"1", b"2"))
    assert tables.load_tables("tiny").rules == rules
    assert len(builds) == 2


def test_an_unwritable_cache_only_costs_a_rebuild(builds, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert tables.load_tables("tiny").rules == tables.load_tables("tiny").rules
    assert len(builds) == 2
