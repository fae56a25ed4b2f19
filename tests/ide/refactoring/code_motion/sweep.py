"""Makes random extractions and inlinings in random compute shaders, and runs each result on lavapipe.

python -m tests.ide.refactoring.code_motion.sweep PROGRAMS [FIRST_SEED]
"""

import sys
from collections import Counter
from random import Random

from shader_lsp.ide.refactoring.code_motion.body import Body
from shader_lsp.ide.refactoring.code_motion.offers import code_motions
from shader_lsp.ide.refactoring.offer import EXTRACT_FUNCTION, EXTRACT_VARIABLE, INLINE_VARIABLE
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, applied
from shader_lsp.ide.views.backend import spirv_module
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Target
from shader_lsp.source.text import Location
from tests.backend.spirv.lavapipe import Lavapipe
from tests.backend.spirv.programs import GLSL, HLSL, WGSL
from tests.ide.refactoring.code_motion.random_programs import Program
from tests.support.snippets import Shader

KINDS = (EXTRACT_VARIABLE, EXTRACT_FUNCTION, INLINE_VARIABLE)
DIALECTS = {"glsl": GLSL, "hlsl": HLSL, "wgsl": WGSL}
_START = b"".join((at * 7 % 11).to_bytes(4, "little") for at in range(1024))


def random_selection(body, kind, random):
    """What a user might select for that kind of refactoring."""
    if kind == INLINE_VARIABLE:
        spans = [(each.span.start, each.span.start) for each in body.declarations]
    elif kind == EXTRACT_VARIABLE or random.random() < 0.25:
        spans = [body.written(each) for each in body.parents if isinstance(each, tree.Expression) and each.children()]
    else:
        statements = [each for each in body.syntax_parents if body.is_statement(each)]
        first = random.choice(statements or [body.syntax.body])
        siblings = [each for each in statements if body.syntax_parents[each] is body.syntax_parents[first]]
        later = [each for each in siblings if each.start >= first.start][:4]
        spans = [(body.range_of(first).start, body.range_of(each).end) for each in later]
    start, end = random.choice(spans or [(0, 0)])
    return Location(body.analysis.file, body.base + start, body.base + end)


def refactored(body, kind, random):
    """The file's new text. None if nothing is offered; raises RefusalError."""
    chosen = code_motions(body.analysis, random_selection(body, kind, random)).get(kind)
    return chosen and applied(body.analysis.file.text, chosen.edits())


def sweep(lavapipe, language, seed, attempts):
    """Each edit is made on top of the one before, and is run. Counts those that were made and those refused."""
    random, dialect, tally = Random(f"{language} {seed}"), DIALECTS[language], Counter()
    target = Target.WEBGPU if dialect is WGSL else Target.VULKAN
    shader = Shader(Program(dialect, random).text(), name=dialect.file, target=target)

    def numbers():
        return lavapipe.run(spirv_module(shader.analysis).binary, [_START, b"", b"", b""])[0]

    expected = numbers()
    assert expected != _START
    for attempt in range(attempts):
        kind, before = KINDS[attempt % len(KINDS)], shader.text
        body = Body.at(shader.analysis, before.index("{", before.index(" work(")))
        try:
            if text := refactored(body, kind, random):
                shader.set_text(text)
                assert numbers() == expected, f"{language}, seed {seed}, {kind}:\n{before}\nbecame\n{text}"
                tally[kind, "made"] += 1
        except RefusalError:
            tally[kind, "refused"] += 1
    return tally


def main():
    count, first, lavapipe = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0, Lavapipe()
    for language in DIALECTS:
        tally = sum((sweep(lavapipe, language, seed, 24) for seed in range(first, first + count)), Counter())
        print(language, *(f"{kind}: {tally[kind, 'made']} made, {tally[kind, 'refused']} refused." for kind in KINDS))
    lavapipe.close()


if __name__ == "__main__":
    main()
