title: "Meta-Sim: aerial views"
template: aerial
size: [80, 80]
# The road runs across the view, with the house above it and the tree below.
hidden:
  road.yaw: {angle: [80, 8]}
  road.y: {normal: [-2, 1]}
  house.yaw: {angle: [40, 8]}
  house.y: {beta: [20, 4]}
  tree.y: {beta: [3, 20]}
photos: 150
train: [600]
test: 300
steps: 1500
highlight: car
experiment:
  task: segment
  network: local
  steps: 200
  backbone: resnet18.a1_in1k
  metasim: {batch: 4, task_share: 0.1}
arms:
  prior: {}
  metasim: {method: metasim, budget: 4000}
  metasim with a survey:
    method: metasim
    budget: 4000
    experiment: {metasim: {survey: 8, stages: [[road.yaw], [house.y, tree.y], [house.yaw]]}}
  auto: {method: auto, budget: 2000}
  auto at a tenth: {method: auto, budget: 400}
  true parameters: {source: truth}
paper:
  budget: 24h
  train: [5000]
  steps: 20000
  experiment:
    metasim: {reconstruction_steps: 5000, rate: 0.001, task_loss: jointly, task_scenes: 100, task_epochs: 8, batch: 100, differences: 1000, updates: 100}
