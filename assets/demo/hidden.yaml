# Where the demo's hidden grammar differs from the street template: a dim, noisy long lens
# high on a lorry, looking down a crowded road in fog.
camera.z: {beta: [30, 5]}
camera.pitch: {normal: [-10, 1.2]}
camera.fov: {beta: [5, 30]}
road.lanes: {weights: [0.95, 0.05]}
road/cyclist.count: {poisson: 4}
pavement/pedestrian.count: {poisson: 10}
weather.one_of: {weights: [0.01, 0.01, 0.01, 0.97]}
fog.fog: {beta: [12, 3]}
sensor.exposure: {normal: [-1.8, 0.3]}
sensor.noise: {normal: [0.035, 0.004]}
