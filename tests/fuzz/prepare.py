"""prepare.py TARGET CORPUS: puts a fuzz target's starting inputs in CORPUS, and its words in CORPUS.dict."""

import re
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from seeds import SEEDS  # noqa: E402


def words(target: str) -> list[str]:
    """The short string literals of the modules that the target names, so that keywords need no list."""
    headers = re.findall(r'#include "([\w/]+)\.h"', (HERE / f"{target}.c").read_text())
    modules = {header.split("/")[0] for header in headers} - {"base", "report"}
    sources = [path for module in modules for path in (HERE.parents[1] / "src" / module).rglob("*.c")]
    code = re.sub(r"#include.*|'\\?.'", "", "".join(path.read_text() for path in sources))
    literals = set(re.findall(r'"(?:[^"\\\n]|\\.)*"', code))
    return sorted(text for text in literals if re.fullmatch(r"[ -$&-\[\]-~]{3,60}", text)) or ['"0"']


def main(target: str, corpus: str) -> None:
    Path(f"{corpus}.dict").write_text("".join(f"{word}\n" for word in words(target)))
    for path in (HERE / "inputs" / target).glob("*"):
        shutil.copy(path, corpus)
    for name, seed in SEEDS.get(target, dict)().items():
        Path(corpus, name).write_bytes(seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
