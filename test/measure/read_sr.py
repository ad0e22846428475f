"""Print what highdicom reads from a measurement report, as JSON."""

import json
import sys

import highdicom
from pydicom.sr.codedict import codes

report = highdicom.sr.srread(sys.argv[1]).content
segments = report.get_volumetric_roi_measurement_groups()
regions = report.get_planar_roi_measurement_groups()
groups = [*report.get_image_measurement_groups(), *segments]
values = [measurement for group in groups for measurement in group.get_measurements()]
ours = {value[0].ContentSequence[0].value: value for value in values if value.name.scheme_designator == "99TFFM"}

json.dump(
    {
        "values": {column: value.value for column, value in ours.items()},
        "units": {column: value.unit.value for column, value in ours.items()},
        "codes": len({value.name.value for value in ours.values()}),
        "parameters": [
            item.value for item in groups[0][0].ContentSequence if item.name == codes.DCM.AlgorithmParameters
        ],
        "diameters": [value.value for value in values if value.name.meaning == "Diameter"],
        "segments": [
            [
                group.finding_type.meaning,
                group.referenced_segment.referenced_sop_instance_uid,
                group.referenced_segment.referenced_segment_numbers,
            ]
            for group in segments
        ],
        "regions": {group.tracking_identifier: group.roi.value.tolist() for group in regions},
    },
    sys.stdout,
)
