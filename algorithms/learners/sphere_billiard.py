"""A billiard along great circles, in the cell `walls @ w >= 0` of the unit sphere (Ruján 1997).

The ball is at `w cos t + v sin t`, with w its point and v its unit velocity.
"""

import math
from typing import NamedTuple

import numpy as np

from ..inputs import Floats
from ..jit import inlined, kernel, pick
from ..vectors import add_multiple, assign, dot, fill_gaussian, normalise
from .rebound import COSINE, MAX_FLIGHTS, PILOT_FLIGHTS, SPECULAR, rebound
from .thin_cells import ROUND, slide

REFRESH = 20  # a Bayes point's path takes a cosine rebound this often, to be ergodic
UNSORTED = np.zeros(0)


class SphereBall(NamedTuple):
    point: Floats  # (dim,)
    velocity: Floats  # (dim,)
    origin: Floats  # (dim,) of the move
    integral: Floats  # (dim,) of the point along the path
    axes: Floats  # (dim, dim) of a thin cell, as rows; (0, 0) for a round one
    anchor: Floats  # (dim,) where the ball was placed
    clearances: Floats  # the anchor's height over the first walls, if those are farthest first


def place_ball(point: Floats, axes: Floats = ROUND, clearances: Floats = UNSORTED) -> SphereBall:
    velocity, origin, integral = np.zeros((3, len(point)))
    return SphereBall(point.copy(), velocity, origin, integral, axes, point.copy(), clearances)


@inlined
def _make_tangent(ball: SphereBall) -> None:
    normalise(ball.point)
    add_multiple(ball.velocity, -dot(ball.velocity, ball.point), ball.point)
    normalise(ball.velocity)


@inlined
def _next_wall(ball: SphereBall, walls: Floats) -> tuple[int, float, float]:
    """The first wall ahead, and the cosine and sine of the angle to it."""
    cotangent, first, strayed = -1e150, 0, 0.0
    for axis in range(len(ball.point)):
        strayed += (ball.point[axis] - ball.anchor[axis]) ** 2
    strayed = math.sqrt(strayed) + 1e-15
    for wall in range(len(walls) - 1, -1, -1):
        # The flight is shorter than its tangent, so it ends before this wall and all farther ones.
        gap = ball.clearances[wall] - strayed if wall < len(ball.clearances) else 0.0
        if gap > 0.0 and gap * cotangent > 1.0:
            break
        height = closing = 0.0
        for axis in range(len(ball.point)):
            height += walls[wall, axis] * ball.point[axis]
            closing -= walls[wall, axis] * ball.velocity[axis]
        rate = closing / pick(height > 1e-17, height, 1e-17)
        first, cotangent = (
            pick(rate > cotangent, wall, first),
            pick(rate > cotangent, rate, cotangent),
        )
    sine = 1.0 / math.sqrt(1.0 + cotangent**2)
    return int(first), cotangent * sine, sine


@inlined
def _turn(ball: SphereBall, cosine: float, sine: float) -> None:
    versine = sine * sine / (1.0 + cosine) if cosine > 0.0 else 1.0 - cosine  # exact when tiny
    for axis in range(len(ball.point)):
        w, v = ball.point[axis], ball.velocity[axis]
        ball.integral[axis] += w * sine + v * versine
        ball.point[axis], ball.velocity[axis] = w * cosine + v * sine, v * cosine - w * sine


@inlined
def _bounce(ball: SphereBall, wall: Floats, rule: int, rng: np.random.Generator) -> None:
    rebound(rule, ball.velocity, wall, rng)
    if rule != SPECULAR:
        _make_tangent(ball)


@inlined
def _set_off(ball: SphereBall, rng: np.random.Generator) -> None:
    assign(ball.origin, ball.point)
    fill_gaussian(ball.velocity, rng)
    _make_tangent(ball)


@kernel
def move(
    ball: SphereBall, walls: Floats, rule: int, length: float, rng: np.random.Generator
) -> None:
    """One step of a chain whose stationary law is uniform on the cell."""
    if len(ball.axes):
        slide(ball.point, ball.velocity, walls, ball.axes, rng)
    _set_off(ball, rng)
    if len(walls) == 0:
        fill_gaussian(ball.point, rng)
        normalise(ball.point)
        return
    left = length * (0.5 + rng.random())
    for _ in range(MAX_FLIGHTS):
        wall, cosine, sine = _next_wall(ball, walls)
        angle = math.atan2(sine, cosine)
        if angle >= left:
            _turn(ball, math.cos(left), math.sin(left))
            return
        _turn(ball, cosine, sine)
        _bounce(ball, walls[wall], rule, rng)
        left -= angle
    assign(ball.point, ball.origin)


@kernel
def walk(
    ball: SphereBall,
    walls: Floats,
    rule: int,
    length: float,
    samples: Floats,
    rng: np.random.Generator,
) -> None:
    for sample in samples:
        move(ball, walls, rule, length, rng)
        assign(sample, ball.point)


@kernel
def move_length(ball: SphereBall, walls: Floats, rng: np.random.Generator) -> float:
    """A length that suits the cell: 2 dim mean free paths of a pilot flight, which is undone."""
    _set_off(ball, rng)
    flown = 0.0
    for _ in range(PILOT_FLIGHTS):
        wall, cosine, sine = _next_wall(ball, walls)
        flown += math.atan2(sine, cosine)
        _turn(ball, cosine, sine)
        _bounce(ball, walls[wall], COSINE, rng)
    assign(ball.point, ball.origin)
    return min(3.0, 2.0 * len(ball.point) * flown / PILOT_FLIGHTS)


@kernel
def average_path(ball: SphereBall, walls: Floats, flights: int, rng: np.random.Generator) -> None:
    """Set `ball.integral` to the direction of the centre of mass: the Bayes point."""
    _set_off(ball, rng)
    for axis in range(len(ball.point)):
        ball.integral[axis] = 1e-100 * ball.point[axis]  # defined even if the ball is trapped
    for flight in range(1, flights + 1):
        wall, cosine, sine = _next_wall(ball, walls)
        _turn(ball, cosine, sine)
        _bounce(ball, walls[wall], SPECULAR if flight % REFRESH else COSINE, rng)
    normalise(ball.integral)
    assign(ball.point, ball.origin)
