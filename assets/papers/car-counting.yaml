title: "Learning To Simulate: car counting"
template: traffic
size: [112, 64]
hidden:
  road/hatchback.count: {poisson: 1.6}
  road/saloon.count: {poisson: 1.2}
  road/suv.count: {poisson: 0.3}
  road/van.count: {poisson: 0.8}
  road/lorry.count: {poisson: 0.2}
  weather.one_of: {weights: [1, 1, 6, 6]}
  road.junction: {weights: [1, 4]}
  pavement/house.count: {poisson: 4}
photos: 250
train: [800]
test: 500
steps: 1000
budget: 2000
experiment:
  task: count
  classes: [hatchback, saloon, suv, van, lorry]
  network: small
  steps: 200
  backbone: resnet18.a1_in1k
  lts: {k: 4, m: 16, epochs: 6, deviation: 0.5, rate: 0.3}
arms:
  prior: {train: [200, 800]}
  lts: {method: lts}
  "lts, M = 4": {method: lts, experiment: {lts: {m: 4}}}
  "lts, M = 64": {method: lts, experiment: {lts: {m: 64}}}
  auto: {method: auto, train: [200, 800]}
  auto at a tenth: {method: auto, budget: 200}
  adversarial prior:
    # Hardly any cars, and only the weather that is rare in the target.
    edits: &adversarial {"poisson: 0.8": "poisson: 0.05", "weights: [1, 1, 1, 1]": "weights: [50, 1, 1, 1]"}
  adversarial lts: {method: lts, edits: *adversarial, experiment: {lts: {deviation: 1, rate: 0.8}}}
  adversarial auto: {method: auto, edits: *adversarial}
  adversarial auto at twice the cost: {method: auto, budget: 4000, edits: *adversarial}
  true parameters: {source: truth, train: [200, 800]}
paper:
  size: [448, 256]
  budget: 240h
  train: [10000]
  steps: 20000
  experiment: {lts: {updates: 2000}}
