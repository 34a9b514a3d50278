"""The state of a run between two steps, where it lies."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hugoniot import _core
from hugoniot._base import Array, no_such
from hugoniot.errors import Error, InputError


class DeviceArray:
    """An array on a GPU, for the `from_dlpack` of CuPy, PyTorch or JAX. Indexing goes by CuPy."""

    def __init__(self, exported: Any) -> None:
        self._exported = exported

    def __dlpack__(self, *, stream: object = None, **options: Any) -> Any:
        """The run has finished its work, so no stream needs to wait."""
        return self._exported.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self._exported.__dlpack_device__()

    def __getitem__(self, index: Any) -> Any:
        return self._in_cupy()[index]

    def __setitem__(self, index: Any, values: Any) -> None:
        import cupy

        self._in_cupy()[index] = cupy.asarray(values)

    def __array__(self, *_: object, **__: object) -> Array:
        raise InputError("the state lies on the GPU; edit(numpy=True) copies it for NumPy")

    def _in_cupy(self) -> Any:
        import cupy

        return cupy.from_dlpack(self)


class LiveState:
    """This rank's patches, within a `with run.edit()` or a `with run.read()`.

    `state[name]` is an unknown or a field, indexed [patch, x, y, z].
    """

    def __init__(self, lent: _core.LiveState) -> None:
        self._lent: _core.LiveState | None = lent
        self.unknown_names = lent.unknown_names()
        self.field_names = lent.field_names()
        self.is_copy = lent.is_copy
        """Whether the arrays are a copy on the host, which an edit stores at its end."""

    def __getitem__(self, variable: object) -> Any:
        name = str(getattr(variable, "name", variable))
        if name in self.unknown_names:
            return self._wrapped(self._open().unknowns(self.unknown_names.index(name)))
        if name in self.field_names:
            return self._wrapped(self._open().fields(self.field_names.index(name)))
        raise no_such("unknown or field", name, self.unknown_names + self.field_names)

    def __setitem__(self, variable: object, values: Any) -> None:
        self[variable][...] = values

    @property
    def unknowns(self) -> Any:
        """All of them as one dense array, indexed [patch, unknown, x, y, z]."""
        return self._wrapped(self._open().unknowns(None))

    @functools.cached_property
    def levels(self) -> NDArray[np.int64]:
        """Of each patch."""
        return self._open().levels()

    @functools.cached_property
    def indices(self) -> tuple[NDArray[np.int64], ...]:
        """For each axis, every cell's index among all cells of its level."""
        return np.broadcast_arrays(*self._by_axis(0))

    @functools.cached_property
    def centres(self) -> tuple[Array, ...]:
        """For each axis, the coordinate of every cell's centre, or of every node."""
        return np.broadcast_arrays(*self._by_axis(1))

    @functools.cached_property
    def volumes(self) -> Array:
        """The weight of every cell or node in an integral."""
        if self._open().has_solid:
            raise InputError("a solid cuts some of the cells; output.history has true integrals")
        return np.asarray(math.prod(self._by_axis(2)))

    def _by_axis(self, column: int) -> list[NDArray[Any]]:
        """Arrays that broadcast to [patch, x, y, z]."""
        lent = self._open()
        shapes = np.where(np.eye(lent.dim), lent.edge, 1)
        return [lent.along(axis)[column].reshape(-1, *shapes[axis]) for axis in range(lent.dim)]

    def _wrapped(self, exported: Any) -> Any:
        return exported if self._open().is_on_host else DeviceArray(exported)

    def _open(self) -> _core.LiveState:
        if self._lent is None:
            raise Error("this state has been given back to the run; open another with run.edit()")
        return self._lent

    def _close(self) -> None:
        self._lent = None
