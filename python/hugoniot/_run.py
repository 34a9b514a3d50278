"""A run that is under way."""

import contextlib
import itertools
import math
import numbers
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hugoniot import _core
from hugoniot._base import AnyPath, TemporaryFolder
from hugoniot._live import LiveState
from hugoniot._progress import Display, Reporter, StopRequest
from hugoniot._ranks import rank, ranks, together
from hugoniot._result import Result, State
from hugoniot.errors import Error, InputError


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or another signal has stopped a run. `result` has its folder and its summary."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


@dataclass(frozen=True)
class Options:
    output: AnyPath | None
    overwrite: bool
    restart: AnyPath | None
    wall_time: float | None
    profile: bool
    progress: Display

    def __post_init__(self) -> None:
        for name, path in [("output", self.output), ("restart", self.restart)]:
            if not isinstance(path, str | os.PathLike | None):
                also = ', or "latest"' if name == "restart" else ""
                raise InputError(f"{name} is a path{also}, and not {path!r}")
        seconds = self.wall_time
        if seconds is not None and not (isinstance(seconds, numbers.Real) and seconds > 0):
            raise InputError(f"wall_time is a number of seconds above 0, and not {seconds!r}")

    def lasting_folder(self, name: str) -> Path | None:
        """Ranks may not share temporary files, so they take a name that is free."""
        if self.output is not None:
            return Path(self.output)
        if self.restart is not None:
            return Path("output", name)
        if ranks() == 1:
            return None
        folders = (Path("output", f"{name}_{n}" if n > 1 else name) for n in itertools.count(1))
        free = next(each for each in folders if self.overwrite or not each.exists())
        return Path(_core.first_text(str(free)))


class Run:
    """Made by `Case.start`. It holds its device's memory until it is closed, as `with` does."""

    def __init__(self, case: _core.Case, name: str, options: Options) -> None:
        self._temporary = None
        if (folder := options.lasting_folder(name)) is None:
            self._temporary = TemporaryFolder()
            folder = self._temporary.path
        self._folder = folder.absolute()
        self._reporter = Reporter(options.progress)
        self._stop_request = StopRequest()
        self._result: Result | None = None
        self._is_open = True
        self._lent: LiveState | None = None
        self._run = _core.Run(case, self._library_options(options))
        self._progress = self._run.progress()

    def _library_options(self, options: Options) -> _core.RunOptions:
        given = _core.RunOptions()
        given.output = self._folder
        given.overwrite = bool(options.overwrite)
        given.restart = options.restart or ""
        given.wall_time = options.wall_time or 0
        given.profile = bool(options.profile)
        given.on_progress = self._reporter
        given.should_stop = self._stop_request
        return given

    @property
    def time(self) -> float:
        return self._progress.time

    @property
    def steps(self) -> int:
        return self._progress.steps

    @property
    def finished(self) -> bool:
        """Whether no more steps can be taken."""
        return self._result is not None or not self._is_open

    def step(self, count: int = 1) -> None:
        """Takes that many steps, or as many as are left."""
        if not (isinstance(count, numbers.Real) and count >= 0 and count % 1 == 0):
            raise InputError(f"a run cannot take {count!r} steps")
        self._pause_at(math.inf, min(self.steps + int(count), sys.maxsize))

    def advance_to(self, time: float) -> None:
        """Goes on until that time, or the end. The last step is shortened to land on it."""
        if not time >= self.time * (1 - 1e-12):
            raise InputError(f"the run is at t = {self.time}, and cannot advance to {time}")
        self._pause_at(time, sys.maxsize)

    def edit(self, *, numpy: bool = False) -> contextlib.AbstractContextManager[LiveState]:
        """The state itself, to be changed in place. With `numpy`, a GPU's goes by the host."""
        return self._lending(True, numpy)

    def read(self, *, numpy: bool = False) -> contextlib.AbstractContextManager[LiveState]:
        """The same for reading only, which costs the run nothing."""
        return self._lending(False, numpy)

    @contextlib.contextmanager
    def _lending(self, writes: bool, numpy: bool) -> Iterator[LiveState]:
        self._require_state()
        self._lent = LiveState(self._run.lend_state(writes, bool(numpy)))
        has_ended = False
        try:
            yield self._lent
            has_ended = True
        finally:
            self._lent._close()
            self._lent = None
            # An error may be on this rank alone, so the check then waits for the next step.
            self._run.take_state_back(has_ended and writes)

    def _require_state(self) -> None:
        if not self._is_open:
            raise Error("the run is closed, and its state is gone")
        self._require_no_loan()

    def _require_no_loan(self) -> None:
        if self._lent is not None:
            raise Error("the run waits for the end of the block `with run.edit()` or `run.read()`")

    def state(self) -> Result:
        """A copy of the current fields, lines and summary, with the probes so far."""
        self._require_state()
        folder = self._folder / _core.first_text(f".state-{secrets.token_hex(8)}")
        try:
            self._run.write_state(folder)
            with together():
                return State(folder, self._folder, self._temporary)
        finally:
            if rank() == 0:
                shutil.rmtree(folder, ignore_errors=True)

    def finish(self) -> Result:
        """Runs to the end."""
        if signal := self._march(math.inf, sys.maxsize):
            result = self._conclude(f"it was asked to stop by {signal}")
            self._keep_checkpoint()
            advice = f'go on with output="{self._folder}", restart="latest"'
            raise Interrupted(f"{signal} at t = {self.time:.8g}; {advice}", result)
        result = self._conclude("")
        if result.status == "stopped":
            self._keep_checkpoint()
        return result

    def _keep_checkpoint(self) -> None:
        if self._temporary:
            self._temporary.keep()

    def close(self) -> Result:
        """Frees the device. A run that has not reached its end leaves a checkpoint."""
        self._require_no_loan()
        try:
            return self._conclude("it was closed")
        finally:
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # An error of the script's own may be on this rank alone, and the others would not join in.
        if self._is_open and (kind in (None, Interrupted) or ranks() == 1):
            self.close()

    def _pause_at(self, time: float, steps: int) -> None:
        if signal := self._march(time, steps):
            raise Interrupted(f"{signal} at t = {self.time:.8g}; the run can go on")

    def _march(self, time: float, steps: int) -> str:
        """Returns the name of a signal that has come to any rank."""
        self._require_no_loan()
        if self._result is not None:
            return ""
        with self._closing_on_failure(), self._stop_request.listening():
            reason = self._run.march(time, steps)
            self._progress = self._run.progress()
            signal = _core.first_text(self._stop_request.signal)
            if self._run.finished() or (reason and not signal):
                self._conclude(reason)
        return signal

    def _conclude(self, reason: str) -> Result:
        if self._result is None:
            with self._closing_on_failure():
                table = self._run.conclude("" if self._run.finished() else reason)
                self._reporter.close()
                print(table, end="")
                with together():
                    self._result = Result(self._folder)
                self._result._temporary = self._temporary
        return self._result

    @contextlib.contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._release()
            raise

    def _release(self) -> None:
        self._is_open = False
        self._reporter.close()
        self._run.close()
