from rigs.running import SMOKE, STORYCAST, Daemon, gone  # noqa: F401
