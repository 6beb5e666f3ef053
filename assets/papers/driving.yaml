title: "Meta-Sim: driving"
template: street
size: [252, 84]
# Distant traffic and close rows of parked cars, from a low camera.
hidden:
  moving_vehicle.distance: {beta: [4, 8]}
  parked_vehicle.distance: {beta: [3, 12]}
  parked_vehicle.gap: {normal: [0.8, 0.5]}
  camera.z: {beta: [4, 14]}
  camera.pitch: {normal: [-1, 1]}
  street_tree.distance: {beta: [2, 6]}
  pedestrian.distance: {beta: [2, 6]}
photos: 100
train: [250]
test: 150
budget: 1500
experiment:
  task: detect
  network: frozen
  classes: [car]
  metasim: {layers: [28, 18], batch: 4, differences: 3, reconstruction_steps: 600, rate: 0.001, task_loss: never, task_scenes: 16}
arms:
  prior: {}
  "metasim: cars":
    method: metasim
    budget: 600
    experiment: {metasim: {stages: [&cars ["*_vehicle.*"]]}}
  "metasim: and camera":
    method: metasim
    budget: 900
    experiment: {metasim: {stages: [*cars, &camera [camera.z]]}}
  "metasim: and context":
    method: metasim
    budget: 1200
    experiment: {metasim: {stages: &all [*cars, *camera, ["*building.*", "*_tree.*", "pedestrian.*"]]}}
  "metasim: and task loss":
    method: metasim
    experiment: {metasim: {stages: *all, task_loss: in turn}}
  auto: {method: auto}
  true parameters: {source: truth}
paper:
  size: [1242, 375]
  quality: final
  budget: 240h
  train: [5000]
  test: 1000
  steps: 30000
  experiment:
    network: mask_rcnn
    metasim: {reconstruction_steps: 1600, reconstruction_rate: 0.005, batch: 16, rate: 0.001, differences: 1000, resize: true, task_scenes: 256, task_share: 0.012, updates: 648}
