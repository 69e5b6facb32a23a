"""Pretrained encoders that label rows at training time. None is served."""
