"""Extra-P's power and logarithm for each curve on standard input. It needs its own NumPy 1."""

import json
import sys
import warnings

import numpy as np


def named(modeler: object, n: list[float], y: np.ndarray) -> tuple[float, float]:
    from extrap.entities.coordinate import Coordinate
    from extrap.entities.measurement import Measurement

    points = [Measurement(Coordinate(x), None, None, [v]) for x, v in zip(n, y, strict=True)]
    terms = modeler.create_model(points).hypothesis.function.compound_terms
    parts = {each.term_type: float(each.exponent) for term in terms for each in term.simple_terms}
    return parts.get("polynomial", 0.0), parts.get("logarithm", 0.0)


def main() -> None:
    from extrap.modelers.single_parameter.basic import SingleParameterModeler

    usual, negative, fractions = (SingleParameterModeler() for _ in range(3))
    negative.allow_negative_exponents = True
    fractions.poly_exponents = ",".join(map(str, {p / q for q in range(1, 5) for p in range(13)}))
    fractions.log_exponents = "0,0.5,1"
    found = {"as it comes": [], "with negative exponents": [], "with simple fractions": []}
    for n, y in json.load(sys.stdin):
        # It was made for costs that grow, so it does best on the inverse of a falling curve.
        sign = 1 if y[-1] > y[0] else -1
        for name, modeler in zip(found, (usual, negative, fractions), strict=True):
            turn = 1 if modeler is negative else sign
            found[name].append([turn * each for each in named(modeler, n, np.array(y) ** turn)])
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
