title: "Learning To Simulate: mixtures"
# Each class's components, as x, y and deviation. The true ones are read off the poster's figure.
hidden:
  first: [[0, 5, 0.5], [3, 3, 1], [-3, -3, 1]]
  second: [[-7, 0, 0.5], [-3, 3, 1], [3, -3, 1]]
start:
  first: [[-2, 0, 3], [2, 0, 3]]
  second: [[0, -2, 3], [0, 2, 3]]
photos: 500
train: [1000]
test: 5000
experiment:
  lts: {k: 4, m: 100, deviation: 0.4, rate: 0.3, fine_tune: false}
arms:
  prior: {}
  lts: {method: lts, budget: 100000}
  lts at auto's cost: {method: lts, budget: 9000}
  auto: {method: auto, budget: 9000}
  true parameters: {source: truth}
paper: {budget: 400000}
