# The paper's Table 5 on prepared photographs: Tversky loss alone, no augmentation, TFFM from the first step.
variants: [tffm]
epochs: 500
patience: 10
network:
  side: 512
  encoder: efficientnet_b0.ra_in1k
  pretrained: true
  normalisation: range
  outputs: 2
data:
  batch: 10
loss:
  false_negative_weight: 0.65
optimiser:
  rate: 1.0e-3
