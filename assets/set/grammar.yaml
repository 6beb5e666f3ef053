# A hand-built set, with its own lights, world and look. Lengths are metres and angles degrees.
format: 1
start: scene
size: [640, 480]

rules:
  scene:
    children: [camera, set]
  camera:
    asset: builtin:camera
    clearance: 0.01
  set:
    asset: builtin:set
    file: set.blend
  part:                                           # what every scattered model shares
    u: {uniform: [0, 1]}
    v: {uniform: [0, 1]}
    yaw: {angle: [0, 360]}
