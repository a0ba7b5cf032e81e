from rigs.network import CLONE_NEWNET, ROOT, free_port, leave_the_network  # noqa: F401
