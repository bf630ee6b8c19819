"""Write the two synthetic tables. Run it from anywhere; the output never changes."""

import math
import random
from pathlib import Path

HERE = Path(__file__).parent


def wave(rng):
    """A rising line with a ripple that a straight fit misses and a local one finds."""
    yield "x,y"
    for _ in range(200):
        x = rng.random()
        yield f"{x:.6f},{3 + 1.7 * x + 0.1 * math.sin(30 * x) + rng.gauss(0, 0.04):.6f}"


def sensor(rng):
    """A 16-bit temperature probe, slightly curved and sensitive to its supply, and a reference."""
    yield "counts,supply,celsius"
    for step in range(60):
        counts, supply = 12000 + 700 * step + rng.randrange(-200, 200), rng.uniform(3.1, 3.5)
        celsius = -42 + 2.4e-3 * counts + 6e-9 * counts**2 - 1.5 * (supply - 3.3)
        yield f"{counts},{supply:.3f},{celsius + rng.gauss(0, 0.03):.2f}"


if __name__ == "__main__":
    for table in (wave, sensor):
        lines = list(table(random.Random(8)))
        (HERE / f"synthetic_{table.__name__}.csv").write_text("\n".join(lines) + "\n")
