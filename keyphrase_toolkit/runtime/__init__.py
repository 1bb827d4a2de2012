"""Where work runs: devices, pretrained models, worker processes and Ray."""
