"""The hub's way between processes: the Redis pub/sub channel layer, with one channel a process."""

import asyncio
import logging
from collections.abc import Callable
from functools import cached_property
from typing import Any

import redis
from channels_redis.pubsub import RedisPubSubChannelLayer

from turinggame.core.secrets import new_id

log = logging.getLogger(__name__)

_PATIENCE = 5
_RETRY_SECONDS = 0.5


class PipelinedLayer(RedisPubSubChannelLayer):
    """Adds sends in bulk, and sends with no event loop. It takes a single host."""

    def bridge(self, deliver: Callable[[str, Any], None]) -> "Bridge":
        return Bridge(self, deliver)

    async def post_many(self, origin: str, posts: list[tuple[str, Any]]) -> None:
        shard = self._get_layer()._shards[0]
        shard._ensure_redis()
        pipeline = shard._redis.pipeline(transaction=False)
        for topic, message in posts:
            pipeline.publish(*self._packed(origin, topic, message))
        await pipeline.execute()

    def post_blocking(self, topic: str, message: Any) -> None:
        """`async_to_sync` would make a loop and a connection for each send."""
        try:
            self._client.publish(*self._packed("", topic, message))
        except redis.RedisError as error:
            log.warning("A push was lost: %s", error)

    def keep_receiving(self) -> None:
        """The stock receiver ends for good on a time-out."""
        shard = self._get_layer()._shards[0]
        if shard._receive_task and shard._receive_task.done():
            shard._receive_task = None
            shard._ensure_receiver()

    @cached_property
    def _client(self) -> redis.Redis:
        address = self._kwargs["hosts"][0]["address"]
        return redis.Redis.from_url(address, socket_timeout=_PATIENCE, socket_connect_timeout=_PATIENCE)

    def _packed(self, origin: str, topic: str, message: Any) -> tuple[str, bytes]:
        envelope = {"origin": origin, "topic": topic, "message": message}
        return f"{self._kwargs['prefix']}__group__{topic}", self.serialize(envelope)


class Bridge:
    """No caller waits for Redis. While it is away, posts are dropped and subscriptions are kept for later."""

    def __init__(self, layer: PipelinedLayer, deliver: Callable[[str, Any], None]) -> None:
        self._layer, self._deliver = layer, deliver
        self._origin = new_id()
        self._channel: str | None = None
        self._wanted: dict[str, bool] = {}
        self._posts: list[tuple[str, Any]] = []
        self._has_work = asyncio.Event()
        self._tasks = [asyncio.create_task(self._pump())]

    def follow(self, topic: str, wanted: bool) -> None:
        self._wanted[topic] = wanted
        self._has_work.set()

    def post(self, topic: str, message: Any) -> None:
        self._posts.append((topic, message))
        self._has_work.set()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(self._layer.flush(), return_exceptions=True)

    async def _pump(self) -> None:
        is_away = False
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            posts, self._posts = self._posts, []
            try:
                async with asyncio.timeout(_PATIENCE):
                    await self._subscribe()
                    await self._layer.post_many(self._origin, posts)
                is_away = False
            except Exception as error:
                if not is_away:
                    log.warning("Sending to Redis failed: %r", error)
                is_away = True
                self._has_work.set()
                await asyncio.sleep(_RETRY_SECONDS)

    async def _subscribe(self) -> None:
        if self._channel is None:
            self._channel = await self._layer.new_channel()
            self._tasks.append(asyncio.create_task(self._listen(self._channel)))
        self._layer.keep_receiving()
        for topic, wanted in list(self._wanted.items()):
            await (self._layer.group_add if wanted else self._layer.group_discard)(topic, self._channel)
            if self._wanted[topic] == wanted:
                del self._wanted[topic]

    async def _listen(self, channel: str) -> None:
        while True:
            try:
                envelope = await self._layer.receive(channel)
                if envelope["origin"] != self._origin:
                    self._deliver(envelope["topic"], envelope["message"])
            except Exception:
                log.exception("A message from Redis could not be read")
                await asyncio.sleep(_RETRY_SECONDS)
