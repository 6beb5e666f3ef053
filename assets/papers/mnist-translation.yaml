title: "Meta-Sim: MNIST, turned by 270 degrees and moved"
template: digits
size: [64, 64]
edits: {"z: 16}": "z: 32}", "min: -4, max: 4": "min: -20, max: 20"}
hidden:
  digit.yaw: {angle: [270, 6]}
  digit.x: {normal: [-16, 0.7]}
  digit.y: {normal: [-16, 0.7]}
photos: 250
train: [8000]
test: 9000
steps: 5000
experiment:
  task: classify
  network: small
  steps: 100
  backbone: resnet18.a1_in1k
  metasim: {task_scenes: 64, task_share: 0.05}
arms:
  prior: {}
  metasim: {method: metasim, budget: 8000}
  metasim with a survey:
    method: metasim
    budget: 8000
    experiment: {metasim: {survey: 6, stages: [[digit.x, digit.y], [digit.yaw], [digit.yaw]], batch: 12, rate: 0.0012}}
  auto: {method: auto, budget: 2000}
  auto at a tenth: {method: auto, budget: 800}
  true parameters: {source: truth}
paper:
  budget: 24h
  train: [60000]
  steps: 20000
  experiment:
    metasim: {reconstruction_steps: 500, reconstruction_rate: 0.001, rate: 0.001, task_loss: jointly, task_scenes: 500, batch: 256, updates: 100}
