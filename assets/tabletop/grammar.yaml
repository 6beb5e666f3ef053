# Parts that lie on a table among clutter, seen from above. Lengths are metres and angles degrees.
format: 1
start: scene
size: [640, 480]
classes: [block, can]

rules:
  scene:
    children: [sky, sun, sensor, stage, parts]

  parts:
    children:
      - {rule: block, count: {poisson: 1.5, max: 6}}
      - {rule: can, count: {poisson: 1.5, max: 6}}
  part:                                           # what every part shares
    pose: resting                                 # one of its stable poses, as likely as after a drop
    x: {uniform: [-0.2, 0.2]}
    y: {uniform: [-0.15, 0.15]}
    yaw: {angle: [0, 360], learn: false}

  sky:
    one_of: {choice: [room, daylight], weights: [3, 1]}
    brightness: {uniform: [0.6, 1.6]}
  room:
    asset: builtin:sky
    hdri: {choice: [builtin:interior, builtin:courtyard, builtin:city, builtin:forest]}
    yaw: {angle: [0, 360], learn: false}
  daylight: {asset: "builtin:sky", clouds: {uniform: [0, 1]}}
  sun:
    asset: builtin:sun
    elevation: {uniform: [20, 90]}
    azimuth: {angle: [0, 360], learn: false}
    strength: {uniform: [0, 2.5]}
    softness: {uniform: [3, 60]}
    warmth: {uniform: [-0.3, 0.4]}
  sensor:
    asset: builtin:sensor
    metering: 0.7
    exposure: {normal: [0.4, 0.6], min: -2.5, max: 2.5}
    warmth: {normal: [0, 0.2], min: -0.8, max: 0.8}
    tint: {normal: [0, 0.08], min: -0.4, max: 0.4}
    saturation: {uniform: [0.6, 1.2]}
    contrast: {uniform: [0.8, 1.4]}
    vignette: {normal: [0, 0.5], min: 0, max: 2}
    sharpen: {uniform: [0, 1.5]}
    compression: {normal: [0, 0.3], min: 0, max: 0.9}
    blur: {uniform: [0, 3.5]}
    noise: {normal: [0, 0.012], min: 0, max: 0.06}

  stage:                                          # lengths beneath it are in widths of the usual view
    scale: 0.4
    children:
      - boom
      - table
      - {rule: clutter, count: {poisson: 1, max: 8}}
  boom:                                           # swings the camera about the middle of the table
    pitch: {uniform: [-90, -45]}
    children: [camera]
  camera:
    asset: builtin:camera
    fov: 50
    y: {uniform: [-1.5, -0.75]}
    clearance: 0.001
  table:
    asset: builtin:table
    style: {choice: [timber, stone, tiles]}
    width: 1
    length: 1
    scale: {uniform: [5, 12]}                     # and with it the pattern's
    x: {uniform: [-0.5, 0.5], learn: false}
    y: {uniform: [-0.5, 0.5], learn: false}
    yaw: {angle: [0, 360], learn: false}
    set:
      Timber.Color: {colour: {hue: {angle: [35, 10]}, saturation: {uniform: [0.1, 0.65]}, value: {uniform: [0.3, 0.9]}}}
      Timber.Grain: &grain {uniform: [0, 0.8]}
      Stone.Color: &any {colour: {hue: {angle: [40, 120]}, saturation: {uniform: [0, 0.5]}, value: {uniform: [0.1, 0.95]}}}
      Stone.Grain: *grain
      Tiles.Color: *any
  clutter:                                        # has no label, so a model learns to pass it over
    asset: {choice: [builtin:box, builtin:sphere, builtin:cylinder], learn: false}
    solid: true
    width: {uniform: [0.01, 0.2], learn: false}
    length: {uniform: [0.01, 0.2], learn: false}
    height: {uniform: [0.005, 0.08], learn: false}
    x: {uniform: [-0.6, 0.6], learn: false}
    y: {uniform: [-0.6, 0.6], learn: false}
    yaw: {angle: [0, 360], learn: false}
    set:
      Surface.Color: {colour: {hue: {angle: [0, 360]}, saturation: {uniform: [0, 0.8]}, value: {uniform: [0.05, 0.9]}}, learn: false}

  block:
    one_of: part
    asset: builtin:box
    label: block
    solid: true
    width: 0.03
    length: 0.06
    height: 0.02
    scale: {uniform: [0.85, 1.15]}
    set:
      Surface.Color: {colour: {hue: {angle: [220, 360]}, saturation: {mixture: [0.03, {uniform: [0, 0.8]}]}, value: {uniform: [0.1, 0.95]}}}
      Surface.Metallic: {uniform: [0, 1]}
      Surface.Roughness: {uniform: [0.15, 0.7]}
  can: {one_of: block, asset: "builtin:cylinder", label: can, length: 0.03, height: 0.05}
