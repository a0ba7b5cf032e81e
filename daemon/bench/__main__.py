"""One stage's process: `python -m daemon.bench STAGE PARENT_PID`."""

import importlib
import os
import pickle
import sys

from daemon.bench.runner import failed
from daemon.observe.logs import start_logging
from daemon.system.errors import Failure
from stages.faults import Fault
from stages.runtime.children import die_with_parent


def main(stage: str) -> None:
    config, quick = pickle.load(sys.stdin.buffer)
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # What a library prints must not get into the answer.
        try:
            rows = importlib.import_module(f"daemon.bench.{stage}").measure(config, quick)
        except Fault as fault:
            rows = failed(stage, fault.detail)
        except Failure as failure:
            rows = failed(stage, str(failure))
        pickle.dump(rows, answer)


if __name__ == "__main__":
    die_with_parent(int(sys.argv[2]))
    start_logging()
    main(sys.argv[1])
