# One MNIST digit on black, seen from straight above. A metre is a pixel.
# The digits are by LeCun, Cortes and Burges, under CC BY-SA 3.0.
format: 1
start: scene
size: [32, 32]
classes: ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]

rules:
  scene:
    children: [background, camera, digit]
  background: {asset: "builtin:sky", brightness: 0}
  camera: {asset: "builtin:camera", fov: 90, pitch: -90, z: 16}   # half the image's width

  digit:
    one_of: {choice: [zero, one, two, three, four, five, six, seven, eight, nine], learn: false}
    width: 28
    length: 28
    yaw: {angle: [0, 6]}                          # upright, give or take 10 degrees
    x: {normal: [0, 0.7], min: -4, max: 4}
    y: {normal: [0, 0.7], min: -4, max: 4}

  zero: {asset: "builtin:picture", label: "0", stack: digits/0.npy}
  one: {asset: "builtin:picture", label: "1", stack: digits/1.npy}
  two: {asset: "builtin:picture", label: "2", stack: digits/2.npy}
  three: {asset: "builtin:picture", label: "3", stack: digits/3.npy}
  four: {asset: "builtin:picture", label: "4", stack: digits/4.npy}
  five: {asset: "builtin:picture", label: "5", stack: digits/5.npy}
  six: {asset: "builtin:picture", label: "6", stack: digits/6.npy}
  seven: {asset: "builtin:picture", label: "7", stack: digits/7.npy}
  eight: {asset: "builtin:picture", label: "8", stack: digits/8.npy}
  nine: {asset: "builtin:picture", label: "9", stack: digits/9.npy}
