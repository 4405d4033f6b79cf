"""The training code of the pretrained model. Only rebuild.py imports it."""
