"""Turns the keywords of a case into TOML, and its arrays and equations into files."""

import hashlib
import io
import os
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from numpy.typing import NDArray

from hugoniot._base import TemporaryFolder
from hugoniot.errors import InputError

Place = tuple[str, ...]

# Elsewhere an array is a list of numbers, such as a point.
SECTIONS_OF_DATA = ("initial", "fields", "exact", "series", "tables")
MOST_NESTING = 16


class Keywords:
    """Sections, each laid over those before it. `None` removes a section or a key."""

    def __init__(self, earlier: "Keywords | None" = None) -> None:
        self.removed: list[list[str]] = list(earlier.removed) if earlier else []
        self._sections: dict[str, Any] = dict(earlier._sections) if earlier else {}
        self._definitions: dict[str, str] = dict(earlier._definitions) if earlier else {}
        self._folders: list[TemporaryFolder] = list(earlier._folders) if earlier else []
        self._case_text: Any = None

    def toml(self) -> str:
        sections = dict(self._sections)
        if self._definitions and isinstance(own := sections.get("definitions", {}), dict):
            sections["definitions"] = own | self._definitions
        return tomli_w.dumps(sections)

    def add(self, section: str, given: object) -> None:
        is_equation = section == "equation" and hasattr(given, "header")
        if given is None or is_equation:
            self.removed.append([section])
            self._sections.pop(section, None)
        if given is None:
            return
        value = self._plain({"file": given} if is_equation else given, (section,))
        before = self._sections.get(section)
        if isinstance(given, Mapping):
            dropped = [key for key, each in self._items(given) if each is None]
            self.removed += [[section, key] for key in dropped]
            if isinstance(before, dict):
                value = {key: each for key, each in before.items() if key not in dropped} | value
        self._sections[section] = value

    def check_constants(self, resolved_case: str) -> None:
        """Derivatives were taken before it was known what the case's names stand for."""
        if self._case_text is None:
            return
        constants = tomllib.loads(resolved_case).get("constants", {})
        if varying := sorted(self._case_text.taken_as_constant - constants.keys()):
            raise InputError(f"a derivative has {varying[0]}, which is none of the constants")

    def _attach(self, contents: bytes, suffix: str) -> str:
        """The library knows such a file by its name, and keeps a copy with each run."""
        name = f"attached_to_case_{hashlib.sha256(contents).hexdigest()[:16]}{suffix}"
        self._folders.append(TemporaryFolder())
        path = self._folders[-1].path / name
        path.write_bytes(contents)
        return str(path)

    def _plain(self, value: object, place: Place) -> Any:
        if len(place) > MOST_NESTING:
            raise InputError(f"{place[0]}: is nested deeper than the limit of {MOST_NESTING}")
        if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
            value = value.item()
        if isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, os.PathLike):
            path = str(Path(value).absolute())
            return {"file": path} if place[0] in SECTIONS_OF_DATA and place[-1] != "file" else path
        if isinstance(value, Mapping):
            return {
                key: self._plain(each, (*place, key))
                for key, each in self._items(value)
                if each is not None
            }
        if isinstance(value, list | tuple):
            return [self._plain(each, (*place, str(n))) for n, each in enumerate(value)]
        if hasattr(value, "header") and place == ("equation", "file"):
            return self._attach(value.header.encode(), ".hpp")
        if is_symbolic(value):
            return self._of_sympy(value, place)
        if hasattr(value, "__array__"):
            return self._of_array(np.asanyarray(value), place)
        raise InputError(
            f"{'.'.join(place)}: expected a number, text, a list, a dict, an array or a SymPy "
            f"expression, not {type(value).__name__}"
        )

    def _of_sympy(self, value: object, place: Place) -> Any:
        from hugoniot.symbolic._case_text import CaseText

        self._case_text = self._case_text or CaseText(self._definitions)
        return self._case_text(value, ".".join(place))

    @staticmethod
    def _items(table: Mapping[Any, Any]) -> list[tuple[str, Any]]:
        """A key may be a SymPy symbol, or a tensor of them."""
        if not any(map(is_symbolic, table)):
            return [(str(key), each) for key, each in table.items()]
        from hugoniot.symbolic._variables import by_name

        return list(by_name(table).items())

    def _of_array(self, array: NDArray[Any], place: Place) -> Any:
        is_data = place[0] in SECTIONS_OF_DATA or place[-1] == "file"
        if not is_data:
            return self._plain(array.tolist(), place)
        if array.dtype.kind not in "biuf":
            raise InputError(f"{'.'.join(place)}: expected real numbers, not {array.dtype}")
        numbers = np.ma.filled(array.astype("<f8"), np.nan)
        contents = io.BytesIO()
        is_text = place[0] in ("series", "tables")
        if not is_text:
            np.save(contents, numbers)
        elif numbers.ndim == 2:
            np.savetxt(contents, numbers)
        else:
            each = "time" if place[0] == "series" else "node"
            raise InputError(f"{'.'.join(place)}: expected a row of values for each {each}")
        file = self._attach(contents.getvalue(), ".txt" if is_text else ".npy")
        return file if place[-1] == "file" else {"file": file}


def is_symbolic(value: object) -> bool:
    """Without importing SymPy, which takes long."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and (
        isinstance(value, sympy.Basic | sympy.MatrixBase) or hasattr(value, "over")
    )
