# The settings of the shipped disc and fovea weights. On a GPU, add steps=8000 data.batch=32.
variants: [disc]
seed: 2
steps: 5400
reports: 6
network:
  side: 256
data:
  batch: 8
  source_odds: {ords: 4, drishti: 1.5, codras: 0.6, fovea: 1.2} # drawn outlines count for more than fitted ellipses
augmentation:
  kind: camera
  zoom: [0.65, 1.45]
  full_turn_share: 0.1
optimiser:
  muon: true
  rate: 4.0e-3
  weight_decay: 0.05
  decay_biases: false
  clip_norm: 1
  warmup_steps: 100
  hold_share: 0.3
  averaging_rate: 0.01

pretraining:
  seed: 0
  steps: 4000
  data: {source_odds: {ords: 2.5}}
  optimiser: {muon: false, rate: 3.0e-3, decay_biases: true, hold_share: 0, averaging_rate: 1}
