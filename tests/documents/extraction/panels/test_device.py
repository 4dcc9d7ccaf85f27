import pytest
import torch

from documents.extraction.panels import device

choose = device.best_device.__wrapped__


def test_a_gpu_that_is_reported_but_cannot_run_gives_way_to_the_cpu(monkeypatch, caplog):
    if torch.cuda.is_available():
        pytest.skip("This machine has a real GPU.")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose().type == "cpu"
    assert "The GPU cannot be used" in caplog.text


@pytest.mark.parametrize(("setting", "chosen"), [("", "cuda"), ("on", "cuda"), ("Off", "cpu"), ("0", "cpu")])
def test_a_setting_turns_cuda_off(monkeypatch, setting, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(device, "_cuda_works", lambda: True)
    monkeypatch.setenv("FIGTRIAGE_CUDA", setting)
    assert choose().type == chosen
