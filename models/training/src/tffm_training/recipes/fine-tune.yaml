# Continues from trained weights, one whole photograph a step, so that a CPU can run it.
variants: [tffm, baseline]
seed: 2
steps: 1000
reports: 4
data:
  batch: 1
  mix: [{av: 0.85, vessel: 0.15}]
  unknown_margin: 3
augmentation:
  kind: camera
  zoom: [0.75, 1.5]
  tinted_surround_share: 0.15
loss:
  false_negative_weight: 0.5
  cl_dice: 0.5
  skeleton_rounds: 4
  skeleton_shrink: 2
  cross_entropy: 3
  artery_against_vein: 0.3
optimiser:
  rate: 2.0e-4
  tffm_rate: 6.0e-4
  betas: [0.9, 0.99]
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 30
  hold_share: 0.3
  final_rate_share: 0.02
  averaging_rate: 0.02
  freeze_statistics: true # one photograph is too few for batch statistics
  tffm_start: open
