"""Pictures of indices and of retirement values. Labels are drawn as they are, so must not be a user's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from symbolic.gittins.whittle import RetirementValue
from whyimitate.render.document import Figure
from whyimitate.render.sentences import words

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def index_picture(caption: str, counted: str, curves: Mapping[str, Sequence[float]]) -> Figure:
    """Each curve has the flow index after 0, 1, 2, … of whatever is `counted`."""

    def draw(axes: Axes) -> None:
        for label, indices in curves.items():
            axes.plot(indices, label=label)
        axes.set(xlabel=counted, ylabel="flow index")
        axes.legend()

    return Figure(caption, draw)


def value_picture(curves: Mapping[str, RetirementValue]) -> Figure:
    def draw(axes: Axes) -> None:
        kinks = sorted({kink for value in curves.values() for kink in value.kinks})
        margin = (kinks[-1] - kinks[0] or abs(kinks[0]) or 1) / Fraction(4)
        lumps = [kinks[0] - margin, *kinks, kinks[-1] + margin]
        across = list(map(float, lumps))
        axes.plot(across, across, color="0.8", linestyle="-", linewidth=5, zorder=0, label="retire at once")
        for label, value in curves.items():
            (line,) = axes.plot(across, [float(value(lump)) for lump in lumps], label=label)
            last = float(value.kinks[-1])
            axes.scatter([last], [last], color=line.get_color(), zorder=3)
        axes.set(xlabel="lump sum $M$", ylabel="$V(s, M)$")
        axes.legend()

    return Figure(words("$V(s, M)$ meets the diagonal at the retirement value, which is marked."), draw)
