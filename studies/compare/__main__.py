import importlib
import pkgutil
import sys
from pathlib import Path

from ratecheck.harness.core.words import number


def duration(seconds: float) -> str:
    scale, unit = next(
        each for each in [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "ns")] if seconds >= each[0]
    )
    return f"{number(seconds / (scale or 1e-9))} {unit}"


def main(names: list[str]) -> None:
    names = names or [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    print("| Work | Beside | Ours | Theirs | Speed-up | Target |\n|---|---|---|---|---|---|")
    modules = [importlib.import_module(f"studies.compare.{name}") for name in names]
    for module in modules:
        for pair in getattr(module, "PAIRS", []):
            ours, theirs, *notes = pair.measure()
            target = f"{float(f'{pair.target:.3g}'):,g}" + ": **missed**" * bool(
                theirs / ours < pair.target
            )
            costs = f"{duration(ours)} / {pair.unit} | {duration(theirs)}"
            ratio = f"{float(f'{theirs / ours:.3g}'):,.10g}"
            work = "; ".join([pair.work, *notes])
            print(
                f"| {work} | {pair.beside} | {costs} | {ratio} | {target} |",
                flush=True,
            )
    for module in modules:
        if hasattr(module, "table"):  # it counts mistakes, and not time
            print(f"\n{module.table()}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
