# The shipped vessel weights' settings, as two stages from an ImageNet encoder. The model card lists their runs.
# The second trains both networks from the first one's trunk, on the same whole photographs.
variants: [tffm, baseline]
seed: 5
steps: 2800
reports: 6
network:
  encoder: efficientnet_b0.ra_in1k
  pretrained: true
  detail_stage: true
data:
  batch: 1
  mix: [{av: 0.7, vessel: 0.05, unlabelled: 0.25}] # more of ORVS makes vessels too narrow on unseen cameras
  unknown_margin: 3
  relabel_at: [0] # the trunk labels the photographs that lack classes or vessels
augmentation:
  kind: camera
  zoom: [0.75, 1.8]
  tinted_surround_share: 0.1
loss:
  false_negative_weight: 0.45 # the paper's 0.65 draws vessels too wide
  cl_dice: 0.5
  skeleton_rounds: 4
  skeleton_shrink: 2
  cross_entropy: 2
  artery_against_vein: 0.5
  fragments: 8
  junctions: 2
optimiser:
  muon: true
  rate: 1.6e-3
  backbone_rate: 2.0e-4
  tffm_rate: 3.0e-3
  betas: [0.9, 0.99]
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 40
  hold_share: 0.3
  final_rate_share: 0.02
  averaging_rate: 0.004
  freeze_statistics: true # one photograph is too few for batch statistics
  tffm_start: open

pretraining: # the trunk alone, on crops
  variants: [baseline]
  seed: 3
  steps: 6200
  data: {batch: 3, crop: 448, mix: [{av: 0.75, vessel: 0.25}], relabel_at: [0.5]}
  augmentation: {zoom: [0.75, 1.7]}
  loss: {false_negative_weight: 0.58, cl_dice: 0, cross_entropy: 3, fragments: 15, junctions: 3}
  optimiser:
    rate: 4.0e-3
    backbone_rate: 7.0e-4
    warmup_steps: 50
    hold_share: 0.4
    final_rate_share: 0.2
    averaging_rate: 0.005
    freeze_statistics: false
