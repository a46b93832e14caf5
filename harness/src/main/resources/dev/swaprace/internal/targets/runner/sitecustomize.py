"""Load the plug-in for unittest, which has no hook, into each Python that imports it."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


class UnittestFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "unittest" else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def loading(module: ModuleType) -> None:
                load(module)
                if hasattr(module, "TestSuite"):
                    __import__("swaprace_unittest")

            setattr(spec.loader, "exec_module", loading)  # noqa: B010
        return spec


def load_the_hidden_one() -> None:
    """The system or the project's environment may have a module of this name too."""
    others = [place for place in sys.path if place != os.path.dirname(__file__)]
    spec = PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


sys.meta_path.insert(0, UnittestFinder())
load_the_hidden_one()
