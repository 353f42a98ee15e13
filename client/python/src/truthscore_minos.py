"""Puts truthscore in the place of Minos's HappyScorer, with no change to Minos's files.

truthscore_minos.pth calls install as Python starts, if TRUTHSCORE_MINOS is set. This module
stands outside the package so that other programs in that environment do not load gRPC.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import NoReturn

_SHADOW_BY_SETTING = {"on": False, "1": False, "true": False, "yes": False, "shadow": True}
_OFF = {"", "off", "0", "false", "no"}


def install() -> None:
    """Watch for Minos's modules to be imported."""
    # A virtual environment's .pth files may be read twice.
    if _setting() not in _OFF and _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def _refuse(cause: str) -> NoReturn:
    """End the program. Its handlers of Exception must not let it run on unswitched."""
    raise SystemExit(
        f"truthscore: cannot take the place of Minos's HappyScorer: {cause}. "
        "Upgrade truthscore, or remove TRUTHSCORE_MINOS to score with hap.py."
    )


def _setting() -> str:
    return os.environ.get("TRUTHSCORE_MINOS", "").strip().lower()


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in {"neurons", "utils.scoring"} else None
        if spec is None or spec.origin is None:
            return None
        if _setting() not in _SHADOW_BY_SETTING:
            raise SystemExit(
                f"truthscore: TRUTHSCORE_MINOS is {_setting()!r}, not on, shadow or off"
            )
        if name == "neurons":
            _check_checkout(Path(spec.origin).parents[1])
            return None
        spec.loader = _SwitchingLoader(name, spec.origin)
        return spec


def _check_checkout(root: Path) -> None:
    """Find out now about a class that has moved, since its old module would never be imported."""
    for name, code in [
        ("utils/scoring.py", b"class HappyScorer"),
        ("neurons/validator.py", b"HappyScorer("),
        ("neurons/validator.py", b".score_vcf("),
    ]:
        file = root / name
        if not file.is_file() or code not in file.read_bytes():
            _refuse(f"{file} no longer has {code.decode()!r}")


class _SwitchingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        try:
            from truthscore._minos import switch

            switch(module, shadow=_SHADOW_BY_SETTING[_setting()])
        except Exception as error:
            _refuse(str(error))
