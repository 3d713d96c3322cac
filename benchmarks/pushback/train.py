"""Writes the detector's model.json from the cues."""

import json
from pathlib import Path

from lexicon import compile_cues

from skillback.analysis.pushback.detect import MODEL_FILE

CONTEXT_PRIORS = {
    "bias": -2.5,
    "interrupt": 1.2,
    "steer_after_interrupt": 1.0,
    "asked": -0.2,
    "answer_to_question": -2.0,
    "report_after_claim": 0.7,
    "document": -1.5,
    "long": -0.7,
}

if __name__ == "__main__":
    states, priors = compile_cues()
    model = {
        "version": 1,
        "cues": list(priors),
        "weights": priors | CONTEXT_PRIORS,
        "states": states,
    }
    Path(MODEL_FILE).write_text(json.dumps(model, separators=(",", ":")) + "\n", "ascii")
