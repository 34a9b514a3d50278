"""A validated case."""

import json
import os
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn, Self

from hugoniot import _core
from hugoniot._base import AnyPath, copy_record
from hugoniot._keywords import Keywords
from hugoniot._progress import Display
from hugoniot._ranks import rank, ranks, together
from hugoniot._result import Result
from hugoniot._run import Options, Run
from hugoniot.errors import InputError


@dataclass(frozen=True)
class Plan:
    """What a run would take, as `hugoniot check` prints it."""

    device: str
    equation: str
    cells: int
    patches: int
    memory_bytes: int
    first_step: float
    residency: str
    streaming: str
    predicted_updates_per_second: float
    mesh: str
    stepping: str


class Case:
    """A case file, keywords that each stand for a section of one, or a file with such changes.

    A section is a dict, whose keys replace the file's; `None` removes a key or a section. Beside
    what TOML has, a value may be a NumPy array or a SymPy expression, and `equation` may be a
    `hugoniot.symbolic.Equation`. Raises `InputError`. Under mpirun, every rank makes every call.
    """

    def __init__(self, file: AnyPath | None = None, /, **sections: Any) -> None:
        if not isinstance(file, str | os.PathLike | None):
            raise InputError(
                "a case takes a file's name, and its sections as keywords: Case(**sections)"
            )
        self._file = None if file is None else Path(file)
        self._name = self._file.stem if self._file else "case"
        self._load(Keywords(), sections)
        # For `changed`, which may be called from another folder.
        self._file = self._file and self._file.absolute()

    def _load(self, keywords: Keywords, *changes: dict[str, Any]) -> None:
        with together():
            for sections in changes:
                for name, section in sections.items():
                    keywords.add(name, section)
        self._keywords = keywords
        self._loaded = _core.load_case(self._file or "", keywords.removed, keywords.toml())
        keywords.check_constants(self._loaded.text)
        if ranks() > 1:
            self._check_ranks_agree()

    def _check_ranks_agree(self) -> None:
        """An array's file is named by its contents."""
        sections = tomllib.loads(str(self)) | {"compute": None}
        own = json.dumps(sections)
        of_root = json.loads(_core.first_text(own))
        with together():
            if odd := [name for name in sections if sections[name] != of_root.get(name)]:
                raise InputError(
                    f"[{odd[0]}] is not that of rank 0; are random values seeded alike?"
                )

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Case cannot be pickled; make it in the process that runs it")

    @classmethod
    def example(cls, name: str, /, **sections: Any) -> Self:
        """One of the cases that `hugoniot examples` lists, with any changes."""
        found = _core.find_example(name)
        if Path(found).suffix:
            raise InputError(f"the example {found} is no case")
        texts = dict(_core.examples())
        own = tomllib.loads(texts[found])
        if header := own["equation"].get("file"):
            own["equation"]["file"] = SimpleNamespace(
                header=texts[f"{Path(found).parent}/{header}"]
            )
        case = object.__new__(cls)
        case._file, case._name = None, Path(found).name
        case._load(Keywords(), own, sections)
        return case

    def changed(self, **sections: Any) -> Self:
        """A new case with these keys replaced. It reads its files anew."""
        case = object.__new__(type(self))
        case._file, case._name = self._file, self._name
        case._load(Keywords(self._keywords), sections)
        return case

    def __str__(self) -> str:
        """As TOML, with every default filled in."""
        return self._loaded.text

    def save(self, file: AnyPath) -> None:
        """Writes a case file for the command line, and its arrays and equation beside it."""
        with together():
            if rank() == 0:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                for source in self._loaded.attachments:
                    if not (copy := Path(file).with_name(source.name)).exists():
                        shutil.copyfile(source, copy)
                Path(file).write_text(str(self), "utf-8")

    def check(self) -> Plan:
        """Sets the case up as a run would, and writes nothing."""
        return copy_record(Plan, self._loaded.check())

    def compile(self, target: str = "") -> None:
        """Fills the kernel cache for the case's device, or for a target such as `sm_90`."""
        self._loaded.compile(target)

    def run(
        self,
        output: AnyPath | None = None,
        *,
        overwrite: bool = False,
        restart: AnyPath | None = None,
        wall_time: float | None = None,
        profile: bool = False,
        progress: Display = None,
    ) -> Result:
        """Runs to the end, or for at most `wall_time` seconds; the options are the command's.

        Without an `output`, the files last as long as the result. `progress` turns the bar on or
        off, or is a function that takes its place. Ctrl-C leaves a checkpoint, and raises
        `Interrupted`.
        """
        options = Options(output, overwrite, restart, wall_time, profile, progress)
        with Run(self._loaded, self._name, options) as run:
            return run.finish()

    def start(
        self,
        output: AnyPath | None = None,
        *,
        overwrite: bool = False,
        restart: AnyPath | None = None,
        profile: bool = False,
        progress: Display = False,
    ) -> Run:
        """Sets a run up, to be taken step by step."""
        return Run(
            self._loaded, self._name, Options(output, overwrite, restart, None, profile, progress)
        )
