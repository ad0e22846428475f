# Fine-tunes on a GPU, with self-training on the photographs that lack labels or classes.
variants: [tffm, baseline]
steps: 1200
reports: 3
data:
  batch: 4
  mix: [{av: 1}, {av: 1}, {vessel: 0.3, unlabelled: 0.7}, {lesions: 0.5, unlabelled: 0.5}]
  unknown_margin: 3
  relabel_at: [0]
augmentation:
  kind: camera
  zoom: [0.75, 1.7]
  tinted_surround_share: 0.05
  trimmed_rim_share: 0.7
  defocus_share: 0.35
  haemorrhage_share: 0.34
loss:
  false_negative_weight: 0.5
  cl_dice: 0.5
  skeleton_rounds: 4
  skeleton_shrink: 2
  cross_entropy: 2
  artery_against_vein: 0.5
  fragments: 8
  junctions: 2
  haemorrhages: 15
  agreement: 1
optimiser:
  muon: true
  rate: 2.5e-3
  backbone_rate: 5.0e-4
  betas: [0.9, 0.99]
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 40
  hold_share: 0.25
  final_rate_share: 0.01
  averaging_rate: 0.01
