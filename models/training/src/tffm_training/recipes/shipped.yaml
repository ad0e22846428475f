# The settings that made the shipped vessel weights: two stages from random weights, on two CPU cores.
# The second trains both networks from the first one's trunk, on the same whole photographs.
variants: [tffm, baseline]
seed: 1
steps: 524
reports: 2
data:
  batch: 1
  mix: [{av: 0.85, vessel: 0.15}]
augmentation:
  kind: camera
  zoom: [0.75, 1.5]
loss:
  cl_dice: 0.5
  skeleton_rounds: 4
  skeleton_shrink: 2
  cross_entropy: 3
  artery_against_vein: 0.3
optimiser:
  rate: 2.0e-4
  tffm_rate: 2.0e-3
  betas: [0.9, 0.99]
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 30
  hold_share: 0.3
  final_rate_share: 0.02
  averaging_rate: 0.02
  freeze_statistics: true # one photograph is too few for batch statistics
  tffm_statistics_share: 0.3
  tffm_start: shut

pretraining: # the trunk alone, on crops
  variants: [baseline]
  seed: 0
  steps: 9384
  data: {batch: 3, crop: 320}
  loss: {cl_dice: 0}
  optimiser: {rate: 2.0e-3, warmup_steps: 100, averaging_rate: 0.005, freeze_statistics: false}
