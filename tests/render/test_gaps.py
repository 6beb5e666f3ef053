import numpy as np
from scenes import card, grammar_of

import lts_backend as lts


def test_gaps_take_their_models_label_unless_something_is_in_front():
    fence = {"asset": "builtin:fence", "label": "fence", "y": 2, "z": -0.6, "yaw": 90}
    others = card("wall", y=5, width=20, height=20), card("post", x=0.5, y=1, width=0.1)
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        bare, filled = (
            next(renderer.frames(grammar_of(fence | {"fill_gaps": metres}, *others), range(1), lts.Shot((96, 96))))
            for metres in (0, 0.4)
        )
    within = np.s_[38:54, 16:64]
    assert (bare.classes[within] == 1).mean() > 0.3 and (filled.classes[within] == 0).all()
    assert np.array_equal(bare.classes == 2, filled.classes == 2) and (filled.classes[:28] != 0).all()
    assert np.array_equal(bare.colour, filled.colour) and np.array_equal(bare.depth, filled.depth)
    assert bare.objects[0].box == filled.objects[0].box
