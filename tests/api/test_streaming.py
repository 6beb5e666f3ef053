import torch
from scenes import TOY
from torch.utils.data import DataLoader

import lts_backend as lts
from lts_backend.grammar.reader import parse_grammar


def test_every_pass_and_every_loader_process_gives_fresh_frames():
    stream = lts.FrameStream(parse_grammar(TOY), 3, classes=["Box"], hardware=lts.Hardware(workers=1))
    torch.manual_seed(0)
    first, shared = list(stream), list(DataLoader(stream, batch_size=None, num_workers=2))
    torch.manual_seed(0)
    again, later = list(stream), list(stream)
    boxes = [[tuple(target["boxes"][0].tolist()) for _, target in each] for each in (first, again, later, shared)]
    assert boxes[0] == boxes[1] and len({*boxes[0], *boxes[2], *boxes[3]}) == 9
    image, target = first[0]
    assert image.shape == (3, 56, 56) and target["labels"].tolist() == [1]
    assert torch.equal(target["masks"][0] > 0, target["classes"] == 0)
    assert image[:, target["classes"] == 0].mean(dim=1).argmax() == 0
