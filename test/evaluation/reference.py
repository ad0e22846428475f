"""Scores pairs of masks with scikit-image, SciPy and, where it is installed, MONAI.

    python3 reference.py PAIRS.json   prints the scores of the pairs in a file
    python3 reference.py > monai.json   draws pairs and scores them with MONAI too (use models/training's Python)

A mask is a list of rows, each a string of 0 and 1.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy import ndimage, sparse, spatial

EIGHT = np.ones((3, 3))


def parse(rows):
    return np.array([[cell == "1" for cell in row] for row in rows])


def spell(mask):
    return ["".join(map(str, row)) for row in mask.astype(int)]


def harmonic(a, b):
    return 2 * a * b / (a + b) if a + b else 0


def junctions(skeleton):
    branching = skeleton & (ndimage.convolve(skeleton.astype(int), EIGHT, mode="constant") >= 4)
    labels, count = ndimage.label(branching, EIGHT)
    return np.reshape(ndimage.center_of_mass(branching, labels, range(1, count + 1)), (-1, 2))


def with_scikit_image(predicted, reference):
    from skimage.morphology import skeletonize

    ours, theirs = skeletonize(predicted), skeletonize(reference)

    def near(a, b):
        return (ndimage.distance_transform_edt(~b)[a] <= 2).mean()

    a, b = junctions(ours), junctions(theirs)
    close = sparse.csr_matrix(spatial.distance.cdist(a, b) <= 5 + 1e-9)
    matches = (sparse.csgraph.maximum_bipartite_matching(close) >= 0).sum()
    pieces = [ndimage.label(mask, EIGHT)[1] for mask in (predicted, reference)]
    scores = {
        "cldice": harmonic(reference[ours].mean(), predicted[theirs].mean()),
        "components": pieces[0],
        "betti0_error": abs(pieces[0] - pieces[1]),
        "skeleton_f1": harmonic(near(ours, theirs), near(theirs, ours)),
    }
    if len(a) and len(b):
        scores |= {"junction_precision": matches / len(a), "junction_recall": matches / len(b)}
    return {"skeleton": np.flatnonzero(ours).tolist(), "scores": scores}


def with_monai(predicted, reference):
    import torch
    from monai import metrics

    p, g = (torch.tensor(mask)[None, None].float() for mask in (predicted, reference))
    confusion = metrics.get_confusion_matrix(p, g)
    return {
        "dice": metrics.compute_dice(p, g).item(),
        "iou": metrics.compute_iou(p, g).item(),
        "precision": metrics.compute_confusion_matrix_metric("precision", confusion).item(),
        "recall": metrics.compute_confusion_matrix_metric("recall", confusion).item(),
        "hd95": metrics.compute_hausdorff_distance(p, g, include_background=True, percentile=95).item(),
    }


def drawn_pairs():
    random = np.random.default_rng(0)
    for blur, cut in [(0.7, 0.5), (1, 1), (2, 0), (2, 1.5), (3, 1), (4, -0.5), (1.5, 2), (5, 1)]:
        fields = [ndimage.gaussian_filter(random.normal(size=(23, 37)), blur) for _ in range(2)]
        yield [field > cut * field.std() + field.mean() for field in (fields[0], fields[0] + fields[1])]


if len(sys.argv) > 1:
    with Path(sys.argv[1]).open() as pairs:
        print(json.dumps([with_scikit_image(parse(p), parse(g)) for p, g in json.load(pairs)]))
else:
    import monai

    cases = [{"predicted": spell(p), "reference": spell(g), "scores": with_monai(p, g)} for p, g in drawn_pairs()]
    print(json.dumps({"monai": monai.__version__, "cases": cases}))
