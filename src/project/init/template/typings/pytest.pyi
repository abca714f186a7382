"""The part of pytest that firmware tests use. It stands in for pytest's own stubs, which need not be installed."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

_Test = TypeVar("_Test", bound=Callable[..., object])

class _Marks:
    def parametrize(
        self, names: str | Sequence[str], cases: Iterable[object], **options: Any
    ) -> Callable[[_Test], _Test]:
        """Runs the test once for each case."""
    def __getattr__(self, name: str) -> Any: ...

mark: _Marks

def __getattr__(name: str) -> Any: ...
