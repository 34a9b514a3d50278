"""Turns a run's probes into ObsPy's traces."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import obspy

from hugoniot._base import Array
from hugoniot.errors import InputError

# SEED's code for a band, by the lowest sampling rate that it has.
BANDS = ((1000, "F"), (250, "C"), (80, "H"), (10, "B"), (1.5, "M"), (0, "L"))


def evenly_sampled(probe: Mapping[str, Array]) -> tuple[Array, Array]:
    """Returns even times, and a row for each component of the velocity."""
    times = probe["t"]
    if len(times) < 2:
        raise InputError("the probes have one row only, which makes no trace")
    even = np.linspace(times[0], times[-1], len(times))
    return even, np.array([np.interp(even, times, probe[f"velocity_{axis}"]) for axis in "xyz"])


def east_north_up(velocity: Array, geography: Mapping[str, Any], bearing: float) -> list[Array]:
    """`bearing` is that of the grid's north, in degrees."""
    x, y, z = velocity
    east, north = (y, x) if geography["north"] == "x" else (x, y)
    sine, cosine = np.sin(np.radians(bearing)), np.cos(np.radians(bearing))
    up = z if geography["z_axis"] == "up" else -z
    return [cosine * east + sine * north, cosine * north - sine * east, up]


def stream(
    probes: Mapping[str, Mapping[str, Array]], geography: Mapping[str, Any], origin_time: Any
) -> Any:
    traces = []
    for name, probe in probes.items():
        times, velocity = evenly_sampled(probe)
        delta = (times[-1] - times[0]) / (len(times) - 1)
        band = next(code for rate, code in BANDS if 1 / delta >= rate * (1 - 1e-9))
        place = geography.get("probes", {}).get(name)
        network, _, station = name.partition(".") if "." in name else ("", "", name)
        header = {"network": network, "station": station, "delta": delta}
        header["starttime"] = obspy.UTCDateTime(origin_time) + times[0]
        if place:
            header["coordinates"] = {key: place[key] for key in ("longitude", "latitude")}
        components = east_north_up(velocity, geography, place["bearing_of_y"] if place else 0)
        for letter, values in zip("ENZ", components, strict=True):
            traces.append(obspy.Trace(values, header | {"channel": f"{band}X{letter}"}))
    return obspy.Stream(traces)
