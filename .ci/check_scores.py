"""Scores the product on the corpus, and fails if a figure is below its floor: check_scores.py SCORE [FLOORS...]

Each file in floors/ maps a corpus set to the least percentage of each figure.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MEASURES = {
    "survived": "check",
    "clean": "check",
    "whole": "check",
    "warned": "check",
    "quiet": "check",
    "caught": "check",
    "precise": "check",
    "unconfigured_mistakes": "unconfigured",
    "format_safe": "format",
    "format_stable": "format",
    "format_mends": "format",
}


def shortfalls(score: str, name: str, floors: dict[str, float]) -> list[str]:
    measures = ",".join(sorted({MEASURES.get(figure, figure) for figure in floors}))
    run = subprocess.run(
        [sys.executable, score, name, "--only", measures, "--json"], stdout=subprocess.PIPE, check=True
    )
    counts = json.loads(run.stdout)[name]
    shares = {figure: 100 * hits / total for figure, (hits, total) in counts.items()}
    shown = (f"{figure} {hits:.0f}/{total} ({shares[figure]:.1f}%)" for figure, (hits, total) in counts.items())
    print(f"{name:24}", "  ".join(shown), flush=True)
    return [f"{name}: {figure} is below {floor}%" for figure, floor in floors.items() if shares[figure] < floor]


def main(score: str, *chosen: str) -> str | None:
    files = map(Path, chosen) if chosen else sorted(Path(__file__).with_name("floors").glob("*.json"))
    sets = [entry for file in files for entry in json.loads(file.read_text()).items()]
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda entry: shortfalls(score, *entry), sets)
    return "\n".join(line for lines in results for line in lines) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
