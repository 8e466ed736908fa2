"""A colour for each category or label, which shows on a light page and on a dark one."""

import colorsys

_PALETTE = (
    *("#3b7ddd", "#f08c2e", "#2fa866", "#e0505e", "#9168d8", "#1fb0c0"),
    *("#d9b318", "#e272b8", "#8a6a4f", "#8fbf3a", "#5a5fc0", "#14806f"),
    *("#b5399a", "#7f93a8", "#b8541c", "#7db8f5", "#f2a493", "#6b7d1e"),
)
_GOLDEN_TURN = 0.381966


def colour(index: int) -> str:
    """Return a colour of the palette, or past its end, a hue far from those before it.

    >>> colour(0), len({colour(index) for index in range(100)})
    ('#3b7ddd', 100)
    """
    if index < len(_PALETTE):
        return _PALETTE[index]
    channels = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, 0.45 + index % 3 / 12, 0.55)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)
