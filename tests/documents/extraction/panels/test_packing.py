import numpy as np
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction.panels.examples import Example
from documents.extraction.panels.network import PanelNetwork, as_batch
from documents.extraction.panels.packing import packed, unpacked
from documents.extraction.panels.retraining import retrain
from documents.extraction.panels.typer import PanelTyper


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 1000), st.integers(-6, 3))
def test_each_row_of_a_large_matrix_keeps_its_own_precision(seed, power):
    matrix = torch.randn(400, 300, generator=torch.Generator().manual_seed(seed))
    matrix[0], matrix[1] = 0, matrix[1] * 10.0**power
    small = packed({"matrix": matrix})
    assert sum(tensor.nbytes for tensor in small.values()) < matrix.nbytes / 3.9
    again = unpacked(small)["matrix"]
    assert ((again - matrix).abs().amax(1) <= matrix.abs().amax(1) / 250).all()
    assert packed({"matrix": again})["matrix"].equal(small["matrix"])  # so retraining does not wear a backbone down


def test_a_model_retrained_with_version_0_1_still_types_and_learns():
    torch.manual_seed(0)
    crops = list(np.random.default_rng(0).integers(256, size=(4, 40, 60, 3), dtype=np.uint8))
    old = PanelNetwork("mobilenet_v3")
    for layer in old.modules():
        layer.momentum = 1.0
    old.memory = old.backbone(as_batch(crops, 192)).detach()  # which also gives its batch norms their statistics
    tensors = {name: each.half() if each.is_floating_point() else each for name, each in old.state_dict().items()}
    typer = PanelTyper(safetensors.torch.save(tensors, metadata={"backbone": "mobilenet_v3"}))
    assert all(each.equal(tensors[name].to(each.dtype)) for name, each in typer.network.state_dict().items())

    retrained = PanelTyper(retrain(typer, [Example(crops[0], "plate", "article")] * 200).weights)
    [[panel]] = retrained.type_panels(crops[:1], [[(0, 0, 60, 40)]])
    assert (retrained.network.backbone_name, panel.type) == ("mobilenet_v3", "plate")
