import pytest
import torch

from keyphrase_toolkit.engine import acceleration


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
@pytest.mark.parametrize("shape", [(8,), (5, 8), (3, 5, 8)])
def test_a_model_gives_the_same_values(shape, dtype, monkeypatch):
    monkeypatch.setattr(acceleration, "_is_mkl_on_amd", torch.backends.mkldnn.is_available)
    torch.manual_seed(0)
    layers = torch.nn.Linear(8, 16), torch.nn.GELU(), torch.nn.Linear(16, 4, bias=False)
    model = torch.nn.Sequential(*layers).to(dtype)
    not_contiguous = torch.randn(*shape, 2, dtype=dtype)[..., 0]
    with torch.inference_mode():
        expected = model(not_contiguous)
        acceleration.use_onednn(model)
        torch.testing.assert_close(model(not_contiguous), expected)
