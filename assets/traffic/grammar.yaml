# Five types of car on a road with houses and a junction, from a camera above it, for the car-counting experiment.
format: 1
start: scene
size: [112, 64]
classes: [hatchback, saloon, suv, van, lorry]

rules:
  scene:
    children: [weather, sensor, ground, camera, road]
  weather:
    one_of: {choice: [noon, sunset, rain, fog], weights: [1, 1, 1, 1]}
  noon: {asset: "builtin:sky", children: [{rule: sun, elevation: 65}]}
  sunset: {asset: "builtin:sky", brightness: 0.4, children: [{rule: sun, elevation: 12, warmth: 1}]}
  rain: {asset: "builtin:sky", brightness: 0.5, clouds: 1, gloom: 0.8, wetness: 1}
  fog: {asset: "builtin:sky", clouds: 1, fog: 20}
  sun: {asset: "builtin:sun", azimuth: {angle: [180, 360], learn: false}}
  sensor: {asset: "builtin:sensor", metering: 0.4}
  ground: {asset: "builtin:ground", z: -0.02}
  camera: {asset: "builtin:camera", x: 20, y: 20, z: 16, yaw: 90, pitch: -38, fov: 64}

  road:
    asset: builtin:road
    length: 50
    lanes: 2
    junction: {choice: [none, cross]}
    junction_distance: 20
    children:
      - {rule: pavement, side: left}
      - {rule: hatchback, count: {poisson: 0.8, max: 4}}
      - {rule: saloon, count: {poisson: 0.8, max: 4}}
      - {rule: suv, count: {poisson: 0.8, max: 4}}
      - {rule: van, count: {poisson: 0.8, max: 4}}
      - {rule: lorry, count: {poisson: 0.8, max: 4}}
  pavement:
    asset: builtin:pavement
    children:
      - {rule: house, count: {poisson: 2, max: 5}}
  house:
    asset: builtin:building
    across: 1
    yaw: 90
    distance: -4
    gap: {uniform: [0.5, 4], learn: false}

  car:
    lane: {choice: [1, 2, -1, -2], learn: false}
    distance: {uniform: [8, 32], learn: false}
  hatchback: &car
    one_of: car
    asset: builtin:hatchback
    label: hatchback
    solid: true
    set:
      Paint.Color: {colour: {hue: {angle: [0, 360]}, saturation: {uniform: [0, 0.8]}, value: {uniform: [0.2, 0.9]}}, learn: false}
  saloon: {<<: *car, asset: "builtin:saloon", label: saloon}
  suv: {<<: *car, asset: "builtin:suv", label: suv}
  van: {<<: *car, asset: "builtin:van", label: van}
  lorry: {<<: *car, asset: "builtin:lorry", label: lorry}
