"""The pinned catalogue of pretrained models, and their exported forms."""
