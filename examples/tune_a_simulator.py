"""Tune two settings of a game-playing program, when all that a game tells is a win or a loss."""

import numpy as np

from ratecheck.algorithms import CLOP

rng = np.random.default_rng(0)


def win_chance(exploration, patience):
    """Unknown in real life. It is best at (1.4, 30), and lopsided."""
    return 0.6 * np.exp(-0.3 * np.log(exploration / 1.4) ** 2 - ((patience - 30) / 60) ** 2)


def play_a_game(exploration, patience):
    return rng.random() < win_chance(exploration, patience)


tuner = CLOP(bounds=[(0.1, 10), (0, 100)], maximize=True, seed=0)
for game in range(1, 30_001):
    settings = tuner.ask()
    tuner.tell(settings, play_a_game(*settings))
    if game in (300, 3000, 30_000):
        best = tuner.recommend()
        print(
            f"after {game:6,} games: {best.round(2)} wins {win_chance(*best):.1%}; the best is 60%"
        )
