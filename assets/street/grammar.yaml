# A street, seen from a vehicle driving along it. Lengths are metres and angles degrees.
# Any value can be a constant or a distribution. Learning reshapes each distribution within its limits,
# unless it says `learn: false`.
format: 1
start: street
size: [640, 480]
classes: [sky, building, pole, road, pavement, tree, sign, fence, car, pedestrian, bicyclist, terrain]

rules:
  street:
    children: [weather, sensor, ground, road]

  # Light and camera

  weather:
    one_of: {choice: [sunny, overcast, rain, fog], weights: [5, 4, 1, 0.5]}
    label: sky
    brightness: {uniform: [0.6, 1.6]}
    zenith: {colour: {hue: 215, saturation: {uniform: [0.1, 0.65]}, value: 0.95}}
  sunny:
    asset: builtin:sky
    clouds: {uniform: [0, 0.6]}
    fog: {uniform: [0, 1.5]}                      # light lost per kilometre
    children:
      - {rule: sun, strength: {uniform: [1.5, 6]}}
  overcast:
    asset: builtin:sky
    clouds: {uniform: [0.6, 1]}
    gloom: {uniform: [0, 0.9]}
    children:
      - {rule: sun, strength: {uniform: [0, 0.8]}, softness: 30}
  rain:
    asset: builtin:sky
    clouds: 1
    gloom: {uniform: [0.3, 0.9]}
    wetness: {uniform: [0.5, 1]}
    fog: 2
  fog:
    asset: builtin:sky
    clouds: 1
    fog: {uniform: [3, 20]}
  sun:
    asset: builtin:sun
    elevation: {uniform: [8, 70]}
    azimuth: {angle: [180, 360]}                  # 0 is straight ahead; this spread is nearly even all round
    warmth: {uniform: [0, 0.7]}

  sensor:
    asset: builtin:sensor
    metering: 0.6                                 # how fully the camera evens out bright and dark scenes
    exposure: {normal: [0, 0.8], min: -4, max: 2} # stops
    warmth: {normal: [0, 0.15], min: -0.7, max: 0.7}
    tint: {normal: [0, 0.06], min: -0.4, max: 0.4}
    saturation: {uniform: [0.6, 1.3]}
    contrast: {uniform: [0.85, 1.5]}
    glare: {normal: [0, 0.06], min: 0, max: 0.4}
    vignette: {normal: [0, 0.5], min: 0, max: 2}  # stops lost in the corners
    sharpen: {uniform: [0, 1.5]}
    compression: {normal: [0, 0.3], min: 0, max: 0.9}
    blur: {normal: [0, 0.7], min: 0, max: 6}      # thousandths of the image's width
    noise: {normal: [0, 0.008], min: 0, max: 0.06}

  camera:
    asset: builtin:camera
    lane: {choice: [1, 2]}
    offset: {normal: [0, 0.5], min: -1.5, max: 1.5}
    z: {uniform: [1, 3]}
    yaw: {mixture: [{angle: [0, 6]}, {angle: [0, 30]}], weights: [5, 1]}   # now and then, turning
    pitch: {normal: [0, 4], min: -15, max: 12}
    roll: {normal: [0, 1], min: -5, max: 5}
    fov: {uniform: [40, 95]}                      # horizontal
    clearance: 1.5

  # The road and its traffic

  ground:
    asset: builtin:ground
    label: terrain
    z: -0.02
    set:
      Ground.Color: {colour: {hue: {uniform: [35, 110]}, saturation: {uniform: [0.1, 0.6]}, value: 0.4}}

  road:
    asset: builtin:road
    label: road
    length: 130
    lanes: {choice: [1, 2], weights: [3, 2]}      # each way
    lane_width: {uniform: [2.7, 3.8]}
    shoulder: {uniform: [0.1, 2.6]}
    bend: {mixture: [0, {normal: [0, 30], min: -60, max: 60}]}   # degrees in 100 m, to the left
    drive: {choice: [right, left]}
    markings: {choice: [dashed, solid, none], weights: [6, 2, 1]}
    wear: {uniform: [0, 1]}
    junction: {choice: [none, left, right, cross], weights: [3, 1, 1, 2]}
    junction_distance: {uniform: [10, 60]}
    set:
      Asphalt.Color: {colour: {hue: {angle: [230, 90]}, saturation: {uniform: [0, 0.1]}, value: {uniform: [0.25, 0.6]}}}
      Asphalt.Grain: {uniform: [0.1, 1]}
      Asphalt.Roughness: {uniform: [0.55, 1]}
    children:
      - camera
      - {rule: pavement, side: right}
      - {rule: pavement, side: left}
      - {rule: moving_vehicle, count: {poisson: 4, max: 16}}
      - {rule: crossing_vehicle, count: {poisson: 1, max: 4}}
      - {rule: parking, side: right}
      - {rule: parking, side: left}
      - {rule: cyclist, count: {poisson: 0.8, max: 6}}
      - {rule: jaywalker, count: {poisson: 0.5, max: 6}}
      - {rule: skyline, count: 5}

  vehicle:
    asset:
      choice: [builtin:city_car, builtin:hatchback, builtin:saloon, builtin:estate, builtin:coupe, builtin:minivan, builtin:suv, builtin:pickup, builtin:van, builtin:bus, builtin:double_decker, builtin:lorry]
      weights: [3, 5, 4, 3, 1, 2, 3, 0.7, 2, 0.5, 0.3, 0.7]
    label: car
    solid: true
    scale: {uniform: [0.94, 1.06], learn: false}
    set:
      Paint.Color:
        mixture:
          - {colour: {hue: 215, saturation: 0.05, value: {uniform: [0.08, 0.95]}}}
          - {colour: {hue: {angle: [280, 100]}, saturation: {uniform: [0.4, 0.9]}, value: {uniform: [0.2, 0.8]}}}
        weights: [3, 2]
      Paint.Metallic: {uniform: [0, 0.7], learn: false}
  moving_vehicle:
    one_of: vehicle
    lane: {choice: [1, 2, -1, -2]}                # negative lanes are oncoming
    distance: {uniform: [4, 80]}
    offset: {normal: [0, 0.25], min: -0.7, max: 0.7}
    yaw: {angle: [0, 2]}
  crossing_vehicle:
    one_of: vehicle
    path: crossing
    lane: {choice: [1, -1]}
    distance: {uniform: [-20, 20]}
  parking:
    children:
      - {rule: parked_vehicle, count: {mixture: [0, {poisson: 4, min: 1, max: 12}]}}
  parked_vehicle:
    one_of: vehicle
    across: 1                                     # the road's edge
    offset: -1.05
    distance: {uniform: [0, 35]}                  # where the row starts
    gap: {normal: [1, 3], min: 0.6, max: 12}
    yaw: {choice: [0, 180]}

  # People

  person:
    asset: builtin:person
    label: pedestrian
    solid: true
    set:
      Top.Color: {colour: {hue: {angle: [230, 120]}, saturation: {uniform: [0, 0.8]}, value: {uniform: [0.08, 0.85]}}}
      Trousers.Color: {colour: {hue: 220, saturation: {uniform: [0, 0.5]}, value: {uniform: [0.06, 0.5]}}}
      Skin.Color: {colour: {hue: 22, saturation: 0.42, value: {uniform: [0.3, 0.9], learn: false}}}
  pedestrian:
    one_of: person
    height: {normal: [1.7, 0.1], min: 1.2, max: 2, learn: false}
    distance: {uniform: [4, 60]}
    across: {uniform: [0.15, 0.9]}
    yaw: {mixture: [{angle: [0, 25]}, {angle: [180, 25]}]}
    children:
      - {rule: companion, count: {poisson: 0.4, max: 3}}
  companion:
    one_of: person
    height: {normal: [1.65, 0.15], min: 1, max: 2, learn: false}
    x: {uniform: [-0.8, 0.8], learn: false}
    y: {uniform: [-1.5, 1.5], learn: false}
  jaywalker:
    one_of: person
    distance: {uniform: [6, 45]}
    across: {uniform: [0, 1]}
    yaw: {mixture: [{angle: [90, 25]}, {angle: [-90, 25]}]}
  cyclist:
    one_of: person
    asset: builtin:cyclist
    label: bicyclist
    fill_gaps: {uniform: [0, 0.7]}                # metres; narrower gaps are labelled as part of it
    lane: {choice: [2, -2]}                       # the outermost lane there is
    offset: {uniform: [0, 1.3]}
    distance: {uniform: [4, 45]}
    yaw: {angle: [0, 8]}

  # Beside the road. A pavement's path runs from its kerb (across: 0) to its back (across: 1).

  pavement:
    asset: builtin:pavement
    label: pavement
    width: {uniform: [1.5, 5.5]}
    kerb: {uniform: [0.05, 0.16]}
    set:
      Paving.Color: {colour: {hue: 30, saturation: {uniform: [0, 0.25]}, value: {uniform: [0.3, 0.7]}}}
      Paving.Grain: {uniform: [0.1, 0.9]}
    children:
      - frontage
      - {rule: street_lamp, count: {poisson: 3, max: 6}}
      - {rule: sign_post, count: {poisson: 1.5, max: 6}}
      - {rule: bollard, count: {poisson: 1, max: 8}}
      - {rule: railing, count: {mixture: [0, {poisson: 4, min: 1, max: 10}], weights: [4, 1]}}
      - {rule: street_tree, count: {poisson: 0.7, max: 6}}
      - {rule: pedestrian, count: {poisson: 2.2, max: 14}}
      - {rule: advertisement, count: {poisson: 0.5, max: 5}}
      - {rule: clutter, count: {poisson: 1.5, max: 8}}

  frontage:
    one_of: {choice: [town, suburb, park, trading_estate], weights: [5, 3, 2, 1]}
  town:
    children:
      - rule: town_building
        count: 10
        gap: {mixture: [0, {uniform: [0.5, 8]}], weights: [4, 1]}
        offset: {uniform: [0, 0.3], learn: false}
        floors: {poisson: 3, min: 1, max: 7}
        style: {choice: [shop, house, office, flats, historic], weights: [6, 3, 2, 1, 1]}
  suburb:
    children:
      - {rule: building, count: 7, gap: {uniform: [1, 12]}, offset: {uniform: [3, 10]}, floors: {choice: [1, 2, 3]}}
      - boundary
      - {rule: garden_tree, count: {poisson: 5, max: 14}}
      - {rule: bush, count: {poisson: 4, max: 12}}
  park:
    children:
      - boundary
      - {rule: garden_tree, count: {poisson: 12, max: 24}}
      - {rule: building, count: {poisson: 2, max: 6}, gap: {uniform: [5, 40]}, offset: {uniform: [18, 35]}}
      - {rule: bush, count: {poisson: 6, max: 16}}
  trading_estate:
    children:
      - car_park
      - {rule: building, count: 4, style: shed, floors: {choice: [1, 2]}, width: 25, gap: {uniform: [0, 15]}, offset: 17}
      - {rule: garden_tree, count: {poisson: 4, max: 12}}
  car_park:
    asset: builtin:car_park
    label: road
    children:
      - {rule: vehicle, count: {poisson: 8, max: 18}, across: 0, offset: 2.7, yaw: {choice: [90, -90]}, gap: {mixture: [0.7, 3.2]}}

  building:
    asset: builtin:building
    label: building
    solid: true
    distance: -8
    across: 1
    yaw: 90                                       # facing the road
    width: {uniform: [6, 20]}
    set:
      Wall.Color: {colour: {hue: {angle: [28, 14]}, saturation: {uniform: [0, 0.55]}, value: {uniform: [0.25, 0.92]}}}
      Wall.Grain: {uniform: [0, 1]}
      Plaster.Color: {colour: {hue: {angle: [40, 35]}, saturation: {uniform: [0, 0.3]}, value: {uniform: [0.55, 0.92]}}}
      Plaster.Grain: {uniform: [0, 0.8]}
      Roof.Color: {colour: {hue: 15, saturation: {uniform: [0, 0.5]}, value: 0.33}}
      Trim.Color: {colour: {hue: {angle: [220, 150]}, saturation: {uniform: [0, 0.8]}, value: {uniform: [0.1, 0.8]}}}
  town_building:
    one_of: building
    children:
      - {rule: wall_sign, count: {poisson: 0.5, max: 3}}
  skyline:                                        # closes the view where the road ends
    one_of: {choice: [far_building, far_tree]}
    distance: {uniform: [70, 130]}
    offset: {uniform: [-35, 35], learn: false}
  far_building:
    one_of: building
    solid: false
    yaw: 180
    width: 25
    floors: {choice: [2, 3, 5], learn: false}
    style: {choice: [shop, office, historic], learn: false}
  far_tree:
    one_of: tree
    solid: false
    height: 18

  boundary:
    one_of: {choice: [railings, boards, wall, barrier, hedges, open], weights: [2, 2, 2, 1, 3, 2]}
  railings:
    children: [{rule: fence, count: 12, style: railing, height: 1.5}]
  boards:
    children: [{rule: fence, count: 12, style: boards, height: 1.6}]
  wall:
    children: [{rule: fence, count: 12, style: wall, height: 1.2}]
  barrier:
    children: [{rule: fence, count: 12, style: barrier, height: 0.75}]
  hedges:
    children: [{rule: hedge, count: 9}]
  open: {}
  fence:
    asset: builtin:fence
    label: fence
    solid: true
    across: 1
    offset: 0.2
    length: 4
    gap: 0.05
    fill_gaps: {uniform: [0, 0.5]}
    set:
      Metal.Color: &metal {colour: {hue: 200, saturation: 0.08, value: {uniform: [0.08, 0.75]}}}
      Wall.Color: {colour: {hue: {angle: [28, 14]}, saturation: {uniform: [0, 0.5]}, value: {uniform: [0.25, 0.7]}}}
  railing:
    one_of: fence
    across: 0
    offset: 0.3
    length: 2.5
    height: 1.1
    distance: {uniform: [3, 30]}
  hedge:
    asset: builtin:hedge
    label: tree
    across: 1
    offset: 0.8
    length: 6
    gap: 0
    height: {uniform: [0.9, 3]}
    set:
      Leaves.Color: &leaves {colour: {hue: {uniform: [45, 125]}, saturation: {uniform: [0.25, 0.75]}, value: {uniform: [0.2, 0.55]}}}

  tree:
    asset: builtin:tree
    label: tree
    solid: true
    height: {uniform: [6, 20]}
    style: {choice: [round, tall, conifer], weights: [5, 2, 1]}
    foliage: {choice: [1, 0.5, 0], weights: [2, 1, 1]}
    fill_gaps: {uniform: [0, 2]}
    yaw: {uniform: [0, 360], learn: false}
    set:
      Leaves.Color: *leaves
      Bark.Color: {colour: {hue: 28, saturation: {uniform: [0.1, 0.45]}, value: {uniform: [0.15, 0.5]}}}
  street_tree:
    one_of: tree
    distance: {uniform: [8, 90]}
    across: 0.2
  garden_tree:
    one_of: tree
    solid: false                                  # crowns grow into each other
    distance: {uniform: [5, 110]}
    across: 1
    offset: {uniform: [1.5, 25]}
  bush:
    one_of: garden_tree
    asset: builtin:bush
    height: {uniform: [1, 5]}
    distance: {uniform: [4, 70]}
    offset: {uniform: [2, 8]}

  pole:
    asset: builtin:post
    label: pole
    solid: true
    across: 0
    offset: {uniform: [0.5, 1.2]}
    set:
      Metal.Color: *metal
  street_lamp:
    one_of: pole
    asset: builtin:street_lamp
    height: {uniform: [5, 10]}
    gap: {uniform: [8, 35]}
    yaw: 90
  bollard:
    one_of: pole
    distance: {uniform: [4, 40]}
    height: 0.95
    thickness: 0.15
  sign_post:
    one_of: pole
    distance: {uniform: [6, 60]}
    height: {uniform: [1.8, 3]}
    yaw: {choice: [180, 0], weights: [3, 1]}
    children:
      - {rule: sign_face, place: surface}
  sign_face:
    one_of: {choice: [road_sign, traffic_light], weights: [2, 1]}
    label: sign
    solid: true
  road_sign:
    asset: builtin:sign
    style: {choice: [round, triangle, board]}
    size: {uniform: [0.5, 1.1]}
  traffic_light:
    asset: builtin:traffic_light
  advertisement:
    asset: builtin:sign
    label: sign
    solid: true
    style: banner
    size: {uniform: [1, 3]}
    distance: {uniform: [6, 50]}
    across: {uniform: [0.3, 1]}
    yaw: {angle: [180, 25], learn: false}
  wall_sign:
    one_of: {choice: [fascia, hanging_sign]}
    label: sign
    u: {uniform: [0.2, 0.8], learn: false}
  fascia: {asset: "builtin:sign", style: fascia, y: 0.36, z: 2.65, size: {uniform: [0.5, 0.9]}}
  hanging_sign: {asset: "builtin:sign", style: banner, y: 0.6, z: 3.2, yaw: 90, size: {uniform: [0.8, 1.8]}}

  clutter:                                        # has no label
    asset: builtin:clutter
    solid: true
    style: {choice: [bin, bench, cabinet, cones, shelter, bicycle], weights: [4, 1, 2, 1, 0.5, 3]}
    distance: {uniform: [4, 50]}
    across: {uniform: [0.2, 0.9]}
    yaw: {angle: [0, 10], learn: false}
