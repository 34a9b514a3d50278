"""What a run has written, as arrays."""

import contextlib
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

import numpy as np

from hugoniot._base import AnyPath, Array, TemporaryFolder, no_such
from hugoniot._field_files import Cells as Cells
from hugoniot._field_files import Series
from hugoniot._ranks import rank
from hugoniot.errors import InputError

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes

Part = Literal["fields", "surface", "fault"]
SUMMARY_FORMAT = 1


class Result:
    """The folder of a run that has ended, whether Python or the command has made it.

    Arrays are read when they are asked for. A `frame` counts as in a list; by default it is that
    of the end. A variable is a name, or a SymPy symbol.
    """

    # Files that are read from memory instead.
    _contents: Mapping[str, bytes] = MappingProxyType({})

    def __init__(self, folder: AnyPath) -> None:
        self.folder = Path(folder).absolute()
        self._temporary: TemporaryFolder | None = None
        self._stamp = self._summary_stamp()
        self.summary: dict[str, Any] = self._read_summary()
        """The contents of summary.json."""

    def __getstate__(self) -> dict[str, Any]:
        """A temporary folder stays behind, so its files go along."""
        contents = {}
        for name in self._files() if self._temporary else self._contents:
            with self._open(name) as file:
                contents[name] = file.read()
        return vars(self) | {"_contents": contents, "_temporary": None}

    def __repr__(self) -> str:
        return f"<Result: {self.status} at t = {self.time:.8g} after {self.steps} steps>"

    @property
    def status(self) -> str:
        """`finished`, `stopped` or `failed`."""
        return str(self.summary["status"])

    @property
    def time(self) -> float:
        return float(self.summary["time"])

    @property
    def steps(self) -> int:
        return int(self.summary["steps"])

    @property
    def variables(self) -> list[str]:
        return list(self.summary.get("extrema", {}))

    @property
    def times(self) -> Array:
        """Of the frames."""
        parts = self._names("", ".vtkhdf")
        with self._series(parts[0] if parts else "fields") as series:
            return series.times

    def line(self, name: str) -> dict[str, Array]:
        """The coordinates and the variables along one of `output.line`, at the end."""
        return self._table("line_", name)

    def probe(self, name: str) -> dict[str, Array]:
        """`t` and the variables at one of `output.probe`."""
        return self._table("probe_", name)

    def fault_probe(self, name: str) -> dict[str, Array]:
        return self._table("fault_probe_", name)

    def table(self, name: str) -> dict[str, Array]:
        """The columns of one of the run's CSV files, such as `history` or `psi4_r50`."""
        return self._table("", name.removesuffix(".csv"))

    def moment_rate(self) -> dict[str, Array]:
        """`t` and the `moment_rate` of the faults."""
        if not self._has("moment_rate.csv"):
            raise InputError("the run has no moment_rate.csv, which only faults write")
        return self._columns("moment_rate.csv")

    def stream(self, *names: str, origin_time: Any = 0) -> Any:
        """ObsPy's Stream of the velocity to the east, north and up at those probes, or at all.

        `origin_time` is the date of t = 0, as ObsPy's UTCDateTime takes it.
        """
        geography = self.summary.get("geography", {})
        if "z_axis" not in geography or "velocity_z" not in self.variables:
            raise InputError("traces need a 3D run with a velocity, and a free surface or z_axis")
        from hugoniot import _seismograms

        known = self._names("probe_", ".csv")
        if not known:
            raise InputError("the run has no probes; output.stations or output.probe adds them")
        for name in set(names) - set(known):
            raise no_such("probe", name, known)
        probes = {name: self._columns(f"probe_{name}.csv") for name in names or known}
        return _seismograms.stream(probes, geography, origin_time)

    def grid(
        self, variable: object, *, level: int | None = None, frame: int | None = None
    ) -> Array:
        """The whole domain in the cells of a level, by default the finest, indexed [x, y, z].

        Coarser cells are repeated and finer ones averaged, so the integral is kept.
        """
        with self._series("fields") as series:
            boxes = series.boxes()
            name, frame = self._choose(series, variable, frame)
            return boxes.grid(name, frame, boxes.finest if level is None else level)

    def axes(self, *, level: int | None = None) -> tuple[Array, ...]:
        """The centres of that grid's cells along each axis."""
        with self._series("fields") as series:
            boxes = series.boxes()
            return boxes.axes(boxes.finest if level is None else level)

    def volumes(self, *, level: int | None = None) -> Array:
        """The true volumes of that grid's cells."""
        with self._series("fields") as series:
            boxes = series.boxes()
            return boxes.volumes(boxes.finest if level is None else level)

    def cells(self, variable: object, *, part: Part = "fields", frame: int | None = None) -> Cells:
        """On tetrahedra: the cells of the volume, of the free surface or of the fault."""
        with self._series(part) as series:
            return series.cells(*self._choose(series, variable, frame))

    def plot(
        self,
        variable: object,
        file: AnyPath | None = None,
        *,
        frame: int | None = None,
        part: Part = "fields",
        z: float | None = None,
        ax: "Axes | None" = None,
        **style: Any,
    ) -> "Axes":
        """Draws a curve in 1D, a map in 2D, and the slice at `z` in 3D, by default that of images.

        It makes a figure unless `ax` is given, and rank 0 saves that in any `file`. `style` goes to
        Matplotlib.
        """
        from hugoniot import _plots

        with self._series(part) as series:
            name, frame = self._choose(series, variable, frame)
            ax = ax or _plots.new_axes(shown=file is None)
            _plots.draw(series, name, frame, self._usual_height() if z is None else z, ax, style)
        if file is not None and rank() == 0:
            _plots.save(ax, file)
        return ax

    def animate(
        self,
        variable: object,
        file: AnyPath | None = None,
        *,
        fps: float = 10,
        part: Part = "fields",
        z: float | None = None,
        **style: Any,
    ) -> "FuncAnimation":
        """Draws all frames as `plot` does, on one scale. Rank 0 saves them in any `file`."""
        from hugoniot import _animation

        def draw(frame: int, ax: "Axes", style: dict[str, Any]) -> None:
            self.plot(variable, frame=frame, part=part, z=z, ax=ax, **style)

        with self._series(part) as series:
            count = len(series.times)
        animation = _animation.animate(draw, count, fps, style)
        if file is not None and rank() == 0:
            _animation.save(animation, Path(file))
        return animation

    def to_xarray(
        self, *variables: object, level: int | None = None, frames: Iterable[int] | None = None
    ) -> Any:
        """xarray's Dataset of those variables or of all, as `grid` gives them, along t, x, y, z."""
        from hugoniot import _exports

        with self._series("fields") as series:
            names = [self._choose(series, each, 0)[0] for each in variables or series.names]
            wanted = range(len(series.times)) if frames is None else frames
            numbers = [series.check(names[0], frame) for frame in wanted]
            return _exports.dataset_of_xarray(series, names, numbers, level)

    def to_yt(self, *variables: object, frame: int | None = None, **options: Any) -> Any:
        """yt's dataset of one frame, with its levels. `options` go to `yt.load_amr_grids`."""
        from hugoniot import _exports

        with self._series("fields") as series:
            chosen = [self._choose(series, each, frame) for each in variables or series.names]
            names = [name for name, _ in chosen]
            return _exports.dataset_of_yt(series, names, chosen[0][1], options)

    def _usual_height(self) -> float | None:
        """Black holes lie about the origin, which is on a side if z = 0 is a mirror."""
        return 0 if "adm_mass" in self.summary else None

    def _choose(self, series: Series, variable: object, frame: int | None) -> tuple[str, int]:
        if frame is None and self.time not in series.times[-1:]:
            raise InputError(
                f"the run has {self.status} at t = {self.time:.8g}, and has no frame of that. "
                'frame=-1 is its last, and start(output, restart="latest").state() has the state '
                "of a checkpoint"
            )
        name = str(getattr(variable, "name", variable))
        return name, series.check(name, -1 if frame is None else frame)

    def _summary_stamp(self) -> int | None:
        file = self.folder / "summary.json"
        return file.stat().st_mtime_ns if file.exists() else None

    def _read_summary(self) -> dict[str, Any]:
        if "summary" not in self._names("", ".json"):
            raise InputError(f"{self.folder} has no summary.json, so no run has ended there")
        with self._open("summary.json") as file:
            try:
                summary = dict(json.load(file))
            except (ValueError, TypeError) as error:
                raise InputError(f"{self.folder}/summary.json is damaged: {error}") from None
        if summary.get("format_version") != SUMMARY_FORMAT:
            raise InputError(f"{self.folder}/summary.json is of a later version, or not a run's")
        return summary

    def _files(self) -> list[str]:
        return list(self._contents) or self._files_in_folder()

    def _require_same_run(self) -> None:
        if self._summary_stamp() != self._stamp:
            raise InputError(f"{self.folder} no longer holds the run that this is the result of")

    def _files_in_folder(self) -> list[str]:
        self._require_same_run()
        return [path.name for path in self.folder.glob("*")]

    def _open(self, name: str) -> BinaryIO:
        in_memory = name in self._contents
        return io.BytesIO(self._contents[name]) if in_memory else (self.folder / name).open("rb")

    def _names(self, prefix: str, suffix: str) -> list[str]:
        found = [
            each for each in self._files() if each.startswith(prefix) and each.endswith(suffix)
        ]
        return sorted(each[len(prefix) : -len(suffix)] for each in found)

    def _table(self, prefix: str, name: str) -> dict[str, Array]:
        if not self._has(f"{prefix}{name}.csv"):
            kind = prefix.replace("_", " ").strip() or "table"
            raise no_such(kind, name, self._names(prefix, ".csv"))
        return self._columns(f"{prefix}{name}.csv")

    def _has(self, name: str) -> bool:
        """Lists no folder, which may hold the files of 100,000 stations."""
        if self._contents:
            return name in self._files()
        self._require_same_run()
        return (self.folder / name).is_file()

    def _columns(self, name: str) -> dict[str, Array]:
        with self._open(name) as file:
            headings = file.readline().decode().strip().split(",")
            rows = file.readlines()
        columns = (
            np.loadtxt(rows, delimiter=",", ndmin=2).T if rows else np.empty((len(headings), 0))
        )
        return dict(zip(headings, columns, strict=True))

    @contextlib.contextmanager
    def _series(self, part: str) -> Iterator[Series]:
        import h5py

        if part not in self._names("", ".vtkhdf"):
            raise InputError(f"the run has no {part}.vtkhdf; output.{part} = true writes that")
        with self._open(f"{part}.vtkhdf") as source:
            try:
                file = h5py.File(source, "r")
            except OSError as error:
                raise InputError(f"{self.folder}/{part}.vtkhdf is damaged: {error}") from None
            with file:
                yield Series(file)


class State(Result):
    """What a run has written of its current state, in memory. Probes stay in its folder."""

    def __init__(self, written: Path, folder: Path, temporary: TemporaryFolder | None) -> None:
        self._contents = {path.name: path.read_bytes() for path in written.iterdir()}
        super().__init__(folder)
        self._temporary = temporary

    def _files(self) -> list[str]:
        patterns = ("*probe_*.csv", "moment_rate.csv", "history.csv")
        in_time = [path for pattern in patterns for path in self.folder.glob(pattern)]
        return list(dict.fromkeys([*self._contents, *(path.name for path in in_time)]))

    def _columns(self, name: str) -> dict[str, Array]:
        table = super()._columns(name)
        if name.startswith("line_"):
            return table
        return {key: column[table["t"] <= self.time] for key, column in table.items()}
