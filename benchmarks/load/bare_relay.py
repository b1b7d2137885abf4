"""The floor: `websockets` alone, storing nothing. `python -m benchmarks.load.bare_relay PORT`."""

import json
import sys
from collections import defaultdict

import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve

rounds: defaultdict[str, set[ServerConnection]] = defaultdict(set)


async def relay(socket: ServerConnection) -> None:
    assert socket.request
    members = rounds[socket.request.path]
    members.add(socket)
    try:
        async for data in socket:
            command = json.loads(data)
            await socket.send(json.dumps({"type": "ack", "id": command["id"]}))
            await socket.send(json.dumps({"type": "message", "from": "you", "text": command["text"]}))
            told = json.dumps({"type": "message", "from": "partner", "text": command["text"]})
            broadcast(members - {socket}, told)
    finally:
        members.discard(socket)


async def main(port: int) -> None:
    async with serve(relay, "127.0.0.1", port, compression=None) as server:
        await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1])))
