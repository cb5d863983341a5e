"""The only code that speaks SQL to the store."""

from limeade_core.store.database import Store

__all__ = ["Store"]
