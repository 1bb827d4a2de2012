"""A network's weights in a model's folder."""

import torch

from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder


def read_weights(folder: SavedFolder, name: str, network: torch.nn.Module) -> None:
    network.load_state_dict({key: torch.from_numpy(w) for key, w in folder.tensors(name).items()})
    network.eval()


def write_weights(folder: FolderWriter, name: str, network: torch.nn.Module) -> None:
    folder.tensors(name, {key: w.cpu().numpy() for key, w in network.state_dict().items()})
