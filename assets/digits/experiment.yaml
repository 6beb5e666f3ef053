# What to learn, and from what. Paths are relative to this file.
format: 1
grammar: grammar.yaml

# Your export (COCO, YOLO, KITTI, VOC, masks or class folders), or photos alone.
real: photos

# segment, detect, count or classify
task: classify

# The real classes to learn and score; without this line, all of them.
# classes: ["0", "1"]

# A time (90s, 10m, 2h) or a count of renders.
budget: 2000

# Small images need no pretrained model for the task, and only a light one to compare them.
network: small
steps: 200
backbone: resnet18.a1_in1k
working_pixels: 1024
