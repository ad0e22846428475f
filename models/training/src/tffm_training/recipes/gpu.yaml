# A long run for a large GPU, with self-training on the photographs that lack labels or classes.
variants: [tffm, baseline]
steps: 13000
reports: 14
data:
  batch: 4
  mix: [{av: 1}, {av: 1}, {av: 0.4, vessel: 0.6}, {unlabelled: 1}]
  unknown_margin: 3
  relabel_at: [0.3, 0.5, 0.7]
augmentation:
  kind: camera
  zoom: [0.72, 1.75]
  tinted_surround_share: 0.15
loss:
  cl_dice: 0.5
  skeleton_rounds: 8
  cross_entropy: 3
  artery_against_vein: 0.3
optimiser:
  rate: 2.0e-3
  betas: [0.9, 0.99]
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 200
  hold_share: 0.25
  final_rate_share: 0.01
  averaging_rate: 0.003
