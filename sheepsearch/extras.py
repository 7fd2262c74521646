"""Optional dependencies."""

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of an extra's packages: if one is missing, say how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        how = f'pip install ".[{extra}]" or uv sync --extra {extra}'
        raise ModuleNotFoundError(f"this needs {error.name}; in the checkout, run {how}", name=error.name) from None
