import selectors
import socket

import pytest
from huggingface_hub import constants

from lts_backend.tasks.backbone import pretrained


@pytest.mark.parametrize("setting", ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
@pytest.mark.parametrize(("given", "used"), [(10, 10), (1_500_000_000, 86_400)])
def test_the_hubs_timeouts_are_ones_that_a_socket_can_wait_for(monkeypatch, setting, given, used):
    def wait_as_the_client_does(name, pretrained):
        one, other = socket.socketpair()
        with one, other, selectors.DefaultSelector() as selector:
            selector.register(one, selectors.EVENT_WRITE)
            selector.select(seconds := getattr(constants, setting))
        return seconds

    monkeypatch.setattr(constants, setting, given)
    monkeypatch.setattr("timm.create_model", wait_as_the_client_does)
    assert pretrained("resnet18.a1_in1k") == used
