"""The plain way to use the network, as a yardstick: plain.py MODEL_FOLDER PHOTOGRAPHS OUT

MODEL_FOLDER holds the untuned tffm.onnx and its photograph.py.
"""

import sys
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

model, photographs, out = map(Path, sys.argv[1:])
sys.dont_write_bytecode = True
sys.path.insert(0, str(model))
import photograph  # noqa: E402

session = onnxruntime.InferenceSession(model / "tffm.onnx")
out.mkdir(parents=True, exist_ok=True)
for file in sorted(photographs.iterdir()):
    image = Image.open(file).convert("RGB")
    box = photograph.field_of_view(image)
    [logits] = session.run(None, {"rgb": photograph.network_input(image, box, 1024)})
    artery, vein = photograph.decide(*(photograph.to_photograph(plane, box, image.size) for plane in logits[0]))
    labels = np.stack([artery & ~vein, artery & vein, vein & ~artery], -1).astype(np.uint8) * 255
    Image.fromarray(labels).save(out / f"{file.stem}.png")
