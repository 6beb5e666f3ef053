# A road across grass, with two cars, a tree and a house, seen from high above. The view is 32 metres wide.
format: 1
start: scene
size: [80, 80]
classes: [grass, road, car, tree, house]

rules:
  scene:
    children: [camera, sky, sun, grass, road, house, tree]
  camera: {asset: "builtin:camera", fov: 12, pitch: -90, z: 152}
  sky: {asset: "builtin:sky"}
  sun: {asset: "builtin:sun", elevation: 65, azimuth: {angle: [180, 360], learn: false}, strength: 1.5}

  grass:
    asset: builtin:ground
    label: grass
    z: -0.02
    set:
      Ground.Color: {colour: {hue: {uniform: [45, 120]}, saturation: {uniform: [0.2, 0.6]}, value: {uniform: [0.3, 0.6]}}, learn: false}
      Ground.Grain: {uniform: [0.2, 1], learn: false}

  road:                                           # its centre, so that it turns about the middle of the view
    x: {normal: [0, 1], min: -8, max: 8}
    y: {normal: [0, 1], min: -8, max: 8}
    yaw: {angle: [0, 6]}
    children: [carriageway]
  carriageway:
    asset: builtin:road
    label: road
    y: -40
    length: 80
    markings: {choice: [dashed, solid, none], learn: false}
    set:
      Asphalt.Color: {colour: {hue: 40, saturation: {uniform: [0, 0.2]}, value: {uniform: [0.25, 0.65]}}, learn: false}
      Asphalt.Grain: {uniform: [0.1, 1], learn: false}
    children:
      - {rule: car, across: 0.27}
      - {rule: car, across: 0.73}
  car:
    asset: {choice: [builtin:hatchback, builtin:saloon, builtin:suv, builtin:van], learn: false}
    label: car
    solid: true
    distance: {uniform: [26, 54]}                 # along the road, whose middle is at 40
    offset: {normal: [0, 0.2], min: -1, max: 1}
    yaw: {angle: [0, 6]}
    set:
      Paint.Color: {colour: {hue: {angle: [0, 360]}, saturation: {uniform: [0, 0.7]}, value: {uniform: [0.15, 0.9]}}, learn: false}

  house:
    asset: builtin:building
    label: house
    solid: true
    width: 8
    depth: 6
    floors: 1
    x: {uniform: [-14, 14]}
    y: {uniform: [-14, 14]}
    yaw: {angle: [0, 6]}
    set:
      Roof.Color: {colour: {hue: {uniform: [0, 40]}, saturation: {uniform: [0, 0.6]}, value: {uniform: [0.25, 0.7]}}, learn: false}
  tree:
    asset: builtin:tree
    label: tree
    solid: true
    height: 7
    x: {uniform: [-14, 14]}
    y: {uniform: [-14, 14]}
    yaw: {angle: [0, 360], learn: false}
    set:
      Leaves.Color: {colour: {hue: {uniform: [45, 125]}, saturation: {uniform: [0.25, 0.75]}, value: {uniform: [0.2, 0.55]}}, learn: false}
