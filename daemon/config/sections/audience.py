"""A channel's `audience` section of the config file."""

from pydantic import Field

from stages.settings import Settings


class AudienceSettings(Settings):
    approval: bool = False
    """Hold each suggestion until an operator or a chat moderator approves it."""
    max_waiting: int = Field(default=60, ge=1, le=200)
    """How many suggestions may wait, for approval or for their turn in the story."""
    sender_burst: int = Field(default=40, ge=1, le=10_000)
    """How many suggestions one sender may make at once. A class behind one address is one."""
    sender_every_s: float = Field(default=10, ge=0, le=86_400)
    """After those, how often that sender may make another."""
    total_burst: int = Field(default=60, ge=1, le=10_000)
    """How many suggestions all senders together may make at once."""
    total_every_s: float = Field(default=5, ge=0, le=86_400)
    """After those, how often another is taken from anyone."""
    chat_delay_s: float = Field(default=5, ge=0, le=600)
    """How long a suggestion from chat waits, so that a moderator has time to delete it."""
    votes: bool = False
    """Let viewers choose between two or three ways forward, once in each story."""
    vote_s: float = Field(default=30, ge=5, le=120)
    """How long a poll stays open, if the buffer can spare that."""
    voters_per_sender: int = Field(default=40, ge=1, le=50_000)
    """How many may vote from one address, or over MQTT. A class behind one address counts each."""
