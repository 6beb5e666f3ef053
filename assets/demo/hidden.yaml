# Where the demo's hidden grammar differs from the street template: a dim, warm, long lens
# high on a lorry, looking down a crowded road that drives on the left.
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
