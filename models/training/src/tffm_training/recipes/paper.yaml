# The paper's final model, on Fundus-AVSeg (its sections 3 and 4.2).
variants: [tffm]
epochs: 500
patience: 10
network:
  side: 512
  architecture: attention-unet++
  encoder: efficientnet_b0.ra_in1k
  pretrained: true
  normalisation: range
  outputs: 2
data:
  layout: fundus-avseg
  framing: whole
  batch: 10
augmentation:
  kind: paper
loss:
  region: tversky
  false_negative_weight: 0.65
  cl_dice: 0.5
optimiser:
  rate: 1.0e-3
