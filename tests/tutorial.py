"""The files that `docs/add-a-game.md` has its reader save. As a script, it writes them to a given folder."""

import re
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs/add-a-game.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"Save this as `(\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL))


def write_files(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_files(Path(sys.argv[1]))
