"""Photographs and labels: reading, cropping and the folder layouts."""
