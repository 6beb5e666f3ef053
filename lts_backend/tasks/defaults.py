"""What tasks use unless told otherwise. Importing this loads no torch."""

TASKS = ("segment",)
BACKBONE = "vit_small_patch14_dinov2.lvd142m"
LEARNING_PIXELS = 224 * 168
EVALUATION_PIXELS = 336 * 252
