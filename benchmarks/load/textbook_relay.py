"""The design of the Channels tutorial, with an ORM insert before each message is told. Served by daphne.

It has the game's SQLite settings, and the layer's limits are lifted, so that it is slow by design alone.
"""

import os
from typing import Any, ClassVar

import django
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.db import connection, models
from django.urls import path

settings.configure(
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": os.environ["RELAY_DATABASE"],
            "CONN_MAX_AGE": None,
            "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"},
        }
    },
    CHANNEL_LAYERS={
        "default": {
            "BACKEND": "channels_redis.core.RedisChannelLayer",
            "CONFIG": {
                "hosts": [
                    {"address": os.environ["RELAY_REDIS"], "socket_timeout": None, "max_connections": 5000}
                ],
                "capacity": 100_000,
            },
        }
    },
)
django.setup()


class Message(models.Model):
    round = models.CharField(max_length=20)
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[models.Manager["Message"]] = models.Manager()

    class Meta:
        app_label = "relay"


class Relay(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self.round = self.scope["url_route"]["kwargs"]["round"]
        await self.channel_layer.group_add(self.round, self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(self.round, self.channel_name)

    async def receive_json(self, command: dict[str, Any]) -> None:
        await database_sync_to_async(Message.objects.create)(round=self.round, text=command["text"])
        await self.send_json({"type": "ack", "id": command["id"]})
        event = {"type": "chat.message", "text": command["text"], "sender": self.channel_name}
        await self.channel_layer.group_send(self.round, event)

    async def chat_message(self, event: dict[str, Any]) -> None:
        sender = "you" if event["sender"] == self.channel_name else "partner"
        await self.send_json({"type": "message", "from": sender, "text": event["text"]})


with connection.schema_editor() as editor:
    editor.create_model(Message)

application = ProtocolTypeRouter({"websocket": URLRouter([path("rounds/<round>", Relay.as_asgi())])})
