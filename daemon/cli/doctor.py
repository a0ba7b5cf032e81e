"""`storycast doctor`: examines this machine against a config, and names each cure."""

import argparse
import json
import logging
from dataclasses import asdict

from daemon.cli.client import printable
from daemon.cli.options import add_config_arguments, config_from
from daemon.cli.startup import prepare
from daemon.config.load import module_folders
from daemon.doctor.examine import examine
from daemon.doctor.finding import Finding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--thorough", action="store_true", help="compare the checksums of models over 4 GB too"
    )


def _show(finding: Finding) -> None:
    level = finding.level if finding.level == "ok" else finding.level.upper()
    print(f"{level:<5}{finding.check:<8}{printable(finding.detail)}", flush=True)
    if finding.cure:
        print(f"{'':<13}cure: {printable(finding.cure)}", flush=True)


def run(args: argparse.Namespace) -> int:
    prepare(args)
    logging.getLogger("stages").setLevel(logging.ERROR)  # The findings say it.
    findings = []
    for finding in examine(config_from(args), module_folders(args.config), args.thorough):
        findings.append(finding)
        if not args.json:
            _show(finding)
    failures, warnings = (sum(f.level == level for f in findings) for level in ("fail", "warn"))
    if args.json:
        print(json.dumps({"ok": not failures, "findings": list(map(asdict, findings))}, indent=2))
    elif failures or warnings:
        print(f"\n{failures} to cure, {warnings} to consider")
    else:
        print("\nall is well")
    return int(failures > 0)
