"""A task that pushes to every open /ws/v1/me. Run as a program, it queues so many."""

import sys

from games.live import topics
from turinggame.celery import app
from turinggame.core.hub import hub


@app.task(name="tests.push", queue="pushes")
def push(number):
    hub.notify(topics.EVERYONE, {"type": "test", "number": number})


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        push.delay(number)
