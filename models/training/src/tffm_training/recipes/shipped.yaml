# The settings that made the shipped vessel weights: two stages from an ImageNet encoder, on two CPU cores.
# The second trains both networks from the first one's trunk, on the same whole photographs.
variants: [tffm, baseline]
seed: 1
steps: 820
reports: 4
network:
  encoder: efficientnet_b0.ra_in1k
  pretrained: true
  detail_stage: true
data:
  batch: 1
  mix: [{av: 0.75, vessel: 0.25}]
  unknown_margin: 3
  relabel_at: [0] # the trunk gives classes to the vessels that were drawn without
augmentation:
  kind: camera
  zoom: [0.75, 1.7]
  tinted_surround_share: 0.1
loss:
  false_negative_weight: 0.5 # the paper's 0.65 draws vessels too wide
  cl_dice: 0.5
  skeleton_rounds: 4
  skeleton_shrink: 2
  cross_entropy: 3
  artery_against_vein: 0.5
optimiser:
  muon: true
  rate: 1.2e-3
  backbone_rate: 1.5e-4
  tffm_rate: 2.5e-3
  betas: [0.9, 0.99]
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 30
  hold_share: 0.3
  final_rate_share: 0.02
  averaging_rate: 0.01
  freeze_statistics: true # one photograph is too few for batch statistics
  tffm_start: open

pretraining: # the trunk alone, on crops
  variants: [baseline]
  seed: 0
  steps: 3196
  data: {batch: 3, crop: 384, mix: [{av: 0.85, vessel: 0.15}], relabel_at: []}
  augmentation: {zoom: [0.75, 1.5]}
  loss: {false_negative_weight: 0.65, cl_dice: 0}
  optimiser:
    rate: 7.0e-3
    backbone_rate: 1.0e-3
    warmup_steps: 50
    final_rate_share: 0.09
    averaging_rate: 0.005
    freeze_statistics: false
