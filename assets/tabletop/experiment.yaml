# What to learn, and from what. Paths are relative to this file.
format: 1
grammar: grammar.yaml

# Your export (COCO, YOLO, KITTI, VOC, masks or class folders), or photos alone.
real: photos

# segment, detect, count or classify
task: detect

# The real classes to learn and score; without this line, all of them.
# classes: [block, can]

# A time (90s, 10m, 2h) or a count of renders.
budget: 10m
