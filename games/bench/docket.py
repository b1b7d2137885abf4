"""What the bench must know of a table of verdicts. Rounds have one, and recorded items another."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet

from games.bench.models import BenchVerdict
from games.bench.teaching import Origin
from judges.exhibits import Exhibit
from turinggame.core.hub import hub

Row = TypeVar("Row", bound=BenchVerdict)


class Docket(ABC, Generic[Row]):
    # The chore that queues its due rows.
    topic: str
    # The lock under which what its reasons quote is erased.
    lock: str

    @property
    def name(self) -> str:
        """By which another process imports it."""
        return f"{type(self).__module__}.{type(self).__name__}"

    def waiting(self, **filters: Any) -> QuerySet[Row]:
        return self.rows().filter(state=BenchVerdict.State.WAITING, **filters)

    def wake(self) -> None:
        hub.notify(self.topic, None)

    @abstractmethod
    def rows(self) -> QuerySet[Row]: ...

    @abstractmethod
    def queue(self, pk: int) -> None: ...

    @abstractmethod
    def exhibit(self, row: Row) -> Exhibit | None:
        """None once it is erased."""

    @abstractmethod
    def origin(self, row: Row) -> Origin: ...

    @abstractmethod
    def is_erased(self, row: Row) -> bool:
        """Asked under `lock` as a verdict lands, since an erasure may have come while its judge thought."""

    @abstractmethod
    def may_leave_the_site(self, row: Row) -> bool: ...

    def is_secret(self, row: Row) -> bool:
        """Whether it would tell someone who is still guessing anything, to learn that the row exists."""
        return False

    def publish(self, row: Row) -> None:
        """In the transaction in which it lands."""

    def tell(self, row: Row) -> None:
        """After it has landed, or begun to wait for something else."""
