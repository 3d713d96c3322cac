"""How often the diagnosis is right.

    python benchmarks/accuracy [DATA]

DATA holds `hosts/`, `data/real/` and `data/pushback/`, which are read in place; docs/accuracy.md
says what they are. Without it, only the recordings in tests/data are scored. Exits 1 on a miss.
"""

import sys
from pathlib import Path

import blame
import pushback

if len(sys.argv) < 2:
    sys.exit(0 if blame.recordings(Path(__file__).parents[2] / "tests/data/hosts") else 1)

data = Path(sys.argv[1])
for needed in ("hosts", "data/real", "data/pushback"):
    if not (data / needed).is_dir():
        sys.exit(f"error: {data / needed} is not a folder.\n\n{__doc__}")
passed = [blame.recordings(data / "hosts"), blame.real_sessions(data / "data/real")]
pushback.main(data / "data/pushback")
sys.exit(0 if all(passed) else 1)
