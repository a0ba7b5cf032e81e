"""What the daemon needs from the operating system and from asyncio."""
