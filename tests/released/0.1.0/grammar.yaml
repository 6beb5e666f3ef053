# Every top-level key, kind of value and way of placing that format 1 has.
format: 1
start: scene
size: [48, 32]
classes: [sky, road, car, crate]
max_depth: 6
prior_share: 0
box_padding: 0.01
rules:
  scene:
    children: [sky, sun, sensor, road]
  sky: {asset: "builtin:sky", label: sky, horizon: "#c0d0e0"}
  sun: {asset: "builtin:sun", azimuth: {angle: [120, 40]}}
  sensor: {asset: "builtin:sensor", exposure: {uniform: [-0.5, 0.5], learn: false, learned: {beta: [3, 2]}}}
  road:
    asset: builtin:road
    label: road
    length: 60
    bend: {normal: [0, 10], min: -20, max: 20}
    children:
      - camera
      - {rule: car, count: {poisson: 2, min: 1, max: 3}}
      - pallet
  camera: {asset: "builtin:camera", lane: 1, z: {uniform: [1, 2]}}
  vehicle:
    asset: {choice: [builtin:saloon, builtin:van], weights: [3, 1]}
    set:
      Paint.Color: {colour: {hue: {angle: [0, 360]}, saturation: &vivid {uniform: [0.3, 0.9]}, value: *vivid}}
  car:
    one_of: vehicle
    label: car
    solid: true
    lane: {choice: [1, -1]}
    distance: {mixture: [{uniform: [6, 12]}, {uniform: [12, 30]}], weights: [2, 1]}
  pallet:
    asset: builtin:box
    height: 0.2
    x: 4
    y: {uniform: [6, 10]}
    children: [{rule: crate, place: surface, u: {uniform: [0.3, 0.7]}}]
  crate: {asset: "builtin:box", label: crate, scale: 0.8}
