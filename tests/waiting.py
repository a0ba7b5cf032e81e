from rigs.waiting import until  # noqa: F401
