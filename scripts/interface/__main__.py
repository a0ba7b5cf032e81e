"""Print the record of a release: python -m scripts.interface FOLDER > tests/released/NAME.txt"""

import argparse
import re
import sys
from pathlib import Path

from scripts.interface import names, surfaces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the release's source tree")
    root = parser.parse_args().folder.resolve()
    sys.path.insert(0, str(root))
    print("# Written by `python -m scripts.interface`. Never edit it: keep the name working.")
    for title, describe in surfaces.SURFACES.items():
        print(f"\n[{title}]", *surfaces.lines(describe()), sep="\n")
    for path in sorted([*root.glob("daemon/**/*.py"), *root.glob("stages/**/*.py")]):
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if not re.search(r"\._[^_]", module):
            print(f"\n[{module}]", *names.lines(module, path.read_text()), sep="\n")


main()
