"""Every explorable figure, and the settings at which the tests look at it."""

from fractions import Fraction
from random import Random

from whyimitate.teaching.exercises.gittins import mine
from whyimitate.teaching.explorables import dynamics, gittins, imitation

HALF = Fraction(1, 2)
MINE = mine(2, 10, HALF, HALF)
_MAKERS = (
    *(
        imitation.flows,
        imitation.one_round,
        imitation.trap,
        imitation.triangles,
        imitation.bend,
        imitation.family,
    ),
    *(
        dynamics.replicator,
        dynamics.two_by_two,
        dynamics.spiral,
        dynamics.best_of_many,
        dynamics.reinforcement,
    ),
    *(gittins.boxes, gittins.exploring, gittins.exchange),
)
FIGURES = {make.__name__: make() for make in _MAKERS} | {"lump_sum": gittins.lump_sum(MINE, HALF)}


def settings(figure, drawn):
    """The presets, both extremes, and some that are drawn at random."""
    random = Random(0)
    yield from map(figure.setting, ["", *figure.presets])
    for pick in (min, max, *[random.choice] * drawn):
        yield {control.name: pick(control.values) for control in figure.controls}
