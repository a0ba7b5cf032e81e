"""All that we use of amqtt's private names."""

from typing import Any

from amqtt.broker import Broker


class RetainingBroker(Broker):  # type: ignore[misc]
    """amqtt would send a new client the retained messages of everybody's subscriptions."""

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Any
    ) -> None:
        subscribers = self._subscriptions.get(subscription[0], ())
        if any(each.client_id == session.client_id for each, _ in subscribers):
            await super()._publish_retained_messages_for_subscription(subscription, session)
