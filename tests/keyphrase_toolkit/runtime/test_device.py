import pytest
import torch

from keyphrase_toolkit.runtime import device


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
@pytest.mark.parametrize("shape", [(8,), (5, 8), (3, 5, 8)])
def test_a_model_gives_the_same_values(shape, dtype, monkeypatch):
    monkeypatch.setattr(device, "_does_mkl_waste_avx512", torch.backends.mkldnn.is_available)
    torch.manual_seed(0)
    layers = torch.nn.Linear(8, 16), torch.nn.GELU(), torch.nn.Linear(16, 4, bias=False)
    model = torch.nn.Sequential(*layers).to(dtype)
    not_contiguous = torch.randn(*shape, 2, dtype=dtype)[..., 0]
    with torch.inference_mode():
        expected = model(not_contiguous)
        device.use_onednn(model)
        torch.testing.assert_close(model(not_contiguous), expected)


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="torch has no MKL")
@pytest.mark.parametrize(
    ("amd", "avx512", "switched"), [(True, True, True), (True, False, False), (False, True, False)]
)
def test_only_an_amd_processor_with_avx512_leaves_mkl(amd, avx512, switched, monkeypatch):
    features = {"sse4a": amd, "avx512_f": avx512}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features, raising=False)
    layer = torch.nn.Linear(2, 2)
    device.use_onednn(layer)
    assert ("forward" in vars(layer)) == switched
