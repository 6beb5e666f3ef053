# What to learn, and from what. Paths are relative to this file.
format: 1
grammar: grammar.yaml

# Your export (COCO, YOLO, KITTI, VOC, masks or class folders), or photos alone.
real: photos

# segment, detect, count or classify
task: segment

# The real classes to learn and score; without this line, all of them.
# classes: [road, car]

# A time (90s, 10m, 2h) or a count of renders.
budget: 5m

# The task's network sees a quarter of the image's width at a time.
network: local
steps: 300
backbone: resnet18.a1_in1k
working_pixels: 6400
