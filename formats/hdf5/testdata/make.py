"""Write the gzipped fixtures here, and in expected.json what h5py reads from them."""

import gzip
import json
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np


def ramp(*shape: int) -> np.ndarray:
    return (np.arange(np.prod(shape), dtype="i4") * 7 % 251).reshape(shape)


def types(f: h5py.File) -> None:
    for code in ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]:
        values = (ramp(9) - 20) / (4 if code[0] == "f" else 1)
        for name, order in [("little", "<"), ("big", ">")]:
            f[f"{name}/{code}"] = values.astype("i8" if code[0] != "f" else "f8").astype(order + code)
    f["scalar"], f["empty"], f["bool"] = 2.5, np.zeros((0, 3)), ramp(5) % 2 == 1
    f["fixed"] = np.array([b"", b"ab", b"abcd"])
    f["text"] = "µm"
    f.create_dataset(
        "variable",
        data=["", "größe", "x" * 5000],
        dtype=h5py.string_dtype(),
        compression="gzip",
    )
    f.create_dataset("enum", data=[2, 1, 2], dtype=h5py.enum_dtype({"low": 1, "high": 2}, "i2"))
    fields = [
        ("id", "S3"),
        ("pair", "f4", (2,)),
        ("n", ">i2"),
        ("name", h5py.string_dtype()),
    ]
    f["compound"] = np.array([(b"a", (1, 2), 300, "x"), (b"bcd", (3, 4), -5, "yz")], dtype=fields)
    f["named"] = np.dtype("i2")
    f.create_dataset("committed", data=ramp(4), dtype=f["named"])
    f["committed"].attrs.create("shared", [3, 4], dtype=f["named"])
    f["soft"], f["little/relative"] = h5py.SoftLink("/big/i2"), h5py.SoftLink("i4")
    f["loop"], f["outside"] = h5py.SoftLink("/loop"), h5py.ExternalLink("other.h5", "/")
    f["scalar"].attrs.update(to=f["fixed"].ref, words=["a", "bc"], flag=True, grid=ramp(2, 3))
    f.create_dataset("scaleoffset", data=ramp(100), scaleoffset=0)


def layouts(f: h5py.File) -> None:
    def early(name: str, **options: Any) -> None:
        plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        plist.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
        if not options:
            plist.set_layout(h5py.h5d.COMPACT)
        f.create_dataset(name, data=ramp(7, 5), dcpl=plist, **options)

    early("compact")
    early("implicit", chunks=(2, 3))
    f["contiguous"] = ramp(7, 5)
    f.create_dataset("unwritten", (6, 2), "i4", fillvalue=-3)
    filters: dict[str, dict[str, Any]] = {
        "plain": {},
        "gzip": {"compression": "gzip", "shuffle": True, "fletcher32": True},
        "lzf": {"compression": "lzf"},
    }
    limits = {
        "fixed": (9, 30, 5),
        "rows": (None, 11, 3),
        "columns": (9, None, 5),
        "both": (None, None, 3),
    }
    for name, options in filters.items():
        f.create_dataset(f"{name}/single", data=ramp(900), chunks=(900,), **options)
        f.create_dataset(f"{name}/bands", data=ramp(50, 3).astype("i2"), chunks=(16, 3), **options)
        for kind, limit in limits.items():
            f.create_dataset(
                f"{name}/{kind}",
                data=ramp(7, 11, 3),
                chunks=(3, 4, 2),
                maxshape=limit,
                **options,
            )
        f.create_dataset(f"{name}/holes", (9, 9), "f8", chunks=(2, 2), fillvalue=1.5, **options)[4:, 3] = 8


def large(f: h5py.File) -> None:
    """Enough of everything for deep trees, paged arrays and nested heap blocks."""
    f["one"] = 1
    for i in range(1500):
        f[f"links/{i:04}" + "n" * 400] = f["one"]
    for i in range(40):
        f["one"].attrs[f"a{i}"] = i
    f["one"].attrs["huge"] = ramp(3000)
    f.create_dataset("pages", (3000,), "i1", chunks=(1,))[2040:2200] = 5
    growing = f.create_dataset("extensible", (140_000,), "i1", chunks=(1,), maxshape=(None,))
    growing[:300], growing[135_000], growing[139_999] = 1, 2, 3
    f.create_dataset("deep", data=ramp(80, 80), chunks=(1, 1), maxshape=(None, None))


def spell(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, np.bool_):
        return str(value).upper()
    if isinstance(value, np.floating):
        return np.format_float_positional(float(value), trim="-")
    return str(value)


def describe(f: h5py.File) -> dict[str, Any]:
    """Each array's shape, and the CRC-32 of its values as lines of text."""
    found = {}

    def add(path: str, values: Any) -> None:
        lines = "\n".join(map(spell, np.asarray(values).flat))
        found[path] = f"{list(np.shape(values))} {zlib.crc32(lines.encode())}".replace(",", "")

    def visit(path: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and path not in (
            "compound",
            "enum",
            "scaleoffset",
        ):
            path = "one" if path.startswith("links/") else path
            add(path, item[()])
            for name in set(item.attrs) - {"to"}:
                add(f"{path}@{name}", item.attrs[name])

    f.visititems(visit)
    return found


def main() -> None:
    here = Path(__file__).parent
    styles: dict[str, dict[str, Any]] = {
        "default": {},
        "latest": {"libver": "latest"},
        "ordered": {
            "libver": ("v108", "latest"),
            "track_order": True,
            "userblock_size": 1024,
        },
    }
    contents: list[Callable[[h5py.File], None]] = [types, layouts, large]
    expected: dict[str, Any] = {}
    for fill in contents:
        for style, options in styles.items():
            h5py.get_config().track_order = options.get("track_order", False)
            with tempfile.NamedTemporaryFile() as scratch:
                with h5py.File(scratch.name, "w", **options) as f:
                    fill(f)
                    found = describe(f)
                    assert expected.setdefault(fill.__name__, found) == found
                (here / f"{fill.__name__}-{style}.h5.gz").write_bytes(gzip.compress(scratch.read(), mtime=0))
    (here / "expected.json").write_text(json.dumps(expected, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
