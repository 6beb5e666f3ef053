# Bare ground in daylight. Lengths are metres and angles degrees.
format: 1
start: scene
size: [640, 480]

rules:
  scene:
    children: [camera, sky, sun, ground]
  camera: {asset: "builtin:camera", y: -10, z: 5, pitch: -25}
  sky: {asset: "builtin:sky"}
  sun: {asset: "builtin:sun", elevation: {uniform: [20, 70]}, azimuth: {angle: [0, 360]}}
  ground: {asset: "builtin:ground"}
