import subprocess
import threading
from contextlib import ExitStack

import psycopg

from tests.games.judging.making import SAYS_MACHINE
from tests.support.endpoints import MockServer
from tests.support.players import Player
from tests.support.services import postgres, redis_server
from tests.support.site import TURINGGAME, Process, Site, eventually

OPERATOR = {"username": "ada", "password": "correct horse battery"}


def finish_a_round(site, words):
    chair = Player(site.url).practise()
    chair.say(words)
    chair.judge(human=False)


def test_a_verdict_lands_once_through_a_hung_model_a_killed_worker_and_a_lost_broker(tmp_path):
    with ExitStack() as running:
        database, redis = (
            running.enter_context(postgres(tmp_path)),
            running.enter_context(redis_server(tmp_path)),
        )
        model, answering = running.enter_context(MockServer()), threading.Event()
        running.callback(answering.set)
        site = running.enter_context(Site(tmp_path, DATABASE_URL=database.url, REDIS_URL=redis.url))
        # With one thread, a judge that held it would hold up every other.
        command = [*TURINGGAME, "worker", "--threads", "1"]
        worker = running.enter_context(Process(command, site.env, tmp_path / "worker.log"))
        sql = running.enter_context(psycopg.connect(database.url, autocommit=True))
        create = [*TURINGGAME, "admin", "create", "ada", "--operator", "--password-stdin"]
        subprocess.run(create, input=OPERATOR["password"].encode(), env=site.env, check=True)
        operator = Player(site.url, Player(site.url).post("tokens", **OPERATOR)["token"])
        operator.post("operator/judges", name="Paid", base_url=model.url, model="m", daily_cap=7)

        def count(judge, where):
            rows = f"SELECT COUNT(*) FROM live_aiverdict WHERE judge = %s AND {where}"
            return sql.execute(rows, [judge]).fetchone()[0]

        model.answer = lambda request: answering.wait() and SAYS_MACHINE
        finish_a_round(site, "I had toast and walked to the station in the rain")
        eventually(lambda: len(model.requests) == 2, 60, "both calls")
        eventually(lambda: count("ngram", "state <> 'waiting'") == 2, 60, "the built-in judge")

        worker.kill()
        redis.kill()
        finish_a_round(site, "the broker is away")
        assert (count("outside-paid", "claim <> ''"), count("outside-paid", "state = 'waiting'")) == (2, 4)
        answering.set()
        redis.start()
        worker.start()
        eventually(lambda: count("outside-paid", "state = 'given'") == 4, 90, "the verdicts that were owed")
        eventually(lambda: count("ngram", "state <> 'waiting'") == 4, 90, "the built-in judge")
        # The two that the kill cut off were asked for again, and count against the cap again.
        assert len(model.requests) == 6

        finish_a_round(site, "there is room for one more")
        eventually(lambda: count("outside-paid", "waits_for = 'cap'") == 1, 60, "the cap")
        eventually(lambda: count("outside-paid", "state = 'given'") == 5, 60, "the last verdict")
        paid = operator.get("operator/judges")["judges"][-1]
        assert (len(model.requests), paid["used_today"], paid["waits_for"]) == (7, 7, "cap")

        run = operator.http.post("operator/judges/outside-paid/backfill").json()["backfill"]
        assert run["total"] > 1000
        held = "SELECT 1 FROM judging_itemverdict WHERE waits_for = 'cap'"
        eventually(lambda: sql.execute(held).fetchone(), 60, "the shipped chats to wait for the cap")
        assert len(model.requests) == 7 and "Traceback" not in worker.output
