"""Training and export of the TFFM retinal artery and vein networks. For research use."""
