"""Measure a picture of labels with PVBM and VascX, and print their values and processor times as JSON.

usage: peers.py LABELS FIELD DISC_X DISC_Y DISC_RADIUS FOVEA_X FOVEA_Y
LABELS is red for artery, blue for vein and green for both. FIELD is white inside the field of view.
Both are 1024 by 1024, which VascX takes for granted.
"""

import contextlib
import json
import sys
import time

import numpy as np
from PIL import Image
from PVBM.CentralRetinalAnalysis import CREVBMs
from PVBM.FractalAnalysis import MultifractalVBMs
from PVBM.GeometryAnalysis import GeometricalVBMs
from skimage.morphology import skeletonize
from vascx.fundus.feature_sets.full_v3 import fs_full_v3
from vascx.fundus.features.bifurcation_angles import BifurcationAngles
from vascx.fundus.features.caliber import Caliber
from vascx.fundus.features.cre import CREMode
from vascx.fundus.features.cre_knudtson import CREKnudtson
from vascx.fundus.features.temporal_angles import TemporalAngle
from vascx.fundus.features.tortuosity import Tortuosity, TortuosityMode
from vascx.fundus.features.vascular_densities import VascularDensity
from vascx.fundus.layer import VesselTreeLayer
from vascx.fundus.retina import Retina
from vascx.fundus.vessels_layer import FundusVesselsLayer
from vascx.shared.aggregators import LengthWeightedAggregator, median

EQUIVALENTS = {"artery": "crae", "vein": "crve"}
LAYERS = {"artery": "arteries", "vein": "veins"}


def pvbm(masks, radii, disc):
    x, y, radius = (round(value) for value in disc)
    values = {}
    for name, mask in masks.items():
        skeleton = skeletonize(mask)
        outside, zone_b = radii >= 1, (radii >= 2) & (radii < 3)
        geometry, _ = GeometricalVBMs().compute_geomVBMs(1.0 * mask * outside, 1.0 * skeleton * outside, x, y, radius)
        equivalents, _ = CREVBMs().compute_central_retinal_equivalents(
            1.0 * mask * zone_b, 1.0 * skeleton * zone_b, x, y, radius, artery=name == "artery"
        )
        keys = ("area_px2", "tortuosity_index", "median_tortuosity", "length_px", "bifurcation_angle_deg")
        values |= {f"{name}_{key}": value for key, value in zip(keys, geometry, strict=False)}
        values[f"{EQUIVALENTS[name]}_px"] = equivalents[f"{EQUIVALENTS[name]}k"]
    return values


def pvbm_fractals(masks):
    return {
        f"{name}_fractal_dimension": MultifractalVBMs().compute_multifractals(1.0 * mask)[0]
        for name, mask in masks.items()
    }


def retina_of(masks, field, radii, fovea):
    layers = {LAYERS[name]: VesselTreeLayer(LAYERS[name], mask) for name, mask in masks.items()}
    layers["vessels"] = FundusVesselsLayer(name="vessels", mask=masks["artery"] | masks["vein"])
    disc = (radii < 1).astype(np.uint8)
    return Retina(disc, layers=layers, fovea_location=fovea, roi_mask=field)


def vascx(retina):
    features = {
        "{}_width_px": Caliber(aggregator=LengthWeightedAggregator()),
        "{}_tortuosity": Tortuosity(mode=TortuosityMode.Segments, aggregator=LengthWeightedAggregator()),
        "{}_median_tortuosity": Tortuosity(mode=TortuosityMode.Segments, aggregator=median),
        "{}_bifurcation_angle_deg": BifurcationAngles(aggregator=median),
        "{}_arcade_angle_deg": TemporalAngle(),
    }
    values = {}
    for name, layer_name in LAYERS.items():
        layer = retina.layers[layer_name]
        values |= {key.format(name): feature.compute(layer) for key, feature in features.items()}
        values[f"{name}_density_percent"] = 100 * VascularDensity().compute(layer)
        values[f"{EQUIVALENTS[name]}_px"] = CREKnudtson(CREMode.Full).compute(layer)
    return values


def timed(work):
    start = time.process_time()
    values = work()
    present = {key: float(value) for key, value in values.items() if value is not None and value > 0}
    return {"seconds": time.process_time() - start, "values": present}


def main():
    red, green, blue = np.moveaxis(np.array(Image.open(sys.argv[1]).convert("RGB")) > 127, -1, 0)
    masks = {"artery": red | green, "vein": blue | green}
    field = np.array(Image.open(sys.argv[2]).convert("L")) > 127
    x, y, radius, *fovea = map(float, sys.argv[3:])
    rows, columns = np.indices(field.shape)
    radii = np.hypot(columns - x, rows - y) / radius
    sys.setrecursionlimit(100_000)
    with contextlib.redirect_stdout(sys.stderr):
        vascx(retina_of(masks, field, radii, fovea))  # Its first run compiles.
        results = {
            "vascx": timed(lambda: vascx(retina_of(masks, field, radii, fovea))),
            "vascxFull": timed(lambda: retina_of(masks, field, radii, fovea).calc_features(fs_full_v3)),
            "pvbm": timed(lambda: pvbm(masks, radii, (x, y, radius))),
            "pvbmFractals": timed(lambda: pvbm_fractals(masks)),
        }
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
