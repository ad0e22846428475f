# Trains from the start, on a GPU. A large network learns first, and labels the photographs
# that lack vessels or classes. Both small networks then learn from an ImageNet encoder, side by side.
variants: [tffm, baseline]
seed: 5
steps: 4000
reports: 4
compile: true
network:
  encoder: efficientnet_b0.ra_in1k
  pretrained: true
  detail_stage: true
data:
  batch: 6
  mix:
    - {av: 1}
    - {av: 1}
    - {av: 0.4, vessel: 0.6}
    - {vessel: 0.4, unlabelled: 0.6}
    - {unlabelled: 1}
    - {lesions: 0.7, unlabelled: 0.3}
  unknown_margin: 3
  redraw_walls: true
augmentation:
  kind: camera
  zoom: [0.75, 1.7]
  tinted_surround_share: 0.05
  trimmed_rim_share: 0.7
  defocus_share: 0.35
  haemorrhage_share: 0.34
loss:
  false_negative_weight: 0.5 # the paper's 0.65 draws vessels too wide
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
  rate: 4.0e-3
  backbone_rate: 1.0e-3
  betas: [0.9, 0.99]
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 60
  hold_share: 0.35
  final_rate_share: 0.01
  averaging_rate: 0.005

teacher:
  variants: [baseline]
  seed: 3
  steps: 1800
  network: {encoder: convnext_tiny.in12k_ft_in1k}
  data:
    mix: [{av: 1}, {av: 1}, {av: 1}, {vessel: 1}, {av: 0.3, unlabelled: 0.7}, {lesions: 0.7, unlabelled: 0.3}]
    relabel_at: [0.55]
  optimiser: {backbone_rate: 3.0e-4, averaging_rate: 0.01}
