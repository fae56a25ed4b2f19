from tests.backend.spirv.modules import compiled
from tests.backend.spirv.programs import GLSL, check_numbers

LINKS = 1100  # more than SPIR-V lets anything nest


def else_ifs(count):
    return " else ".join(f"if (n == {at}) total += {at + 1};" for at in range(count))


def choices(count):
    return "".join(f"n == {at} ? {at * 2} : " for at in range(count)) + "-1"


def test_long_chains():
    sums = " + ".join(["n"] * 3 * LINKS)
    compiled(f"#version 460\nint f(int n, int total) {{ {else_ifs(LINKS)} return {sums}; }}", name="a.glsl")
    compiled(f"#version 460\nint f(int n) {{ return {choices(LINKS)}; }}", name="a.glsl")


def test_a_chain_that_is_cut_into_runs_keeps_its_meaning(lavapipe):
    snippet = f"""
        int chosen(int n) {{ return {choices(40)}; }}
        int summed(int n) {{
            int total = 0;
            for (;; n++) {{ {else_ifs(40)} else if (n == 40) continue; else break; total += 100; }}
            return total;
        }}
        ---
        ivec4(chosen(0), chosen(16), chosen(39), chosen(40)) => 0, 32, 78, -1
        ivec3(summed(0), summed(38), summed(50)) => 4820, 279, 0
    """
    check_numbers(lavapipe, GLSL, snippet)
