"""Maps the arrays of a safetensors file, so that only the parts in use are ever read."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Numpy has no bfloat16, so those values are mapped as their bits.
_TYPES = {"BF16": "<u2", "F32": "<f4", "I64": "<i8"}


def tensors_in(path: Path) -> dict[str, NDArray[Any]]:
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = np.asarray(np.memmap(file, np.uint8, "r", file.tell()))
    return {
        name: data[slice(*each["data_offsets"])].view(_TYPES[each["dtype"]]).reshape(each["shape"])
        for name, each in header.items()
        if name != "__metadata__"
    }
