"""What experiments' settings have in common."""

from typing import Any

from limeade_core.errors import LimeadeError


def name_of(choice: Any) -> str:
    """Of a ranker or a policy, whether built in or the user's own."""
    return choice if isinstance(choice, str) else getattr(choice, "__name__", None) or repr(choice)


def require(settings: Any, *names: str) -> None:
    """Each named field of frozen settings must list something, and becomes a tuple without repeats."""
    for name in names:
        values = getattr(settings, name)
        if isinstance(values, str) or not len(values):
            raise LimeadeError(f"`{name}` must list at least one value.")
        object.__setattr__(settings, name, tuple(dict.fromkeys(values)))
