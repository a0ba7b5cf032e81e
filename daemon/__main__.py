"""`python -m daemon` is the `storycast` command."""

from daemon.cli import main

raise SystemExit(main())
