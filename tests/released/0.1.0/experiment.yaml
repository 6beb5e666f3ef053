format: 1
grammar: grammar.yaml
real: photos
task: segment
classes: [sky, road, car]
budget: 100
network: frozen
steps: 5
backbone: resnet18.a1_in1k
working_pixels: 1536
guard: false
lts: {k: 2, m: 4}
metasim: {reconstruction_steps: 20, batch: 2, task_loss: never, updates: 2, stages: [[camera.z]]}
