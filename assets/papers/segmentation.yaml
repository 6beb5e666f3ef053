title: "Learning To Simulate: segmentation, the poster's Table 1"
template: street
size: [196, 140]
hidden:
  camera.z: {beta: [30, 5]}
  camera.pitch: {normal: [-8, 1.2]}
  camera.fov: {beta: [5, 30]}
  road.drive: {weights: [0.02, 0.98]}
  road.lanes: {weights: [0.95, 0.05]}
  road/cyclist.count: {poisson: 4}
  pavement/pedestrian.count: {poisson: 10}
  sensor.exposure: {normal: [-2.2, 0.3]}
  sensor.warmth: {normal: [0.35, 0.06]}
  sensor.noise: {normal: [0.025, 0.004]}
photos: 80
train: [200]
test: 100
highlight: car
budget: 1200
experiment:
  task: segment
  lts: {k: 4, m: 4}
arms:
  prior: {}
  random parameters: {method: random-parameters, budget: 100}
  random search: {method: random}
  lts: {method: lts}
  auto: {method: auto}
  true parameters: {source: truth}
  the photos themselves: {source: photos}
paper:
  size: [640, 480]
  quality: final
  budget: 240h
  photos: 250
  train: [1000]
  test: 500
  steps: 20000
  experiment: {network: resnet50, lts: {m: 100, epochs: 1, updates: 600}}
