"""highdicom as an independent reader and writer of SEGs.

read SEG                      prints what the SEG holds
write KIND PHOTOGRAPH OUT     writes a SEG with a horizontal artery and a vertical vein
"""

import hashlib
import json
import sys

import highdicom as hd
import numpy as np
import pydicom
from pydicom.sr.codedict import codes


def read(path):
    seg = hd.seg.segread(path)
    source = seg.get_source_image_uids()[0][2]
    pixels = seg.get_pixels_by_source_instance([source], ignore_spatial_locations=True)[0]
    segments = [seg.get_segment_description(number) for number in seg.segment_numbers]
    measures = seg.SharedFunctionalGroupsSequence[0].get("PixelMeasuresSequence")
    return {
        "source": source,
        "patient": str(seg.PatientName),
        "study": seg.StudyInstanceUID,
        "equipment": [item.ContributionDescription for item in seg.get("ContributingEquipmentSequence", [])],
        "spacing": measures and [float(value) for value in measures[0].PixelSpacing],
        "hasFrameOfReference": "FrameOfReferenceUID" in seg,
        "segments": [
            {
                "code": segment.segmented_property_type.value,
                "type": segment.algorithm_type.value,
                "algorithm": [
                    segment.algorithm_identification.name,
                    segment.algorithm_identification.version,
                    segment.SegmentationAlgorithmIdentificationSequence[0].AlgorithmParameters,
                ],
                "hasColour": "RecommendedDisplayCIELabValue" in segment,
                "sha256": hashlib.sha256(pixels[..., i].astype(np.uint8).tobytes()).hexdigest(),
            }
            for i, segment in enumerate(segments)
        ],
    }


def write(kind, photograph, out):
    source = pydicom.dcmread(photograph)
    planes = np.zeros((1, source.Rows, source.Columns, 2), np.float32)
    planes[0, 100:104, 100:250, 0] = 1
    planes[0, 110:200, 150:155, 1] = 1
    if kind == "FRACTIONAL":
        planes *= 0.8
        planes[0, 220:230, 100:250, 0] = 0.3
    descriptions = [
        hd.seg.SegmentDescription(i + 1, f"Segment {i + 1}", codes.SCT.Tissue, code, "MANUAL")
        for i, code in enumerate((codes.SCT.Artery, codes.SCT.Vein))
    ]
    pixels = planes if kind == "FRACTIONAL" else planes.astype(np.uint8)
    seg = hd.seg.Segmentation([source], pixels, kind, descriptions, hd.UID(), 5, hd.UID(), 1, "a", "b", "c", "d")
    seg.save_as(out)
    return out


print(json.dumps({"read": read, "write": write}[sys.argv[1]](*sys.argv[2:])))
