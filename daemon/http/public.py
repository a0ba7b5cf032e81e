"""What the audience is shown of the status."""

from daemon.api.status import ChannelStatus, ModelStatus, Status


def public_status(status: Status) -> Status:
    """No path, address or process. Fields are copied by name, so a new one starts out private."""
    models = {kind: _model(model) for kind, model in status.models.items()}
    channels = {name: _channel(channel) for name, channel in status.channels.items()}
    return Status(status.state, models, channels)


def _model(model: ModelStatus) -> ModelStatus:
    # The card on screen shows a download too.
    downloading = model.state == "loading" and model.detail.startswith("downloading")
    return ModelStatus(
        model.state,
        model.backend,
        pid=None,
        rebuilds=model.rebuilds,
        detail=model.detail if downloading else "",
        replicas=model.replicas,
        replicas_ready=model.replicas_ready,
    )


def _channel(channel: ChannelStatus) -> ChannelStatus:
    return ChannelStatus(
        channel.buffer_s,
        channel.segments_aired,
        channel.dead_air_s,
        channel.viewers,
        paused=channel.paused,
        title=channel.title,
        text=channel.text,
        economy=channel.economy,
        rerun=channel.rerun,
        rerun_s=channel.rerun_s,
        reserve_s=channel.reserve_s,
        unspoken=channel.unspoken,
        segments_unspoken=channel.segments_unspoken,
        approval=channel.approval,
        story=channel.story,
        dumps=channel.dumps,
        idle=channel.idle,
        votes=channel.votes,
        poll=channel.poll,
        resting=channel.resting,
        show=channel.show,
        show_title=channel.show_title,
        shows=channel.shows,
        next_slot=channel.next_slot,
        quiet=channel.quiet,
        stories_to_play=channel.stories_to_play,
        channel_title=channel.channel_title,
        logo_url=channel.logo_url,
    )
