import re

from shader_lsp.backend.spirv.vocabulary import terms
from tests.backend.spirv import grammar
from tests.backend.spirv.lavapipe import installed


def test_the_table_is_what_khronos_s_grammar_gives():
    include = installed("include/spirv/unified1/spirv.core.grammar.json", "spirv-headers").parents[2]
    assert grammar.TABLE.read_text() == grammar.vocabulary(include), (
        f"run: python -m tests.backend.spirv.grammar {include}"
    )


def test_every_instruction_that_the_writer_names_is_in_the_table():
    files = [*grammar.FOLDER.rglob("*.py"), grammar.FOLDER / "instructions" / "operations.txt"]
    named = {name for file in files for name in re.findall(r"\bOp[A-Z]\w+", file.read_text())}
    assert named == set(terms()["Op"])
